/* Times permanents of dense complex matrices that are already on the device, as matrixsrc leaves them.
 *
 *   permanents DEVICE THREADS SIZE...      prints permanents per second for each size, at the best of three tries
 */
#include "kernels/permanent/permanent.h"

#include <stdlib.h>

#define SECONDS 0.1
#define MOST_BYTES_ON_GPU 1e9
#define MOST_BYTES_ON_CPU 5e7
#define RANDOM_VALUES 1000003

static gboolean
fill (const McDevice *device, double *values, gsize count, GError **error)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree double *some = g_new (double, RANDOM_VALUES);

  for (gsize i = 0; i < RANDOM_VALUES; i++)
    some[i] = g_rand_double_range (random, -1, 1);
  for (gsize first = 0; first < count; first += RANDOM_VALUES)
    if (!mc_device_upload (device, values + first, some, MIN (RANDOM_VALUES, count - first) * sizeof *some, error))
      return FALSE;
  return TRUE;
}

static gboolean
time_size (const McDevice *device, int size, GError **error)
{
  const gsize bytes_each = sizeof (McComplex) * size * size;
  const double fitting = (device->is_gpu ? MOST_BYTES_ON_GPU : MOST_BYTES_ON_CPU) / (double) bytes_each;
  const double seconds_each = mc_permanent_cost (MC_ENTRIES_COMPLEX, size) / mc_device_speed (device);
  const gsize count = size >= 30 ? 1 : 1 + (gsize) MIN (fitting, SECONDS / seconds_each);
  g_auto (McScratch) in = {};
  g_auto (McScratch) out = {};
  double best = 0;

  if (!mc_scratch_alloc (&in, device, count * bytes_each, error)
      || !mc_scratch_alloc (&out, device, count * sizeof (McComplex), error)
      || !fill (device, in.data, count * bytes_each / sizeof (double), error))
    return FALSE;
  for (int tries = seconds_each > 1 ? 1 : 3; tries > 0; tries--) {
    const McMatrices matrices = {
      .entries = MC_ENTRIES_COMPLEX, .size = size, .count = count, .data = in.data, .scaling = MC_SCALING_FLAT
    };
    const gint64 start = g_get_monotonic_time ();
    McComplex first;

    if (!mc_permanents (device, &matrices, out.data, NULL, error)
        || !mc_device_download (device, &first, out.data, sizeof first, error))
      return FALSE;
    const double rate = (double) count * G_USEC_PER_SEC / (double) (g_get_monotonic_time () - start);
    best = MAX (best, rate);
  }
  g_print ("%g\n", best);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  McDevice device;
  gboolean working = argc > 3 && mc_device_open (&device, argv[1], (int) strtol (argv[2], NULL, 10), &error);

  for (int i = 3; working && i < argc; i++)
    working = time_size (&device, MAX (1, (int) strtol (argv[i], NULL, 10)), &error);
  if (!working)
    g_printerr ("%s\n", error != NULL ? error->message : "usage: permanents DEVICE THREADS SIZE...");
  return working ? EXIT_SUCCESS : EXIT_FAILURE;
}
