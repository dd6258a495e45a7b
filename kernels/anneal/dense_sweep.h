/* Sweeps of one read of a dense model. The read keeps, for each site, the sum of its couplings to the set spins, and
 * adds a row of J only when a spin flips. The flips of a tile of 32 sites are settled first, from 32 entries of each
 * row, and their rows are then added together. */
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
  uint32_t *flips; /* a word that the crew shares, and on a GPU 32 more to spare */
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

MC_INLINE double
mc_sum_at (McPrecision precision, const char *sums, uint32_t index)
{
  if (precision == MC_PACKED)
    return ((const int16_t *) sums)[index];
  return precision == MC_SINGLE ? ((const float *) sums)[index] : ((const double *) sums)[index];
}

/* Where a row holds its couplings to the sites from `site` on, which are in one tile. */
typedef struct {
  uint32_t offset, shift;
} McPlace;

MC_INLINE McPlace
mc_place_in_row (McPrecision precision, uint32_t width, uint32_t site)
{
  const uint32_t quarter =
      precision == MC_PACKED ? (site >= width / 4) + (site >= width / 2) + (site >= width / 4 * 3) : 0;
  const McPlace place = { (site - quarter * (width / 4)) * mc_sum_bytes (precision), 4 * quarter };
  return place;
}

MC_INLINE const char *
mc_row (McPrecision precision, const McDense *dense, uint32_t site)
{
  return (const char *) dense->rows + (size_t) site * mc_row_bytes (precision, dense->width);
}

MC_INLINE double
mc_coupling_at (McPrecision precision, const char *row, McPlace place, uint32_t index)
{
  if (precision == MC_PACKED)
    return (((const uint16_t *) (row + place.offset))[index] >> place.shift & 15) - 8;
  return mc_sum_at (precision, row + place.offset, index);
}

/* Packed couplings are at most 3, so a tile's sums fit bytes: those of the even quarters, and of the odd. */
MC_INLINE void
mc_chunk_add (McPrecision precision, McChunk sums[2], const McChunk *term, int factor)
{
  MC_UNROLL_ON_GPU
  for (int i = 0; precision == MC_DOUBLE && i < MC_CHUNK_BYTES / 8; i++)
    sums->doubles[i] += factor * term->doubles[i];
  MC_UNROLL_ON_GPU
  for (int i = 0; precision == MC_SINGLE && i < MC_CHUNK_BYTES / 4; i++)
    sums->singles[i] += (float) factor * term->singles[i];
  MC_UNROLL_ON_GPU
  for (int i = 0; precision == MC_PACKED && i < MC_CHUNK_BYTES / 4; i++) {
    sums[0].words[i] += (uint32_t) factor * ((term->words[i] & 0x0F0F0F0F) - 0x08080808);
    sums[1].words[i] += (uint32_t) factor * ((term->words[i] >> 4 & 0x0F0F0F0F) - 0x08080808);
  }
}

/* Small signed numbers share a word without borrowing from each other once they are biased. */
MC_INLINE void
mc_chunk_deliver (McPrecision precision, McChunk *sums, uint32_t chunks, const McChunk changes[2])
{
  if (precision != MC_PACKED) {
    McChunk sum[2] = { *sums };
    mc_chunk_add (precision, sum, changes, 1);
    *sums = sum[0];
    return;
  }
  MC_UNROLL
  for (int quarter = 0; quarter < 4; quarter++) {
    McChunk sum = sums[quarter * chunks];
    MC_UNROLL_ON_GPU
    for (int i = 0; i < MC_CHUNK_BYTES / 4; i++) {
      const uint32_t biased = (changes[quarter % 2].words[i] + 0x80808080) >> (quarter / 2 * 8) & 0x00FF00FF;
      sum.words[i] = ((sum.words[i] ^ 0x80008000) + biased - 0x00800080) ^ 0x80008000;
    }
    sums[quarter * chunks] = sum;
  }
}

