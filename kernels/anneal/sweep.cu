#include "kernels/anneal/cluster.h"
#include "kernels/anneal/dense_sweep.h"
#include "kernels/core/launch.cuh"

constexpr int MOST_THREADS = 1024;

/* What the registers of a multiprocessor allow. */
static constexpr int
most_threads (int arithmetic)
{
  return arithmetic == MC_IN_DOUBLE ? MOST_THREADS / 2 : MOST_THREADS;
}

/* Whole warps, as few as go through the items in the least number of turns. */
static int
threads_for (size_t items, int most)
{
  const size_t warps = mc_blocks_for (MAX (items, 1), MC_WARP);
  return MC_WARP * (int) mc_blocks_for (warps, (int) mc_blocks_for (warps, most / MC_WARP));
}

static __device__ __forceinline__ McCrew
block_crew ()
{
  return { threadIdx.x, blockDim.x };
}

static __device__ __forceinline__ void
block_copy (void *to, const void *from, size_t bytes)
{
  for (size_t i = threadIdx.x; i < bytes / sizeof (uint4); i += blockDim.x)
    ((uint4 *) to)[i] = ((const uint4 *) from)[i];
  __syncthreads ();
}

static McRoom
room (const McDevice *device)
{
  const McGpu *gpu = mc_cuda_use (device);
  return { gpu->multiprocessors, sizeof (uint32_t), gpu->shared_bytes };
}

template <int arithmetic, bool shares_draws>
static __global__ void
__launch_bounds__ (most_threads (arithmetic)) sweep_chains (const __grid_constant__ McSparseJob job)
{
  const uint32_t words = job.sweeps.chains.slices * job.sweeps.chains.words;
  uint32_t *spins = (uint32_t *) mc_shared;

  __builtin_assume (spins + words != nullptr);
  block_copy (spins, mc_chain_spins (&job.sweeps.chains, blockIdx.x), words * sizeof *spins);
  mc_sweep_chain (arithmetic, MC_GROUP, &job, blockIdx.x, 0, spins, shares_draws ? spins + words : nullptr,
                  block_crew ());
  block_copy (mc_chain_spins (&job.sweeps.chains, blockIdx.x), spins, words * sizeof *spins);
}

/* Four blocks share a chain, each with one byte of its words. */
template <int arithmetic>
static __global__ void
__launch_bounds__ (MOST_THREADS) sweep_bytes (const __grid_constant__ McSparseJob job)
{
  const uint32_t words = job.sweeps.chains.slices * job.sweeps.chains.words;
  const uint32_t chain = blockIdx.x / sizeof (uint32_t);
  const uint32_t byte = blockIdx.x % sizeof (uint32_t);
  uint8_t *bytes = (uint8_t *) mc_chain_spins (&job.sweeps.chains, chain) + byte;
  uint32_t *spins = (uint32_t *) mc_shared;

  for (uint32_t word = threadIdx.x; word < words; word += blockDim.x)
    spins[word] = bytes[word * sizeof *spins];
  __syncthreads ();
  mc_sweep_chain (arithmetic, CHAR_BIT, &job, chain, byte * CHAR_BIT, spins, nullptr, block_crew ());
  for (uint32_t word = threadIdx.x; word < words; word += blockDim.x)
    bytes[word * sizeof *spins] = spins[word];
}

template <int arithmetic>
static gboolean
launch_chains (const McDevice *device, const McSparseJob *job, GError **error)
{
  constexpr bool is_packed = arithmetic > MC_IN_DOUBLE;
  const McChains *chains = &job->sweeps.chains;
  const size_t pool = job->sweeps.shares_draws ? MC_POOL_WORDS (arithmetic, chains->words) : 0;

  const size_t blocks = (size_t) chains->groups * chains->per_group;
  const size_t bytes = ((size_t) chains->slices * chains->words + pool) * sizeof (uint32_t);

  if constexpr (!is_packed)
    if (job->splits_groups)
      return mc_launch (device, sweep_bytes<arithmetic>, blocks * sizeof (uint32_t),
                        threads_for (job->sparse.widest, MOST_THREADS), bytes, error, *job);
  return mc_launch (device, pool > 0 ? sweep_chains<arithmetic, is_packed> : sweep_chains<arithmetic, false>, blocks,
                    threads_for (MAX (job->sparse.widest, pool), most_threads (arithmetic)), bytes, error, *job);
}

