#include "kernels/core/launch.cuh"
#include "kernels/random/normal.h"
#include "kernels/random/quasi.h"
#include "kernels/random/sequential.h"

constexpr int THREADS = 256;
/* How many times a thread stores 16 bytes. */
constexpr int PHILOX_TURNS = 4;
constexpr int SOBOL_BITS = 4;
constexpr int SOBOL_TURNS = 1 << SOBOL_BITS;
constexpr int SEQUENTIAL_THREADS = 128;
constexpr int TILE_WIDTH = MC_WARP + 4;

template <McType type> constexpr int in_a_chunk = type == MC_FLOAT64 ? 2 : 4;

/* Whether values from `first` to `end` are all wanted, and chunks that begin at multiples of 16 bytes stay aligned. */
template <McType type>
static __device__ __forceinline__ bool
is_inside (const McFillJob &job, uint64_t first, uint64_t end)
{
  return first >= job.first && end <= job.first + job.count && job.first % in_a_chunk<type> == 0;
}

template <McType type>
static __device__ __forceinline__ void
store_chunk (const McFillJob &job, uint64_t first, const McChunkOfValues &chunk, bool inside)
{
  const uint64_t index = first - job.first;

  if (inside) {
    /* As a plain store, the compiler would split it in order to share the code below. */
    const uint4 words = *(const uint4 *) &chunk;
    asm volatile ("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"((char *) job.values + index * mc_value_bytes (type)),
                  "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w));
    return;
  }
  /* NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): it loses track of the union */
  MC_UNROLL
  for (int i = 0; i < in_a_chunk<type>; i++) {
    if (index + i >= job.count)
      continue;
    if (type == MC_FLOAT64)
      ((double *) job.values)[index + i] = chunk.doubles[i];
    else if (type == MC_FLOAT32)
      ((float *) job.values)[index + i] = chunk.floats[i];
    else
      ((uint32_t *) job.values)[index + i] = chunk.words[i];
  }
  /* NOLINTEND(clang-analyzer-core.uninitialized.Assign) */
}

template <McType type>
static __global__ void
fill_philox (const __grid_constant__ McFillJob job)
{
  const uint64_t first = job.first / in_a_chunk<type> + blockIdx.x * (uint64_t) (PHILOX_TURNS * THREADS);
  const bool inside =
      is_inside<type> (job, first * in_a_chunk<type>, (first + PHILOX_TURNS * THREADS) * in_a_chunk<type>);

  MC_UNROLL
  for (int turn = 0; turn < PHILOX_TURNS; turn++) {
    const uint64_t block = first + turn * THREADS + threadIdx.x;
    McChunkOfValues chunk;
    mc_philox_values (type, job.generator.options.seed, block, &chunk);
    store_chunk<type> (job, block * in_a_chunk<type>, chunk, inside);
  }
}

/* A thread keeps its place among 256 points, and goes through several values of the second byte. */
template <McType type, bool scrambles>
static __global__ void
fill_sobol (const __grid_constant__ McFillJob job, uint64_t first_point)
{
  const McGenerator *generator = &job.generator;
  const uint32_t dims = generator->options.dims;
  const uint32_t chunks = 256 / in_a_chunk<type> * dims;
  const uint32_t stretch = (uint32_t) mc_thread_index () / chunks;
  const uint32_t place = ((uint32_t) mc_thread_index () - stretch * chunks) * in_a_chunk<type>;
  const uint64_t point = first_point + stretch * (uint64_t) (SOBOL_TURNS * 256);
  const bool inside = is_inside<type> (job, point * dims, (point + SOBOL_TURNS * 256) * dims);
  uint32_t words[in_a_chunk<type>];
  uint32_t steps[in_a_chunk<type>][SOBOL_BITS];
  McSobolKey keys[in_a_chunk<type>];

  for (uint32_t i = 0, dim = place % dims; i < in_a_chunk<type>; i++, dim = dim + 1 < dims ? dim + 1 : 0) {
    words[i] = generator->sobol[place + i] ^ mc_sobol_share (generator, 1, point, dim);
    keys[i] = mc_sobol_key (generator, scrambles ? place % (MC_MAX_SCRAMBLES * dims) + i : 0);
    for (int bit = 0; bit < SOBOL_BITS; bit++)
      steps[i][bit] = mc_sobol_row (generator, 1, (2U << bit) * 256 - 256)[dim];
  }
  /* Words are linear in the bits of the point, and counting on changes those up to the lowest that it sets. */
  MC_UNROLL
  for (uint32_t turn = 0; turn < SOBOL_TURNS; turn++) {
    McChunkOfValues chunk;
    for (int i = 0; i < in_a_chunk<type>; i++) {
      for (int bit = 0; bit < SOBOL_BITS; bit++)
        words[i] ^= (turn & -turn) == 1U << bit ? steps[i][bit] : 0;
      mc_store_word (type, &chunk, i, scrambles ? mc_sobol_scramble (words[i], keys[i]) : words[i], scrambles);
    }
    store_chunk<type> (job, point * dims + (turn * 256 * dims + place), chunk, inside);
  }
}

template <McType type>
static __global__ void
fill_halton (const __grid_constant__ McFillJob job, uint64_t first_point)
{
  const uint32_t dims = job.generator.options.dims;
  const size_t point = mc_thread_index () / (MC_WARP * dims) * MC_WARP + threadIdx.x % MC_WARP;
  const uint32_t dim = mc_thread_index () / MC_WARP % dims;
  double value = 0;

  if (point * dims >= job.count)
    return;
  mc_halton_run (&job.generator, first_point + point, dim, &value);
  mc_store_halton (type, job.values, point * dims + dim, value, job.generator.is_centred);
}

/* Each thread makes a run of words, and a warp turns them round in shared memory to store them side by side. The rings
 * follow the tiles there. */
template <McGeneratorKind kind, McType type>
static __global__ void
fill_sequential (const __grid_constant__ McFillJob job)
{
  auto *const tiles = (uint32_t (*)[TILE_WIDTH]) mc_shared;
  const uint32_t lane = threadIdx.x % MC_WARP;
  const uint64_t first = (job.first / MC_SUBSTREAM + mc_thread_index () - lane) * MC_SUBSTREAM;
  const bool inside = is_inside<type> (job, first, first + MC_WARP * MC_SUBSTREAM);
  constexpr int sharing = MC_WARP / in_a_chunk<type>;
  McCursor cursor = mc_seek (kind, &job.generator, first + lane * MC_SUBSTREAM, tiles[SEQUENTIAL_THREADS] + threadIdx.x,
                             SEQUENTIAL_THREADS);

  for (uint32_t step = 0; step < MC_SUBSTREAM; step += MC_WARP) {
    MC_UNROLL
    for (int i = 0; i < MC_WARP; i += 4) {
      uint32_t four[4];
      for (uint32_t &word : four)
        word = mc_step (kind, &cursor, &job.generator.options);
      *(uint4 *) &tiles[threadIdx.x][i] = make_uint4 (four[0], four[1], four[2], four[3]);
    }
    __syncwarp ();
    MC_UNROLL_LOADS
    for (uint32_t run = lane / sharing; run < MC_WARP; run += in_a_chunk<type>) {
      const uint32_t place = lane % sharing * in_a_chunk<type>;
      const uint32_t *words =
          (const uint32_t *) __builtin_assume_aligned (&tiles[threadIdx.x - lane + run][place], 4 * in_a_chunk<type>);
      McChunkOfValues chunk;
      for (int i = 0; i < in_a_chunk<type>; i++)
        mc_store_word (type, &chunk, i, words[i], true);
      store_chunk<type> (job, first + (run * MC_SUBSTREAM + step + place), chunk, inside);
    }
    __syncwarp ();
  }
}

/* How many stretches of that length, counted from 0, the job reaches into. */
static size_t
stretches (const McFillJob *job, uint64_t length)
{
  return (job->first + job->count - 1) / length - job->first / length + 1;
}

template <McType type>
static gboolean
launch (const McDevice *device, const McFillJob *job, GError **error)
{
  const McGeneratorOptions *options = &job->generator.options;
  const uint64_t point = job->first / options->dims;
  const uint64_t stretch = SOBOL_TURNS * 256;
  gboolean launched = FALSE;

  if (options->kind == MC_PHILOX)
    return mc_launch (device, fill_philox<type>,
                      mc_blocks_for (stretches (job, in_a_chunk<type>), PHILOX_TURNS * THREADS), THREADS, 0, error,
                      *job);
  if (options->kind == MC_SOBOL)
    return mc_launch (
        device, options->scrambles > 0 ? fill_sobol<type, true> : fill_sobol<type, false>,
        mc_blocks_for (stretches (job, stretch * options->dims) * (256 / in_a_chunk<type>) *options->dims, THREADS),
        THREADS, 0, error, *job, point / stretch * stretch);
  if (options->kind == MC_HALTON)
    return mc_launch_each (device, fill_halton<type>,
                           mc_blocks_for (job->count / options->dims, MC_WARP) * MC_WARP * options->dims, error, *job,
                           point);
  const size_t blocks = mc_blocks_for (stretches (job, MC_SUBSTREAM), SEQUENTIAL_THREADS);
  const size_t bytes =
      (TILE_WIDTH + (options->kind == MC_LFG ? options->lag : 0)) * sizeof (uint32_t) * SEQUENTIAL_THREADS;
#define LAUNCH_SEQUENTIAL(kind)                                                                                        \
  launched = mc_launch (device, fill_sequential<kind, type>, blocks, SEQUENTIAL_THREADS, bytes, error, *job)
  MC_SWITCH_SEQUENTIAL (options->kind, LAUNCH_SEQUENTIAL)
  return launched;
}

static gboolean
fill (const McDevice *device, const McFillJob *job, GError **error)
{
  gboolean launched = FALSE;

#define LAUNCH(type) launched = launch<type> (device, job, error)
  MC_SWITCH_VALUE_TYPE (job->generator.options.type, LAUNCH)
  return launched;
}

static __global__ void
normal_values (McType type, void *values, size_t count)
{
  if (mc_thread_index () < count)
    mc_make_normal (type, values, mc_thread_index ());
}

static gboolean
make_normal (const McDevice *device, const McFillJob *job, GError **error)
{
  return mc_launch_each (device, normal_values, job->count, error, job->generator.options.type, job->values,
                         job->count);
}

const McFillBackend MC_THIS_BACKEND (mc_fill) = { fill, make_normal };
