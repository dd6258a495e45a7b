#include "tests/support/devices.h"

/* More than one, and not a divisor of anything. */
#define THREADS 3

typedef struct {
  DeviceTest test;
  McIsa isa; /* MC_ISAS for the GPU */
} Case;

static void
run_case (gconstpointer data)
{
  const Case *wanted = data;
  g_autoptr (GError) error = NULL;
  McDevice device;

  if (!mc_device_open (&device, wanted->isa == MC_ISAS ? "cuda" : "cpu", THREADS, &error)) {
    g_test_skip (error->message);
    return;
  }
  if (!device.is_gpu && device.isa < wanted->isa) {
    g_test_skip ("this processor lacks the instruction set");
    return;
  }
  device.isa = MIN (device.isa, wanted->isa);
  wanted->test (&device);
}

void
add_device_test (const char *path, DeviceTest test)
{
  static const char *const names[MC_ISAS + 1] = { "baseline", "avx2", "avx512", "cuda" };

  for (McIsa isa = 0; isa <= MC_ISAS; isa++) {
    g_autofree char *full = g_strdup_printf ("%s/%s", path, names[isa]);
    g_test_add_data_func_full (full, g_memdup2 (&(Case){ test, isa }, sizeof (Case)), run_case, g_free);
  }
}

void
allocate (McScratch *scratch, const McDevice *device, gsize bytes)
{
  g_autofree guint8 *poison = g_malloc (bytes + 1);

  memset (poison, 0xff, bytes);
  upload (scratch, device, poison, bytes);
}

void
upload (McScratch *scratch, const McDevice *device, const void *host, gsize bytes)
{
  assert_succeeds (mc_scratch_alloc, scratch, device, bytes);
  assert_succeeds (mc_device_upload, device, scratch->data, host, bytes);
}

gpointer
download (const McScratch *scratch, gsize bytes)
{
  gpointer host = g_malloc (bytes + 1);

  assert_succeeds (mc_device_download, scratch->device, host, scratch->data, bytes);
  return host;
}
