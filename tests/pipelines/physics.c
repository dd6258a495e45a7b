/* BMCTE's histograms against closed forms, brute force and published values. */
#include "tests/support/files.h"
#include "tests/support/pipelines.h"
#include "tests/support/reference.h"

#include <math.h>

/* No bin of a right histogram is this many errors off. */
#define FAR 4.5
#define ROUNDING 1e-9

typedef int Pattern[8];

static const char *const sources[] = { "modes=8 seed=3", "modes=6 kind=fourier", "location=permutation.h5",
                                       "location=shallow.h5" };

static void
write_circuits (void)
{
  enum { MODES = 8 };
  g_autofree double complex *shallow = reference_shallow_circuit (MODES);
  double complex permutation[MODES][MODES] = {};

  for (int in = 0; in < MODES; in++)
    permutation[(3 * in + 2) % MODES][in] = cexp (I * in);
  write_matrix ("permutation.h5", &permutation[0][0], MODES);
  write_matrix ("shallow.h5", shallow, MODES);
}

/* The most errors by which any pair of out.h5 misses the closed form. */
static double
worst_pair (double visibility)
{
  g_auto (Dataset) unitary = read_dataset ("out.h5", "/inputs/unitary");
  g_auto (Dataset) value = read_dataset ("out.h5", "/histogram/value");
  g_auto (Dataset) error = read_dataset ("out.h5", "/histogram/error");
  const int modes = (int) unitary.shape[0];
  const int photons = (int) read_number ("out.h5", "photons");
  double worst = 0;

  g_assert_cmpuint (value.length, ==, unitary.length);
  for (int bin = 0; bin < modes * modes; bin++)
    worst = fmax (worst, fabs (value.values[bin]
                               - reference_pair (unitary.entries, modes, photons, visibility, bin / modes, bin % modes))
                             / (error.values[bin] + ROUNDING));
  return worst;
}

/* The probability that out.h5 gives a sorted pattern. A pattern that was never drawn has no error. */
static double
probability_of (const Pattern pattern, double *error_found)
{
  g_auto (Dataset) bins = read_dataset ("out.h5", "/histogram/bin");
  g_auto (Dataset) value = read_dataset ("out.h5", "/histogram/value");
  g_auto (Dataset) error = read_dataset ("out.h5", "/histogram/error");

  *error_found = 0;
  for (gsize bin = 0; bin < bins.shape[0]; bin++) {
    gsize same = 0;
    while (same < bins.shape[1] && bins.values[bin * bins.shape[1] + same] == pattern[same])
      same++;
    if (same == bins.shape[1]) {
      *error_found = error.values[bin];
      return value.values[bin];
    }
  }
  return 0;
}

/* The same for every pattern, by brute force. Rare ones get the slack of a few samples of the greatest weight. */
static double
worst_pattern (const int *from, int photons)
{
  g_auto (Dataset) unitary = read_dataset ("out.h5", "/inputs/unitary");
  const int modes = (int) unitary.shape[0];
  const double slack = tgamma (photons + 1) / read_number ("out.h5", "samples");
  Pattern pattern = {};
  double worst = 0;

  do {
    double error = 0;
    const double found = probability_of (pattern, &error);
    worst = fmax (worst, fabs (found - reference_probability (unitary.entries, modes, photons, from, pattern))
                             / (error + slack));
  } while (reference_next_pattern (pattern, photons, modes));
  return worst;
}

static void
test_pairs (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++) {
    run_line ("unitarysrc %s ! bmctefused p=4 bins=pair ! histsink location=out.h5", sources[i]);
    g_assert_cmpfloat (worst_pair (1), <, FAR);
    g_assert_cmpfloat_with_epsilon (read_number ("out.h5", "mean_weight"), 1, 0.01);
  }
  run_line ("unitarysrc ! bmctefused bins=pair ! histsink location=out.h5");
  g_assert_cmpfloat (worst_pair (1), <, FAR);
  run_line ("unitarysrc modes=30 ! bmctefused p=9 bins=pair samples=3e5 ! histsink location=out.h5");
  g_assert_cmpfloat (worst_pair (1), <, FAR);
}

