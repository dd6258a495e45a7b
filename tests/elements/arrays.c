/* Arrays that an application feeds, and the columns that it reads back. */
#include "elements/base/app.h"
#include "tests/support/pipelines.h"

#include <math.h>

#define OUT " ! appsink name=out wait-on-eos=false"

static GstElement *
begin (const char *chain, GstElement **in)
{
  GstElement *pipeline = parse_line ("appsrc name=in ! %s" OUT, chain);

  *in = gst_bin_get_by_name (GST_BIN (pipeline), "in");
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  return pipeline;
}

static GstSample *
pull (GstElement *pipeline)
{
  g_autoptr (GstElement) out = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  GstSample *sample = NULL;

  g_signal_emit_by_name (out, "try-pull-sample", 60 * GST_SECOND, &sample);
  g_assert_nonnull (sample);
  return sample;
}

/* The first sample, which must outlast the pipeline. */
static GstSample *
result_of (const char *chain, gconstpointer data, gsize size, const char *type, const gsize *shape, gsize rank)
{
  g_autoptr (GstElement) in = NULL;
  g_autoptr (GstElement) pipeline = begin (chain, &in);

  g_assert_true (gst_mc_push_array (in, data, size, type, shape, rank));
  GstSample *sample = pull (pipeline);
  g_assert_null (finish_pipeline (pipeline));
  return sample;
}

static double
value_at (GstSample *sample, const char *column, gsize index)
{
  g_autoptr (GBytes) bytes = gst_mc_read_column (sample, column, NULL, NULL, NULL, NULL);

  g_assert_cmpuint (g_bytes_get_size (bytes), >, index * sizeof (double));
  return ((const double *) g_bytes_get_data (bytes, NULL))[index];
}

static void
test_stack (void)
{
  const gint16 stack[] = { 1, 2, 3, 4, 5, 6, 7, -8 };
  g_autoptr (GstSample) sample = result_of ("matrixsrc ! ryser", stack, sizeof stack, "int16", (gsize[]){ 2, 2, 2 }, 3);
  g_autofree gsize *shape = NULL;
  g_autoptr (GError) error = NULL;
  const char *type = NULL;
  gsize rank = 0;

  g_assert_cmpfloat (value_at (sample, "permanent", 0), ==, 10);
  g_assert_cmpfloat (value_at (sample, "permanent", 1), ==, 2);
  g_bytes_unref (gst_mc_read_column (sample, "matrix", &type, &shape, &rank, NULL));
  g_assert_cmpstr (type, ==, "float64");
  g_assert_cmpmem (shape, rank * sizeof *shape, ((gsize[]){ 2, 2, 2 }), 3 * sizeof *shape);
  g_assert_null (gst_mc_read_column (sample, "energy", NULL, NULL, NULL, &error));
  g_assert_nonnull (strstr (error->message, "'energy', but is given only 'matrix', 'permanent'"));
}

/* A cyclic shift tells U[out, in] from its transpose. */
static void
test_unitary (void)
{
  const float shift[] = { 0, 0, 1, 1, 0, 0, 0, 1, 0 };
  g_autoptr (GstSample) sample =
      result_of ("unitarysrc ! bosonsampler p=1 samples=1", shift, sizeof shift, "float32", (gsize[]){ 3, 3 }, 2);
  g_autoptr (GBytes) modes = gst_mc_read_column (sample, "modes", NULL, NULL, NULL, NULL);

  g_assert_cmpint (*(const gint32 *) g_bytes_get_data (modes, NULL), ==, 1);
  g_assert_cmpfloat (value_at (sample, "unitary", 4), ==, 1);
}

static void
test_model (void)
{
  const double triangle[] = { 0, 1, 2, 1, 0, 4, 2, 4, 0 };
  g_autoptr (GstSample) sample = result_of ("isingsrc problem=maxcut ! annealer reads=32", triangle, sizeof triangle,
                                            "float64", (gsize[]){ 3, 3 }, 2);
  g_autoptr (GstStructure) facts = gst_mc_read_facts (sample);
  double best = 0;

  g_assert_true (gst_structure_get_double (facts, "best_objective", &best));
  g_assert_cmpfloat (best, ==, 6);
}

