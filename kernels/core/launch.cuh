/* Launch geometry and warp reductions for every .cu file. */
#pragma once

#include "kernels/core/cuda_driver.h"

constexpr int MC_WARP = 32;

/* The `shared_bytes` of the launch. */
extern __shared__ __align__ (16) double mc_shared[];

template <class... Parameters, class... Arguments>
static gboolean
mc_launch (const McDevice *device, void (*kernel) (Parameters...), size_t blocks, int threads, size_t shared_bytes,
           GError **error, Arguments... arguments)
{
  constexpr size_t granted_unasked = 48 << 10;
  const McGpu *gpu = mc_cuda_use (device);

  if (blocks == 0)
    return TRUE;
  /* Always the maximum, since another thread may be about to launch the same kernel with another size. */
  if (shared_bytes > granted_unasked
      && !mc_cuda_check (
          cudaFuncSetAttribute (kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int) gpu->shared_bytes), error))
    return FALSE;
  kernel<<<blocks, threads, shared_bytes, gpu->stream>>> (arguments...);
  return mc_cuda_check (cudaGetLastError (), error);
}

static inline size_t
mc_blocks_for (size_t items, int threads)
{
  return (items + threads - 1) / threads;
}

/* As many blocks as can run at once, or as the items need if that is fewer. */
template <class Kernel>
static size_t
mc_resident_blocks (const McDevice *device, Kernel kernel, int threads, size_t items)
{
  const McGpu *gpu = mc_cuda_use (device);
  int each = 1;

  cudaOccupancyMaxActiveBlocksPerMultiprocessor (&each, kernel, threads, 0);
  return MIN (mc_blocks_for (items, threads), (size_t) gpu->multiprocessors * each);
}

/* One thread for each item. */
template <class Kernel, class... Arguments>
static gboolean
mc_launch_each (const McDevice *device, Kernel kernel, size_t items, GError **error, Arguments... arguments)
{
  constexpr int threads = 128;
  return mc_launch (device, kernel, mc_blocks_for (items, threads), threads, 0, error, arguments...);
}

static __device__ __forceinline__ size_t
mc_thread_index ()
{
  return blockIdx.x * (size_t) blockDim.x + threadIdx.x;
}

static __device__ __forceinline__ size_t
mc_thread_count ()
{
  return gridDim.x * (size_t) blockDim.x;
}

static __device__ __forceinline__ double
mc_warp_max (double value)
{
  for (int distance = MC_WARP / 2; distance > 0; distance /= 2)
    value = fmax (value, __shfl_xor_sync (~0U, value, distance));
  return value;
}
