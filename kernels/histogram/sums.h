/* A histogram's raw sums on the host. Sums of disjoint samples add up to the sums of all. */
#pragma once

#include "kernels/core/error.h"
#include "kernels/histogram/binning.h"

G_BEGIN_DECLS

/* About 10 GB with the keys of a dozen photons. */
#define MC_MAX_BINS (1 << 27)

typedef struct {
  int key_words; /* 0 for numbered bins */
  gsize bins;
  uint32_t *keys;
  McMoments *moments;
  uint64_t *counts; /* Σwx as whole numbers, for keyed bins that may pass 2⁵³; or NULL */
  McTotals totals;

  /*< private >*/
  gsize capacity;
  uint32_t *slots; /* NULL while the keys are in rising order */
} McSums;

/* No bins yet: the first merge brings them. */
McSums *mc_sums_new (int key_words);
void mc_sums_free (McSums *sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (McSums, mc_sums_free)

/* Reads only the public members of `more`. */
gboolean mc_sums_merge (McSums *sums, const McSums *more, GError **error);

/* Adds so many rows of weight 1 with that key, and keeps `counts`. */
gboolean mc_sums_count (McSums *sums, const uint32_t *key, uint64_t rows, GError **error);

/* For rows of weight 1: Σwx of a bin, and of all. */
uint64_t mc_sums_count_at (const McSums *sums, gsize bin);
uint64_t mc_sums_total (const McSums *sums);

/* Keeps the bins and their keys. */
void mc_sums_zero (McSums *sums);

/* Turns them into the sums of one row of weight 1, whose x is each bin's estimate. */
void mc_sums_make_one_row (McSums *sums);

/* Orders two bins by their keys, read as values of `type`, as strcmp does. */
int mc_sums_compare (const McSums *sums, McType type, gsize left, gsize right);

/* The bins in ascending order of their keys, read as values of `type`. Free with g_free. */
gsize *mc_sums_order (const McSums *sums, McType type);

G_END_DECLS
