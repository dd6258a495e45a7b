/* One GPU thread's way into a tally. The first bins, which for keys are the common ones, are summed in shared memory,
 * in as many copies as fit: with a copy for each thread of a warp, no two of them meet in a bank.
 *
 * Shared memory adds doubles atomically only by a compare-and-swap loop, whose latency needs many warps to hide.
 * Kernels with few warps give each warp copies of its own instead, and the threads that share a copy take turns. */
#pragma once

#include "kernels/core/launch.cuh"
#include "kernels/histogram/backend.h"

struct McCounterLayout {
  uint32_t bins;
  int copies; /* a power of two */
  int sets;   /* of copies: one, or one for each warp */
  int turns;

  __host__ __device__ uint32_t cells () const
  {
    return bins * copies * sets;
  }

  size_t bytes () const
  {
    return cells () * sizeof (McMoments);
  }
};

/* `rows` is the number that one block will count: copies that it would hardly touch cost more to clear than they save.
 */
static inline McCounterLayout
mc_counter_layout (const McTallyMemory *memory, size_t room, size_t rows)
{
  constexpr uint32_t common_keys = 256;
  const size_t cells = MIN (room / sizeof (McMoments), 4 * rows * memory->binning.width);
  McCounterLayout layout = { (uint32_t) MIN (memory->bins, cells), 1, 1, 1 };

  if (memory->dictionary.words > 0)
    layout.bins = MIN (layout.bins, common_keys);
  while (layout.copies < MC_WARP && 2 * (size_t) layout.cells () <= cells)
    layout.copies *= 2;
  return layout;
}

/* Holds every bin. If even one copy for each warp is too large, the turns are more than MC_WARP. */
static inline McCounterLayout
mc_counter_layout_by_turns (uint32_t bins, int threads, size_t room)
{
  McCounterLayout layout = { bins, MC_WARP, threads / MC_WARP, 1 };

  for (; layout.bytes () > room; layout.turns *= 2)
    layout.copies /= 2;
  return layout;
}

struct McCounter {
  McCounterLayout layout;
  bool by_turns;
  double *shared;      /* three planes of cells, one for each moment */
  uint32_t first_cell; /* this thread's copy of bin 0 */
  McMoments *common;
  McTotals totals;
};

/* The whole block must call this and mc_counter_close. */
MC_INLINE McCounter
mc_counter_open (const McTallyMemory *memory, McCounterLayout layout, double *shared, bool by_turns)
{
  const uint32_t set = by_turns ? threadIdx.x / MC_WARP : 0;

  for (uint32_t i = threadIdx.x; i < 3 * layout.cells (); i += blockDim.x)
    shared[i] = 0;
  __syncthreads ();
  return { layout,          by_turns, shared, set * layout.bins * layout.copies + (threadIdx.x & (layout.copies - 1)),
           memory->moments, {} };
}

MC_INLINE bool
mc_counter_has_turn (const McCounter *counter, int turn)
{
  return threadIdx.x % MC_WARP - turn * counter->layout.copies < (uint32_t) counter->layout.copies;
}

MC_INLINE void
mc_counter_add_common (McCounter *counter, uint32_t bin, double wx, double wwx, double wwxx)
{
  atomicAdd (&counter->common[bin].wx, wx);
  atomicAdd (&counter->common[bin].wwx, wwx);
  if (wwxx != 0)
    atomicAdd (&counter->common[bin].wwxx, wwxx);
}

MC_INLINE void
mc_counter_add (McCounter *counter, uint32_t bin, double wx, double wwx, double wwxx)
{
  double *first = counter->shared + counter->first_cell + bin * counter->layout.copies;
  double *second = first + counter->layout.cells ();
  double *third = second + counter->layout.cells ();

  if (counter->by_turns) {
    const McMoments before = { *first, *second, *third };
    *first = before.wx + wx;
    *second = before.wwx + wwx;
    *third = before.wwxx + wwxx;
  } else if (bin < counter->layout.bins) {
    atomicAdd (first, wx);
    atomicAdd (second, wwx);
    if (wwxx != 0)
      atomicAdd (third, wwxx);
  } else {
    mc_counter_add_common (counter, bin, wx, wwx, wwxx);
  }
}

MC_INLINE void
mc_counter_close (McCounter *counter, const McTallyMemory *memory)
{
  const McCounterLayout &layout = counter->layout;

  __syncthreads ();
  for (uint32_t bin = threadIdx.x; bin < layout.bins; bin += blockDim.x) {
    McMoments sum = {};
    for (int set = 0; set < layout.sets; set++) {
      for (int copy = 0; copy < layout.copies; copy++) {
        const double *cell =
            counter->shared + (set * layout.bins + bin) * layout.copies + ((bin + copy) & (layout.copies - 1));
        sum = { sum.wx + cell[0], sum.wwx + cell[layout.cells ()], sum.wwxx + cell[2 * layout.cells ()] };
      }
    }
    if (sum.wx != 0 || sum.wwxx != 0)
      mc_counter_add_common (counter, bin, sum.wx, sum.wwx, sum.wwxx);
  }

  const McTotals warp = { mc_team_sum (counter->totals.w, MC_WARP), mc_team_sum (counter->totals.ww, MC_WARP),
                          mc_warp_max (counter->totals.heaviest),
                          (uint64_t) mc_team_sum ((double) counter->totals.rows, MC_WARP) };
  if (threadIdx.x % MC_WARP == 0 && warp.rows > 0) {
    atomicAdd (&memory->totals->w, warp.w);
    atomicAdd (&memory->totals->ww, warp.ww);
    /* Doubles that are not negative are in the order of their bits. */
    atomicMax ((long long *) &memory->totals->heaviest, (long long) mc_bits_of (warp.heaviest));
    atomicAdd ((unsigned long long *) &memory->totals->rows, (unsigned long long) warp.rows);
  }
}
