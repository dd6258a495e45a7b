#include "kernels/core/launch.cuh"
#include "kernels/permanent/backend.h"
#include "kernels/permanent/expansion.h"
#include "kernels/permanent/glynn.h"

constexpr int BLOCK = 128;
constexpr int BLOCKS_PER_MULTIPROCESSOR = 2;
constexpr int ONE_BLOCK_WARPS = 12;
/* A walk this long takes about a millisecond. */
constexpr int MOST_WALKED_SIGNS = 7;

template <McEntries entries, int size>
static __global__ void
expand_kernel (McMatrices matrices, double *permanents)
{
  if (mc_thread_index () < matrices.count)
    mc_expand (entries, size, &matrices, mc_thread_index (), permanents);
}

template <McEntries entries>
static gboolean
expand_entries (const McDevice *device, const McMatrices *matrices, double *permanents, GError **error)
{
#define EXPAND(size)                                                                                                   \
  return mc_launch_each (device, expand_kernel<entries, size>, matrices->count, error, *matrices, permanents)
  MC_SWITCH_SMALL_SIZE (matrices->size, EXPAND, EXPAND (MC_LARGEST_EXPANDED (entries)))
}

static gboolean
expand (const McDevice *device, const McMatrices *matrices, double *permanents, GError **error)
{
#define EXPAND_ENTRIES(entries) return expand_entries<entries> (device, matrices, permanents, error)
  MC_SWITCH_ENTRIES (matrices->entries, EXPAND_ENTRIES)
}

/* A thread sums one part. The threads of a block that have the same matrix are a team and share one copy of it, and
 * those of a warp add their parts into one result. */
template <McEntries entries, bool paired>
static __global__ void
__launch_bounds__ (BLOCK, BLOCKS_PER_MULTIPROCESSOR)
    sum_kernel (McMatrices matrices, McGlynnShare share, int share_bits, int team_bits, double *results)
{
  constexpr McField field = MC_FIELD_OF (entries);
  const int team = 1 << team_bits;
  const int thread = (int) threadIdx.x;
  const size_t item = mc_thread_index ();
  const size_t matrix = mc_lane_item (item >> share_bits, 0, matrices.count);
  double *workspace = mc_shared + blockDim.x * matrices.size * field
                      + (thread >> team_bits) * MC_GLYNN_WHOLE_WORKSPACE (field, matrices.size, team);
  const McGlynn glynn = mc_glynn_at (field, paired, matrices.size, thread & (team - 1), team, workspace);
  const auto part = (McBits) (share.first_part + (item & (share.parts - 1)));

  mc_glynn_prepare (entries, &glynn, &matrices, &matrix);
  McNumber sum =
      mc_glynn_part (field, &glynn, share.part_bits, part, mc_shared + thread * field, max (1, (int) blockDim.x));

  const int width_bits = min (team_bits, 5);
  sum.re = mc_team_sum (sum.re, 1 << width_bits);
  if (field == MC_COMPLEX)
    sum.im = mc_team_sum (sum.im, 1 << width_bits);
  if ((thread & ((1 << width_bits) - 1)) == 0 && item >> share_bits < matrices.count)
    mc_put (field, results + (item >> width_bits) * field, 0, mc_glynn_restore (field, &glynn, sum));
}

static __host__ __device__ constexpr int
block_bits (McEntries entries, int size)
{
  return MC_GLYNN_BLOCK_BITS (MC_FIELD_OF (entries), size);
}

/* Rows that are already close, as in most matrices, are left as they are. */
template <McField field, int size, int team, int owned>
static __device__ __forceinline__ void
balance_in_registers (double (&columns)[owned][size * field], McBits *exponent)
{
  constexpr int factor_of_eight = 3 << 20;
  int peaks[size]; /* their upper words */
  int lowest = INT32_MAX;
  int highest = 0;

  MC_UNROLL
  for (int i = 0; i < size; i++) {
    peaks[i] = __double2hiint (mc_glynn_line_peak (field, owned, columns[0] + i * field, size));
    for (int distance = team / 2; distance > 0; distance /= 2)
      peaks[i] = max (peaks[i], __shfl_xor_sync (~0U, peaks[i], distance));
    lowest = min (lowest, peaks[i]);
    highest = max (highest, peaks[i]);
  }
  if (highest - lowest < factor_of_eight)
    return;
  MC_UNROLL
  for (int i = 0; i < size; i++) {
    const double factor =
        mc_glynn_balancing_factor (__hiloint2double (peaks[i], 0), __hiloint2double (peaks[0], 0), exponent);
    MC_UNROLL
    for (int k = 0; k < owned; k++)
      mc_put (field, columns[k], i, mc_scale (mc_get (field, columns[k], i), factor));
  }
}

