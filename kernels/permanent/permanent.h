/* Permanents of a batch of square matrices. */
#pragma once

#include "kernels/core/device.h"
#include "kernels/core/type.h"

#include <stdint.h>

G_BEGIN_DECLS

#define MC_PERMANENT_MAX_SIZE 50

typedef enum {
  MC_ENTRIES_REAL,
  MC_ENTRIES_COMPLEX,
  MC_ENTRIES_SQUARED /* stored complex, taken as their squared moduli; the permanent is real */
} McEntries;

/* All pointers are to the device's memory. */
typedef struct {
  McEntries entries;
  int size;
  gsize count;
  const double *data;  /* rows of `size` entries */
  const int32_t *rows; /* [count][size]: the rows of `data` that make up each matrix. NULL if they follow in order */
  int pitch;           /* entries from one row to the next; 0 means `size` */
  gboolean balanced;   /* the rows are known to be of comparable magnitude, which saves scaling them */
} McMatrices;

/* Writes one number for each matrix: McComplex for complex entries, else double. */
gboolean mc_permanents (const McDevice *device, const McMatrices *matrices, void *permanents, const McStop *stop,
                        GError **error);

/* Has a GPU load its code for such matrices now. That takes longer than a 30×30 permanent. */
gboolean mc_permanents_load (const McDevice *device, McEntries entries, int size, GError **error);

/* Matrices `first` onwards, at most `most` of them. The pitch must be set. */
McMatrices mc_matrices_slice (const McMatrices *matrices, gsize first, gsize most);

/* Operations for one matrix. */
double mc_permanent_cost (McEntries entries, int size);

G_END_DECLS
