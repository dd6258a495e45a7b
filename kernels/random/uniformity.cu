#include "kernels/core/launch.cuh"
#include "kernels/random/uniformity_count.h"

constexpr int THREADS = 1024;
constexpr int TURNS = 4;

/* The first `owned` counts are gathered in shared memory. */
template <McType type>
static __global__ void
__launch_bounds__ (THREADS) count_values (const __grid_constant__ McUniformityJob job, uint32_t owned)
{
  uint32_t *own = (uint32_t *) mc_shared;
  const auto add = [&] (uint32_t place) {
    if (place < owned)
      atomicAdd (own + place, 1);
    else
      atomicAdd ((unsigned long long *) job.counts + place, 1);
  };

  for (uint32_t place = threadIdx.x; place < owned; place += THREADS)
    own[place] = 0;
  __syncthreads ();
  for (size_t first = mc_thread_index (); first < job.count; first += TURNS * mc_thread_count ()) {
    McPlaces places[TURNS];
    uint32_t before[TURNS];

    for (int turn = 0; turn < TURNS; turn++) {
      const size_t index = MIN (first + turn * mc_thread_count (), job.count - 1);
      places[turn] = mc_places_of (type, job.values, index, job.bins);
      before[turn] = mc_fine_before (type, &job, index);
    }
    for (int turn = 0; turn < TURNS; turn++) {
      if (first + turn * mc_thread_count () >= job.count)
        break;
      add (places[turn].fine);
      add (places[turn].bin);
      if (before[turn] < MC_FINE_BINS)
        add (mc_pair_place (before[turn], places[turn].fine));
    }
  }
  __syncthreads ();
  for (uint32_t place = threadIdx.x; place < owned; place += THREADS)
    if (own[place] > 0)
      atomicAdd ((unsigned long long *) job.counts + place, own[place]);
}

static gboolean
count (const McDevice *device, const McUniformityJob *job, GError **error)
{
  const McGpu *gpu = mc_cuda_use (device);
  const uint32_t owned = MIN (MC_BINS_AT + job->bins, gpu->shared_bytes / sizeof (uint32_t));
  const size_t blocks = MIN (mc_blocks_for (job->count, TURNS * THREADS), (size_t) gpu->multiprocessors);
  gboolean launched = FALSE;

#define LAUNCH(type)                                                                                                   \
  launched = mc_launch (device, count_values<type>, blocks, THREADS, owned * sizeof (uint32_t), error, *job, owned)
  MC_SWITCH_VALUE_TYPE (job->type, LAUNCH)
  return launched;
}

const McUniformityBackend MC_THIS_BACKEND (mc_uniformity) = { count };
