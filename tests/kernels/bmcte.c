/* BMCTE's stages and its fused path, sample by sample, at every number of photons. */
#include "kernels/boson/bmcte.h"
#include "kernels/boson/unitary.h"
#include "kernels/permanent/permanent.h"
#include "tests/support/devices.h"
#include "tests/support/reference.h"

#include <math.h>

typedef struct {
  McCircuit *circuit;
  McSamples samples;
  McScratch modes, matrices, permanents, weights;
} Staged;

static void
staged_clear (Staged *staged)
{
  mc_circuit_free (staged->circuit);
  mc_scratch_clear (&staged->modes);
  mc_scratch_clear (&staged->matrices);
  mc_scratch_clear (&staged->permanents);
  mc_scratch_clear (&staged->weights);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Staged, staged_clear)

/* From three photons on, the last two share an input mode. The samples straddle 2³². */
static Staged
run_stages (const McDevice *device, int photons, int modes, gsize count, McWeight weight)
{
  g_autofree McComplex *unitary = g_new (McComplex, (gsize) modes * modes);
  g_autofree int *input = g_new0 (int, modes);
  Staged staged = { .samples = { { 5, MC_DRAW_MODES, 3 }, G_MAXUINT32 - count / 2, count } };

  assert_succeeds (mc_unitary_haar, unitary, modes, 1, 0, NULL);
  for (int photon = 0; photon < photons; photon++)
    input[photon - (photon >= 2 && photon == photons - 1)]++;
  staged.circuit = mc_circuit_new (device, unitary, modes, FALSE, input, NULL);
  allocate (&staged.modes, device, count * photons * sizeof (gint32));
  allocate (&staged.matrices, device, count * photons * photons * sizeof (McComplex));
  allocate (&staged.permanents, device, count * sizeof (McComplex));
  allocate (&staged.weights, device, count * sizeof (double));

  const McMatrices matrices = {
    .entries = MC_ENTRIES_COMPLEX, .size = photons, .count = count, .data = staged.matrices.data
  };
  assert_succeeds (mc_bmcte_sample, staged.circuit, &staged.samples, staged.modes.data);
  assert_succeeds (mc_bmcte_gather, staged.circuit, count, staged.modes.data, staged.matrices.data);
  assert_succeeds (mc_permanents, device, &matrices, staged.permanents.data, NULL);
  assert_succeeds (mc_bmcte_weigh, staged.circuit, weight, count, staged.matrices.data, staged.permanents.data,
                   staged.weights.data);
  return staged;
}

static void
test_draws_are_the_same_everywhere (const McDevice *device)
{
  enum { PHOTONS = 9, COUNT = 1003 };
  g_auto (Staged) here = run_stages (device, PHOTONS, 30, COUNT, MC_WEIGHT_NONE);
  g_auto (Staged) plain = run_stages (mc_device_host (), PHOTONS, 30, COUNT, MC_WEIGHT_NONE);
  g_autofree gint32 *modes = download (&here.modes, sizeof *modes * COUNT * PHOTONS);

  g_assert_cmpmem (modes, sizeof *modes * COUNT * PHOTONS, plain.modes.data, sizeof *modes * COUNT * PHOTONS);
}

static double
expected_weight (McWeight weight, const double complex *matrix, int size)
{
  g_autofree double complex *intensities = g_new (double complex, (gsize) size *size);
  const double numerator = pow ((double) cabsl (reference_permanent (matrix, size)), 2);

  for (int i = 0; i < size * size; i++)
    intensities[i] = matrix[i] * conj (matrix[i]);
  if (weight == MC_WEIGHT_UNBIASED)
    return numerator / (double) creall (reference_permanent (intensities, size)) / (size > 2 ? 2 : 1);
  return weight == MC_WEIGHT_RAW ? numerator / tgamma (size + 1) : 1;
}

static void
test_weights (const McDevice *device)
{
  enum { COUNT = 11 };

  for (int photons = 1; photons <= 14; photons++) {
    for (McWeight weight = MC_WEIGHT_UNBIASED; weight <= MC_WEIGHT_NONE; weight++) {
      const gsize entries = (gsize) photons * photons;
      g_auto (Staged) staged = run_stages (device, photons, 20, COUNT, weight);
      g_autofree double complex *matrices = download (&staged.matrices, COUNT * entries * sizeof *matrices);
      g_autofree double *weights = download (&staged.weights, COUNT * sizeof *weights);

      for (gsize i = 0; i < COUNT; i++)
        g_assert_cmpfloat_with_epsilon (weights[i] / expected_weight (weight, matrices + i * entries, photons), 1,
                                        1e-10);
    }
  }
}

static void
check_fused (const McDevice *device, int photons, int modes, gsize count, McWeight weight, McBinsKind kind)
{
  const McBinning binning = { .kind = kind, .type = MC_INT32, .width = photons, .modes = modes };
  g_auto (Staged) staged = run_stages (device, photons, modes, count, weight);
  g_autoptr (McTally) tally = mc_tally_new (device, &binning, count, NULL);

  assert_succeeds (mc_tally_add, tally, staged.modes.data, staged.weights.data, count);
  g_autoptr (McSums) expected = mc_tally_drain (tally, NULL);
  assert_succeeds (mc_bmcte_fused, staged.circuit, weight, &staged.samples, tally);
  g_autoptr (McSums) found = mc_tally_drain (tally, NULL);

  g_assert_cmpuint (found->totals.rows, ==, count);
  g_assert_cmpfloat_with_epsilon (found->totals.heaviest / expected->totals.heaviest, 1, 1e-9);
  for (gsize bin = 0; bin < expected->bins; bin++) {
    g_assert_cmpfloat_with_epsilon (found->moments[bin].wx, expected->moments[bin].wx,
                                    1e-9 * expected->totals.heaviest);
    g_assert_cmpfloat_with_epsilon (found->moments[bin].wwx, expected->moments[bin].wwx, 1e-9 * expected->totals.ww);
    g_assert_cmpfloat_with_epsilon (found->moments[bin].wwxx, expected->moments[bin].wwxx, 1e-9 * expected->totals.ww);
  }
}

static void
test_fused_equals_staged (const McDevice *device)
{
  const int most = device->is_gpu || device->isa > MC_ISA_BASELINE ? MC_BMCTE_MAX_PHOTONS : 20;

  for (int photons = 1; photons <= most; photons++) {
    const gsize count = 1 + (device->is_gpu ? 2000000 : 40000) / (40 + (1 << photons) / 4);
    check_fused (device, photons, 25, count, MC_WEIGHT_UNBIASED, MC_BINS_MODE);
    if (photons <= 12)
      check_fused (device, photons, 25, count, photons % 3, MC_BINS_PAIR);
  }
}

/* The number of modes decides where a GPU keeps the bins. */
static void
test_fused_at_any_width (const McDevice *device)
{
  for (int modes = 6; modes < 700; modes += modes / 2)
    check_fused (device, 4 + modes % 3, modes, 3001, modes % 2, MC_BINS_MODE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_device_test ("/draws-are-the-same-everywhere", test_draws_are_the_same_everywhere);
  add_device_test ("/weights", test_weights);
  add_device_test ("/fused-equals-staged", test_fused_equals_staged);
  add_device_test ("/fused-at-any-width", test_fused_at_any_width);
  return g_test_run ();
}
