/* Sines and cosines of moderate angles, to 3 units in the last place. They have no branches, so a batch of them
 * overlaps, which makes them twice as fast on a GPU as the library's. */
#pragma once

#include "kernels/random/values.h"

/* The angle is reduced by fused multiply-adds. */
#define MC_HAS_QUICK_SINE (MC_LANES != 2)

MC_INLINE int
mc_suits_quick_sine (double angle)
{
  return fabs (angle) < 1e6;
}

/* sin(angle + π·shift), for a shift of 0 or ½: Taylor's series about the nearest zero. */
MC_INLINE double
mc_quick_sine (double angle, double shift)
{
  const double rounder = 0x1.8p52;
  const double rounded = fma (angle, 1 / G_PI, shift) + rounder;
  const double turns = shift - (rounded - rounder);
  double x = fma (turns, 0x1.1a62633145c07p-53, fma (turns, G_PI, angle));
  const double square = x * x;
  double series = 1 / 51090942171709440000.;
  uint64_t parity = 0;
  uint64_t bits = 0;

  memcpy (&parity, &rounded, sizeof parity);
  memcpy (&bits, &x, sizeof bits);
  bits ^= parity << 63;
  memcpy (&x, &bits, sizeof x);
  series = series * square - 1 / 121645100408832000.;
  series = series * square + 1 / 355687428096000.;
  series = series * square - 1 / 1307674368000.;
  series = series * square + 1 / 6227020800.;
  series = series * square - 1 / 39916800.;
  series = series * square + 1 / 362880.;
  series = series * square - 1 / 5040.;
  series = series * square + 1 / 120.;
  series = series * square - 1 / 6.;
  return x + x * square * series;
}