static void
test_patterns (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++) {
    run_line ("unitarysrc %s ! bmctefused p=4 bins=pattern ! histsink location=out.h5", sources[i]);
    g_assert_cmpfloat (worst_pattern ((const int[]){ 0, 1, 2, 3 }, 4), <, FAR);
  }
  run_line ("unitarysrc modes=5 ! bmctefused input=0,3,0,1,1 bins=pattern ! histsink location=out.h5");
  g_assert_cmpfloat (worst_pattern ((const int[]){ 1, 1, 1, 3, 4 }, 5), <, FAR);
}

static void
test_other_weights_are_not_bosons (void)
{
  for (const char *const *weight = (const char *const[]){ "raw", "none", NULL }; *weight != NULL; weight++) {
    run_line ("unitarysrc %s ! bmctefused p=4 bins=pattern weight=%s ! histsink location=out.h5", sources[0], *weight);
    g_assert_cmpfloat (worst_pattern ((const int[]){ 0, 1, 2, 3 }, 4), >, 10 * FAR);
    run_line ("unitarysrc %s ! bmctefused p=4 bins=pair weight=%s ! histsink location=out.h5", sources[0], *weight);
    g_assert_cmpfloat (worst_pair (1), >, 10 * FAR);
  }
  g_assert_cmpfloat (worst_pair (0), <, FAR);
}

static void
assert_probability (const Pattern pattern, double expected)
{
  double error = 0;
  const double found = probability_of (pattern, &error);

  g_assert_cmpfloat (error, <, 0.004 * expected + 1e-5);
  g_assert_cmpfloat_with_epsilon (found, expected, FAR * error + ROUNDING);
}

/* Strawberry Fields' boson-sampling example. */
static void
test_published (void)
{
  g_autofree char *file = data_file ("matrices/boson_sampling_example_U4.npy");

  if (file == NULL)
    return;
  run_line ("unitarysrc location=\"%s\" ! bmctefused input=1,1,0,1 bins=pattern samples=1e7 ! histsink location=out.h5",
            file);
  assert_probability ((Pattern){ 0, 1, 3 }, 0.174689160486);
  assert_probability ((Pattern){ 0, 0, 3 }, 0.106441927246);
}

static void
test_splitters (void)
{
  run_line ("unitarysrc kind=fourier modes=2 ! bmctefused input=1,1 bins=pattern ! histsink location=out.h5");
  assert_probability ((Pattern){ 0, 0 }, 0.5);
  assert_probability ((Pattern){ 0, 1 }, 0);

  run_line ("unitarysrc kind=fourier modes=2 ! bmctefused input=2,2 bins=pattern ! histsink location=out.h5");
  assert_probability ((Pattern){ 0, 0, 0, 0 }, 0.375);
  assert_probability ((Pattern){ 0, 0, 1, 1 }, 0.25);
  assert_probability ((Pattern){ 0, 1, 1, 1 }, 0);

  run_line ("unitarysrc kind=fourier modes=3 ! bmctefused p=3 bins=partition groups=0 samples=3e6 ! histsink "
            "location=out.h5");
  for (int photons = 0; photons <= 3; photons++)
    assert_probability ((Pattern){ photons }, (const double[]){ 4.0 / 9, 1.0 / 3, 0, 2.0 / 9 }[photons]);
}

/* Photons from one input mode do not interfere, so every weight is 1. */
static void
test_most_photons_in_one_mode (void)
{
  run_line ("unitarysrc modes=3 ! bmctefused input=0,24,0 samples=4 ! histsink location=out.h5");
  g_assert_cmpfloat_with_epsilon (read_number ("out.h5", "mean_weight"), 1, 1e-9);
  g_assert_cmpfloat_with_epsilon (read_number ("out.h5", "effective_sample_size"), 4, 1e-9);
}

