/* A tally's memory as kernels see it, and what each processor supplies to tally.c. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/histogram/dictionary.h"
#include "kernels/histogram/tally.h"

G_BEGIN_DECLS

/* While counting, `wwxx` holds Σw²x(x − 1) except for bins=mean: that is mostly zero, which saves an addition. */
typedef struct {
  McBinning binning;
  McDictionary dictionary;
  uint32_t bins;
  McMoments *moments;
  McTotals *totals; /* one for each CPU thread, or one for the GPU */
  /* On the CPU, each thread has its own copy of the first bins. */
  int threads;
  uint32_t own_bins, own_pitch;
  McMoments *own_moments;
} McTallyMemory;

/* For kernels that count into numbered bins as they go. */
G_GNUC_INTERNAL const McTallyMemory *mc_tally_memory (McTally *tally);

typedef struct {
  gboolean (*count) (const McDevice *device, const McTallyMemory *memory, const void *values, const void *weights,
                     gsize rows, GError **error);
} McTallyBackend;

MC_DECLARE_BACKENDS (McTallyBackend, mc_tally);

/* Expands `statement (kind)` with the kind of bins as a constant. */
#define MC_SWITCH_BINS(kind, statement)                                                                                \
  switch (kind) {                                                                                                      \
    MC_CASE (MC_BINS_MODE, statement)                                                                                  \
    MC_CASE (MC_BINS_PAIR, statement)                                                                                  \
    MC_CASE (MC_BINS_PATTERN, statement)                                                                               \
    MC_CASE (MC_BINS_PARTITION, statement)                                                                             \
    MC_CASE (MC_BINS_LINEAR, statement)                                                                                \
    MC_CASE (MC_BINS_DISTINCT, statement)                                                                              \
  default:                                                                                                             \
    statement (MC_BINS_MEAN);                                                                                          \
  }

G_END_DECLS
