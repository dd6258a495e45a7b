/* Sweeps of a coloured graph. `arithmetic` is a constant from MC_SWITCH_ARITHMETIC. */
#pragma once

#include "kernels/anneal/packed_update.h"
#include "kernels/anneal/real_update.h"

MC_INLINE uint32_t *
mc_chain_spins (const McChains *chains, size_t chain)
{
  return chains->spins + chain * chains->slices * chains->words;
}

MC_INLINE uint32_t *
mc_chain_pool (const McSparseJob *job, size_t chain)
{
  return job->sweeps.shares_draws
             ? (uint32_t *) job->sweeps.workspace + chain * MC_POOL_WORDS (job->sparse.digits, job->sweeps.chains.words)
             : NULL;
}

MC_INLINE void
mc_sparse_update (int arithmetic, int bits, const McSparseJob *job, uint32_t *spins, const uint32_t *pool,
                  McPhase phase, uint32_t item, McStep step, McDraws draws)
{
  const McChains *chains = &job->sweeps.chains;

  if (arithmetic > MC_IN_DOUBLE) {
    mc_packed_update (arithmetic, &job->sparse, spins, pool, phase.site + item, step, draws);
    return;
  }
  const bool is_hub = MC_LANES == 1 && phase.team > 1;
  const McCrew team = { is_hub ? item % MC_HUB_TEAM : 0, phase.team };

  item = is_hub ? item / MC_HUB_TEAM : item;
  const uint32_t turn = phase.count > 1 ? item / phase.sites : 0;
  const McSpan span = { phase.slice + 2 * turn, phase.count > 0 ? 1 : chains->slices };
  mc_real_update (arithmetic == MC_IN_DOUBLE, bits, &job->sparse, chains, spins, phase.site + item - turn * phase.sites,
                  span, team, step, draws);
}

/* All of the job's sweeps on one chain, whose spins and pool may be copies. Their words hold `bits` reads from
 * `first_bit`. */
MC_INLINE void
mc_sweep_chain (int arithmetic, int bits, const McSparseJob *job, uint32_t chain, uint32_t first_bit, uint32_t *spins,
                uint32_t *pool, McCrew crew)
{
  const McSweeps *sweeps = &job->sweeps;
  McDraws draws = mc_draws_of (&sweeps->chains, MC_DRAW_SWEEP, chain, sweeps->first);

  /* These are loaded a turn early, since a turn may take little longer than the load. */
  McStep next_step = sweeps->steps[0];
  McPhase next_phase = job->sparse.phases[0];

  draws.first_block += first_bit / 4;
  for (uint32_t index = 0; index < sweeps->count; index++, draws.time++) {
    const McStep step = mc_step_for (sweeps, next_step, chain);
    const uint32_t phases = mc_phases_in_sweep (&job->sparse, sweeps->chains.slices, draws.time);

    next_step = sweeps->steps[MIN (index + 1, sweeps->count - 1)];
    if (arithmetic > MC_IN_DOUBLE && pool != NULL) {
      for (uint32_t item = crew.rank; item < MC_POOL_WORDS (arithmetic, sweeps->chains.words); item += crew.size)
        mc_fill_pool (arithmetic, &job->sparse, pool, item, step, draws);
      mc_crew_wait ();
    }
    for (uint32_t next = 0; next < phases; next++) {
      const McPhase phase = next_phase;
      next_phase = job->sparse.phases[next + 1 < phases ? next + 1 : 0];
      for (uint32_t item = crew.rank; item < mc_phase_items (phase); item += crew.size)
        mc_sparse_update (arithmetic, bits, job, spins, pool, phase, item, step, draws);
      mc_crew_wait ();
    }
  }
}

/* One item of the job's phase, counted through all chains. */
MC_INLINE void
mc_sweep_item (int arithmetic, const McSparseJob *job, uint32_t index)
{
  const uint32_t chain = index / job->items;
  const uint32_t item = index - chain * job->items;
  const McStep step = mc_step_for (&job->sweeps, job->sweeps.steps[0], chain);
  const McDraws draws = mc_draws_of (&job->sweeps.chains, MC_DRAW_SWEEP, chain, job->sweeps.first);
  uint32_t *pool = mc_chain_pool (job, chain);

  if (arithmetic > MC_IN_DOUBLE && job->phase.sites == 0 && pool != NULL)
    mc_fill_pool (arithmetic, &job->sparse, pool, item, step, draws);
  else
    mc_sparse_update (arithmetic, MC_GROUP, job, mc_chain_spins (&job->sweeps.chains, chain), pool, job->phase, item,
                      step, draws);
}
