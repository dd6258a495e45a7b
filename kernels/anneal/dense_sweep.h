/* Sweeps of one read of a dense model. The read keeps, for each site, the sum of its couplings to the set spins, and
 * adds a row of J only when a spin flips. The flips of a tile of 32 sites are settled first, from a small part of J,
 * and their rows are then added together. */
#pragma once

#include "kernels/anneal/metropolis.h"
#include "kernels/core/atomic.h"

/* Rounding builds up in the sums, so they are made anew this often. */
#define MC_DENSE_REFRESH 1024

#ifdef __CUDACC__
/* A tile is a warp, and each thread holds one of its sites. */
#define MC_TILE_SHARE 1
#define MC_CHUNK_BYTES 16
#define MC_ROWS_AT_ONCE 4
#else
#define MC_TILE_SHARE MC_GROUP
#define MC_CHUNK_BYTES (8 * MC_LANES)
#define MC_ROWS_AT_ONCE 1
#endif

typedef struct {
  uint32_t *bits;  /* [slice][tile] */
  char *sums;      /* [slice][site]: 16-bit integers, floats or doubles */
  uint32_t *flips; /* a word that the crew shares */
} McReplica;

/* As much of a row as a thread adds at once. */
typedef union __attribute__ ((aligned (16), may_alias)) {
  uint32_t words[MC_CHUNK_BYTES / 4];
  float singles[MC_CHUNK_BYTES / 4];
  double doubles[MC_CHUNK_BYTES / 8];
} McChunk;

/* Joins the masks of a tile's threads. */
MC_INLINE uint32_t
mc_tile_mask (uint32_t own)
{
#ifdef __CUDACC__
  return __ballot_sync (~0U, own);
#else
  return own;
#endif
}

MC_INLINE McReplica
mc_replica_in (char *memory, const McDenseJob *job, uint32_t *flips)
{
  const size_t sums = (size_t) job->sweeps.chains.slices * job->dense.width * mc_sum_bytes (job->dense.precision);
  const McReplica replica = { (uint32_t *) (memory + sums), memory, flips };
  return replica;
}

/* Two packed sums are the word low + 2^16·high. */
MC_INLINE double
mc_sum_at (McPrecision precision, const char *sums, uint32_t index)
{
  if (precision != MC_PACKED)
    return precision == MC_SINGLE ? ((const float *) sums)[index] : ((const double *) sums)[index];
  const uint32_t pair = ((const uint32_t *) sums)[index / 2];
  return (int16_t) (index % 2 != 0 ? (pair + 0x8000) >> 16 : pair);
}

MC_INLINE void
mc_chunk_add (McPrecision precision, McChunk *sum, const McChunk *term, int factor)
{
  if (precision == MC_DOUBLE) {
    MC_UNROLL_ON_GPU
    for (int i = 0; i < MC_CHUNK_BYTES / 8; i++)
      sum->doubles[i] += factor * term->doubles[i];
    return;
  }
  MC_UNROLL_ON_GPU
  for (int i = 0; i < MC_CHUNK_BYTES / 4; i++) {
    if (precision == MC_SINGLE)
      sum->singles[i] += (float) factor * term->singles[i];
    else
      sum->words[i] += (uint32_t) factor * term->words[i];
  }
}

/* Packed couplings are at most 3, so a tile's sums fit bytes. These widen to the two halves of the sites. */
MC_INLINE void
mc_chunk_deliver (McPrecision precision, McChunk *sums, uint32_t chunk, uint32_t chunks, const McChunk *change)
{
  const int halves = precision == MC_PACKED ? 2 : 1;

  MC_UNROLL
  for (int half = 0; half < halves; half++) {
    McChunk sum = sums[half * chunks + chunk];
    McChunk term = *change;
    MC_UNROLL_ON_GPU
    for (int i = 0; precision == MC_PACKED && i < MC_CHUNK_BYTES / 4; i++)
      term.words[i] = ((change->words[i] + 0x80808080) >> (8 * half) & 0x00FF00FF) - 0x00800080;
    mc_chunk_add (precision, &sum, &term, 1);
    sums[half * chunks + chunk] = sum;
  }
}

/* Adds the rows of the flipped sites that are now set, and takes away those of the others. */
MC_INLINE void
mc_add_rows (McPrecision precision, const McDense *dense, char *sums, uint32_t tile, uint32_t flips, uint32_t now,
             McCrew crew)
{
  const uint32_t chunks = dense->width * mc_coupling_bytes (precision) / MC_CHUNK_BYTES;
  const McChunk *rows = (const McChunk *) dense->rows + (size_t) tile * MC_GROUP * chunks;

  for (uint32_t chunk = crew.rank; chunk < chunks; chunk += crew.size) {
    McChunk change = { { 0 } };

    for (uint32_t left = flips; left != 0;) {
      McChunk terms[MC_ROWS_AT_ONCE] = { { { 0 } } };
      int factors[MC_ROWS_AT_ONCE] = { 0 };
      MC_UNROLL
      for (int i = 0; i < MC_ROWS_AT_ONCE; i++, left &= left - 1) {
        if (left != 0) {
          terms[i] = rows[mc_lowest_bit (left) * chunks + chunk];
          factors[i] = (now & left & -left) != 0 ? 1 : -1;
        }
      }
      MC_UNROLL
      for (int i = 0; i < MC_ROWS_AT_ONCE; i++)
        mc_chunk_add (precision, &change, &terms[i], factors[i]);
    }
    mc_chunk_deliver (precision, (McChunk *) sums, chunk, chunks, &change);
  }
}

