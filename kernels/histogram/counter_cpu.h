/* One CPU thread's way into a tally. The first bins, which for keys are the common ones, are its own. */
#pragma once

#include "kernels/histogram/backend.h"

typedef struct {
  McMoments *own, *common;
  uint32_t own_bins;
  McTotals totals;
} McCounter;

MC_INLINE McCounter
mc_counter_open (const McTallyMemory *memory, int thread)
{
  if (memory->threads == 1)
    return (McCounter) { .own = memory->moments, .common = memory->moments, .own_bins = memory->bins };
  return (McCounter) { .own = memory->own_moments + (size_t) thread * memory->own_pitch,
                       .common = memory->moments,
                       .own_bins = memory->own_bins };
}

MC_INLINE void
mc_counter_add (McCounter *counter, uint32_t bin, double wx, double wwx, double wwxx)
{
  if (G_LIKELY (bin < counter->own_bins)) {
    counter->own[bin].wx += wx;
    counter->own[bin].wwx += wwx;
    counter->own[bin].wwxx += wwxx;
    return;
  }
  mc_atomic_add (&counter->common[bin].wx, wx);
  mc_atomic_add (&counter->common[bin].wwx, wwx);
  if (wwxx != 0)
    mc_atomic_add (&counter->common[bin].wwxx, wwxx);
}

MC_INLINE void
mc_counter_close (const McCounter *counter, const McTallyMemory *memory, int thread)
{
  const McTotals totals = counter->totals;
  mc_totals_add (&memory->totals[thread], &totals);
}
