/* How rows are sorted into bins, and the sums that a bin keeps. */
#pragma once

#include "kernels/core/type.h"

#include <stdint.h>

G_BEGIN_DECLS

typedef enum {
  MC_BINS_MODE,      /* x is the number of photons in a mode */
  MC_BINS_PAIR,      /* x is the product of two modes' numbers; only the lower triangle is kept */
  MC_BINS_PATTERN,   /* keyed by the sorted modes */
  MC_BINS_PARTITION, /* keyed by the number of photons in each group of modes */
  MC_BINS_LINEAR,    /* equal intervals, then one bin for values below them and one for the rest */
  MC_BINS_DISTINCT,  /* keyed by the row's values */
  MC_BINS_MEAN,      /* x is one of the row's values; a complex value counts as two */
  MC_BINS_KINDS
} McBinsKind;

/* In the order of McBinsKind, ending in NULL. */
extern const char *const mc_bins_names[];

#define MC_MAX_KEY_WORDS 64

typedef struct {
  McBinsKind kind;
  McType type; /* of a row's values */
  int width;   /* values in a row. For photons each is a mode, or −1 for a lost one */
  int modes;
  int groups;
  const int32_t *group_of_mode; /* −1 for a mode in no group */
  int intervals;
  double low, high;
  gboolean repeated; /* in place of weights, rows have int64 numbers of times that they were seen */
} McBinning;

/* With w a row's weight and x its whole contribution to the bin. */
typedef struct {
  double wx, wwx, wwxx;
} McMoments;

typedef struct {
  double w, ww, heaviest;
  uint64_t rows;
} McTotals;

/* The length of a key in 32-bit words; 0 where bins are numbered instead. */
int mc_binning_key_words (const McBinning *binning);

/* The type of the values that make up a key. */
McType mc_binning_key_type (const McBinning *binning);

/* Exact for numbered bins, and an upper bound for keyed ones. */
double mc_binning_bins (const McBinning *binning);

/* Operations for one row. */
double mc_binning_cost (const McBinning *binning);

void mc_totals_add (McTotals *totals, const McTotals *more);

G_END_DECLS
