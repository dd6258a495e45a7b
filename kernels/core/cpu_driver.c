#include "kernels/core/driver.h"
#include "kernels/core/host_memory.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define ALIGNMENT 64
#define HUGE_PAGE_BYTES (2 << 20)

static const char *const isa_names[MC_ISAS] = { "baseline", "avx2", "avx512" };

static McIsa
widest_isa (void)
{
#ifdef __x86_64__
  if (!__builtin_cpu_supports ("avx2") || !__builtin_cpu_supports ("fma"))
    return MC_ISA_BASELINE;
  if (__builtin_cpu_supports ("avx512f") && __builtin_cpu_supports ("avx512bw") && __builtin_cpu_supports ("avx512dq")
      && __builtin_cpu_supports ("avx512vl"))
    return MC_ISA_AVX512;
  return MC_ISA_AVX2;
#else
  return MC_ISA_BASELINE;
#endif
}

static gboolean
open_cpu (McDevice *device, GError **error)
{
  const char *limit = g_getenv ("GST_MC_ISA");

  if (device->threads == 0)
    device->threads = MIN (omp_get_max_threads (), MC_MAX_THREADS);
  device->isa = widest_isa ();
  if (limit == NULL || *limit == '\0')
    return TRUE;
  for (McIsa isa = 0; isa < MC_ISAS; isa++) {
    if (g_ascii_strcasecmp (limit, isa_names[isa]) == 0) {
      device->isa = MIN (device->isa, isa);
      return TRUE;
    }
  }
  return mc_fail (error, MC_ERROR_SETTING, "GST_MC_ISA=%s: must be baseline, avx2 or avx512", limit);
}

static char *
describe (const McDevice *device)
{
  return g_strdup_printf ("cpu (%s, %d thread%s)", isa_names[device->isa], device->threads,
                          device->threads == 1 ? "" : "s");
}

/* Asked once, since libgomp answers through a buffer that all threads share. */
static gpointer
count_cores (gpointer data G_GNUC_UNUSED)
{
  return GINT_TO_POINTER (omp_get_num_procs ());
}

static double
speed (const McDevice *device)
{
  static const double per_core[MC_ISAS] = { 4e9, 1.2e10, 2.4e10 };
  static GOnce once = G_ONCE_INIT;
  const int cores = GPOINTER_TO_INT (g_once (&once, count_cores, NULL));

  return per_core[device->isa] * MIN (device->threads, cores);
}

static guint64
free_bytes (const McDevice *device G_GNUC_UNUSED)
{
  return mc_host_free_bytes ();
}

static void *
alloc (const McDevice *device G_GNUC_UNUSED, gsize bytes, GError **error)
{
  void *memory = NULL;

  if (posix_memalign (&memory, bytes >= MC_LEAST_HUGE_BYTES ? HUGE_PAGE_BYTES : ALIGNMENT, bytes) == 0)
    return mc_host_use_huge_pages (memory, bytes);
  g_autofree char *size = g_format_size (bytes);
  g_set_error (error, MC_ERROR, MC_ERROR_DEVICE, "out of memory: cannot allocate %s", size);
  return NULL;
}

gsize
mc_cpu_drop_pages (void *memory, gsize bytes)
{
  const gsize whole = bytes / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
  return bytes >= MC_LEAST_HUGE_BYTES && madvise (memory, whole, MADV_DONTNEED) == 0 ? whole : 0;
}

static void
release (const McDevice *device G_GNUC_UNUSED, void *memory)
{
  free (memory);
}

static gboolean
zero (const McDevice *device G_GNUC_UNUSED, void *memory, gsize bytes, GError **error G_GNUC_UNUSED)
{
  memset (memory, 0, bytes);
  return TRUE;
}

static gboolean
copy (const McDevice *device G_GNUC_UNUSED, void *to, const void *from, gsize bytes, GError **error G_GNUC_UNUSED)
{
  memcpy (to, from, bytes);
  return TRUE;
}

const McDriver mc_cpu_driver = {
  .open = open_cpu,
  .describe = describe,
  .speed = speed,
  .free_bytes = free_bytes,
  .alloc = alloc,
  .free = release,
  .zero = zero,
  .upload = copy,
  .download = copy,
  .copy = copy,
};
