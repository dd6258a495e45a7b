/* The rule that every update follows, and its random numbers.
 *
 * A flip that changes the action by Δ is made with probability (15/16)·min(1, e^−Δ). Without the factor, sweeps in a
 * fixed order would move all free domain walls in step, and they would never meet. A quench leaves it out. */
#pragma once

#include "kernels/anneal/backend.h"
#include "kernels/core/floats.h"
#include "kernels/random/philox.h"

#define MC_REST_CHANCE 0.0625F
#define MC_LOG2_NOT_RESTING (-0.0931094F)
#define MC_LOG2_E 1.44269504F
/* Of Philox, for a word for each bit of a group. */
#define MC_GROUP_BLOCKS (MC_GROUP / 4)

/* Threads that share one piece of work. On the CPU there is one. */
typedef struct {
  uint32_t rank, size;
} McCrew;

MC_INLINE void
mc_crew_wait (void)
{
#ifdef __CUDACC__
  __syncthreads ();
#endif
}

/* Also waits. */
MC_INLINE bool
mc_crew_any (bool claim)
{
#ifdef __CUDACC__
  return __syncthreads_or (claim);
#else
  return claim;
#endif
}

/* The draws of one chain at one time. They follow the group's number, and so not the batch. */
typedef struct {
  McStream stream;
  uint32_t time, first_block;
} McDraws;

MC_INLINE McDraws
mc_draws_of (const McChains *chains, McPurpose purpose, uint32_t chain, uint32_t time)
{
  const McDraws draws = { { chains->seed, purpose, chains->first_group + chain / chains->per_group },
                          time,
                          chain % chains->per_group << 8 };
  return draws;
}

/* Blocks `block` onwards, one in each lane. A place has 256. */
MC_INLINE McPhilox
mc_draws_at (McDraws draws, uint32_t place, uint32_t block)
{
  return mc_draw_blocks (draws.stream, (uint64_t) draws.time << 32 | place, draws.first_block + block);
}

/* The first `bits` words of set `set` of a place's sets of 32. Only a GPU takes fewer than all. */
MC_INLINE void
mc_draw_group (McDraws draws, uint32_t place, uint32_t set, int bits, uint32_t *words)
{
  MC_UNROLL
  for (int block = 0; block < bits / 4; block += MC_LANES) {
    const McPhilox drawn = mc_draws_at (draws, place, set * MC_GROUP_BLOCKS + block);
    uint64_t pairs[2 * MC_LANES];
    mc_interleave_words (drawn, pairs);
    memcpy (words + 4 * block, pairs, sizeof pairs);
  }
}

MC_INLINE McStep
mc_step_for (const McSweeps *sweeps, McStep step, uint32_t chain)
{

  if (sweeps->betas != NULL && step.beta < MC_QUENCH)
    step.beta = sweeps->betas[chain % sweeps->chains.per_group];
  return step;
}

/* log2 of the greatest chance of a flip, in units of 2^−31. */
MC_INLINE float
mc_ceiling (McStep step)
{
  return step.beta < MC_QUENCH ? 31 + MC_LOG2_NOT_RESTING : 32;
}

/* The lanes that flip. `exponent` is the ceiling less Δ·log2(e). */
MC_INLINE uint32_t
mc_metropolis (McFloats exponent, float ceiling, const uint32_t *words)
{
  return mc_floats_below (mc_floats_odd (words), mc_floats_exp2 (exponent, ceiling));
}

/* The slices that an update covers: one, or all. */
typedef struct {
  uint32_t first, count;
} McSpan;

/* Where a slice's spins differ from those of the slices on either side. */
typedef struct {
  uint32_t before, after;
} McKinks;

MC_INLINE McKinks
mc_kinks (const uint32_t *first_slice, uint32_t stride, uint32_t slice, uint32_t slices)
{
  const uint32_t own = first_slice[slice * stride];
  const McKinks kinks = { own ^ first_slice[((slice > 0 ? slice : slices) - 1) * stride],
                          own ^ first_slice[(slice + 1 < slices ? slice + 1 : 0) * stride] };
  return kinks;
}

/* Adds the bonds' share to the exponents of bits `bit` onwards: Δ gains 4·bond·(1 − kinks). */
MC_INLINE McFloats
mc_add_bonds (McFloats exponent, McKinks kinks, int bit, McStep step)
{
  const float each = 4 * MC_LOG2_E * step.bond;

  exponent = mc_floats_add_where (exponent, (kinks.before & kinks.after) >> bit, each);
  return mc_floats_add_where (exponent, ~(kinks.before | kinks.after) >> bit, -each);
}
