/* Updates one site of 32 reads, with couplings in single or double precision. The lanes are the reads. */
#pragma once

#include "kernels/anneal/metropolis.h"

/* Runs a statement with `edge` and `differ`, the reads in which the spins at its ends are opposite. */
#define MC_FOR_EDGES(sparse, spins, words, site, span, statement)                                                      \
  for (uint32_t slice = (span).first; slice < (span).first + (span).count; slice++) {                                  \
    const uint32_t *layer = (spins) + slice * (words);                                                                 \
    const McSite list = mc_site ((sparse)->sites[site]);                                                               \
    const uint32_t own = layer[site];                                                                                  \
    MC_UNROLL_TWICE                                                                                                    \
    for (uint32_t k = 0; k < list.edges; k++) {                                                                        \
      const uint32_t edge = mc_edge_place (false, list, k);                                                            \
      const uint32_t differ = layer[(sparse)->to[edge]] ^ own;                                                         \
      statement;                                                                                                       \
    }                                                                                                                  \
  }

MC_INLINE void
mc_floats_add_group (int bits, McFloats *sums, uint32_t mask, float term, float *total)
{
  *total += term;
  MC_UNROLL
  for (int v = 0; v < bits / MC_FLOAT_LANES; v++)
    sums[v] = mc_floats_add_where (sums[v], mask >> (v * MC_FLOAT_LANES), term);
}

MC_INLINE void
mc_add_group (int bits, McReal *sums, uint32_t mask, double term, double *total)
{
  *total += term;
  MC_UNROLL
  for (int v = 0; v < bits / MC_LANES; v++)
    sums[v] = mc_add_where (sums[v], mask >> (v * MC_LANES), term);
}

/* Both give `ceiling` − beta·ΔE·log2(e), where ΔE is 4·ΣJ over the opposite neighbours less 2·ΣJ over all. */
MC_INLINE void
mc_single_exponents (int bits, const McSparse *sparse, const uint32_t *spins, uint32_t words, uint32_t site,
                     McSpan span, float beta, float ceiling, McFloats *exponents)
{
  const McFloats zero = { 0 };
  const float slope = -4 * MC_LOG2_E * beta;
  float total = 0;

  MC_UNROLL
  for (int v = 0; v < bits / MC_FLOAT_LANES; v++)
    exponents[v] = zero;
  MC_FOR_EDGES (sparse, spins, words, site, span,
                mc_floats_add_group (bits, exponents, differ, ((const float *) sparse->weights)[edge], &total))
  MC_UNROLL
  for (int v = 0; v < bits / MC_FLOAT_LANES; v++)
    exponents[v] = slope * (exponents[v] - total / 2) + ceiling;
}

MC_INLINE void
mc_double_exponents (int bits, const McSparse *sparse, const uint32_t *spins, uint32_t words, uint32_t site,
                     McSpan span, float beta, float ceiling, McFloats *exponents)
{
  McReal sums[MC_GROUP / MC_LANES];
  float rounded[MC_GROUP];
  double total = 0;

  MC_UNROLL
  for (int v = 0; v < bits / MC_LANES; v++)
    sums[v] = mc_splat (0);
  MC_FOR_EDGES (sparse, spins, words, site, span,
                mc_add_group (bits, sums, differ, ((const double *) sparse->weights)[edge], &total))
  MC_UNROLL
  for (int bit = 0; bit < bits; bit++)
    rounded[bit] = (float) (MC_LANE (sums[bit / MC_LANES], bit % MC_LANES) - total / 2);
  MC_UNROLL
  for (int v = 0; v < bits / MC_FLOAT_LANES; v++)
    exponents[v] = -4 * MC_LOG2_E * beta * mc_floats_load (rounded + v * MC_FLOAT_LANES) + ceiling;
}

/* `spins` is the chain's first layer, and `bits`, a constant, is how many reads its words hold. */
MC_INLINE void
mc_real_update (bool in_double, int bits, const McSparse *sparse, const McChains *chains, uint32_t *spins,
                uint32_t site, McSpan span, McStep step, McDraws draws)
{
  const float ceiling = mc_ceiling (step);
  McFloats exponents[MC_GROUP / MC_FLOAT_LANES];
  uint32_t words[MC_GROUP];
  uint32_t flips = 0;

  if (in_double)
    mc_double_exponents (bits, sparse, spins, chains->words, site, span, step.beta, ceiling, exponents);
  else
    mc_single_exponents (bits, sparse, spins, chains->words, site, span, step.beta, ceiling, exponents);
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
