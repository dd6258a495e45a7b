/* Updates one site of 32 reads, with couplings in single or double precision. The lanes are the reads. */
#pragma once

#include "kernels/anneal/metropolis.h"

/* A GPU thread loads so many edges before it uses any, or it would wait for each in turn. */
#define MC_EDGES_AT_ONCE(bits) (MC_LANES > 1 ? 1 : (bits) < MC_GROUP ? 8 : 2)
#define MC_MOST_EDGES_AT_ONCE 8

/* For each read, ΣJ over the neighbours whose spins are opposite; and ΣJ over all. One precision is in use. */
typedef struct {
  McFloats singles[MC_GROUP / MC_FLOAT_LANES];
  McReal doubles[MC_GROUP / MC_LANES];
  float single_total;
  double double_total;
} McOpposed;

MC_INLINE void
mc_add_group (int bits, McReal *sums, uint32_t mask, double term)
{
  MC_UNROLL
  for (int v = 0; v < bits / MC_LANES; v++)
    sums[v] = mc_add_where (sums[v], mask >> (v * MC_LANES), term);
}

/* `count` is a constant. */
MC_INLINE void
mc_add_edges (bool in_double, int bits, int count, const McSparse *sparse, const uint32_t *layer, uint32_t own,
              McSite list, uint32_t first, McOpposed *sums)
{
  uint32_t to[MC_MOST_EDGES_AT_ONCE];
  float singles[MC_MOST_EDGES_AT_ONCE];
  double doubles[MC_MOST_EDGES_AT_ONCE];

  MC_UNROLL
  for (int i = 0; i < count; i++) {
    const uint32_t edge = mc_edge_place (false, list, first + i);
    to[i] = sparse->to[edge];
    singles[i] = in_double ? 0 : ((const float *) sparse->weights)[edge];
    doubles[i] = in_double ? ((const double *) sparse->weights)[edge] : 0;
  }
#ifdef __CUDACC__
  /* The assembler would spread the loads among the sums, and the thread wait for each. */
  if (count > 2)
    __syncwarp (__activemask ());
#endif
  MC_UNROLL
  for (int i = 0; i < count; i++) {
    const uint32_t differ = layer[to[i]] ^ own;

    if (in_double) {
      sums->double_total += doubles[i];
      mc_add_group (bits, sums->doubles, differ, doubles[i]);
      continue;
    }
    sums->single_total += singles[i];
    MC_UNROLL
    for (int v = 0; v < bits / MC_FLOAT_LANES; v++)
      sums->singles[v] = mc_floats_add_where (sums->singles[v], differ >> (v * MC_FLOAT_LANES), singles[i]);
  }
}

/* A hub's edges lie side by side. */
MC_INLINE McSite
mc_share_of (McSite hub, uint32_t member)
{
  const McSite share = { hub.first + member, MC_HUB_TEAM, (hub.edges + MC_HUB_TEAM - 1 - member) / MC_HUB_TEAM };
  return share;
}

/* Every member ends with the whole team's sums. */
MC_INLINE void
mc_join_team (bool in_double, int bits, McOpposed *sums)
{
#ifdef __CUDACC__
  MC_KEEP_LOOP
  for (int distance = MC_HUB_TEAM / 2; distance > 0; distance /= 2) {
    MC_UNROLL
    for (int bit = 0; bit <= bits; bit++) {
      double *wide = bit < bits ? &sums->doubles[bit] : &sums->double_total;
      float *narrow = bit < bits ? &sums->singles[bit] : &sums->single_total;
      if (in_double)
        *wide += __shfl_xor_sync (~0U, *wide, distance);
      else
        *narrow += __shfl_xor_sync (~0U, *narrow, distance);
    }
  }
#else
  (void) in_double, (void) bits, (void) sums;
#endif
}

/* Gives ΔE/4 for each read: the sum over the opposite neighbours, less half that over all. */
MC_INLINE void
mc_quarter_costs (bool in_double, int bits, const McSparse *sparse, const uint32_t *spins, uint32_t words,
                  uint32_t site, McSpan span, McCrew team, McFloats *costs)
{
  const McSite whole = mc_site (sparse->sites[site]);
  const bool is_hub = MC_LANES == 1 && team.size > 1;
  const McSite list = is_hub ? mc_share_of (whole, team.rank) : whole;
  const int most = MC_EDGES_AT_ONCE (bits);
  McOpposed sums = {};
  float rounded[MC_GROUP];

  for (uint32_t slice = span.first; slice < span.first + span.count; slice++) {
    const uint32_t *layer = spins + slice * words;
    const uint32_t own = layer[site];
    uint32_t first = 0;

    MC_KEEP_LOOP
    for (; first + most <= list.edges; first += most)
      mc_add_edges (in_double, bits, most, sparse, layer, own, list, first, &sums);
    MC_UNROLL
    for (int count = MC_MOST_EDGES_AT_ONCE / 2; count > 0; count /= 2) {
      if (count < most && (list.edges & count) != 0) {
        mc_add_edges (in_double, bits, count, sparse, layer, own, list, first, &sums);
        first += count;
      }
    }
  }
  if (is_hub)
    mc_join_team (in_double, bits, &sums);
  MC_UNROLL
  for (int bit = 0; bit < bits; bit++)
    rounded[bit] = (float) (MC_LANE (sums.doubles[bit / MC_LANES], bit % MC_LANES) - sums.double_total / 2);
  MC_UNROLL
  for (int v = 0; v < bits / MC_FLOAT_LANES; v++)
    costs[v] = in_double ? mc_floats_load (rounded + v * MC_FLOAT_LANES) : sums.singles[v] - sums.single_total / 2;
}

MC_INLINE McFloats
mc_exponents_of (McFloats quarter_costs, McStep step)
{
  return mc_ceiling (step) - 4 * MC_LOG2_E * step.beta * quarter_costs;
}

/* `spins` is the chain's first layer, and `bits`, a constant, is how many reads its words hold. */
MC_INLINE void
mc_real_update (bool in_double, int bits, const McSparse *sparse, const McChains *chains, uint32_t *spins,
                uint32_t site, McSpan span, McCrew team, McStep step, McDraws draws)
{
  const float ceiling = mc_ceiling (step);
  McFloats exponents[MC_GROUP / MC_FLOAT_LANES];
  uint32_t words[MC_GROUP];
  uint32_t flips = 0;

  mc_quarter_costs (in_double, bits, sparse, spins, chains->words, site, span, team, exponents);
  if (team.rank > 0)
    return;
  MC_UNROLL
  for (int v = 0; v < bits / MC_FLOAT_LANES; v++)
    exponents[v] = mc_exponents_of (exponents[v], step);
  if (span.count < chains->slices) {
    const McKinks kinks = mc_kinks (spins + site, chains->words, span.first, chains->slices);
    MC_UNROLL
    for (int v = 0; v < bits / MC_FLOAT_LANES; v++)
      exponents[v] = mc_add_bonds (exponents[v], kinks, v * MC_FLOAT_LANES, step);
  }
  mc_draw_group (draws, span.first * chains->words + site, span.count > 1, bits, words);
  MC_UNROLL
  for (int v = 0; v < bits / MC_FLOAT_LANES; v++)
    flips |= mc_metropolis (exponents[v], ceiling, words + v * MC_FLOAT_LANES) << (v * MC_FLOAT_LANES);
  for (uint32_t slice = span.first; slice < span.first + span.count; slice++)
    spins[slice * chains->words + site] ^= flips;
}
