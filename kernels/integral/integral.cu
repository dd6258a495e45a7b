#include "kernels/core/launch.cuh"
#include "kernels/integral/evaluate.h"
#include "kernels/random/quasi.h"
#include "kernels/random/sequential.h"

constexpr uint32_t THREADS = 128;
constexpr int BLOCKS_ON_A_MULTIPROCESSOR = 4;
/* Threads share a stretch of points. Those of one thread are this far apart, so that their lowest bytes agree. */
constexpr uint32_t SPACING = 256;
/* For programs with many slots. */
constexpr int SMALL_BATCH = 4;
constexpr size_t MOST_SPILLED_BYTES = 256 << 20;

/* The blocks of a few points bring their values to the same coordinates as those of the next few. */
template <McType type>
static __device__ __forceinline__ void
load_philox (const McIntegralJob &job, McSlots slots, uint64_t first)
{
  constexpr int few = type == MC_FLOAT64 ? 2 : 4;
  const McGeneratorOptions *options = &job.generator.options;
  const uint64_t first_block = first / few * options->dims;
  uint32_t dim = 0;
  int point = 0;

  MC_KEEP_LOOP
  for (uint32_t block = 0; block < options->dims; block++) {
    double *places[few];
    McSide sides[few];

    for (int i = 0; i < few; i++) {
      places[i] = mc_slot (slots, dim, point);
      sides[i] = job.box[dim];
      dim = dim + 1 < options->dims ? dim + 1 : 0;
      point += dim == 0;
    }
    MC_UNROLL
    for (int turn = 0; turn < slots.batch / few; turn++) {
      McChunkOfValues values = {};
      mc_philox_values (type, options->seed, first_block + (block + turn * options->dims), &values);
      for (int i = 0; i < few; i++)
        places[i][turn * few * THREADS] = mc_into_box (sides[i], mc_unit_at (type, &values, i, true));
    }
  }
}

static __device__ __forceinline__ void
load_sequential (const McIntegralJob &job, McSlots slots, McCursor *cursor)
{
  const McGeneratorOptions *options = &job.generator.options;

  MC_KEEP_LOOP
  for (int point = 0; point < slots.batch; point++)
    for (uint32_t dim = 0; dim < options->dims; dim++)
      *mc_slot (slots, dim, point) = mc_into_box (
          job.box[dim], mc_word_as_unit (options->type, mc_next_word (options->kind, cursor, options), true));
}

static __device__ __forceinline__ void
load_spaced (const McIntegralJob &job, McSlots slots, uint64_t first)
{
  const McGenerator *generator = &job.generator;
  const McGeneratorOptions *options = &generator->options;

  for (uint32_t dim = 0; dim < options->dims; dim++) {
    double units[MC_MOST_BATCH];

    if (job.values != nullptr) {
      MC_FOR_BATCH (const uint64_t row = first + k * SPACING - job.first;
                    units[k] = row < job.count ? mc_unit_at (options->type, job.values, row * options->dims + dim,
                                                             generator->is_centred)
                                               : 0)
    } else if (options->kind == MC_SOBOL) {
      const uint32_t shared = mc_sobol_row (generator, 0, first)[dim] ^ mc_sobol_share (generator, 2, first, dim);
      const uint32_t *second = mc_sobol_row (generator, 1, first) + dim;
      const McSobolKey key = mc_sobol_key (generator, (uint32_t) first % MC_MAX_SCRAMBLES * options->dims + dim);
      MC_FOR_BATCH (const uint32_t word = shared ^ second[k * options->dims];
                    units[k] =
                        mc_word_as_unit (options->type, generator->is_centred ? mc_sobol_scramble (word, key) : word,
                                         generator->is_centred))
    } else {
      MC_FOR_BATCH (mc_halton_run (generator, first + k * SPACING, dim, &units[k]);
                    if (options->type != MC_FLOAT64) units[k] =
                        mc_word_as_unit (options->type, mc_halton_word (units[k]), generator->is_centred))
    }
    const McSide side = job.box[dim];
    MC_FOR_BATCH (*mc_slot (slots, dim, k) = mc_into_box (side, units[k]))
  }
}

static __device__ __forceinline__ void
hand_over (McIntegralSums *sums, uint32_t group, double sum, double squares, double largest, uint64_t fault)
{
  squares = mc_team_sum (squares, MC_WARP);
  largest = mc_warp_max (largest);
  atomicAdd (&sums->groups[group], sum);
  if (fault != 0)
    atomicMax ((unsigned long long *) &sums->fault, fault);
  if (threadIdx.x % MC_WARP == 0) {
    atomicAdd (&sums->squares, squares);
    atomicMax ((long long *) &sums->largest, __double_as_longlong (largest));
  }
}

