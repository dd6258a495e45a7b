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

/* What is known of the entries' sizes. The more, the less is spent on guarding against cancellation. */
typedef enum {
  MC_SCALING_UNKNOWN,
  MC_SCALING_FLAT,    /* as mc_matrices_are_flat finds, or rows drawn by their own probabilities */
  MC_SCALING_BALANCED /* that, and the rows are of comparable magnitude */
} McScaling;

/* All pointers are to the device's memory. */
typedef struct {
  McEntries entries;
  int size;
  gsize count;
  const double *data;  /* rows of `size` entries */
  const int32_t *rows; /* [count][size]: the rows of `data` that make up each matrix. NULL if they follow in order */
  int pitch;           /* entries from one row to the next; 0 means `size` */
  McScaling scaling;
  guint64 first_piece, pieces; /* with `pieces`, a power of two that divides the first, only their sum is taken */
} McMatrices;

/* Writes one number for each matrix: McComplex for complex entries, else double. */
gboolean mc_permanents (const McDevice *device, const McMatrices *matrices, void *permanents, const McStop *stop,
                        GError **error);

/* Into how many pieces one matrix's sum can be cut, the same on every device. It is 1 where repeated rows shorten it.
 */
gboolean mc_permanent_count_pieces (const McDevice *device, const McMatrices *matrix, guint64 *pieces, GError **error);

/* For real or complex matrices that lie one after another on the host, whatever the device. Dense random ones are. */
gboolean mc_matrices_are_flat (const McDevice *device, const McMatrices *matrices);

/* Has a GPU load its code for such matrices now. That takes longer than a 30×30 permanent. */
gboolean mc_permanents_load (const McDevice *device, McEntries entries, int size, GError **error);

/* Matrices `first` onwards, at most `most` of them. The pitch must be set. */
McMatrices mc_matrices_slice (const McMatrices *matrices, gsize first, gsize most);

/* Operations for one matrix. */
double mc_permanent_cost (McEntries entries, int size);

G_END_DECLS
