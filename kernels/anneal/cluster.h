/* Houdayer's move (Eur. Phys. J. B 22, 479), for 32 reads at once. Two chains at one temperature exchange a connected
 * part of the sites where they differ, which leaves the sum of their energies as it was. */
#pragma once

#include "kernels/anneal/sparse_sweep.h"
#include "kernels/core/atomic.h"

/* Clusters grow from so many random sites, of which only those that differ take. */
#define MC_CLUSTER_SEEDS 4
/* A move is given up after so many passes. That depends only on where the chains differ, so it keeps the balance. */
#define MC_CLUSTER_PASSES 256

MC_INLINE uint32_t
mc_marked_neighbours (const McSparse *sparse, const uint32_t *marks, uint32_t site)
{
  const McSite list = mc_site (sparse->sites[site]);
  uint32_t marked = 0;

  for (uint32_t k = 0; k < list.edges; k++)
    marked |= marks[sparse->to[mc_edge_place (sparse->precision == MC_PACKED, list, k)] & INT32_MAX];
  return marked;
}

MC_INLINE bool
mc_grow_clusters (const McSparse *sparse, const uint32_t *first, const uint32_t *second, uint32_t *marks, McCrew crew)
{
  bool grew = false;

  for (uint32_t colour = 0; colour < sparse->colours; colour++) {
    const McPhase phase = sparse->phases[sparse->sweep_phases + colour];
    for (uint32_t site = phase.site + crew.rank; site < phase.site + phase.sites; site += crew.size) {
      const uint32_t open = (first[site] ^ second[site]) & ~marks[site];
      const uint32_t reached = open != 0 ? open & mc_marked_neighbours (sparse, marks, site) : 0;
      marks[site] |= reached;
      grew |= reached != 0;
    }
    grew = mc_crew_any (grew);
  }
  return grew;
}

/* `index` counts the pairs through all groups. `marks` has room for a layer. */
MC_INLINE void
mc_move_clusters (const McClusterJob *job, uint32_t index, uint32_t *marks, McCrew crew)
{
  const McChains *chains = &job->chains;
  const uint32_t chain = index / job->pairs * chains->per_group + 2 * (index % job->pairs);
  uint32_t *first = mc_chain_spins (chains, chain);
  uint32_t *second = first + chains->words;

  for (uint32_t site = crew.rank; site < chains->words; site += crew.size)
    marks[site] = 0;
  mc_crew_wait ();
  for (uint32_t bit = crew.rank; bit < MC_GROUP; bit += crew.size) {
    const McPhilox drawn = mc_draws_at (mc_draws_of (chains, MC_DRAW_CLUSTER, chain, job->sweep), bit, 0);
    MC_UNROLL
    for (int seed = 0; seed < MC_CLUSTER_SEEDS; seed++) {
      const uint32_t site = (uint32_t) ((uint64_t) mc_word_of (drawn.word[seed], 0) * chains->sites >> 32);
      mc_atomic_toggle (&marks[site], (first[site] ^ second[site]) & 1U << bit);
    }
  }
  mc_crew_wait ();
  for (int pass = 0; mc_grow_clusters (&job->sparse, first, second, marks, crew); pass++)
    if (pass == MC_CLUSTER_PASSES)
      return;
  for (uint32_t site = crew.rank; site < chains->sites; site += crew.size) {
    first[site] ^= marks[site];
    second[site] ^= marks[site];
  }
}
