#include "kernels/histogram/binning.h"

#include <math.h>

const char *const mc_bins_names[] = { "mode", "pair", "pattern", "partition", "linear", "distinct", "mean", NULL };

int
mc_binning_key_words (const McBinning *binning)
{
  switch (binning->kind) {
  case MC_BINS_PATTERN:
    return binning->width;
  case MC_BINS_PARTITION:
    return binning->groups;
  case MC_BINS_DISTINCT:
    return binning->width * (mc_type_size (binning->type) > 4 ? 2 : 1);
  default:
    return 0;
  }
}

McType
mc_binning_key_type (const McBinning *binning)
{
  return binning->kind == MC_BINS_DISTINCT && mc_type_size (binning->type) >= 4 ? binning->type : MC_INT32;
}

/* The ways to put at most `photons` into `boxes`. */
static double
arrangements (int photons, int boxes)
{
  double ways = 1;
  for (int i = 1; i <= photons; i++)
    ways = ways * (boxes + i) / i;
  return ceil (ways);
}

double
mc_binning_bins (const McBinning *binning)
{
  switch (binning->kind) {
  case MC_BINS_MODE:
    return binning->modes;
  case MC_BINS_PAIR:
    return 0.5 * binning->modes * (binning->modes + 1);
  case MC_BINS_PATTERN:
    return arrangements (binning->width, binning->modes);
  case MC_BINS_PARTITION:
    return arrangements (binning->width, binning->groups);
  case MC_BINS_LINEAR:
    return binning->intervals + 2;
  case MC_BINS_MEAN:
    return binning->width * (mc_type_is_complex (binning->type) ? 2 : 1);
  default:
    return INFINITY;
  }
}

double
mc_binning_cost (const McBinning *binning)
{
  if (mc_binning_key_words (binning) > 0)
    return 3000 + 200.0 * binning->width;
  return 100.0 * binning->width * (binning->kind == MC_BINS_PAIR ? binning->width : 1);
}

void
mc_totals_add (McTotals *totals, const McTotals *more)
{
  totals->w += more->w;
  totals->ww += more->ww;
  totals->heaviest = MAX (totals->heaviest, more->heaviest);
  totals->rows += more->rows;
}
