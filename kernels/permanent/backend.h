/* What each processor supplies to permanent.c. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/permanent/permanent.h"

G_BEGIN_DECLS

/* Parts [first_part, first_part + parts) of the 2^part_bits of every matrix. `parts` is a power of two. */
typedef struct {
  int part_bits;
  guint64 first_part, parts;
} McGlynnShare;

typedef struct {
  int small_size; /* its MC_SMALL_SIZE */
  gboolean (*expand) (const McDevice *device, const McMatrices *matrices, double *permanents, GError **error);
  /* Into how many parts, as a power of two, each matrix is best cut. */
  int (*choose_part_bits) (const McDevice *device, const McMatrices *matrices);
  /* The fewest parts that keep the whole processor busy, a power of two. */
  guint64 (*width) (const McDevice *device);
  /* Stores the share's sum if it is the first, and adds it otherwise. */
  gboolean (*sum) (const McDevice *device, const McMatrices *matrices, const McGlynnShare *share, double *permanents,
                   GError **error);
} McPermanentBackend;

MC_DECLARE_BACKENDS (McPermanentBackend, mc_permanent);

/* Expands `statement (entries)` with the kind of entries as a constant. */
#define MC_SWITCH_ENTRIES(entries, statement)                                                                          \
  switch (entries) {                                                                                                   \
    MC_CASE (MC_ENTRIES_REAL, statement)                                                                               \
    MC_CASE (MC_ENTRIES_COMPLEX, statement)                                                                            \
  default:                                                                                                             \
    statement (MC_ENTRIES_SQUARED);                                                                                    \
  }

G_END_DECLS
