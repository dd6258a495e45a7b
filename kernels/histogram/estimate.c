#include "kernels/histogram/estimate.h"

#include <math.h>

double
mc_effective_sample_size (const McTotals *totals)
{
  return totals->w * totals->w / totals->ww;
}

/* Where a few heavy samples carry the estimate, a run that misses them also sees too small a variance. The allowance
 * for that vanishes for equal weights. Its constants are calibrated against closed forms, on Haar and Fourier matrices
 * from N = p to N = p². */
#define HALF_TRUST_DISPERSION 10
#define HEAVIEST_SHARE_FACTOR 8

McEstimator
mc_estimator (McBinsKind kind, const McTotals *totals, gboolean mean_is_one)
{
  const double rows = (double) totals->rows;
  const double effective = mc_effective_sample_size (totals);
  const double dispersion = fmax (0, rows / effective - 1); /* the weights' variance over their squared mean */
  const double doubt = pow (dispersion / (dispersion + HALF_TRUST_DISPERSION), 2);
  /* By how many of its own standard errors the mean weight falls short of 1. */
  const double shortfall = mean_is_one ? fmax (0, rows - totals->w) / sqrt (totals->ww) : 0;
  const double heaviest_share = totals->heaviest * totals->heaviest / totals->ww;
  /* One typical heavy sample, which a bin that mixes light and heavy ones may not have met yet. */
  const gboolean mixes = kind != MC_BINS_PATTERN && kind != MC_BINS_MEAN;
  const double unmet = mixes ? dispersion / rows : 0;

  return (McEstimator){ *totals, 1 + doubt * (pow (1 + shortfall, 2) + HEAVIEST_SHARE_FACTOR * heaviest_share),
                        unmet * unmet };
}

McEstimate
mc_estimate (const McEstimator *estimator, McMoments moments)
{
  const McTotals *totals = &estimator->totals;
  const double effective = mc_effective_sample_size (totals);
  const double value = moments.wx / totals->w;
  /* Σw²(x − value)² */
  const double spread = fmax (0, moments.wwxx - 2 * value * moments.wwx + value * value * totals->ww);

  if (!(effective > 1 + 1e-9))
    return (McEstimate){ value, INFINITY };
  const double variance = spread / totals->w / totals->w * effective / (effective - 1);
  return (McEstimate){ value, sqrt (variance * estimator->inflation + estimator->floor) };
}

void
mc_entropy_add (McEntropy *entropy, double value)
{
  if (value <= 0)
    return;
  entropy->sum += value;
  entropy->sum_of_v_log_v += value * log (value);
}

double
mc_entropy (const McEntropy *entropy)
{
  return entropy->sum > 0 ? fmax (0, log (entropy->sum) - entropy->sum_of_v_log_v / entropy->sum) : 0;
}

McEstimate
mc_proportion (guint64 hits, guint64 trials)
{
  const double count = (double) trials;
  const double share = (double) hits / count;

  return (McEstimate){ share, sqrt (count * share * (1 - share) + 0.25) / (count + 1) };
}
