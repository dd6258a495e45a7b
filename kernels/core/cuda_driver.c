#include "kernels/core/cuda_driver.h"
#include "kernels/config.h"
#include "kernels/core/driver.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_GPUS 64
#define LEAST_MAPPED_BYTES (64 << 10)
/* Freed memory stays in the pool up to this share of the card's. Mapping it anew takes ten times as long as filling it.
 */
#define POOL_KEEPS 0.25

/* Set up on first use and kept for the life of the process, like the primary context that it belongs to. */
typedef struct {
  McGpu gpu;
  gboolean ready;
  cudaMemPool_t pool;
  char name[256];
  double speed;
  GMutex pace_lock;
  cudaEvent_t marks[2];
  int next_mark;
  _Atomic guint64 downloaded;
} State;

static State states[MAX_GPUS];
G_LOCK_DEFINE_STATIC (states);

gboolean
mc_cuda_check (cudaError_t status, GError **error)
{
  if (status == cudaSuccess)
    return TRUE;
  cudaGetLastError (); /* or the next launch would report it again */
  return mc_fail (error, MC_ERROR_DEVICE, "CUDA failed: %s", cudaGetErrorString (status));
}

const McGpu *
mc_cuda_use (const McDevice *device)
{
  cudaSetDevice (device->gpu);
  return &states[device->gpu].gpu;
}

static int
attribute (int gpu, enum cudaDeviceAttr which)
{
  int value = 0;
  cudaDeviceGetAttribute (&value, which, gpu);
  return value;
}

static gboolean
find_gpu (int gpu, GError **error)
{
  int count = 0;
  int driver = 0;
  const cudaError_t status = cudaGetDeviceCount (&count);

  cudaGetLastError ();
  cudaDriverGetVersion (&driver);
  if (driver == 0)
    return mc_fail (error, MC_ERROR_DEVICE, "no GPU found: the NVIDIA driver is not installed");
  if (status == cudaErrorInsufficientDriver)
    return mc_fail (error, MC_ERROR_DEVICE, "the NVIDIA driver supports CUDA %d, but this build needs CUDA %d",
                    driver / 1000, CUDART_VERSION / 1000);
  if (status != cudaSuccess)
    return mc_fail (error, MC_ERROR_DEVICE, "no GPU found: %s", cudaGetErrorString (status));
  if (gpu >= MIN (count, MAX_GPUS))
    return mc_fail (error, MC_ERROR_DEVICE, "no such GPU: there are %d, numbered from 0", count);

  const int architecture =
      10 * attribute (gpu, cudaDevAttrComputeCapabilityMajor) + attribute (gpu, cudaDevAttrComputeCapabilityMinor);
  if (architecture < MC_OLDEST_CUDA_ARCHITECTURE)
    return mc_fail (error, MC_ERROR_DEVICE, "the GPU is sm_%d, but this build starts at sm_%d", architecture,
                    MC_OLDEST_CUDA_ARCHITECTURE);
  return TRUE;
}

gboolean
mc_cuda_present (void)
{
  return find_gpu (0, NULL);
}

int
mc_cuda_count (void)
{
  int count = 0;

  cudaGetDeviceCount (&count);
  return count;
}

static gboolean
keep_in_pool (cudaMemPool_t pool, guint64 bytes, GError **error)
{
  return mc_cuda_check (cudaMemPoolSetAttribute (pool, cudaMemPoolAttrReleaseThreshold, &bytes), error);
}

static gboolean
set_up (State *state, int gpu, GError **error)
{
  const struct cudaMemPoolProps pool = { .allocType = cudaMemAllocationTypePinned,
                                         .location = { .type = cudaMemLocationTypeDevice, .id = gpu } };
  struct cudaDeviceProp properties = {};

  if (!mc_cuda_check (cudaSetDevice (gpu), error) || !mc_cuda_check (cudaGetDeviceProperties (&properties, gpu), error)
      || !mc_cuda_check (cudaStreamCreateWithFlags (&state->gpu.stream, cudaStreamNonBlocking), error)
      || !mc_cuda_check (cudaMemPoolCreate (&state->pool, &pool), error)
      || !keep_in_pool (state->pool, (guint64) (POOL_KEEPS * (double) properties.totalGlobalMem), error)
      || !mc_cuda_check (cudaEventCreateWithFlags (&state->marks[0], cudaEventDisableTiming), error)
      || !mc_cuda_check (cudaEventCreateWithFlags (&state->marks[1], cudaEventDisableTiming), error))
    return FALSE;

  g_strlcpy (state->name, properties.name, sizeof state->name);
  state->gpu.multiprocessors = properties.multiProcessorCount;
  state->gpu.shared_bytes = properties.sharedMemPerBlockOptin;
  /* 128 single-precision units in a multiprocessor, at about 1.5 GHz. */
  state->speed = 128 * 1.5e9 * properties.multiProcessorCount
                 / MAX (1, attribute (gpu, cudaDevAttrSingleToDoublePrecisionPerfRatio));
  return TRUE;
}

