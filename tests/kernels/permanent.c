#include "kernels/permanent/permanent.h"
#include "kernels/boson/unitary.h"
#include "tests/support/devices.h"
#include "tests/support/reference.h"

#include <math.h>

static double complex *
permanents_of (const McDevice *device, McEntries entries, const double complex *data, int size, gsize count)
{
  const gsize length = count * size * size;
  g_autofree double *reals = g_new (double, length + 1);
  g_auto (McScratch) in = {};
  g_auto (McScratch) out = {};

  for (gsize i = 0; i < length; i++)
    reals[i] = creal (data[i]);
  if (entries == MC_ENTRIES_REAL)
    upload (&in, device, reals, length * sizeof *reals);
  else
    upload (&in, device, data, length * sizeof *data);
  allocate (&out, device, count * sizeof *data);
  assert_succeeds (mc_permanents, device,
                   (&(McMatrices){ .entries = entries, .size = size, .count = count, .data = in.data }), out.data,
                   NULL);

  double complex *results = download (&out, count * sizeof *data);
  for (gsize i = count; entries != MC_ENTRIES_COMPLEX && i-- > 0;) {
    double real = 0;
    memcpy (&real, (char *) results + i * sizeof real, sizeof real);
    results[i] = real;
  }
  return results;
}

static void
assert_permanent (const McDevice *device, McEntries entries, const double complex *matrix, int size,
                  long double complex expected, double tolerance)
{
  g_autofree double complex *found = permanents_of (device, entries, matrix, size, 1);
  g_assert_cmpfloat (cabsl (*found - expected), <=, tolerance * cabsl (expected));
}

static double complex *
random_entries (gsize length, guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  double complex *entries = g_new (double complex, length + 1);

  for (gsize i = 0; i < length; i++) {
    entries[i] = g_rand_double_range (random, -1, 1);
    entries[i] += g_rand_double_range (random, -1, 1) * I;
  }
  return entries;
}

static long double complex
expected_for (McEntries entries, const double complex *matrix, int size)
{
  g_autofree double complex *taken = g_new (double complex, size *size + 1);

  for (int i = 0; i < size * size; i++)
    taken[i] = entries == MC_ENTRIES_COMPLEX ? matrix[i]
               : entries == MC_ENTRIES_REAL  ? creal (matrix[i])
                                             : matrix[i] * conj (matrix[i]);
  return reference_permanent (taken, size);
}

/* Counts on both sides of a vector and of a warp, since a batch's shape decides how it is spread. */
static void
test_matches_expansion (const McDevice *device)
{
  static const gsize counts[] = { 1, 3, 9, 131 };

  for (int size = 0; size <= 16; size++) {
    for (gsize c = 0; c < G_N_ELEMENTS (counts) - (size > 11); c++) {
      g_autofree double complex *data = random_entries (counts[c] * size * size, size);
      for (McEntries entries = MC_ENTRIES_REAL; entries <= MC_ENTRIES_SQUARED; entries++) {
        g_autofree double complex *found = permanents_of (device, entries, data, size, counts[c]);
        for (gsize i = 0; i < counts[c]; i++) {
          const long double complex expected = expected_for (entries, data + i * size * size, size);
          g_assert_cmpfloat (cabsl (found[i] - expected), <, 1e-11 * cabsl (expected));
        }
      }
    }
  }
}

/* Large batches take other paths than small ones, and must give the same. */
static void
test_large_batch_repeats (const McDevice *device)
{
  enum { DIFFERENT = 7 };

  for (int size = 5; size <= 13; size++) {
    const gsize count = (device->is_gpu ? 400000 : 20000) / (size * size * (size > 10 ? 4 : 1)) * 8 + 1;
    g_autofree double complex *data = random_entries (count * size * size, size);
    for (gsize i = (gsize) DIFFERENT * size * size; i < count * size * size; i++)
      data[i] = data[i - (gsize) DIFFERENT * size * size];

    g_autofree double complex *found = permanents_of (device, MC_ENTRIES_COMPLEX, data, size, count);
    g_autofree double complex *few = permanents_of (device, MC_ENTRIES_COMPLEX, data, size, DIFFERENT);
    for (gsize i = 0; i < count; i++)
      g_assert_cmpfloat (cabs (found[i] - few[i % DIFFERENT]), <, 1e-12 * cabs (found[i]));
  }
}

static double complex *
constant_matrix (int size, double complex value)
{
  double complex *matrix = g_new (double complex, (gsize) size *size);

  for (int i = 0; i < size * size; i++)
    matrix[i] = value;
  return matrix;
}

