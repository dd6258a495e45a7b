/* A processor and its memory. Work on a GPU is queued on that GPU's one stream and runs in order; only downloads and
 * mc_device_keep_pace wait for it. */
#pragma once

#include "kernels/core/error.h"

G_BEGIN_DECLS

typedef enum { MC_ISA_BASELINE, MC_ISA_AVX2, MC_ISA_AVX512, MC_ISAS } McIsa;

#define MC_MAX_THREADS 1024

/* A plain value: copy it freely. */
typedef struct {
  gboolean is_gpu;
  int gpu; /* CUDA's index */
  int threads;
  McIsa isa;
} McDevice;

/* `name` is auto, cpu, cuda or cuda:N. With 0 threads, every core that the process may use works.
 * GST_MC_ISA (baseline, avx2 or avx512) holds the CPU to a narrower instruction set than it has. */
gboolean mc_device_open (McDevice *device, const char *name, int threads, GError **error);

/* The name for one of several processes on a machine: auto and cuda go round its GPUs. Free with g_free. */
char *mc_device_of_rank (const char *name, guint64 rank);

/* One thread of the CPU, for data that lives on the host. */
const McDevice *mc_device_host (void);

/* Starts with "cpu" or "cuda". */
char *mc_device_describe (const McDevice *device);

/* Roughly how many double-precision operations it does in a second. Work is cut into pieces by this. */
double mc_device_speed (const McDevice *device);

/* How much a long computation keeps between its steps: within the cores' caches, or a modest share of a GPU. */
gsize mc_device_scratch_bytes (const McDevice *device);

/* The memory that it could still give this process. */
guint64 mc_device_free_bytes (const McDevice *device);

/* Aligned for any lane type. */
void *mc_device_alloc (const McDevice *device, gsize bytes, GError **error);
/* On the CPU, pages that are never written cost nothing. */
void *mc_device_alloc_zeros (const McDevice *device, gsize bytes, GError **error);
void *mc_device_alloc_copy (const McDevice *device, const void *host, gsize bytes, GError **error);
void mc_device_free (const McDevice *device, void *memory);

gboolean mc_device_zero (const McDevice *device, void *memory, gsize bytes, GError **error);
gboolean mc_device_upload (const McDevice *device, void *memory, const void *host, gsize bytes, GError **error);
gboolean mc_device_download (const McDevice *device, void *host, const void *memory, gsize bytes, GError **error);
gboolean mc_device_copy (const McDevice *device, void *to, const void *from, gsize bytes, GError **error);

/* Whether memory of one is memory of the other. */
gboolean mc_device_shares_memory (const McDevice *device, const McDevice *other);

/* Waits for all the work queued so far. */
gboolean mc_device_finish (const McDevice *device, GError **error);

/* Waits for the work queued before the previous call, so that the queue stays short yet never empty. */
gboolean mc_device_keep_pace (const McDevice *device, GError **error);

typedef struct {
  guint64 downloaded; /* bytes copied to the host so far */
  guint64 peak;       /* the most device memory ever reserved for our allocations */
} McDeviceUsage;

/* Covers the whole process. All zero for the CPU. */
McDeviceUsage mc_device_usage (const McDevice *device);

/* Device memory that is freed at the end of its scope: `g_auto (McScratch) scratch = {};` */
typedef struct {
  const McDevice *device;
  void *data;
} McScratch;

gboolean mc_scratch_alloc (McScratch *scratch, const McDevice *device, gsize bytes, GError **error);
void mc_scratch_clear (McScratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (McScratch, mc_scratch_clear)

G_END_DECLS
