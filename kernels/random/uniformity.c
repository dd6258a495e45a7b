#include "kernels/random/uniformity.h"

#include <float.h>
#include <math.h>

/* A finer grid would dilute a smooth dependence among its cells. */
#define MOST_SERIAL_SIDE 16
#define LEAST_PAIRS_IN_A_CELL 10
/* −ζ(½)/√(2π): how far, in steps, a random walk overshoots what is seen of it at the steps (Siegmund). */
#define OVERSHOOT 0.5826
/* χ² of sparse bins counts the values that share one, and needs enough of those to follow its distribution. */
#define LEAST_COINCIDENCES 50
#define FLOAT_LEVELS 0x1p23

gboolean
mc_uniformity_count (const McDevice *device, const McUniformityJob *job, GError **error)
{
  return job->count == 0 || MC_BACKEND (mc_uniformity, device)->count (device, job, error);
}

/* The incomplete gamma function: by its series below the mean, and above it by a continued fraction, from the bottom.
 */
double
mc_chi_squared_tail (double statistic, double freedom)
{
  const double a = freedom / 2;
  const double x = statistic / 2;
  int sign = 0;

  if (!(x > 0))
    return x <= 0 ? 1 : NAN;
  const double front = exp (a * log (x) - x - lgamma_r (a, &sign));
  if (x < a + 1) {
    double sum = 0;
    double term = 1 / a;
    for (int k = 1; k < G_MAXINT; k++) {
      sum += term;
      term *= x / (a + k);
      if (term <= sum * DBL_EPSILON)
        break;
    }
    return 1 - front * sum;
  }
  double rest = 0;
  for (int k = 200 + 4 * (int) sqrt (a); k > 0; k--)
    rest = k * (a - k) / (x - a + 2 * k + 1 + rest);
  return front / (x - a + 1 + rest);
}

static double
kolmogorov_tail (double x)
{
  double sum = 0;

  for (int k = 1; k <= 100; k++)
    sum += (k % 2 != 0 ? 2 : -2) * exp (-2 * k * k * x * x);
  return x < 0.1 ? 1 : CLAMP (sum, 0, 1);
}

/* Floats take few enough values that bins which differ by one of them would be noticed. */
static double
share_below (uint32_t edge, uint32_t bins, McType type)
{
  return type == MC_FLOAT32 ? ceil (FLOAT_LEVELS * edge / bins - 0.5) / FLOAT_LEVELS : (double) edge / bins;
}

static McTest
test_bins (const uint64_t *counts, uint32_t bins, McType type, double total)
{
  McTest test = { .freedom = bins - 1 };

  for (uint32_t bin = 0; bin < bins; bin++) {
    const double expected = total * (share_below (bin + 1, bins, type) - share_below (bin, bins, type));
    test.statistic += pow ((double) counts[bin] - expected, 2) / expected;
  }
  test.p =
      total * total / bins >= LEAST_COINCIDENCES ? mc_chi_squared_tail (test.statistic, (double) test.freedom) : NAN;
  return test;
}

/* The distance is seen only at the edges of the fine bins. Its p-value allows for that, and for few values (Stephens).
 */
static McTest
test_distribution (const uint64_t *fine, double total)
{
  const double root = sqrt (total);
  double below = 0;
  double distance = 0;

  for (int bin = 0; bin < MC_FINE_BINS; bin++) {
    below += (double) fine[bin];
    distance = MAX (distance, fabs (below / total - (bin + 1.) / MC_FINE_BINS));
  }
  const double unseen = MIN (OVERSHOOT / sqrt (MC_FINE_BINS), root / (2 * MC_FINE_BINS));
  return (McTest){ distance, kolmogorov_tail (distance * (root + 0.12 + 0.11 / root) + unseen), 0 };
}

/* Pairs overlap, so χ² of their first values is taken from χ² of the pairs (Good, 1953). That leaves, for each first
 * value, χ² of the values that follow it, here about its own count. */
static McTest
test_pairs (const uint64_t *grid, double pairs)
{
  double cells[MOST_SERIAL_SIDE][MOST_SERIAL_SIDE] = { {} };
  double rows[MOST_SERIAL_SIDE] = {};
  int side = MOST_SERIAL_SIDE;

  while (side > 2 && pairs < LEAST_PAIRS_IN_A_CELL * side * side)
    side /= 2;
  for (int cell = 0; cell < MC_PAIR_SIDE * MC_PAIR_SIDE; cell++) {
    cells[cell / MC_PAIR_SIDE * side / MC_PAIR_SIDE][cell % MC_PAIR_SIDE * side / MC_PAIR_SIDE] += (double) grid[cell];
    rows[cell / MC_PAIR_SIDE * side / MC_PAIR_SIDE] += (double) grid[cell];
  }
  McTest test = { .freedom = (guint64) side * (side - 1) };
  for (int cell = 0; cell < side * side; cell++)
    test.statistic += pow (cells[cell / side][cell % side] - rows[cell / side] / side, 2) / (pairs / side / side);
  test.p = mc_chi_squared_tail (test.statistic, (double) test.freedom);
  return test;
}

static McTest
test_correlation (const uint64_t *grid, double pairs)
{
  const double middle = (MC_PAIR_SIDE - 1) / 2.;
  double sum = 0;

  for (int before = 0; before < MC_PAIR_SIDE; before++)
    for (int after = 0; after < MC_PAIR_SIDE; after++)
      sum += (double) grid[before * MC_PAIR_SIDE + after] * (before - middle) * (after - middle);
  const double correlation = sum / pairs / ((MC_PAIR_SIDE * MC_PAIR_SIDE - 1) / 12.);
  return (McTest){ correlation, erfc (fabs (correlation) * sqrt (pairs / 2)), 0 };
}

McUniformity
mc_uniformity_judge (const uint64_t *counts, uint32_t bins, McType type)
{
  double total = 0;

  for (int bin = 0; bin < MC_FINE_BINS; bin++)
    total += (double) counts[bin];
  return (McUniformity){ test_bins (counts + MC_BINS_AT, bins, type, total), test_distribution (counts, total),
                         test_pairs (counts + MC_PAIRS_AT, total - 1),
                         test_correlation (counts + MC_PAIRS_AT, total - 1) };
}
