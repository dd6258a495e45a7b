#include "kernels/config.h"
#include "kernels/core/driver.h"
#include "kernels/core/host_memory.h"

#include <string.h>

#define SCRATCH_BYTES_PER_THREAD (1 << 20)
#define SCRATCH_BYTES_ON_GPU (256 << 20)

static const McDriver *
driver_of (const McDevice *device G_GNUC_UNUSED)
{
#if MC_HAVE_CUDA
  if (device->is_gpu)
    return &mc_cuda_driver;
#endif
  return &mc_cpu_driver;
}

static gboolean
parse_name (McDevice *device, const char *name, GError **error)
{
  guint64 index = 0;

  if (g_ascii_strcasecmp (name, "auto") == 0) {
#if MC_HAVE_CUDA
    device->is_gpu = mc_cuda_present ();
#endif
    return TRUE;
  }
  if (g_ascii_strcasecmp (name, "cpu") == 0)
    return TRUE;
  if (g_ascii_strcasecmp (name, "cuda") != 0
      && !(g_ascii_strncasecmp (name, "cuda:", 5) == 0
           && g_ascii_string_to_unsigned (name + 5, 10, 0, 999, &index, NULL)))
    return mc_fail (error, MC_ERROR_SETTING, "must be auto, cpu, cuda or cuda:N");
  if (!MC_HAVE_CUDA)
    return mc_fail (error, MC_ERROR_DEVICE, "no GPU can be used: this build has no CUDA support");
  device->is_gpu = TRUE;
  device->gpu = (int) index;
  return TRUE;
}

gboolean
mc_device_open (McDevice *device, const char *name, int threads, GError **error)
{
  *device = (McDevice){ .threads = threads };
  mc_host_keep_freed_blocks ();
  if (!mc_cpu_driver.open (device, error))
    return FALSE;
  if (parse_name (device, name, error) && (!device->is_gpu || driver_of (device)->open (device, error)))
    return TRUE;
  g_prefix_error (error, "device=%s: ", name);
  return FALSE;
}

char *
mc_device_of_rank (const char *name, guint64 rank G_GNUC_UNUSED)
{
#if MC_HAVE_CUDA
  if (rank > 0 && (g_ascii_strcasecmp (name, "auto") == 0 || g_ascii_strcasecmp (name, "cuda") == 0)
      && mc_cuda_present ())
    return g_strdup_printf ("cuda:%d", (int) (rank % mc_cuda_count ()));
#endif
  return g_strdup (name);
}

const McDevice *
mc_device_host (void)
{
  static const McDevice host = { .threads = 1 };
  return &host;
}

char *
mc_device_describe (const McDevice *device)
{
  return driver_of (device)->describe (device);
}

double
mc_device_speed (const McDevice *device)
{
  return driver_of (device)->speed (device);
}

gsize
mc_device_scratch_bytes (const McDevice *device)
{
  return device->is_gpu ? SCRATCH_BYTES_ON_GPU : (gsize) SCRATCH_BYTES_PER_THREAD * device->threads;
}

guint64
mc_device_free_bytes (const McDevice *device)
{
  return driver_of (device)->free_bytes (device);
}

void *
mc_device_alloc (const McDevice *device, gsize bytes, GError **error)
{
  return driver_of (device)->alloc (device, MAX (bytes, 1), error);
}

void *
mc_device_alloc_copy (const McDevice *device, const void *host, gsize bytes, GError **error)
{
  void *memory = mc_device_alloc (device, bytes, error);
  if (memory == NULL || mc_device_upload (device, memory, host, bytes, error))
    return memory;
  mc_device_free (device, memory);
  return NULL;
}

void *
mc_device_alloc_zeros (const McDevice *device, gsize bytes, GError **error)
{
  char *memory = mc_device_alloc (device, bytes, error);
  const gsize dropped = memory == NULL || device->is_gpu ? 0 : mc_cpu_drop_pages (memory, bytes);

  if (memory == NULL || mc_device_zero (device, memory + dropped, bytes - dropped, error))
    return memory;
  mc_device_free (device, memory);
  return NULL;
}

void
mc_device_free (const McDevice *device, void *memory)
{
  if (memory != NULL)
    driver_of (device)->free (device, memory);
}

gboolean
mc_device_zero (const McDevice *device, void *memory, gsize bytes, GError **error)
{
  return bytes == 0 || driver_of (device)->zero (device, memory, bytes, error);
}

gboolean
mc_device_upload (const McDevice *device, void *memory, const void *host, gsize bytes, GError **error)
{
  return bytes == 0 || driver_of (device)->upload (device, memory, host, bytes, error);
}

gboolean
mc_device_copy (const McDevice *device, void *to, const void *from, gsize bytes, GError **error)
{
  return bytes == 0 || driver_of (device)->copy (device, to, from, bytes, error);
}

gboolean
mc_device_download (const McDevice *device, void *host, const void *memory, gsize bytes, GError **error)
{
  return bytes == 0 || driver_of (device)->download (device, host, memory, bytes, error);
}

gboolean
mc_device_keep_pace (const McDevice *device, GError **error)
{
  return driver_of (device)->keep_pace == NULL || driver_of (device)->keep_pace (device, error);
}

gboolean
mc_device_finish (const McDevice *device, GError **error)
{
  for (int mark = 0; mark < 2; mark++)
    if (!mc_device_keep_pace (device, error))
      return FALSE;
  return TRUE;
}

gboolean
mc_device_shares_memory (const McDevice *device, const McDevice *other)
{
  return device->is_gpu == other->is_gpu && device->gpu == other->gpu;
}

McDeviceUsage
mc_device_usage (const McDevice *device)
{
  return driver_of (device)->usage == NULL ? (McDeviceUsage){} : driver_of (device)->usage (device);
}

gboolean
mc_scratch_alloc (McScratch *scratch, const McDevice *device, gsize bytes, GError **error)
{
  *scratch = (McScratch){ device, mc_device_alloc (device, bytes, error) };
  return scratch->data != NULL;
}

void
mc_scratch_clear (McScratch *scratch)
{
  mc_device_free (scratch->device, g_steal_pointer (&scratch->data));
}