static gboolean
sparse (const McDevice *device, const McSparseJob *job, double /* cost */, GError **error)
{
  gboolean launched = FALSE;

#define LAUNCH_CHAINS(arithmetic) launched = launch_chains<arithmetic> (device, job, error)
  MC_SWITCH_ARITHMETIC (&job->sparse, LAUNCH_CHAINS)
  return launched;
}

template <int arithmetic>
static __global__ void
sweep_items (const __grid_constant__ McSparseJob job, size_t count)
{
  if (mc_thread_index () < count)
    mc_sweep_item (arithmetic, &job, mc_thread_index ());
}

static gboolean
phase (const McDevice *device, const McSparseJob *job, gsize count, double /* cost */, GError **error)
{
  gboolean launched = FALSE;

#define LAUNCH_ITEMS(arithmetic) launched = mc_launch_each (device, sweep_items<arithmetic>, count, error, *job, count)
  MC_SWITCH_ARITHMETIC (&job->sparse, LAUNCH_ITEMS)
  return launched;
}

/* Shared memory begins with the flips, and the replica follows if it fits. */
constexpr size_t FLIPS_BYTES = 144;
template <McPrecision precision, bool fits>
static __global__ void
__launch_bounds__ (MOST_THREADS) sweep_replicas (const __grid_constant__ McDenseJob job)
{
  char *kept = (char *) job.sweeps.workspace + blockIdx.x * job.dense.replica_bytes;
  char *copy = (char *) mc_shared + FLIPS_BYTES;

  if (!mc_replica_is_wanted (&job.sweeps.chains, blockIdx.x))
    return;
  if (fits)
    block_copy (copy, kept, job.dense.replica_bytes);
  mc_sweep_replica (precision, &job, blockIdx.x, mc_replica_in (fits ? copy : kept, &job, (uint32_t *) mc_shared),
                    block_crew ());
  if (fits)
    block_copy (kept, copy, job.dense.replica_bytes);
}

template <McPrecision precision>
static gboolean
launch_replicas (const McDevice *device, const McDenseJob *job, GError **error)
{
  const McGpu *gpu = mc_cuda_use (device);
  const McChains *chains = &job->sweeps.chains;
  const bool fits = FLIPS_BYTES + job->dense.replica_bytes <= gpu->shared_bytes;
  /* Most of a crew waits while a tile is settled, so many small crews do better where there are reads for them. */
  const size_t at_once = MIN (mc_blocks_for (chains->reads * chains->per_group, gpu->multiprocessors),
                              fits ? gpu->shared_bytes / job->dense.replica_bytes : 4);
  const int most = MAX (MC_WARP, MOST_THREADS / (int) MIN (at_once, MC_WARP) / MC_WARP * MC_WARP);

  return mc_launch (device, fits ? sweep_replicas<precision, true> : sweep_replicas<precision, false>,
                    (size_t) chains->groups * chains->per_group * MC_GROUP,
                    threads_for (MAX (2 * MC_WARP, mc_row_bytes (precision, job->dense.width) / MC_CHUNK_BYTES), most),
                    FLIPS_BYTES + (fits ? job->dense.replica_bytes : 0), error, *job);
}

static gboolean
dense (const McDevice *device, const McDenseJob *job, double /* cost */, const McStop * /* stop */, GError **error)
{
  if (job->dense.precision == MC_PACKED)
    return launch_replicas<MC_PACKED> (device, job, error);
  return job->dense.precision == MC_SINGLE ? launch_replicas<MC_SINGLE> (device, job, error)
                                           : launch_replicas<MC_DOUBLE> (device, job, error);
}

static __global__ void
__launch_bounds__ (MOST_THREADS) move_clusters (const __grid_constant__ McClusterJob job, bool fits)
{
  mc_move_clusters (&job, blockIdx.x,
                    fits ? (uint32_t *) mc_shared : job.marks + (size_t) blockIdx.x * job.chains.words, block_crew ());
}

static gboolean
clusters (const McDevice *device, const McClusterJob *job, double /* cost */, GError **error)
{
  const size_t bytes = job->chains.words * sizeof (uint32_t);
  const bool fits = bytes <= mc_cuda_use (device)->shared_bytes;

  return mc_launch (device, move_clusters, (size_t) job->chains.groups * job->pairs,
                    threads_for (job->sparse.widest, MOST_THREADS), fits ? bytes : 0, error, *job, fits);
}

const McSweepBackend MC_THIS_BACKEND (mc_sweep) = { room, sparse, dense, phase, clusters };
