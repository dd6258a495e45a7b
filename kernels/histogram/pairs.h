/* Where bins=pair keeps two modes: in the lower triangle, row by row. */
#pragma once

#include "kernels/core/lanes.h"

MC_INLINE uint32_t
mc_pair_bin (uint32_t one, uint32_t other)
{
  const uint32_t high = one > other ? one : other;
  return high * (high + 1) / 2 + (one + other - high);
}
