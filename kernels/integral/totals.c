#include "kernels/integral/totals.h"

#include <float.h>
#include <math.h>

/* Of the variance, in one point; and at least the share of so many points. */
#define DOUBTFUL_SHARE 0.02
#define DOUBTFUL_POINTS 200
/* Rounding in the points, the functions and the sums, in units of the last place. */
#define ROUNDING 8

double
mc_groups_total (const double groups[MC_MAX_SCRAMBLES])
{
  double total = 0;

  for (int group = 0; group < MC_MAX_SCRAMBLES; group++)
    total += groups[group];
  return total;
}

static int
turns_of (const McIntegralTotals *totals)
{
  return totals->scrambles >= 1 && totals->scrambles <= MC_MAX_SCRAMBLES ? (int) totals->scrambles : 1;
}

static double
points_of (const McIntegralTotals *totals, int scramble)
{
  const int turns = turns_of (totals);
  return floor ((totals->count + fmod (totals->first_scramble + turns - 1 - scramble, turns)) / turns);
}

void
mc_integral_totals_rescale (McIntegralTotals *totals, double scale)
{
  const int exponent = ilogb (scale) - ilogb (totals->scale);

  for (int group = 0; group < MC_MAX_SCRAMBLES; group++)
    totals->groups[group] = ldexp (totals->groups[group], exponent);
  totals->squares = ldexp (totals->squares, 2 * exponent);
  totals->largest = ldexp (totals->largest, exponent);
  totals->scale = scale;
}

void
mc_integral_totals_add (McIntegralTotals *totals, const McIntegralTotals *more)
{
  McIntegralTotals other = *more;

  if (totals->count == 0) {
    *totals = other;
    return;
  }
  /* Sums that are all zero have never had to choose a scale. */
  const double scale =
      other.largest == 0 || (totals->largest > 0 && totals->scale < other.scale) ? totals->scale : other.scale;
  mc_integral_totals_rescale (totals, scale);
  mc_integral_totals_rescale (&other, scale);

  const double step = (other.shift - totals->shift) * scale;
  totals->squares += other.squares + step * (2 * mc_groups_total (other.groups) + step * other.count);
  totals->largest = MAX (totals->largest, other.largest + fabs (step));
  totals->count += other.count;
  for (int group = 0; group < MC_MAX_SCRAMBLES; group++)
    totals->groups[group] += other.groups[group] + (group < turns_of (&other) ? step * points_of (&other, group) : 0);
}

/* Each scramble gives an estimate of its own, and they are independent. */
static double
scramble_variance (const McIntegralTotals *totals, double mean)
{
  const int scrambles = turns_of (totals);
  double spread = 0;

  if (scrambles < 2 || totals->count < scrambles)
    return NAN;
  for (int scramble = 0; scramble < scrambles; scramble++) {
    double sum = 0;
    for (int group = scramble; group < MC_MAX_SCRAMBLES; group += scrambles)
      sum += totals->groups[group];
    spread += pow (sum / points_of (totals, scramble) - mean, 2);
  }
  return spread / scrambles / (scrambles - 1);
}

McIntegralEstimate
mc_integral_totals_estimate (const McIntegralTotals *totals)
{
  const double scale = totals->scale;
  const double volume = totals->volume;
  const double count = totals->count;
  const double deviation = mc_groups_total (totals->groups) / count;
  const double mean = totals->shift + deviation / scale;
  const double spread = MAX (0, totals->squares - count * deviation * deviation);
  const double variance = totals->scrambles > 0 ? scramble_variance (totals, deviation)
                          : count > 1           ? spread / count / (count - 1)
                                                : NAN;
  const double hidden = totals->largest * (totals->grid + totals->jumps / count);
  const double rounding = ROUNDING * DBL_EPSILON * (fabs (mean) + sqrt (totals->squares / count) / scale);
  const gboolean is_lopsided =
      totals->largest * totals->largest > MAX (DOUBTFUL_SHARE, DOUBTFUL_POINTS / count) * spread;

  return (McIntegralEstimate){ .value = volume * mean,
                               .error = fabs (volume) * hypot (hypot (sqrt (variance), hidden) / scale, rounding),
                               .squares = spread * pow (volume / scale, 2) + count * pow (volume * mean, 2),
                               .is_doubtful =
                                   totals->largest > 0 ? is_lopsided : totals->is_constant == 0 && volume != 0 };
}