static gboolean
open_gpu (McDevice *device, GError **error)
{
  if (!find_gpu (device->gpu, error))
    return FALSE;

  State *state = &states[device->gpu];
  G_LOCK (states);
  const gboolean ready = state->ready = state->ready || set_up (state, device->gpu, error);
  G_UNLOCK (states);
  return ready;
}

static char *
describe (const McDevice *device)
{
  return g_strdup_printf ("cuda:%d (%s)", device->gpu, states[device->gpu].name);
}

static double
speed (const McDevice *device)
{
  return states[device->gpu].speed;
}

/* The pool gives out again what it has been given back. */
static guint64
free_bytes (const McDevice *device)
{
  size_t unreserved = 0;
  size_t total = 0;
  guint64 reserved = 0;
  guint64 used = 0;

  mc_cuda_use (device);
  cudaMemGetInfo (&unreserved, &total);
  cudaMemPoolGetAttribute (states[device->gpu].pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
  cudaMemPoolGetAttribute (states[device->gpu].pool, cudaMemPoolAttrUsedMemCurrent, &used);
  return unreserved + (reserved - MIN (used, reserved));
}

static void *
alloc (const McDevice *device, gsize bytes, GError **error)
{
  void *memory = NULL;
  cudaStream_t stream = mc_cuda_use (device)->stream;

  if (mc_cuda_check (cudaMallocFromPoolAsync (&memory, bytes, states[device->gpu].pool, stream), error))
    return memory;
  g_autofree char *size = g_format_size (bytes);
  g_prefix_error (error, "cannot allocate %s on cuda:%d: ", size, device->gpu);
  return NULL;
}

static void
release (const McDevice *device, void *memory)
{
  cudaFreeAsync (memory, mc_cuda_use (device)->stream);
}

static gboolean
zero (const McDevice *device, void *memory, gsize bytes, GError **error)
{
  return mc_cuda_check (cudaMemsetAsync (memory, 0, bytes, mc_cuda_use (device)->stream), error);
}

/* CUDA has read pageable memory by the time this returns, so the caller may free it. */
static gboolean
upload (const McDevice *device, void *to, const void *from, gsize bytes, GError **error)
{
  return mc_cuda_check (cudaMemcpyAsync (to, from, bytes, cudaMemcpyHostToDevice, mc_cuda_use (device)->stream), error);
}

/* Fresh memory faults page by page, which takes longer than the copy. This is only a hint. */
static void
map_pages (void *memory G_GNUC_UNUSED, gsize bytes G_GNUC_UNUSED)
{
#ifdef MADV_POPULATE_WRITE
  const gsize before = (uintptr_t) memory % (gsize) sysconf (_SC_PAGESIZE);

  if (bytes >= LEAST_MAPPED_BYTES)
    madvise ((char *) memory - before, before + bytes, MADV_POPULATE_WRITE);
#endif
}

static gboolean
download (const McDevice *device, void *to, const void *from, gsize bytes, GError **error)
{
  cudaStream_t stream = mc_cuda_use (device)->stream;

  states[device->gpu].downloaded += bytes;
  map_pages (to, bytes);
  return mc_cuda_check (cudaMemcpyAsync (to, from, bytes, cudaMemcpyDeviceToHost, stream), error)
         && mc_cuda_check (cudaStreamSynchronize (stream), error);
}

static gboolean
copy (const McDevice *device, void *to, const void *from, gsize bytes, GError **error)
{
  return mc_cuda_check (cudaMemcpyAsync (to, from, bytes, cudaMemcpyDeviceToDevice, mc_cuda_use (device)->stream),
                        error);
}

static gboolean
keep_pace (const McDevice *device, GError **error)
{
  State *state = &states[device->gpu];
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&state->pace_lock);
  cudaEvent_t now = state->marks[state->next_mark];

  state->next_mark ^= 1;
  return mc_cuda_check (cudaEventRecord (now, mc_cuda_use (device)->stream), error)
         && mc_cuda_check (cudaEventSynchronize (state->marks[state->next_mark]), error);
}

static McDeviceUsage
usage (const McDevice *device)
{
  McDeviceUsage result = { .downloaded = states[device->gpu].downloaded };

  cudaMemPoolGetAttribute (states[device->gpu].pool, cudaMemPoolAttrReservedMemHigh, &result.peak);
  return result;
}

const McDriver mc_cuda_driver = {
  .open = open_gpu,
  .describe = describe,
  .speed = speed,
  .free_bytes = free_bytes,
  .alloc = alloc,
  .free = release,
  .zero = zero,
  .upload = upload,
  .download = download,
  .copy = copy,
  .keep_pace = keep_pace,
  .usage = usage,
};