/* Adds the rows of the flipped sites that are now set, and takes away those of the others. */
MC_INLINE void
mc_add_rows (McPrecision precision, const McDense *dense, char *sums, uint32_t tile, uint32_t flips, uint32_t now,
             McCrew crew)
{
  const uint32_t chunks = mc_row_bytes (precision, dense->width) / MC_CHUNK_BYTES;
  const McChunk *rows = (const McChunk *) mc_row (precision, dense, tile * MC_GROUP);

  for (uint32_t chunk = crew.rank; chunk < chunks; chunk += crew.size) {
    McChunk changes[2] = { { {} } };

    for (uint32_t left = flips; left != 0;) {
      McChunk terms[MC_ROWS_AT_ONCE] = { { {} } };
      int factors[MC_ROWS_AT_ONCE] = {};
      MC_UNROLL
      for (int i = 0; i < MC_ROWS_AT_ONCE; i++, left &= left - 1) {
        if (left != 0) {
          terms[i] = rows[mc_lowest_bit (left) * chunks + chunk];
          factors[i] = (now & left & -left) != 0 ? 1 : -1;
        }
      }
      MC_UNROLL
      for (int i = 0; i < MC_ROWS_AT_ONCE; i++)
        mc_chunk_add (precision, changes, &terms[i], factors[i]);
    }
    mc_chunk_deliver (precision, (McChunk *) sums + chunk, chunks, changes);
  }
}

