/* Draws at the very edges of a state's distribution, which no seed can be relied on to give. */
#include "kernels/state/shots.h"
#include "tests/support/devices.h"

#include <math.h>

/* `weights` become the real parts of a state in single precision. */
static guint64 *
draw (const McDevice *device, int qubits, const float *weights, const double *draws, gsize count)
{
  g_autofree float *parts = g_new0 (float, (gsize) 2 << qubits);
  g_auto (McScratch) amplitudes = {};
  g_auto (McScratch) points = {};
  g_auto (McScratch) indices = {};
  double norm = 0;

  for (gsize i = 0; i < (gsize) 1 << qubits; i++)
    parts[2 * i] = weights[i];
  upload (&amplitudes, device, parts, 2 * sizeof *parts << qubits);
  upload (&points, device, draws, count * sizeof *draws);
  allocate (&indices, device, count * sizeof (guint64));
  g_autoptr (McShots) shots = mc_shots_new (&(McState){ *device, MC_COMPLEX64, qubits, amplitudes.data }, NULL);
  assert_succeeds (mc_shots_weigh, shots, &norm);
  assert_succeeds (mc_shots_draw, shots, (McSamples){ .count = count }, points.data, indices.data);
  return download (&indices, count * sizeof (guint64));
}

static void
test_the_ends (const McDevice *device)
{
  const double draws[] = { 0, 0.35, 0.37, 1 - 0x1p-53 };
  g_autofree guint64 *early = draw (device, 2, (const float[]){ 0.6F, 0.8F, 0, 0 }, draws, 4);
  g_autofree guint64 *late = draw (device, 2, (const float[]){ 0, 0, 0.6F, 0.8F }, draws, 4);

  for (int i = 0; i < 4; i++) {
    g_assert_cmpuint (early[i], ==, i / 2);
    g_assert_cmpuint (late[i], ==, 2 + i / 2);
  }
}

/* Within rounding of where one amplitude ends and the next begins, either will do, but no zero between them. */
static void
test_the_boundaries (const McDevice *device)
{
  enum { QUBITS = 15, PLACES = 200, NEAR = 9 };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree float *weights = g_new0 (float, 1 << QUBITS);
  double draws[PLACES * NEAR];
  double sums[PLACES + 1] = {};
  int places[PLACES + 1];

  for (int i = 0; i < PLACES; i++) {
    places[i] = (i > 0 ? places[i - 1] : 600) + g_rand_int_range (random, 1, i % 3 ? 5 : 700);
    weights[places[i]] = (float) g_rand_double_range (random, 0.01, 1);
    sums[i + 1] = sums[i] + (double) weights[places[i]] * weights[places[i]];
  }
  places[PLACES] = places[PLACES - 1];
  for (int i = 0; i < PLACES; i++)
    for (int step = 0; step < NEAR; step++)
      draws[i * NEAR + step] = fmin (sums[i + 1] / sums[PLACES] * (1 + (step - 4) * 0x1p-52), 1 - 0x1p-53);
  g_autofree guint64 *indices = draw (device, QUBITS, weights, draws, G_N_ELEMENTS (draws));
  for (int i = 0; i < PLACES * NEAR; i++)
    g_assert_true ((int) indices[i] == places[i / NEAR] || (int) indices[i] == places[i / NEAR + 1]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_device_test ("/the-ends", test_the_ends);
  add_device_test ("/the-boundaries", test_the_boundaries);
  return g_test_run ();
}
