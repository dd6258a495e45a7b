#include "kernels/anneal/cluster.h"
#include "kernels/anneal/dense_sweep.h"
#include "kernels/anneal/few_reads.h"
#include "kernels/core/parallel.h"

static const McCrew alone = { 0, 1 };

static McRoom
room (const McDevice *device)
{
  return (McRoom){ device->threads, 1, G_MAXSIZE };
}

static void
sweep_chains (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  const McSparseJob job = *(const McSparseJob *) data;

  for (gsize chain = begin; chain < end; chain++) {
#define SWEEP(arithmetic)                                                                                              \
  mc_sweep_chain (arithmetic, MC_GROUP, &job, chain, 0, mc_chain_spins (&job.sweeps.chains, chain),                    \
                  mc_chain_pool (&job, chain), alone)
    MC_SWITCH_ARITHMETIC (&job.sparse, SWEEP)
  }
}

static gboolean
sparse (const McDevice *device, const McSparseJob *job, double cost, GError **error G_GNUC_UNUSED)
{
  const McChains *chains = &job->sweeps.chains;

  /* As a constant, one read lets the compiler drop the other words of each draw. */
  if (job->has_few_reads && chains->reads == 1)
    mc_sweep_few_reads (*job, 1);
  else if (job->has_few_reads)
    mc_sweep_few_reads (*job, chains->reads);
  else
    mc_parallel_for (device, (gsize) chains->groups * chains->per_group, 1, cost, sweep_chains, job);
  return TRUE;
}

static void
sweep_items (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  const McSparseJob job = *(const McSparseJob *) data;

#define SWEEP_ITEMS(arithmetic)                                                                                        \
  for (gsize index = begin; index < end; index++)                                                                      \
  mc_sweep_item (arithmetic, &job, index)
  MC_SWITCH_ARITHMETIC (&job.sparse, SWEEP_ITEMS)
}

static gboolean
phase (const McDevice *device, const McSparseJob *job, gsize count, double cost, GError **error G_GNUC_UNUSED)
{
  mc_parallel_for (device, count, 1, cost, sweep_items, job);
  return TRUE;
}

typedef struct {
  McDenseJob job;
  const McStop *stop;
} Replicas;

/* One sweep of a large model's 32 reads takes seconds, so this looks for a stop between them. */
static void
sweep_replicas (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  const Replicas *replicas = data;
  const McDenseJob job = replicas->job;
  uint32_t flips = 0;

  for (gsize index = begin; index < end && mc_may_continue (replicas->stop, NULL); index++) {
    const McReplica replica =
        mc_replica_in ((char *) job.sweeps.workspace + index * job.dense.replica_bytes, &job, &flips);

    if (!mc_replica_is_wanted (&job.sweeps.chains, index))
      continue;
    if (job.dense.precision == MC_PACKED)
      mc_sweep_replica (MC_PACKED, &job, index, replica, alone);
    else if (job.dense.precision == MC_SINGLE)
      mc_sweep_replica (MC_SINGLE, &job, index, replica, alone);
    else
      mc_sweep_replica (MC_DOUBLE, &job, index, replica, alone);
  }
}

static gboolean
dense (const McDevice *device, const McDenseJob *job, double cost, const McStop *stop, GError **error)
{
  const McChains *chains = &job->sweeps.chains;

  mc_parallel_for (device,
                   chains->per_group > 1 ? (gsize) chains->groups * chains->per_group * MC_GROUP : chains->reads, 1,
                   cost, sweep_replicas, &(Replicas){ *job, stop });
  return mc_may_continue (stop, error);
}

static void
move_clusters (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  const McClusterJob job = *(const McClusterJob *) data;

  for (gsize index = begin; index < end; index++)
    mc_move_clusters (&job, index, job.marks + index * job.chains.words, alone);
}

static gboolean
clusters (const McDevice *device, const McClusterJob *job, double cost, GError **error G_GNUC_UNUSED)
{
  mc_parallel_for (device, (gsize) job->chains.groups * job->pairs, 1, cost, move_clusters, job);
  return TRUE;
}

const McSweepBackend MC_THIS_BACKEND (mc_sweep) = { room, sparse, dense, phase, clusters };