/* Has the crew carry out the flips that its first tile of threads has chosen. */
MC_INLINE void
mc_flip_tile (McPrecision precision, const McDense *dense, McReplica replica, McSpan span, uint32_t tile,
              uint32_t flips, McCrew crew)
{
  const uint32_t tiles = dense->width / MC_GROUP;

  if (crew.rank == 0) {
    *replica.flips = flips;
    for (uint32_t slice = span.first; slice < span.first + span.count; slice++)
      replica.bits[slice * tiles + tile] ^= flips;
  }
  if (!mc_crew_any (flips != 0))
    return;
  for (uint32_t slice = span.first; slice < span.first + span.count; slice++)
    mc_add_rows (precision, dense, replica.sums + (size_t) slice * dense->width * mc_sum_bytes (precision), tile,
                 *replica.flips, replica.bits[slice * tiles + tile], crew);
  mc_crew_wait ();
}

/* Adds `factor`·values[k] to each cost, negated where bit k of `signs` is set. */
MC_INLINE void
mc_add_signed (McReal *costs, const double *values, double factor, uint32_t signs)
{
  MC_UNROLL
  for (int v = 0; v < MC_TILE_SHARE / MC_LANES; v++) {
    McReal value;
    memcpy (&value, values + v * MC_LANES, sizeof value);
    costs[v] += mc_add_where (mc_splat (factor), signs >> (v * MC_LANES), -2 * factor) * value;
  }
}

MC_INLINE uint32_t
mc_willing_sites (const McReal *costs, const uint32_t *words, McKinks kinks, uint32_t lane, McStep step)
{
  const float ceiling = mc_ceiling (step);
  float rounded[MC_TILE_SHARE];
  uint32_t willing = 0;

  MC_UNROLL
  for (int k = 0; k < MC_TILE_SHARE; k++)
    rounded[k] = (float) MC_LANE (costs[k / MC_LANES], k % MC_LANES);
  MC_UNROLL
  for (int k = 0; k < MC_TILE_SHARE; k += MC_FLOAT_LANES) {
    const McFloats exponent = -MC_LOG2_E * step.beta * mc_floats_load (rounded + k) + ceiling;
    willing |= mc_metropolis (mc_add_bonds (exponent, kinks, (int) lane + k, step), ceiling, words + k) << k;
  }
  return mc_tile_mask (willing);
}

/* Tries the tile's sites in order. `lane` is the first that this thread holds, and `bit` the read's in its group. */
MC_INLINE uint32_t
mc_settle_tile (McPrecision precision, const McDenseJob *job, McReplica replica, McSpan span, uint32_t tile,
                uint32_t lane, uint32_t bit, McStep step, McDraws draws)
{
  const McDense *dense = &job->dense;
  const McChains *chains = &job->sweeps.chains;
  const uint32_t tiles = dense->width / MC_GROUP;
  const uint32_t site = tile * MC_GROUP + lane;
  const uint32_t place = span.first * chains->words + tile * MC_GROUP + bit;
  const uint32_t *bits = replica.bits + tile;
  McKinks kinks = { UINT32_MAX, 0 };
  McReal costs[MC_TILE_SHARE / MC_LANES];
  uint32_t words[MC_TILE_SHARE];
  uint32_t flips = 0;

#ifdef __CUDACC__
  words[0] = mc_draws_at (draws, place, (span.count > 1 ? MC_GROUP : 0) + lane).word[0];
#else
  mc_draw_group (draws, place, span.count > 1, words);
#endif
  if (span.count < chains->slices)
    kinks = mc_kinks (bits, tiles, span.first, chains->slices);
  memset (costs, 0, sizeof costs);
  for (uint32_t slice = span.first; slice < span.first + span.count; slice++) {
    double fields[MC_TILE_SHARE];
    for (uint32_t k = 0; k < MC_TILE_SHARE; k++)
      fields[k] = dense->all_up[site + k] - 2 * mc_sum_at (precision, replica.sums, slice * dense->width + site + k);
    mc_add_signed (costs, fields, -2, bits[slice * tiles] >> lane);
  }

  const uint32_t present = chains->sites - tile * MC_GROUP;
  uint32_t untried = present < MC_GROUP ? (1U << present) - 1 : UINT32_MAX;
  for (uint32_t willing = 0; (willing = mc_willing_sites (costs, words, kinks, lane, step) & untried) != 0;) {
    const int next = mc_lowest_bit (willing);
    const double *couplings = dense->tiles + (size_t) (tile * MC_GROUP + next) * MC_GROUP + lane;

#ifdef __CUDACC__
    /* Those willing now will mostly stay so, and each would otherwise wait for its couplings in turn. */
    if (flips == 0 && willing >> lane & 1)
      asm volatile(
          "prefetch.global.L1 [%0]; prefetch.global.L1 [%0+128];" ::"l"(dense->tiles + (size_t) site * MC_GROUP));
#endif
    flips |= 1U << next;
    untried &= ~1U << next;
    for (uint32_t slice = span.first; slice < span.first + span.count; slice++)
      mc_add_signed (costs, couplings, 4, (bits[slice * tiles] ^ -(bits[slice * tiles] >> next & 1)) >> lane);
  }
  return flips;
}

