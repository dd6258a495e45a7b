/* Sweeps of a few reads on the CPU. They make the flips that mc_real_update would, but with sites in the lanes, which
 * so few reads would leave empty. */
#pragma once

#include "kernels/anneal/real_update.h"

/* The costs of each site's flips, which hold until it or a neighbour flips in some read. */
typedef struct {
  float *costs; /* [read][words] */
  bool *is_known;
} McKnownCosts;

MC_INLINE void
mc_learn_costs (const McSparseJob *job, McKnownCosts known, uint32_t first, uint32_t count)
{
  const McChains *chains = &job->sweeps.chains;
  uint32_t unknown = 0;

  for (uint32_t i = 0; i < MC_FLOAT_LANES; i++)
    unknown |= (uint32_t) !known.is_known[first + i] << i;
  for (unknown &= (1U << count) - 1; unknown != 0; unknown &= unknown - 1) {
    const uint32_t site = first + mc_lowest_bit (unknown);
    McFloats costs;

    mc_quarter_costs (false, MC_FLOAT_LANES, &job->sparse, chains->spins, chains->words, site, (McSpan) { 0, 1 },
                      (McCrew) { 0, 1 }, &costs);
    known.is_known[site] = true;
    for (gsize read = 0; read < MC_FEW_READS && read < chains->reads; read++)
      known.costs[read * chains->words + site] = costs[read];
  }
}

MC_INLINE void
mc_flip_read (const McSparseJob *job, McKnownCosts known, uint32_t site, gsize read)
{
  const McSite list = mc_site (job->sparse.sites[site]);

  job->sweeps.chains.spins[site] ^= 1U << read;
  known.is_known[site] = false;
  for (uint32_t edge = 0; edge < list.edges; edge++)
    known.is_known[job->sparse.to[mc_edge_place (false, list, edge)]] = false;
}

MC_INLINE void
mc_update_few_reads (const McSparseJob *job, McKnownCosts known, uint32_t first, uint32_t count, McStep step,
                     McDraws draws)
{
  const McChains *chains = &job->sweeps.chains;
  McPhilox drawn[2];

  mc_learn_costs (job, known, first, count);
  for (int half = 0; half < 2; half++)
    drawn[half] = mc_counter_of (draws.stream, (uint64_t) draws.time << 32 | (first + half * MC_LANES), 0);
  mc_philox_several (drawn, 2, draws.stream.seed);
  for (gsize read = 0; read < chains->reads; read++) {
    const McFloats costs = mc_floats_load (known.costs + read * chains->words + first);
    uint32_t words[MC_FLOAT_LANES];

    for (int i = 0; i < MC_FLOAT_LANES; i++)
      words[i] = mc_word_of (drawn[i / MC_LANES].word[read], i % MC_LANES);
    const uint32_t flips = mc_metropolis (mc_exponents_of (costs, step), mc_ceiling (step), words);
    for (uint32_t rest = flips & ((1U << count) - 1); rest != 0; rest &= rest - 1)
      mc_flip_read (job, known, first + mc_lowest_bit (rest), read);
  }
}

static inline void
mc_sweep_few_reads (const McSparseJob job)
{
  const McChains *chains = &job.sweeps.chains;
  g_autofree float *costs = g_new0 (float, chains->reads * chains->words + MC_FLOAT_LANES);
  g_autofree bool *is_known = g_new0 (bool, chains->words + MC_FLOAT_LANES);
  McDraws draws = mc_draws_of (chains, MC_DRAW_SWEEP, 0, job.sweeps.first);

  for (uint32_t index = 0; index < job.sweeps.count; index++, draws.time++)
    for (const McPhase *phase = job.sparse.phases; phase < job.sparse.phases + job.sparse.sweep_phases; phase++)
      for (uint32_t done = 0; done < phase->sites; done += MC_FLOAT_LANES)
        mc_update_few_reads (&job, (McKnownCosts) { costs, is_known }, phase->site + done,
                             MIN (MC_FLOAT_LANES, phase->sites - done), job.sweeps.steps[index], draws);
}