/* Pseudo-random points are made in one run for each thread, of `turns` batches. Others go a stretch at a time. The
 * slots are in shared memory unless `spilled`, which only small batches are. */
template <int batch>
static __global__ void
__launch_bounds__ (THREADS, BLOCKS_ON_A_MULTIPROCESSOR)
    add_points (const __grid_constant__ McIntegralJob job, uint32_t turns, double *spilled)
{
  const McGeneratorOptions *options = &job.generator.options;
  const McSlots slots = { (batch == SMALL_BATCH && spilled != nullptr
                               ? spilled + (size_t) blockIdx.x * job.slots * batch * THREADS
                               : mc_shared)
                              + threadIdx.x,
                          THREADS, batch };
  constexpr uint32_t stretch = batch * SPACING;
  const bool in_runs = job.values == nullptr && options->kind < MC_HALTON;
  const uint32_t spacing = in_runs ? 1 : SPACING;
  const uint64_t stride = in_runs ? batch : mc_thread_count () * batch;
  const size_t thread = mc_thread_index ();
  uint64_t first = job.first / stretch * stretch
                   + (in_runs ? thread * turns * batch : thread / SPACING * stretch + thread % SPACING);
  uint32_t ring[MC_MAX_LAG];
  McCursor cursor = {};
  double sum = 0;
  double squares = 0;
  double largest = 0;
  uint64_t fault = 0;

  if (in_runs && options->kind != MC_PHILOX && first < job.first + job.count)
    cursor = mc_seek (options->kind, &job.generator, first * options->dims, ring, 1);
  for (uint32_t turn = 0; turn < turns && first < job.first + job.count; turn++, first += stride) {
    double results[batch] = {};

#define LOAD_PHILOX(type) load_philox<type> (job, slots, first)
    if (!in_runs)
      load_spaced (job, slots, first);
    else if (options->kind == MC_PHILOX)
      MC_SWITCH_VALUE_TYPE (options->type, LOAD_PHILOX)
    else
      load_sequential (job, slots, &cursor);
    mc_evaluate (&job, slots, results);
    if (first < job.first || first + (batch - 1) * spacing >= job.first + job.count)
      MC_FOR_BATCH (results[k] = first + k * spacing - job.first < job.count ? results[k] : job.shift)
    MC_FOR_BATCH (mc_add_value (mc_deviation (&job, results[k]), &sum, &squares, &largest))
    if (!isfinite (sum))
      MC_FOR_BATCH (fault = mc_note_fault (fault, results[k], first + k * spacing))
  }
  hand_over (job.sums, threadIdx.x % MC_MAX_SCRAMBLES, sum, squares, largest, fault);
}

static gboolean
add (const McDevice *device, const McIntegralJob *job, double /* cost */, GError **error)
{
  const McGpu *gpu = mc_cuda_use (device);
  const size_t point_bytes = (size_t) job->slots * THREADS * sizeof (double);
  const int batch = 2 * MC_MOST_BATCH * point_bytes <= gpu->shared_bytes ? MC_MOST_BATCH : SMALL_BATCH;
  const size_t bytes = batch * point_bytes;
  const bool spills = bytes > gpu->shared_bytes;
  const size_t stretches = mc_blocks_for (job->first % (batch * SPACING) + job->count, batch * (int) SPACING);
  const size_t fitting = spills ? MOST_SPILLED_BYTES / bytes : gpu->multiprocessors * (gpu->shared_bytes / bytes);
  const size_t resident = MIN (fitting, (size_t) gpu->multiprocessors * BLOCKS_ON_A_MULTIPROCESSOR);
  const size_t at_once = CLAMP (resident / (SPACING / THREADS), 1, stretches);
  const size_t blocks = at_once * (SPACING / THREADS);
  g_auto (McScratch) spilled = {};

  return (!spills || mc_scratch_alloc (&spilled, device, blocks * bytes, error))
         && mc_launch (device, batch == SMALL_BATCH ? add_points<SMALL_BATCH> : add_points<MC_MOST_BATCH>, blocks,
                       THREADS, spills ? 0 : bytes, error, *job, (uint32_t) mc_blocks_for (stretches, (int) at_once),
                       (double *) spilled.data);
}

const McIntegralBackend MC_THIS_BACKEND (mc_integral) = { add };
