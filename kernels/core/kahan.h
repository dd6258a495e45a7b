/* Kahan's compensated sum on the host, for totals of millions of steps. */
#pragma once

/* `lost` carries what rounding has dropped so far, and starts at 0. */
static inline void
mc_kahan_add (double *sum, double *lost, double term)
{
  const double corrected = term + *lost;
  const double before = *sum;

  *sum += corrected;
  *lost = corrected - (*sum - before);
}
