/* Sweeps of a few reads on the CPU. Up to rounding, they make the flips that mc_real_update would, but with sites in
 * the lanes, which so few reads would leave empty.
 *
 * Most attempts fail, so each site's ΔE/4 is kept, and changed when a neighbour flips. It is a double, in which sums of
 * single-precision couplings do not drift. */
#pragma once

#include "kernels/anneal/real_update.h"

/* The coupling, negated unless the two spins are opposite. */
MC_INLINE double
mc_opposition (const McSparseJob *job, uint32_t edge, uint32_t own, gsize read)
{
  static const double signs[] = { -1, 1 };
  const uint32_t other = job->sweeps.chains.spins[job->sparse.to[edge]];

  return signs[(own ^ other) >> read & 1] * ((const float *) job->sparse.weights)[edge];
}

MC_INLINE void
mc_learn_costs (const McSparseJob *job, double *costs, gsize read)
{
  for (uint32_t site = 0; site < job->sweeps.chains.sites; site++) {
    const McSite list = mc_site (job->sparse.sites[site]);
    double sum = 0;

    for (uint32_t edge = 0; edge < list.edges; edge++)
      sum += mc_opposition (job, mc_edge_place (false, list, edge), job->sweeps.chains.spins[site], read);
    costs[site] = sum / 2;
  }
}

MC_INLINE void
mc_flip_read (const McSparseJob *job, double *costs, uint32_t site, gsize read)
{
  const McSite list = mc_site (job->sparse.sites[site]);
  const uint32_t own = job->sweeps.chains.spins[site] ^= 1U << read;

  costs[site] = -costs[site];
  for (uint32_t edge = 0; edge < list.edges; edge++) {
    const uint32_t place = mc_edge_place (false, list, edge);
    costs[job->sparse.to[place]] += mc_opposition (job, place, own, read);
  }
}

/* `costs` is [read][words], and a vector more. */
MC_INLINE void
mc_update_few_reads (const McSparseJob *job, gsize reads, double *costs, uint32_t first, uint32_t count, McStep step,
                     McDraws draws)
{
  McPhilox drawn[2];

  for (int half = 0; half < 2; half++)
    drawn[half] = mc_counter_of (draws.stream, (uint64_t) draws.time << 32 | (first + half * MC_LANES), 0);
  mc_philox_several (drawn, 2, draws.stream.seed);
  for (gsize read = 0; read < reads; read++, costs += job->sweeps.chains.words) {
    float rounded[MC_FLOAT_LANES];
    uint32_t words[MC_FLOAT_LANES];

    for (gsize i = 0; i < MC_FLOAT_LANES; i++) {
      rounded[i] = (float) costs[first + i];
      words[i] = mc_word_of (drawn[i / MC_LANES].word[read], (int) (i % MC_LANES));
    }
    const uint32_t flips = mc_metropolis (mc_exponents_of (mc_floats_load (rounded), step), mc_ceiling (step), words);
    for (uint32_t rest = flips & ((1U << count) - 1); rest != 0; rest &= rest - 1)
      mc_flip_read (job, costs, first + mc_lowest_bit (rest), read);
  }
}

MC_INLINE void
mc_sweep_few_reads (const McSparseJob job, gsize reads)
{
  const McChains *chains = &job.sweeps.chains;
  double *costs = job.sweeps.workspace;
  McDraws draws = mc_draws_of (chains, MC_DRAW_SWEEP, 0, job.sweeps.first);

  for (gsize read = 0; job.sweeps.first == 0 && read < reads; read++)
    mc_learn_costs (&job, costs + read * chains->words, read);
  for (uint32_t index = 0; index < job.sweeps.count; index++, draws.time++)
    for (const McPhase *phase = job.sparse.phases; phase < job.sparse.phases + job.sparse.sweep_phases; phase++)
      for (uint32_t done = 0; done < phase->sites; done += MC_FLOAT_LANES)
        mc_update_few_reads (&job, reads, costs, phase->site + done, MIN (MC_FLOAT_LANES, phase->sites - done),
                             job.sweeps.steps[index], draws);
}
