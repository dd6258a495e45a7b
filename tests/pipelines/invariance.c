/* How the work is arranged changes nothing beyond rounding. */
#include "tests/support/files.h"
#include "tests/support/pipelines.h"

#define STAGES "gather ! ryser ! bmcteweight"

static const char *const bins[] = { "bins=mode",     "bins=pair", "bins=pattern",           "groups=0-2;5,7",
                                    "bins=distinct", "bins=mean", "bins=pair over=problems" };

static void
test_staged_equals_fused (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (bins); i++) {
    for (int photons = 3; photons <= 9; photons += 3) {
      run_line ("unitarysrc modes=12 count=3 ! bmctefused p=%d samples=9001 %s ! histsink location=fused.h5", photons,
                bins[i]);
      run_line ("unitarysrc modes=12 count=3 ! modesampler p=%d samples=9001 ! " STAGES
                " ! histreduce %s ! histsink location=staged.h5",
                photons, bins[i]);
      assert_same_histogram ("fused.h5", "staged.h5");
      assert_same_dataset ("fused.h5", "staged.h5", "/histogram/error", 1e-9);
    }
  }
}

static void
test_arrangement (void)
{
  static const char *const middles[] = {
    "bmctefused samples=20011 bins=pair batch=1000",
    "bmctefused samples=20011 bins=pair batch=7 threads=1",
    "queue ! bmctefused samples=20011 bins=pair threads=5 ! queue",
    "modesampler samples=20011 batch=333 ! queue ! gather ! queue ! ryser ! queue ! bmcteweight ! queue ! histreduce "
    "bins=pair",
    "modesampler samples=20011 threads=3 ! identity ! " STAGES " ! application/x-mc-table ! histreduce bins=pair",
    "modesampler samples=20011 batch=999 ! gather ! tee name=t ! ryser ! fakesink async=false t. ! ryser ! bmcteweight "
    "! histreduce bins=pair",
    "tee name=t ! bmctefused p=2 ! histsink location=other.h5 t. ! bmctefused samples=20011 bins=pair",
    "bmctebin samples=20011 bins=pair",
    "bmctefused samples=20011 bins=pair ! tee name=t ! histsink location=other.h5 t. ! queue ! fakesink t. ! queue",
    "bmctebin samples=20011 bins=pair optimize=false",
  };

  run_line ("unitarysrc count=2 ! bmctefused samples=20011 bins=pair ! histsink location=plain.h5");
  for (gsize i = 0; i < G_N_ELEMENTS (middles); i++) {
    run_line ("unitarysrc count=2 ! %s ! histsink location=out.h5", middles[i]);
    assert_same_histogram ("plain.h5", "out.h5");
  }
}

/* Batches that divide neither a problem nor a chunk of the file. */
static void
test_tables (void)
{
  run_line ("unitarysrc count=3 ! modesampler p=4 samples=7001 ! " STAGES " ! h5sink location=plain.h5");
  run_line ("unitarysrc count=3 ! modesampler p=4 samples=7001 batch=97 threads=1 ! " STAGES
            " ! queue ! h5sink location=out.h5");
  assert_same_dataset ("plain.h5", "out.h5", "/table/modes", 0);
  assert_same_dataset ("plain.h5", "out.h5", "/table/matrix", 0);
  assert_same_dataset ("plain.h5", "out.h5", "/table/weight", 1e-12);
}

static void
test_cpu_equals_gpu (void)
{
  McDevice gpu;

  for (gsize i = 0; i < G_N_ELEMENTS (bins) && require_gpu (&gpu); i++) {
    for (int photons = 2; photons <= 14; photons += 4) {
      for (const char *const *device = (const char *const[]){ "cpu", "cuda", NULL }; *device != NULL; device++) {
        run_line ("unitarysrc modes=16 count=2 ! bmctefused p=%d samples=3001 %s device=%s ! histsink location=%s",
                  photons, bins[i], *device, *device);
        g_autofree char *used = read_text (*device, "device");
        g_assert_true (g_str_has_prefix (used, *device));
      }
      assert_same_histogram ("cpu", "cuda");
    }
  }
}

static void
test_rows_stay_on_the_gpu (void)
{
  McDevice gpu;

  if (!require_gpu (&gpu))
    return;
  const guint64 before = mc_device_usage (&gpu).downloaded;
  run_line ("unitarysrc ! modesampler device=cuda samples=1e7 ! queue ! gather ! tee ! ryser ! queue ! bmcteweight ! "
            "histreduce ! histsink location=out.h5");
  g_assert_cmpuint (mc_device_usage (&gpu).downloaded - before, <, 100000);
  g_assert_cmpuint (mc_device_usage (&gpu).peak, <, 2000000000);
}

/* Equal rows are as rare as chance makes them, also between shifted positions. */
static void
test_seeds_are_unrelated (void)
{
  run_line ("unitarysrc ! modesampler samples=1000 seed=1 ! h5sink location=one.h5");
  run_line ("unitarysrc ! modesampler samples=1000 seed=2 ! h5sink location=two.h5");
  g_auto (Dataset) one = read_dataset ("one.h5", "/table/modes");
  g_auto (Dataset) two = read_dataset ("two.h5", "/table/modes");
  int equal = 0;

  for (gsize i = 0; i < one.length; i += 6)
    for (gsize k = 0; k < two.length; k += 6)
      equal += memcmp ((char *) (one.values + i), (char *) (two.values + k), 6 * sizeof (double)) == 0;
  g_assert_cmpint (equal, <=, 1);
}

int
main (int argc, char **argv)
{
  start_tests (&argc, &argv);
  add_pipeline_test ("/staged-equals-fused", test_staged_equals_fused);
  add_pipeline_test ("/arrangement", test_arrangement);
  add_pipeline_test ("/tables", test_tables);
  add_pipeline_test ("/seeds-are-unrelated", test_seeds_are_unrelated);
  g_test_add_func ("/cpu-equals-gpu/cuda", test_cpu_equals_gpu);
  g_test_add_func ("/rows-stay-on-the-gpu/cuda", test_rows_stay_on_the_gpu);
  return run_tests ();
}
