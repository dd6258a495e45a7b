#include "kernels/boson/unitary.h"
#include "tests/support/devices.h"

#include <complex.h>
#include <math.h>

static double complex *
haar (int modes, guint32 index)
{
  double complex *unitary = g_new (double complex, (gsize) modes *modes);

  assert_succeeds (mc_unitary_haar, (McComplex *) unitary, modes, 7, index, NULL);
  return unitary;
}

static void
assert_unitary (const double complex *matrix, int size)
{
  for (int i = 0; i < size; i++) {
    for (int k = 0; k < size; k++) {
      double complex product = 0;
      for (int j = 0; j < size; j++)
        product += matrix[i * size + j] * conj (matrix[k * size + j]);
      g_assert_cmpfloat (cabs (product - (i == k)), <, 1e-13);
    }
  }
}

static void
test_are_unitary (void)
{
  for (int modes = 1; modes < 140; modes += 1 + modes / 4) {
    g_autofree double complex *matrix = haar (modes, 0);

    assert_unitary (matrix, modes);
    mc_unitary_fourier ((McComplex *) matrix, modes);
    assert_unitary (matrix, modes);
    g_assert_cmpfloat (cabs (matrix[modes > 1 ? modes + 1 : 0] - cexp (2 * G_PI * I / modes) / sqrt (modes)), <, 1e-15);
  }
}

/* Without the phase fix, QR gives a mean U₀₀ of −0.29 and a mean |tr U|² of 1.86 at four modes. */
static void
assert_haar_moments (int modes, int count)
{
  const double tolerance = 4 / sqrt (count);
  double complex corners = 0;
  double traces = 0;
  double fourth_powers = 0;

  for (int index = 0; index < count; index++) {
    g_autofree double complex *unitary = haar (modes, index);
    double complex trace = 0;
    for (int i = 0; i < modes; i++)
      trace += unitary[i * modes + i];
    corners += unitary[0] + unitary[modes * modes - 1];
    traces += pow (cabs (trace), 2);
    fourth_powers += pow (cabs (unitary[modes - 1]), 4);
  }
  g_assert_cmpfloat (cabs (corners) / count, <, tolerance * sqrt (2.0 / modes));
  g_assert_cmpfloat_with_epsilon (traces / count, 1, tolerance);
  g_assert_cmpfloat_with_epsilon (fourth_powers / count * modes * (modes + 1) / 2, 1, 2.5 * tolerance);
}

static void
test_haar_moments (void)
{
  assert_haar_moments (4, 100000);
  assert_haar_moments (40, 1500);
}

static void
test_repair (void)
{
  enum { MODES = 40 };
  g_autofree double complex *exact = haar (MODES, 0);
  g_autofree double complex *rounded = haar (MODES, 0);
  g_autoptr (GError) error = NULL;
  double deviation = 1;

  assert_succeeds (mc_unitary_repair, (McComplex *) rounded, MODES, &deviation, NULL);
  g_assert_cmpmem (rounded, sizeof *exact * MODES * MODES, exact, sizeof *exact * MODES * MODES);

  /* Scaled rows are a positive factor on the left, so the nearest unitary is the original. */
  for (int i = 0; i < MODES * MODES; i++)
    rounded[i] *= i < MODES ? 1.002 : 0.999;
  assert_succeeds (mc_unitary_repair, (McComplex *) rounded, MODES, &deviation, NULL);
  g_assert_cmpfloat_with_epsilon (deviation, 1.002 * 1.002 - 1, 1e-12);
  for (int i = 0; i < MODES * MODES; i++)
    g_assert_cmpfloat (cabs (rounded[i] - exact[i]), <, 1e-14);

  for (int i = 0; i < MODES; i++)
    rounded[i] *= 1.003;
  g_assert_false (mc_unitary_repair ((McComplex *) rounded, MODES, &deviation, NULL, &error));
  g_assert_error (error, MC_ERROR, MC_ERROR_INPUT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/are-unitary", test_are_unitary);
  g_test_add_func ("/haar-moments", test_haar_moments);
  g_test_add_func ("/repair", test_repair);
  return g_test_run ();
}