static void
test_state (void)
{
  const double amplitudes[] = { 0.6, 0, 0, 0.8 };
  g_autoptr (GstSample) sample =
      result_of ("statesrc ! statescale factor=1j", amplitudes, sizeof amplitudes, "complex128", (gsize[]){ 2 }, 1);

  g_assert_cmpfloat (value_at (sample, "state", 1), ==, 0.6);
  g_assert_cmpfloat (value_at (sample, "state", 2), ==, -0.8);
}

/* A checkpoint of one matrix must not be taken for another's. */
static void
test_job (void)
{
  g_autofree char *earlier = NULL;

  for (gint8 sign = -1; sign < 2; sign += 2) {
    g_autoptr (GstSample) sample = result_of ("matrixsrc ! ryser", &sign, 1, "int8", (gsize[]){ 1, 1 }, 2);
    g_autoptr (GstStructure) facts = gst_mc_read_facts (sample);

    g_assert_cmpstr (gst_structure_get_string (facts, "job"), !=, earlier);
    g_free (earlier);
    earlier = g_strdup (gst_structure_get_string (facts, "job"));
  }
}

static void
test_refusals (void)
{
  const double ones[] = { 1, 1, 1, 1, NAN };
  const struct {
    const char *chain, *type;
    gsize first, count, rank;
    const char *cause;
  } cases[] = {
    { "unitarysrc ! modesampler p=1", "float64", 0, 4, 2, "the fed array: the matrix is not unitary" },
    { "matrixsrc", "float64", 0, 3, 2, "24 bytes, but its type and shape need 32" },
    { "matrixsrc", "float64", 0, 0, 2, "0 bytes" },
    { "matrixsrc", "float64", 1, 4, 2, "entry [1, 1] of matrix 0 is nan" },
    { "matrixsrc", "object", 0, 4, 2, "type=object" },
    { "matrixsrc", "float64", 0, 4, 4, "4 axes" },
    { "matrixsrc location=m.npy", "float64", 0, 4, 2, "takes no location" },
    { "isingsrc chimera=1x1 ! annealer", "float64", 0, 4, 2, "either" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstElement) in = NULL;
    g_autoptr (GstElement) pipeline = begin (cases[i].chain, &in);

    gst_mc_push_array (in, (const guint8 *) (ones + cases[i].first), cases[i].count * sizeof *ones, cases[i].type,
                       (gsize[]){ 2, 2, 1, 1 }, cases[i].rank);
    g_autofree char *message = finish_pipeline (pipeline);
    g_test_message ("%s", message);
    g_assert_nonnull (strstr (message, cases[i].cause));
  }
}

static void
test_typed_caps (void)
{
  g_assert_true (g_file_set_contents ("raw", "\1\2\3\4", 4, NULL));
  run_line ("filesrc location=raw blocksize=3 ! application/x-mc-array,type=uint8,shape=<2,2> ! matrixsrc ! ryser ! "
            "h5sink location=out.csv columns=permanent");
  g_autofree char *text = NULL;
  g_assert_true (g_file_get_contents ("out.csv", &text, NULL, NULL));
  g_assert_cmpstr (text, ==, "permanent\n10\n");
  assert_refused ("filesrc location=raw ! matrixsrc ! ryser ! fakesink", "is fed no array");
}

static void
test_never_fed (void)
{
  g_autoptr (GstElement) in = NULL;
  g_autoptr (GstElement) pipeline = begin ("unitarysrc ! modesampler", &in);

  g_usleep (G_USEC_PER_SEC / 20);
  g_assert_cmpint (gst_element_set_state (pipeline, GST_STATE_NULL), ==, GST_STATE_CHANGE_SUCCESS);
}

int
main (int argc, char **argv)
{
  start_tests (&argc, &argv);
  add_pipeline_test ("/arrays/stack", test_stack);
  add_pipeline_test ("/arrays/unitary", test_unitary);
  add_pipeline_test ("/arrays/model", test_model);
  add_pipeline_test ("/arrays/state", test_state);
  g_test_add_func ("/arrays/job", test_job);
  g_test_add_func ("/arrays/refusals", test_refusals);
  g_test_add_func ("/arrays/typed-caps", test_typed_caps);
  g_test_add_func ("/arrays/never-fed", test_never_fed);
  return run_tests ();
}