/* Has the crew carry out the flips that its first tile of threads has chosen. */
MC_INLINE void
mc_flip_tile (McPrecision precision, const McDense *dense, McReplica replica, McSpan span, uint32_t tile,
              uint32_t flips, McCrew crew)
{
  const uint32_t tiles = dense->width / MC_GROUP;

  mc_team_wait (MC_GROUP);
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

/* A thread's share of a tile that is being tried. */
typedef struct {
  McReal costs[MC_TILE_SHARE / MC_LANES]; /* ΔE */
  uint32_t words[MC_TILE_SHARE];
  McKinks kinks;
  uint32_t site;    /* the first of the share */
  uint32_t untried; /* of the whole tile */
} McTile;

/* `bit` is the read's in its group. */
MC_INLINE void
mc_open_tile (McPrecision precision, const McDenseJob *job, McReplica replica, McSpan span, uint32_t site, uint32_t bit,
              McDraws draws, McTile *tile)
{
  const McDense *dense = &job->dense;
  const McChains *chains = &job->sweeps.chains;
  const uint32_t tiles = dense->width / MC_GROUP;
  const uint32_t lane = site % MC_GROUP;
  const uint32_t place = span.first * chains->words + site - lane + bit;
  const uint32_t present = chains->sites - (site - lane);
  const uint32_t *bits = replica.bits + site / MC_GROUP;
  const McKinks balanced = { UINT32_MAX, 0 };

  tile->site = site;
  tile->untried = present < MC_GROUP ? (1U << present) - 1 : UINT32_MAX;
  tile->kinks = span.count < chains->slices ? mc_kinks (bits, tiles, span.first, chains->slices) : balanced;
  memset (tile->costs, 0, sizeof tile->costs);
  for (uint32_t slice = span.first; slice < span.first + span.count; slice++) {
    const char *sums = replica.sums + ((size_t) slice * dense->width + site) * mc_sum_bytes (precision);
    double fields[MC_TILE_SHARE];
    for (uint32_t k = 0; k < MC_TILE_SHARE; k++)
      fields[k] = (dense->all_up + site)[k] - 2 * mc_sum_at (precision, sums, k);
    mc_add_signed (tile->costs, fields, -2, bits[slice * tiles] >> lane);
  }
#ifdef __CUDACC__
  tile->words[0] = mc_draws_at (draws, place, (span.count > 1 ? MC_GROUP : 0) + lane).word[0];
#else
  mc_draw_group (draws, place, span.count > 1, MC_GROUP, tile->words);
#endif
}

/* Those of the tile that would flip if they were next. */
MC_INLINE uint32_t
mc_willing_sites (const McTile *tile, McStep step)
{
  const float ceiling = mc_ceiling (step);
  const McFloats zero = {};
  float rounded[MC_TILE_SHARE];
  uint32_t willing = 0;

  MC_UNROLL
  for (int k = 0; k < MC_TILE_SHARE; k++)
    rounded[k] = (float) MC_LANE (tile->costs[k / MC_LANES], k % MC_LANES);
  MC_UNROLL
  for (int k = 0; k < MC_TILE_SHARE; k += MC_FLOAT_LANES) {
    const McFloats at_no_cost = mc_add_bonds (zero + ceiling, tile->kinks, (int) (tile->site % MC_GROUP) + k, step);
    willing |=
        mc_metropolis (at_no_cost - MC_LOG2_E * step.beta * mc_floats_load (rounded + k), ceiling, tile->words + k)
        << k;
  }
  return mc_tile_mask (willing) & tile->untried;
}

/* Tries the tile's sites in order, and gives those that flip. */
MC_INLINE uint32_t
mc_settle_tile (McPrecision precision, const McDense *dense, McReplica replica, McSpan span, McTile *tile, McStep step)
{
  const McPlace place = mc_place_in_row (precision, dense->width, tile->site);
  const uint32_t lane = tile->site % MC_GROUP;
  const uint32_t tiles = dense->width / MC_GROUP;
  const uint32_t *bits = replica.bits + span.first * tiles + tile->site / MC_GROUP;
  const uint32_t first_bits = *bits;
  uint32_t flips = 0;

  for (uint32_t willing = 0; (willing = mc_willing_sites (tile, step)) != 0;) {
    const int next = mc_lowest_bit (willing);
    const char *row = mc_row (precision, dense, tile->site - lane + next);
    double couplings[MC_TILE_SHARE];

    for (uint32_t k = 0; k < MC_TILE_SHARE; k++)
      couplings[k] = mc_coupling_at (precision, row, place, k);
    flips |= 1U << next;
    tile->untried &= ~1U << next;
    mc_add_signed (tile->costs, couplings, 4, (first_bits ^ -(first_bits >> next & 1)) >> lane);
    MC_KEEP_LOOP
    for (uint32_t slice = 1; slice < span.count; slice++)
      mc_add_signed (tile->costs, couplings, 4, (bits[slice * tiles] ^ -(bits[slice * tiles] >> next & 1)) >> lane);
  }
  return flips;
}

/* Most sites that are willing a tile ahead of time will flip, so a spare warp brings their rows into the cache. */
MC_INLINE void
mc_fetch_rows (McPrecision precision G_GNUC_UNUSED, const McDense *dense G_GNUC_UNUSED, McReplica replica G_GNUC_UNUSED,
               const McTile *tile G_GNUC_UNUSED, McStep step G_GNUC_UNUSED)
{
#ifdef __CUDACC__
  constexpr uint32_t sector = 32;
  constexpr uint32_t fetched = MC_DENSE_OVERREAD;
  const char *row = mc_row (precision, dense, tile->site);
  const char *from = row + mc_place_in_row (precision, dense->width, tile->site).offset / fetched * fetched;
  uint32_t sum = 0;

  if (mc_willing_sites (tile, step) >> tile->site % MC_GROUP & 1) {
    MC_UNROLL
    for (uint32_t offset = 0; offset < fetched; offset += sector)
      sum += __ldg ((const uint32_t *) (from + offset));
  }
  /* Nobody reads it, but the loads need a use. */
  replica.flips[1 + tile->site % MC_GROUP] = sum;
#endif
}

MC_INLINE void
mc_sweep_span (McPrecision precision, const McDenseJob *job, McReplica replica, McSpan span, uint32_t bit, McStep step,
               McDraws draws, McCrew crew)
{
  const uint32_t sites = job->sweeps.chains.sites;

  for (uint32_t first = 0; first < sites; first += MC_GROUP) {
    const bool settles = crew.rank < MC_GROUP;
    uint32_t flips = 0;
    McTile tile;

    if (settles || (crew.rank < 2 * MC_GROUP && first + MC_GROUP < sites)) {
      mc_open_tile (precision, job, replica, span, first + crew.rank, bit, draws, &tile);
      if (settles)
        flips = mc_settle_tile (precision, &job->dense, replica, span, &tile, step);
      else
        mc_fetch_rows (precision, &job->dense, replica, &tile, step);
    }
    mc_flip_tile (precision, &job->dense, replica, span, first / MC_GROUP, flips, crew);
  }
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
    const McStep step = mc_step_for (sweeps, sweeps->steps[done], chain);
    const bool afresh = precision != MC_PACKED && draws.time % MC_DENSE_REFRESH == 0;

    if (afresh && done > 0)
      mc_store_replica (job, replica, spins, bit, crew);
    if (afresh || done == 0)
      mc_load_replica (precision, job, replica, spins, bit, afresh, crew);
    for (uint32_t turn = 0; turn < slices + mc_tries_world_lines (slices, draws.time); turn++) {
      const McSpan span = { turn < slices ? turn : 0, turn < slices ? 1 : slices };
      mc_sweep_span (precision, job, replica, span, bit, step, draws, crew);
    }
  }
  mc_store_replica (job, replica, spins, bit, crew);
}