static void
test_constant (const McDevice *device)
{
  g_autofree double complex *matrix = constant_matrix (24, 0.1 + 0.3 * I);

  assert_permanent (device, MC_ENTRIES_COMPLEX, matrix, 24, tgammal (25) * cpowl (matrix[0], 24), 1e-11);
}

static void
test_haar_block (const McDevice *device)
{
  enum { SIZE = 24, MODES = 100 };
  static long double complex expected;
  g_autofree double complex *unitary = constant_matrix (MODES, 0);
  g_autofree double complex *block = constant_matrix (SIZE, 0);

  assert_succeeds (mc_unitary_haar, (McComplex *) unitary, MODES, 1, 0, NULL);
  for (int i = 0; i < SIZE * SIZE; i++)
    block[i] = unitary[i / SIZE * MODES + i % SIZE];
  if (expected == 0)
    expected = reference_large_permanent (block, SIZE);
  assert_permanent (device, MC_ENTRIES_COMPLEX, block, SIZE, expected, 1e-11);
}

/* Nearly constant, yet with no two rows alike. The permanent counts derangements: it is the integer nearest n!/e. */
static void
test_derangements (const McDevice *device)
{
  enum { SIZE = 24 };
  g_autofree double complex *matrix = constant_matrix (SIZE, 1);

  for (int i = 0; i < SIZE; i++)
    matrix[i * SIZE + i] = 0;
  assert_permanent (device, MC_ENTRIES_REAL, matrix, SIZE, tgammal (SIZE + 1) / expl (1), 1e-11);
  assert_permanent (device, MC_ENTRIES_COMPLEX, matrix, SIZE, tgammal (SIZE + 1) / expl (1), 1e-11);
}

/* The permanent of xyᵀ is n!·Πx·Πy. */
static void
test_rank_one (const McDevice *device)
{
  for (int size = 17; size <= (device->is_gpu ? 35 : 26); size += 3) {
    g_autofree double complex *factors = random_entries (2 * (gsize) size, size);
    g_autofree double complex *matrix = constant_matrix (size, 0);
    long double complex expected = tgammal (size + 1);

    for (int i = 0; i < size; i++) {
      expected *= factors[i] * factors[size + i];
      for (int j = 0; j < size; j++)
        matrix[i * size + j] = factors[i] * factors[size + j];
    }
    assert_permanent (device, MC_ENTRIES_COMPLEX, matrix, size, expected, 1e-11);
  }
}

static void
test_unbalanced_lines (const McDevice *device)
{
  for (int line = 0; line < 8; line++) {
    for (int transposed = 0; transposed < 2; transposed++) {
      g_autofree double complex *matrix = constant_matrix (8, 1);
      for (int k = 0; k < 8; k++)
        matrix[transposed ? k * 8 + line : line * 8 + k] = 1e6;
      assert_permanent (device, MC_ENTRIES_REAL, matrix, 8, 4.032e10, 1e-13);
      assert_permanent (device, MC_ENTRIES_COMPLEX, matrix, 8, 4.032e10, 1e-13);
    }
  }
}

static void
test_wild_scales (const McDevice *device)
{
  for (int size = 7; size <= 15; size += 4) {
    g_autofree double complex *matrix = random_entries ((gsize) size * size, 5);
    for (int i = 0; i < size; i++)
      for (int j = 0; j < size; j++)
        matrix[i * size + j] *= pow (10, 100 * (i % 3 - 1) + 70 * (1 - j % 3));
    assert_permanent (device, MC_ENTRIES_COMPLEX, matrix, size, reference_permanent (matrix, size), 1e-11);
  }
}

/* The first row is divided by, so its zeros are the hard case. */
static void
test_sparse (const McDevice *device)
{
  for (int size = 7; size <= 24; size++) {
    g_autofree double complex *entries = random_entries (size, size);
    g_autofree double complex *matrix = constant_matrix (size, 0);
    long double complex expected = 1;

    for (int i = 0; i < size; i++) {
      matrix[i * size + (i + 3) % size] = entries[i];
      expected *= entries[i];
    }
    assert_permanent (device, MC_ENTRIES_COMPLEX, matrix, size, expected, 1e-13);
    assert_permanent (device, MC_ENTRIES_SQUARED, matrix, size, expected * conjl (expected), 1e-13);
  }
}

