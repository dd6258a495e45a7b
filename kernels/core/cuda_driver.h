/* What CUDA launchers need to know of their GPU. */
#pragma once

#include "kernels/core/device.h"

#include <cuda_runtime_api.h>

G_BEGIN_DECLS

typedef struct {
  cudaStream_t stream;
  int multiprocessors;
  gsize shared_bytes; /* the most that one block may have */
} McGpu;

/* Makes the device current, which CUDA tracks per thread. */
const McGpu *mc_cuda_use (const McDevice *device);

gboolean mc_cuda_check (cudaError_t status, GError **error);

G_END_DECLS
