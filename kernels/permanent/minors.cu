#include "kernels/core/launch.cuh"
#include "kernels/permanent/minors_sum.h"

constexpr int BLOCK = 128;
constexpr int WARP_BITS = 5;

static int
team_bits_for (int columns)
{
  int bits = 0;

  while (columns > MC_MINORS_MOST_OWNED << bits)
    bits++;
  return bits;
}

static int
choose_slot_bits (const McDevice *device, const McMinorsJob *job)
{
  constexpr size_t threads_per_multiprocessor = 2048;
  const int team_bits = team_bits_for (job->batch.columns);
  /* Where plans differ, a warp keeps to one. */
  int bits = job->batch.columns > MC_MINORS_MOST_UNMERGED ? WARP_BITS - team_bits : 0;

  while (job->count << (bits + team_bits) < mc_cuda_use (device)->multiprocessors * threads_per_multiprocessor
         && ldexp (job->terms, -job->share_bits - bits) > 2 << MC_MINORS_LEAST_WALKED)
    bits++;
  return bits;
}

/* A team sums one slot, and the slots of a warp that have the same matrix add up before they store. */
template <int owned, int team>
static __global__ void
__launch_bounds__ (BLOCK) sum_kernel (McMinorsJob job)
{
  const size_t item = mc_thread_index () / team;
  const size_t matrix = mc_lane_item (item >> job.slot_bits, 0, job.count);
  const int member = (int) threadIdx.x % team;
  const int together = min (MC_WARP, team << min (job.slot_bits, WARP_BITS));
  McMinorsWork work;

  mc_minors_sum_slot (&work, &job, job.batch.plans + matrix, item & ((1ULL << job.slot_bits) - 1), owned, member, team);
  MC_UNROLL
  for (int own = 0; own < owned; own++) {
    McNumber minor = work.minors[own];
    for (int distance = team; distance < together; distance *= 2)
      minor = mc_add (minor,
                      mc_number (__shfl_xor_sync (~0U, minor.re, distance), __shfl_xor_sync (~0U, minor.im, distance)));
    if ((threadIdx.x & (together - 1)) < team && item >> job.slot_bits < job.count
        && (own < owned - 1 || work.has_last))
      mc_minors_store (job.batch.minors + matrix * job.batch.columns + own * team + member, minor.re, minor.im,
                       (size_t) team << job.slot_bits <= MC_WARP);
  }
}

/* Goes through the shapes in order of the columns that they hold. */
template <int owned = MC_MINORS_MOST_ALONE / 2 + 1, int team = 2>
static gboolean
sum_with (const McDevice *device, const McMinorsJob *job, GError **error)
{
  constexpr bool full = owned == MC_MINORS_MOST_OWNED;

  if constexpr (owned * team < MC_PERMANENT_MAX_SIZE)
    if (job->batch.columns > owned * team)
      return sum_with<(full ? owned / 2 : owned) + 1, (full ? 2 : 1) * team> (device, job, error);
  return mc_launch (device, sum_kernel<owned, team>, mc_blocks_for ((job->count << job->slot_bits) * team, BLOCK),
                    BLOCK, 0, error, *job);
}

const McMinorsBackend mc_minors_cuda = { choose_slot_bits, sum_with<> };
