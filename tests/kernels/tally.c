/* Every kind of bin against sums taken straight from their definition. */
#include "kernels/histogram/tally.h"
#include "kernels/histogram/estimate.h"
#include "tests/support/devices.h"

#include <math.h>

enum { ROWS = 20001 };

typedef struct {
  McBinning binning;
  gint32 *modes;
  double *weights;
} Rows;

static void
rows_clear (Rows *rows)
{
  g_free (rows->modes);
  g_free (rows->weights);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Rows, rows_clear)

/* Crowded into the low modes, so that photons meet, and with some lost. */
static Rows
random_rows (McBinsKind kind, int photons, int modes)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (photons);
  const Rows rows = { { .kind = kind, .type = MC_INT32, .width = photons, .modes = modes },
                      g_new (gint32, (gsize) ROWS * photons),
                      g_new (double, ROWS) };

  for (int i = 0; i < ROWS * photons; i++)
    rows.modes[i] = (int) (pow (g_rand_double (random), 3) * (modes + 1)) - 1;
  for (int row = 0; row < ROWS; row++)
    rows.weights[row] = g_rand_double_range (random, 0, 3);
  return rows;
}

/* In two parts with a drain between, and with a table of keys that is far too small. */
static McSums *
tally_of (const McDevice *device, const McBinning *binning, gconstpointer values, const double *weights, gsize rows)
{
  const gsize row_bytes = binning->width * mc_type_size (binning->type);
  const gsize cuts[] = { 0, rows / 3, rows };
  g_autoptr (McTally) tally = mc_tally_new (device, binning, 1000, NULL);
  McSums *all = mc_sums_new (mc_binning_key_words (binning));
  g_auto (McScratch) device_values = {};
  g_auto (McScratch) device_weights = {};

  upload (&device_values, device, values, rows * row_bytes);
  if (weights != NULL)
    upload (&device_weights, device, weights, rows * sizeof *weights);
  for (int part = 0; part < 2; part++) {
    assert_succeeds (mc_tally_add, tally, (char *) device_values.data + cuts[part] * row_bytes,
                     weights != NULL ? (double *) device_weights.data + cuts[part] : NULL, cuts[part + 1] - cuts[part]);
    g_autoptr (McSums) some = mc_tally_drain (tally, NULL);
    assert_succeeds (mc_sums_merge, all, some);
  }
  g_assert_cmpuint (all->totals.rows, ==, rows);
  return all;
}

static void
add (McMoments *moments, double weight, double x)
{
  *moments = (McMoments){ moments->wx + weight * x, moments->wwx + weight * weight * x,
                          moments->wwxx + weight * weight * x * x };
}

static void
assert_moments (McMoments found, McMoments expected)
{
  g_assert_cmpfloat_with_epsilon (found.wx, expected.wx, 1e-11 * (1 + fabs (expected.wx)));
  g_assert_cmpfloat_with_epsilon (found.wwx, expected.wwx, 1e-11 * (1 + fabs (expected.wwx)));
  g_assert_cmpfloat_with_epsilon (found.wwxx, expected.wwxx, 1e-11 * (1 + expected.wwxx));
}

static int *
occupation_of (const Rows *rows, int row)
{
  int *occupation = g_new0 (int, rows->binning.modes);

  for (int j = 0; j < rows->binning.width; j++)
    if (rows->modes[row * rows->binning.width + j] >= 0)
      occupation[rows->modes[row * rows->binning.width + j]]++;
  return occupation;
}

static void
check_numbered (const McDevice *device, McBinsKind kind, int photons, int modes)
{
  g_auto (Rows) rows = random_rows (kind, photons, modes);
  g_autoptr (McSums) found = tally_of (device, &rows.binning, rows.modes, rows.weights, ROWS);
  g_autofree McMoments *expected = g_new0 (McMoments, found->bins);
  McMoments total = {};
  double heaviest = 0;

  for (int row = 0; row < ROWS; row++) {
    g_autofree int *n = occupation_of (&rows, row);
    for (int i = 0; i < modes; i++) {
      if (kind == MC_BINS_MODE)
        add (&expected[i], rows.weights[row], n[i]);
      for (int k = 0; kind == MC_BINS_PAIR && n[i] > 0 && k <= i; k++)
        add (&expected[i * (i + 1) / 2 + k], rows.weights[row], n[i] * n[k]);
    }
    add (&total, rows.weights[row], 1);
    heaviest = fmax (heaviest, rows.weights[row]);
  }
  for (gsize bin = 0; bin < found->bins; bin++)
    assert_moments (found->moments[bin], expected[bin]);
  assert_moments ((McMoments){ found->totals.w, found->totals.ww, found->totals.ww }, total);
  g_assert_cmpfloat (found->totals.heaviest, ==, heaviest);
}

static void
test_numbered (const McDevice *device)
{
  for (int photons = 1; photons <= 13; photons += 3) {
    check_numbered (device, MC_BINS_MODE, photons, 9);
    check_numbered (device, MC_BINS_PAIR, photons, 9);
  }
  check_numbered (device, MC_BINS_PAIR, 6, 400);
}

static int
compare_unsigned (const void *left, const void *right)
{
  return (*(const guint32 *) left > *(const guint32 *) right) - (*(const guint32 *) left < *(const guint32 *) right);
}

static GBytes *
key_of (const Rows *rows, int row)
{
  const McBinning *binning = &rows->binning;
  g_autofree int *n = occupation_of (rows, row);
  gint32 key[MC_MAX_KEY_WORDS] = {};

  if (binning->kind == MC_BINS_PARTITION) {
    for (int mode = 0; mode < binning->modes; mode++)
      if (binning->group_of_mode[mode] >= 0)
        key[binning->group_of_mode[mode]] += n[mode];
    return g_bytes_new (key, binning->groups * sizeof *key);
  }
  memcpy (key, rows->modes + (gsize) row * binning->width, binning->width * sizeof *key);
  if (binning->kind == MC_BINS_PATTERN)
    qsort (key, binning->width, sizeof *key, compare_unsigned);
  return g_bytes_new (key, binning->width * sizeof *key);
}

