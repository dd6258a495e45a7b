#include "kernels/boson/bmcte_stages.h"

static __global__ void
sample_kernel (McCircuit circuit, McSamples samples, int32_t *modes)
{
  if (mc_thread_index () < samples.count)
    mc_sample_stage (&circuit, &samples, mc_thread_index (), modes);
}

static gboolean
sample (const McCircuit *circuit, const McSamples *samples, int32_t *modes, GError **error)
{
  return mc_launch_each (&circuit->device, sample_kernel, samples->count, error, *circuit, *samples, modes);
}

constexpr int GATHER_THREADS = 256;
constexpr int GATHER_ROWS = 256;

static __global__ void
gather_kernel (McCircuit circuit, size_t rows, const int32_t *modes, McComplex *matrices)
{
  const size_t first = (size_t) blockIdx.x * GATHER_ROWS;
  const unsigned entries = min (rows - first, (size_t) GATHER_ROWS) * circuit.photons;

  circuit.amplitudes = (McComplex *) __builtin_assume_aligned (circuit.amplitudes, sizeof (McComplex));
  for (unsigned entry = threadIdx.x; entry < entries; entry += GATHER_THREADS)
    mc_gather_stage (&circuit, modes, first + entry / circuit.photons, (int) (entry % circuit.photons),
                     (McComplex *) __builtin_assume_aligned (matrices, sizeof (McComplex)));
}

static gboolean
gather (const McCircuit *circuit, gsize count, const int32_t *modes, McComplex *matrices, GError **error)
{
  const size_t rows = count * circuit->photons;
  return mc_launch (&circuit->device, gather_kernel, mc_blocks_for (rows, GATHER_ROWS), GATHER_THREADS, 0, error,
                    *circuit, rows, modes, matrices);
}

static __global__ void
weigh_kernel (McWeighJob job)
{
  if (mc_thread_index () < job.count)
    mc_weigh_stage (&job, mc_thread_index ());
}

static gboolean
weigh (const McDevice *device, const McWeighJob *job, GError **error)
{
  return mc_launch_each (device, weigh_kernel, job->count, error, *job);
}

constexpr int FUSED_THREADS = 256;

template <int photons>
static __global__ void
__launch_bounds__ (FUSED_THREADS) fused_kernel (McFusedJob job, McCounterLayout layout)
{
  McCounter counter = mc_counter_open (&job.tally, layout, mc_shared, true);
  int32_t next[photons];

  mc_draw_lanes (photons, &job, mc_thread_index (), next);
  /* Whole warps go round together, since their threads take turns. */
  for (size_t sample = mc_thread_index (); sample - threadIdx.x % MC_WARP < job.samples.count;
       sample += mc_thread_count ()) {
    const bool wanted = sample < job.samples.count;
    int32_t modes[photons];

    /* Drawing one sample ahead hides the integer work and its look-ups among the multiplications. */
    memcpy (modes, next, sizeof modes);
    mc_draw_lanes (photons, &job, sample + mc_thread_count (), next);
    const double weight = mc_weigh_lanes (photons, &job, modes);

    if (job.modes != nullptr && wanted)
      mc_store_sample (photons, &job, sample, modes, weight);
    for (int turn = 0; turn < layout.turns; turn++) {
      if (wanted && mc_counter_has_turn (&counter, turn))
        mc_count_row (MC_BINS_MODE, photons, &counter, &job.tally, modes, 0, weight, 1);
      __syncwarp ();
    }
  }
  mc_counter_close (&counter, &job.tally);
}

static McCounterLayout
layout_for (const McCircuit *circuit)
{
  return mc_counter_layout_by_turns (circuit->modes, FUSED_THREADS, mc_cuda_use (&circuit->device)->shared_bytes);
}

static gboolean
can_count (const McCircuit *circuit)
{
  /* With more turns than this, a separate pass with atomic additions is faster. */
  constexpr int most_turns = 2;
  return layout_for (circuit).turns <= most_turns;
}

template <int photons>
static gboolean
fuse_photons (const McFusedJob *job, GError **error)
{
  const McDevice *device = &job->circuit.device;
  const McCounterLayout layout = job->modes == nullptr ? layout_for (&job->circuit) : McCounterLayout{};
  const size_t blocks = mc_resident_blocks (device, fused_kernel<photons>, FUSED_THREADS, job->samples.count);

  return mc_launch (device, fused_kernel<photons>, blocks, FUSED_THREADS, layout.bytes (), error, *job, layout);
}

static gboolean
fuse (const McFusedJob *job, GError **error)
{
#define FUSE(photons) return fuse_photons<photons> (job, error)
  MC_SWITCH_SMALL_SIZE (job->circuit.photons, FUSE, return FALSE)
}

const McBmcteBackend mc_bmcte_cuda = { MC_SMALL_SIZE, sample, gather, weigh, can_count, fuse };
