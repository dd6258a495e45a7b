#include "kernels/histogram/count.h"

constexpr int BLOCK = 1024;

/* A width of 0 is read at run time. */
template <McBinsKind kind, int width>
static __global__ void
__launch_bounds__ (BLOCK, 1)
    count_kernel (McTallyMemory memory, McCounterLayout layout, const void *values, const void *weights, size_t rows)
{
  McCounter counter = mc_counter_open (&memory, layout, mc_shared, false);

  for (size_t row = mc_thread_index (); row < rows; row += mc_thread_count ()) {
    const double weight = mc_weight_at (&memory.binning, weights, row);
    const uint64_t times = mc_times_at (&memory.binning, weights, row);
    if constexpr (width == 0) {
      mc_count_row (kind, memory.binning.width, &counter, &memory, values, row, weight, times);
    } else {
      int32_t modes[width];
      MC_UNROLL
      for (int j = 0; j < width; j++)
        modes[j] = ((const int32_t *) values)[row * width + j];
      mc_count_row (kind, width, &counter, &memory, modes, 0, weight, times);
    }
  }
  mc_counter_close (&counter, &memory);
}

/* Up to here, counting photons takes about as long as computing their weights, so their modes go into registers. */
constexpr int MOST_FIXED_WIDTH = 8;

template <McBinsKind kind, int fixed = MOST_FIXED_WIDTH>
static auto
kernel_for (int width)
{
  if constexpr (fixed == 0 || (kind != MC_BINS_MODE && kind != MC_BINS_PAIR))
    return count_kernel<kind, 0>;
  else
    return width == fixed ? count_kernel<kind, fixed> : kernel_for<kind, fixed - 1> (width);
}

static gboolean
count (const McDevice *device, const McTallyMemory *memory, const void *values, const void *weights, gsize rows,
       GError **error)
{
  /* Left to the L1 cache, which holds the rows while their photons are compared. */
  constexpr size_t cache_bytes = 32 << 10;
  const McGpu *gpu = mc_cuda_use (device);
  const size_t blocks = MIN (mc_blocks_for (rows, BLOCK), (size_t) gpu->multiprocessors);
  const McCounterLayout layout = mc_counter_layout (memory, gpu->shared_bytes - cache_bytes, rows / blocks);

#define COUNT(kind)                                                                                                    \
  return mc_launch (device, kernel_for<kind> (memory->binning.width), blocks, BLOCK, layout.bytes (), error, *memory,  \
                    layout, values, weights, rows)
  MC_SWITCH_BINS (memory->binning.kind, COUNT)
}

const McTallyBackend mc_tally_cuda = { count };