/* Two samples of the Hong–Ou–Mandel splitter are often both the forbidden pattern. */
static void
test_no_weight_is_no_answer (void)
{
  run_line (
      "unitarysrc kind=fourier modes=2 count=40 ! bmctefused p=2 samples=2 bins=pattern ! histsink location=out.h5");
  g_auto (Dataset) value = read_dataset ("out.h5", "/histogram/value");
  g_auto (Dataset) error = read_dataset ("out.h5", "/histogram/error");
  int blanks = 0;

  for (gsize coincidence = 1; coincidence < value.length; coincidence += 3) {
    blanks += isnan (value.values[coincidence]) != 0;
    g_assert_true (value.values[coincidence] < ROUNDING || isinf (error.values[coincidence]));
  }
  g_assert_cmpint (blanks, >, 0);
  run_line ("unitarysrc kind=fourier modes=2 count=40 ! bmctefused p=2 samples=2 bins=pattern over=problems ! histsink "
            "location=out.h5");
  g_auto (Dataset) averaged = read_dataset ("out.h5", "/sums/rows");
  g_assert_cmpfloat (averaged.values[0], ==, 40 - blanks);
}

static void
test_many_modes (void)
{
  run_line ("unitarysrc kind=fourier modes=4096 ! bmctefused groups=0-1023 ! histsink location=out.h5");
  g_auto (Dataset) bins = read_dataset ("out.h5", "/histogram/bin");
  g_auto (Dataset) value = read_dataset ("out.h5", "/histogram/value");
  double mean = 0;

  for (gsize bin = 0; bin < bins.length; bin++)
    mean += bins.values[bin] * value.values[bin];
  g_assert_cmpfloat_with_epsilon (mean, 1.5, 0.02);
}

/* Over Haar unitaries, every pattern of bosons is equally likely. */
static void
test_average_over_problems (void)
{
  run_line ("unitarysrc modes=4 count=2000 ! bmctefused p=2 samples=2000 bins=pattern over=problems ! histsink "
            "location=out.h5");
  run_line ("unitarysrc modes=4 count=2000 ! bmctefused p=2 samples=2000 bins=pattern ! histsink location=each.h5");
  g_auto (Dataset) value = read_dataset ("out.h5", "/histogram/value");
  g_auto (Dataset) error = read_dataset ("out.h5", "/histogram/error");
  g_auto (Dataset) each = read_dataset ("each.h5", "/histogram/value");

  g_assert_cmpuint (value.length, ==, 10);
  g_assert_cmpuint (each.length, ==, 20000);
  for (gsize bin = 0; bin < 10; bin++) {
    double squares = 0;
    for (gsize problem = 0; problem < 2000; problem++)
      squares += pow (each.values[problem * 10 + bin] - value.values[bin], 2);
    g_assert_cmpfloat_with_epsilon (error.values[bin], sqrt (squares / 1999 / 2000), 1e-12);
    g_assert_cmpfloat_with_epsilon (value.values[bin], 0.1, FAR * error.values[bin]);
  }
}

static void
test_statistics (void)
{
  run_line ("unitarysrc ! modesampler samples=5000 ! gather ! ryser ! bmcteweight ! tee name=t "
            "! histreduce ! histsink location=out.h5 t. ! h5sink location=rows.h5 columns=weight");
  g_auto (Dataset) weights = read_dataset ("rows.h5", "/table/weight");
  g_auto (Dataset) value = read_dataset ("out.h5", "/histogram/value");
  double sum = 0;
  double squares = 0;
  double entropy = 0;

  for (gsize i = 0; i < weights.length; i++) {
    sum += weights.values[i];
    squares += weights.values[i] * weights.values[i];
  }
  for (gsize bin = 0; bin < value.length; bin++)
    entropy -= value.values[bin] / 6 * log (value.values[bin] / 6);
  g_assert_cmpfloat_with_epsilon (read_number ("out.h5", "mean_weight"), sum / 5000, 1e-12);
  g_assert_cmpfloat_with_epsilon (read_number ("out.h5", "effective_sample_size"), sum * sum / squares, 1e-8);
  g_assert_cmpfloat_with_epsilon (read_number ("out.h5", "entropy"), entropy, 1e-12);
}

