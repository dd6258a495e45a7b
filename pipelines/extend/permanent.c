/* Prints the permanent of the 10×10 matrix of ones, which is 10!, with the kernels alone. */
#include <kernels/permanent/permanent.h>

enum { SIZE = 10 };

static gboolean
permanent_of (const McDevice *device, const double *entries, double *permanent, GError **error)
{
  const gsize bytes = sizeof (double[SIZE][SIZE]);
  g_auto (McScratch) matrix = {};
  g_auto (McScratch) result = {};

  if (!mc_scratch_alloc (&matrix, device, bytes, error) || !mc_scratch_alloc (&result, device, sizeof (double), error))
    return FALSE;
  const McMatrices one = { .entries = MC_ENTRIES_REAL, .size = SIZE, .count = 1, .data = matrix.data };
  return mc_device_upload (device, matrix.data, entries, bytes, error)
         && mc_permanents (device, &one, result.data, NULL, error)
         && mc_device_download (device, permanent, result.data, sizeof (double), error);
}

int
main (void)
{
  g_autoptr (GError) error = NULL;
  McDevice device;
  double entries[SIZE * SIZE];
  double permanent = 0;

  for (int i = 0; i < SIZE * SIZE; i++)
    entries[i] = 1;
  if (!mc_device_open (&device, "auto", 0, &error) || !permanent_of (&device, entries, &permanent, &error)) {
    g_printerr ("%s\n", error->message);
    return 1;
  }
  g_print ("%.0f\n", permanent);
  return 0;
}