/* mc_glynn_prepare for a size known at compile time: a thread's columns stay in registers until they are ready. */
template <McEntries entries, int size, int team>
static __device__ __forceinline__ void
prepare_in_registers (const McGlynn *glynn, const McMatrices *matrices, size_t matrix)
{
  constexpr McField field = MC_FIELD_OF (entries);
  constexpr int owned = (size + team - 1) / team;
  __align__ (16) double columns[owned][size * field];
  McBits exponent = 0;

  MC_UNROLL
  for (int i = 0; i < size; i++) {
    const McRow row = mc_matrices_row (entries, size, matrices, &matrix, i);
    MC_UNROLL
    for (int k = 0; k < owned; k++) {
      const int j = k * team + glynn->member;
      mc_put (field, columns[k], i, j < size ? mc_row_entry (entries, &row, j) : mc_real_number (0));
    }
  }
  if (matrices->scaling != MC_SCALING_BALANCED)
    balance_in_registers<field, size, team, owned> (columns, &exponent);
  MC_UNROLL
  for (int k = 0; k < owned; k++) {
    const int j = k * team + glynn->member;
    if (j >= size)
      break;
    exponent = j == 0 ? exponent : 0;
    mc_glynn_divide_quickly (field, size, columns[k], &exponent);
    glynn->exponents[j] = exponent;
    MC_UNROLL
    for (int i = 0; i < size; i++)
      mc_put (field, mc_glynn_column (field, glynn, j), i, mc_get (field, columns[k], i));
  }
  mc_team_wait (team);
}

/* Matrices with at most a warp's worth of blocks, where preparing weighs as much as summing: a thread sums one block.
 */
template <McEntries entries, int size>
static __global__ void
__launch_bounds__ (MC_WARP, ONE_BLOCK_WARPS) one_block_kernel (McMatrices matrices, double *permanents)
{
  constexpr McField field = MC_FIELD_OF (entries);
  constexpr int team = 1 << block_bits (entries, size);
  __shared__ __align__ (16) double workspaces[MC_WARP / team][MC_GLYNN_WORKSPACE (field, size, team)];
  const size_t matrix = mc_thread_index () / team;
  const McGlynn glynn = mc_glynn_at (field, false, size, threadIdx.x % team, team, workspaces[threadIdx.x / team]);

  prepare_in_registers<entries, size, team> (&glynn, &matrices, min (matrix, matrices.count - 1));
  McNumber sum = mc_glynn_part (field, &glynn, block_bits (entries, size), glynn.member, nullptr, 0);
  sum = mc_number (mc_team_sum (sum.re, team), field == MC_COMPLEX ? mc_team_sum (sum.im, team) : 0);
  if (glynn.member == 0 && matrix < matrices.count)
    mc_put (field, permanents + matrix * field, 0, mc_glynn_restore (field, &glynn, sum));
}

constexpr int MOST_ONE_BLOCK_BITS = 5;

template <McEntries entries, int size = MC_LARGEST_EXPANDED (entries) + 1>
static gboolean
sum_one_block_each (const McDevice *device, const McMatrices *matrices, double *permanents, GError **error)
{
  if constexpr (block_bits (entries, size) < MOST_ONE_BLOCK_BITS)
    if (matrices->size > size)
      return sum_one_block_each<entries, size + 1> (device, matrices, permanents, error);
  return mc_launch (device, one_block_kernel<entries, size>,
                    mc_blocks_for (matrices->count << block_bits (entries, size), MC_WARP), MC_WARP, 0, error,
                    *matrices, permanents);
}