typedef struct {
  int bins, within_one, within_two, within_four;
} Coverage;

/* Over all the problems of out.h5, for the pairs that are above `least` or, if `diagonal`, for ⟨nᵢ²⟩. */
static Coverage
coverage_of (double least, gboolean diagonal)
{
  g_auto (Dataset) unitaries = read_dataset ("out.h5", "/inputs/unitary");
  g_auto (Dataset) value = read_dataset ("out.h5", "/histogram/value");
  g_auto (Dataset) error = read_dataset ("out.h5", "/histogram/error");
  const int modes = (int) unitaries.shape[1];
  const int photons = (int) read_number ("out.h5", "photons");
  Coverage coverage = {};

  for (int bin = 0; bin < (int) value.length; bin++) {
    const int i = bin / modes % modes;
    const int k = bin % modes;
    const double exact = reference_pair (unitaries.entries + (bin - i * modes - k), modes, photons, 1, i, k);
    const double errors = fabs (value.values[bin] - exact) / error.values[bin];

    if (exact < least || (diagonal && i != k))
      continue;
    coverage = (Coverage){ coverage.bins + 1, coverage.within_one + (errors < 1), coverage.within_two + (errors < 2),
                           coverage.within_four + (errors < 4) };
  }
  g_assert_cmpint (coverage.bins, >, 500);
  return coverage;
}

static void
test_errors_cover (void)
{
  for (const char *const *weight =
           (const char *const[]){ "modes=36 ! bmctefused p=6", "modes=9 ! bmctefused p=3", NULL };
       *weight != NULL; weight++) {
    run_line ("unitarysrc count=100 %s samples=5e4 bins=pair ! histsink location=out.h5", *weight);
    const Coverage coverage = coverage_of (0.02, FALSE);
    g_assert_cmpfloat_with_epsilon ((double) coverage.within_two / coverage.bins, 0.955, 0.015);
    g_assert_cmpfloat_with_epsilon ((double) coverage.within_one / coverage.bins, 0.69, 0.04);
  }
}

/* Bunched patterns that these runs hardly ever draw carry much of ⟨nᵢ²⟩. The plain error covers 74% and 90%. */
static void
test_errors_allow_for_missed_samples (void)
{
  for (int samples = 1000; samples <= 100000; samples *= 10) {
    run_line (
        "unitarysrc kind=fourier modes=8 count=70 ! bmctefused p=8 samples=%d bins=pair ! histsink location=out.h5",
        samples);
    const Coverage all = coverage_of (0, FALSE);
    const Coverage bunched = coverage_of (0, TRUE);
    g_assert_cmpfloat ((double) all.within_two / all.bins, >, 0.93);
    g_assert_cmpfloat ((double) bunched.within_two / bunched.bins, >, 0.85);
    g_assert_cmpfloat ((double) bunched.within_four / bunched.bins, >, 0.97);
    g_assert_cmpfloat (read_number ("out.h5", "effective_sample_size"), <, 0.05 * read_number ("out.h5", "samples"));
  }
}

int
main (int argc, char **argv)
{
  start_tests (&argc, &argv);
  write_circuits ();
  add_pipeline_test ("/pairs", test_pairs);
  add_pipeline_test ("/patterns", test_patterns);
  add_pipeline_test ("/other-weights-are-not-bosons", test_other_weights_are_not_bosons);
  add_pipeline_test ("/published", test_published);
  add_pipeline_test ("/splitters", test_splitters);
  add_pipeline_test ("/most-photons-in-one-mode", test_most_photons_in_one_mode);
  add_pipeline_test ("/no-weight-is-no-answer", test_no_weight_is_no_answer);
  add_pipeline_test ("/many-modes", test_many_modes);
  add_pipeline_test ("/average-over-problems", test_average_over_problems);
  add_pipeline_test ("/statistics", test_statistics);
  add_pipeline_test ("/errors-cover", test_errors_cover);
  add_pipeline_test ("/errors-allow-for-missed-samples", test_errors_allow_for_missed_samples);
  return run_tests ();
}