static void
test_keyed (const McDevice *device)
{
  static const McBinsKind kinds[] = { MC_BINS_PATTERN, MC_BINS_PARTITION, MC_BINS_DISTINCT };
  static const gint32 groups[12] = { 0, 1, -1, 2, 2, 0, 1, 1, -1, 3, 3, 3 };

  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++) {
    g_auto (Rows) rows = random_rows (kinds[k], 7, 12);
    g_autoptr (GHashTable) expected =
        g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, g_free);

    rows.binning.groups = 4;
    rows.binning.group_of_mode = groups;
    for (int row = 0; row < ROWS; row++) {
      g_autoptr (GBytes) key = key_of (&rows, row);
      if (!g_hash_table_contains (expected, key))
        g_hash_table_insert (expected, g_bytes_ref (key), g_new0 (McMoments, 1));
      add (g_hash_table_lookup (expected, key), rows.weights[row], 1);
    }
    g_autoptr (McSums) found = tally_of (device, &rows.binning, rows.modes, rows.weights, ROWS);
    g_assert_cmpuint (found->bins, ==, g_hash_table_size (expected));
    for (gsize bin = 0; bin < found->bins; bin++) {
      g_autoptr (GBytes) key =
          g_bytes_new (found->keys + bin * found->key_words, found->key_words * sizeof *found->keys);
      g_assert_true (g_hash_table_contains (expected, key));
      assert_moments (found->moments[bin], *(McMoments *) g_hash_table_lookup (expected, key));
    }
  }
}

static void
test_linear_edges (const McDevice *device)
{
  const McBinning binning = {
    .kind = MC_BINS_LINEAR, .type = MC_FLOAT64, .width = 1, .intervals = 4, .low = -1, .high = 1
  };
  const double values[] = { -1, -0.5, -0.4, 0, 0.49, 0.2, 1, -1.01, 1.01, INFINITY, NAN };
  const double expected[] = { 1, 2, 3, 1, 1, 3 };
  g_autoptr (McSums) found = tally_of (device, &binning, values, NULL, G_N_ELEMENTS (values));

  for (gsize bin = 0; bin < G_N_ELEMENTS (expected); bin++)
    g_assert_cmpfloat (found->moments[bin].wx, ==, expected[bin]);
}

static void
test_distinct_reals (const McDevice *device)
{
  const McBinning binning = { .kind = MC_BINS_DISTINCT, .type = MC_FLOAT64, .width = 1 };
  const double values[] = { 2.5, -0.0, -7, 0, 2.5, 2.5, -1 };
  const double expected[][2] = { { -7, 1 }, { -1, 1 }, { 0, 2 }, { 2.5, 3 } };
  g_autoptr (McSums) found = tally_of (device, &binning, values, NULL, G_N_ELEMENTS (values));
  g_autofree gsize *order = mc_sums_order (found, MC_FLOAT64);

  g_assert_cmpuint (found->bins, ==, G_N_ELEMENTS (expected));
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++) {
    g_assert_cmpmem (found->keys + 2 * order[i], sizeof (double), &expected[i][0], sizeof (double));
    g_assert_cmpfloat (found->moments[order[i]].wx, ==, expected[i][1]);
  }
}

/* With equal weights, the error is the textbook standard error of the mean. */
static void
test_mean (const McDevice *device)
{
  const McBinning binning = { .kind = MC_BINS_MEAN, .type = MC_COMPLEX128, .width = 1 };
  const McComplex values[] = { { 1, -3 }, { 2, -3 }, { 3, -3 }, { 6, -3 } };
  g_autoptr (McSums) found = tally_of (device, &binning, values, NULL, G_N_ELEMENTS (values));
  const McEstimator estimator = mc_estimator (MC_BINS_MEAN, &found->totals, FALSE);

  g_assert_cmpfloat (mc_estimate (&estimator, found->moments[0]).value, ==, 3);
  g_assert_cmpfloat_with_epsilon (mc_estimate (&estimator, found->moments[0]).error, sqrt (14.0 / 3 / 4), 1e-15);
  g_assert_cmpfloat (mc_estimate (&estimator, found->moments[1]).value, ==, -3);
  g_assert_cmpfloat (mc_estimate (&estimator, found->moments[1]).error, ==, 0);
}

/* The keys rise through three merges, and then the last of them comes again, and the first. */
static void
test_rising_keys (void)
{
  g_autoptr (McSums) sums = mc_sums_new (2);
  const uint32_t keys[][2] = { { 0, 5 }, { 0, 6 }, { 1, 0 }, { 1, 0 }, { 0, 5 }, { 2, 0 } };
  const guint64 expected[] = { 1 + 16, 2, 4 + 8, 32 };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    assert_succeeds (mc_sums_count, sums, keys[i], 1U << i);
  g_assert_cmpuint (sums->bins, ==, G_N_ELEMENTS (expected));
  for (gsize bin = 0; bin < sums->bins; bin++)
    g_assert_cmpuint (mc_sums_count_at (sums, bin), ==, expected[bin]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_device_test ("/numbered", test_numbered);
  add_device_test ("/keyed", test_keyed);
  add_device_test ("/linear-edges", test_linear_edges);
  add_device_test ("/distinct-reals", test_distinct_reals);
  add_device_test ("/mean", test_mean);
  g_test_add_func ("/rising-keys", test_rising_keys);
  return g_test_run ();
}