/* The read's spins in a tile of a layer, where other reads may be changing theirs. */
MC_INLINE uint32_t
mc_gather_tile (const uint32_t *words, uint32_t lane, uint32_t bit)
{
  uint32_t gathered = 0;

  for (uint32_t k = 0; k < MC_TILE_SHARE; k++)
    gathered |= (mc_atomic_load (words + lane + k) >> bit & 1) << k;
  return mc_tile_mask (gathered);
}

/* Brings the replica to the spins in the chain's layers, from what it was or else from nothing. */
MC_INLINE void
mc_load_replica (McPrecision precision, const McDenseJob *job, McReplica replica, const uint32_t *spins, uint32_t bit,
                 bool afresh, McCrew crew)
{
  const McChains *chains = &job->sweeps.chains;

  for (size_t word = crew.rank; afresh && word < job->dense.replica_bytes / 4; word += crew.size)
    ((uint32_t *) replica.sums)[word] = 0;
  mc_crew_wait ();
  for (McSpan span = { 0, 1 }; span.first < chains->slices; span.first++) {
    for (uint32_t tile = 0; tile * MC_GROUP < chains->sites; tile++) {
      uint32_t flips = 0;
      if (crew.rank < MC_GROUP) {
        flips = replica.bits[span.first * (job->dense.width / MC_GROUP) + tile];
        flips ^= mc_gather_tile (spins + span.first * chains->words + tile * MC_GROUP, crew.rank, bit);
      }
      mc_flip_tile (precision, &job->dense, replica, span, tile, flips, crew);
    }
  }
}

MC_INLINE void
mc_store_replica (const McDenseJob *job, McReplica replica, uint32_t *spins, uint32_t bit, McCrew crew)
{
  const McChains *chains = &job->sweeps.chains;

  for (uint32_t slice = 0; slice < chains->slices; slice++) {
    for (uint32_t site = crew.rank; site < chains->sites; site += crew.size) {
      uint32_t *word = spins + slice * chains->words + site;
      const uint32_t own = replica.bits[(slice * job->dense.width + site) / MC_GROUP] >> site % MC_GROUP;
      if ((own ^ mc_atomic_load (word) >> bit) & 1)
        mc_atomic_toggle (word, 1U << bit);
    }
  }
  mc_crew_wait ();
}

/* Whether replica `index`, counted through the bits of all chains, belongs to a read that is wanted. */
MC_INLINE bool
mc_replica_is_wanted (const McChains *chains, size_t index)
{
  return index / MC_GROUP / chains->per_group * MC_GROUP + index % MC_GROUP < chains->reads;
}

MC_INLINE void
mc_sweep_replica (McPrecision precision, const McDenseJob *job, uint32_t index, McReplica replica, McCrew crew)
{
  const McSweeps *sweeps = &job->sweeps;
  const uint32_t chain = index / MC_GROUP;
  const uint32_t bit = index % MC_GROUP;
  const uint32_t slices = sweeps->chains.slices;
  uint32_t *spins = sweeps->chains.spins + (size_t) chain * slices * sweeps->chains.words;
  McDraws draws = mc_draws_of (&sweeps->chains, MC_DRAW_SWEEP, chain, sweeps->first);

  for (uint32_t done = 0; done < sweeps->count; done++, draws.time++) {
    const McStep step = mc_step_of (sweeps, done, chain);
    const bool afresh = precision != MC_PACKED && draws.time % MC_DENSE_REFRESH == 0;

    if (afresh && done > 0)
      mc_store_replica (job, replica, spins, bit, crew);
    if (afresh || done == 0)
      mc_load_replica (precision, job, replica, spins, bit, afresh, crew);
    for (uint32_t turn = 0; turn < slices + mc_tries_world_lines (slices, draws.time); turn++) {
      const McSpan span = { turn < slices ? turn : 0, turn < slices ? 1 : slices };
      for (uint32_t tile = 0; tile * MC_GROUP < sweeps->chains.sites; tile++) {
        const uint32_t flips = crew.rank < MC_GROUP
                                   ? mc_settle_tile (precision, job, replica, span, tile, crew.rank, bit, step, draws)
                                   : 0;
        mc_flip_tile (precision, &job->dense, replica, span, tile, flips, crew);
      }
    }
  }
  mc_store_replica (job, replica, spins, bit, crew);
}
