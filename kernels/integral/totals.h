/* All that an integral's estimate follows from. Those of adjoining ranges of points add up. */
#pragma once

#include "kernels/random/generator.h"

G_BEGIN_DECLS

/* Only doubles, in the order of /sums/integral. The sums are of scale·(f − shift). */
typedef struct {
  double count, volume, shift, scale, squares, largest;
  double scrambles;      /* 0 for pseudo-random points, and 1 for quasi-random ones that give no error */
  double first_scramble; /* that of the first point */
  double grid, jumps;    /* what the spread cannot show: a share of `largest`, and so many points of that size */
  double is_constant;
  double groups[MC_MAX_SCRAMBLES]; /* group g has points of scramble g mod `scrambles` */
} McIntegralTotals;

/* `totals` may be all zeros. Otherwise the points of `more` follow its own. */
void mc_integral_totals_add (McIntegralTotals *totals, const McIntegralTotals *more);

/* Changes the scale, which is a power of two. */
void mc_integral_totals_rescale (McIntegralTotals *totals, double scale);

typedef struct {
  double value;
  double error;         /* NaN where the points give none */
  double squares;       /* Σ(volume·f)² */
  gboolean is_doubtful; /* one point carries much of the variance, or all gave one value: it may be far larger */
} McIntegralEstimate;

McIntegralEstimate mc_integral_totals_estimate (const McIntegralTotals *totals);

double mc_groups_total (const double groups[MC_MAX_SCRAMBLES]);

G_END_DECLS