/* A block for each matrix: its threads add a share of the pieces each, and the first adds those up. */
template <McField field>
static __global__ void
add_pieces_kernel (double *partial, size_t pieces, bool continued, double *permanents)
{
  const size_t each = pieces / blockDim.x;

  mc_glynn_add_pieces (field, partial + blockIdx.x * pieces * field, each, threadIdx.x, blockDim.x, false, mc_shared);
  __syncthreads ();
  if (threadIdx.x == 0)
    mc_glynn_add_pieces (field, mc_shared, blockDim.x, 0, 1, continued, permanents + (size_t) blockIdx.x * field);
}

static guint64
width (const McDevice *device)
{
  constexpr int waves = 8;
  return G_GUINT64_CONSTANT (1) << g_bit_storage (mc_cuda_use (device)->multiprocessors * BLOCK
                                                  * BLOCKS_PER_MULTIPROCESSOR * waves);
}

static size_t
shared_bytes (const McMatrices *matrices, int threads, int team)
{
  const McField field = MC_FIELD_OF (matrices->entries);
  return (threads * matrices->size * field + threads / team * MC_GLYNN_WHOLE_WORKSPACE (field, matrices->size, team))
         * sizeof (double);
}

static int
choose_part_bits (const McDevice *device, const McMatrices *matrices)
{
  const int signs = block_bits (matrices->entries, matrices->size);
  const size_t room = mc_cuda_use (device)->shared_bytes / BLOCKS_PER_MULTIPROCESSOR - 1024;
  int bits = MAX (0, signs - MOST_WALKED_SIGNS);

  /* Larger teams need fewer copies of matrices; smaller ones waste less on starting their parts. */
  while (bits < signs && 1 << bits < BLOCK && shared_bytes (matrices, BLOCK, 1 << bits) > room)
    bits++;
  while (bits < signs - 2 && matrices->count << bits < width (device) / 4)
    bits++;
  return bits;
}

template <McEntries entries>
static gboolean
sum_entries (const McDevice *device, const McMatrices *matrices, const McGlynnShare *share, double *permanents,
             GError **error)
{
  constexpr McField field = MC_FIELD_OF (entries);
  const size_t pieces = MAX (1, share->parts / MC_WARP);
  const bool whole = pieces == 1 && share->first_part == 0;
  g_auto (McScratch) partial = {};
  int threads = BLOCK;

  if (block_bits (entries, matrices->size) <= MOST_ONE_BLOCK_BITS)
    return sum_one_block_each<entries> (device, matrices, permanents, error);

  while (threads > MC_WARP
         && shared_bytes (matrices, threads, (int) MIN (share->parts, (guint64) threads))
                > mc_cuda_use (device)->shared_bytes)
    threads /= 2;
  const int team = (int) MIN (share->parts, (guint64) threads);
  const int adders = (int) MIN (pieces, BLOCK);

  if (!whole && !mc_scratch_alloc (&partial, device, matrices->count * pieces * field * sizeof (double), error))
    return FALSE;
  return mc_launch (device,
                    MC_GLYNN_PAIRS (field, matrices->size) ? sum_kernel<MC_ENTRIES_COMPLEX, true>
                                                           : sum_kernel<entries, false>,
                    mc_blocks_for (matrices->count * share->parts, threads), threads,
                    shared_bytes (matrices, threads, team), error, *matrices, *share, g_bit_nth_lsf (share->parts, -1),
                    g_bit_nth_lsf (team, -1), whole ? permanents : (double *) partial.data)
         && (whole
             || mc_launch (device, add_pieces_kernel<field>, matrices->count, adders, adders * sizeof (McComplex),
                           error, (double *) partial.data, pieces, share->first_part > 0, permanents));
}

static gboolean
sum (const McDevice *device, const McMatrices *matrices, const McGlynnShare *share, double *permanents, GError **error)
{
#define SUM_ENTRIES(entries) return sum_entries<entries> (device, matrices, share, permanents, error)
  MC_SWITCH_ENTRIES (matrices->entries, SUM_ENTRIES)
}

const McPermanentBackend mc_permanent_cuda = { MC_SMALL_SIZE, expand, choose_part_bits, width, sum };