static void
test_zero_line (const McDevice *device)
{
  for (int size = 6; size <= 14; size += 4) {
    for (int line = 0; line < 2 * size; line++) {
      g_autofree double complex *matrix = random_entries ((gsize) size * size, line);
      for (int k = 0; k < size; k++)
        matrix[line < size ? line * size + k : k * size + line - size] = 0;
      assert_permanent (device, MC_ENTRIES_COMPLEX, matrix, size, 0, 0);
    }
  }
}

/* Rows 0 to kinds − 1 stand for all the others, unevenly. */
static void
repeat_lines (double complex *matrix, int size, int kinds, gboolean columns)
{
  for (int line = kinds; line < size; line++)
    for (int k = 0; k < size; k++)
      matrix[columns ? k * size + line : line * size + k] =
          matrix[columns ? k * size + line * line % kinds : line * line % kinds * size + k];
}

static void
test_repeated_lines (const McDevice *device)
{
  enum { COUNT = 5 };

  for (int size = 14; size <= 17; size++) {
    for (int kinds = 1; kinds < size - 2; kinds += 3) {
      const gsize entries = (gsize) size * size;
      g_autofree double complex *data = random_entries (COUNT * entries, kinds);
      const McEntries type = (size + kinds) % 3;

      for (gsize i = 0; i < COUNT; i++) {
        data[i * entries + 1] *= 1e3;
        repeat_lines (data + i * entries, size, kinds + (int) i / 3, i % 2 == 1);
      }
      g_autofree double complex *found = permanents_of (device, type, data, size, COUNT);
      for (gsize i = 0; i < COUNT; i++) {
        const long double complex expected = expected_for (type, data + i * entries, size);
        g_assert_cmpfloat (cabsl (found[i] - expected), <, 1e-10 * cabsl (expected));
      }
    }
  }
}

/* Each of these would take hours without the repeats. */
static void
test_large_with_repeats (const McDevice *device)
{
  g_autofree double complex *even = constant_matrix (33, 1.0 / 33);

  assert_permanent (device, MC_ENTRIES_REAL, even, 33, 6.725516941137578e-14, 1e-13);
  for (int size = 21; size <= 50; size++) {
    g_autofree double complex *factors = random_entries (2 * (gsize) size, size);
    g_autofree double complex *matrix = constant_matrix (size, 0);
    long double complex expected = tgammal (size + 1);

    /* Many of one row and a few single ones, or a few rows that all repeat. */
    for (int i = 0; i < size; i++) {
      const double complex row = factors[size % 2 == 0 ? MIN (i, 9) : i % 4];
      expected *= row * factors[size + i];
      for (int j = 0; j < size; j++)
        matrix[i * size + j] = row * factors[size + j];
    }
    assert_permanent (device, MC_ENTRIES_COMPLEX, matrix, size, expected, 1e-10);
  }
}

static gboolean
always (gpointer data G_GNUC_UNUSED)
{
  return TRUE;
}

static void
test_stops (const McDevice *device)
{
  g_autofree double complex *matrix = random_entries ((gsize) 50 * 50, 1);
  g_auto (McScratch) in = {};
  g_auto (McScratch) out = {};
  g_autoptr (GError) error = NULL;

  upload (&in, device, matrix, sizeof *matrix * 50 * 50);
  allocate (&out, device, sizeof *matrix);
  McMatrices matrices = { .entries = MC_ENTRIES_COMPLEX, .size = 50, .count = 1, .data = in.data };
  g_assert_false (mc_permanents (device, &matrices, out.data, &(McStop){ .requested = always }, &error));
  g_assert_error (error, MC_ERROR, MC_ERROR_INTERRUPTED);

  g_clear_error (&error);
  matrices.size = 51;
  g_assert_false (mc_permanents (device, &matrices, out.data, NULL, &error));
  g_assert_error (error, MC_ERROR, MC_ERROR_INPUT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_device_test ("/matches-expansion", test_matches_expansion);
  add_device_test ("/large-batch-repeats", test_large_batch_repeats);
  add_device_test ("/constant", test_constant);
  add_device_test ("/haar-block", test_haar_block);
  add_device_test ("/derangements", test_derangements);
  add_device_test ("/rank-one", test_rank_one);
  add_device_test ("/unbalanced-lines", test_unbalanced_lines);
  add_device_test ("/wild-scales", test_wild_scales);
  add_device_test ("/sparse", test_sparse);
  add_device_test ("/zero-line", test_zero_line);
  add_device_test ("/repeated-lines", test_repeated_lines);
  add_device_test ("/large-with-repeats", test_large_with_repeats);
  add_device_test ("/stops", test_stops);
  return g_test_run ();
}
