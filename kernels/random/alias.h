/* Walker's alias method: one random word and one table look-up draw from any discrete distribution.
 * Probabilities are resolved to 2^-32, and an outcome of weight zero is never drawn. */
#pragma once

#include "kernels/core/lanes.h"

G_BEGIN_DECLS

typedef struct __attribute__ ((aligned (8))) {
  uint32_t threshold; /* below it, the cell's own outcome */
  int32_t other;
} McAlias;

/* The weights need not add up to 1, but one must be positive. */
void mc_alias_build (McAlias *cells, const double *weights, int outcomes);

MC_INLINE int32_t
mc_alias_pick (const McAlias *cells, int outcomes, uint32_t word)
{
  const uint64_t scaled = (uint64_t) word * (uint32_t) outcomes;
  const int32_t own = (int32_t) (scaled >> 32);
  const McAlias cell = cells[own];
  /* A mask, because a branch here would be mispredicted half the time. */
  return cell.other ^ ((cell.other ^ own) & -(int32_t) ((uint32_t) scaled < cell.threshold));
}

G_END_DECLS
