#include "kernels/histogram/estimate.h"

#include <math.h>

double
mc_effective_sample_size (const McTotals *totals)
{
  return totals->w * totals->w / totals->ww;
}

McEstimator
mc_estimator (const McTotals *totals, gboolean mean_is_one G_GNUC_UNUSED)
{
  return (McEstimator){ *totals, 1, 0 };
}

McEstimate
mc_estimate (const McEstimator *estimator, McMoments moments)
{
  const McTotals *totals = &estimator->totals;
  const double rows = (double) totals->rows;
  const double value = moments.wx / totals->w;
  /* Σw²(x − value)² */
  const double spread = fmax (0, moments.wwxx - 2 * value * moments.wwx + value * value * totals->ww);

  if (totals->rows < 2)
    return (McEstimate){ value, INFINITY };
  const double variance = spread / totals->w / totals->w * rows / (rows - 1);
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
