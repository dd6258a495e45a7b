/* What single elements put on their pads, seen through gst-check's harness. */
#include "elements/base/reducer.h"
#include "tests/support/pipelines.h"
#include "tests/support/reference.h"

#include <gst/check/gstharness.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHarness, gst_harness_teardown)

static GstHarness *
harness_for (const char *line)
{
  GstHarness *harness = gst_harness_new_parse (line);

  gst_harness_play (harness);
  return harness;
}

static void
test_problems (void)
{
  g_autoptr (GstHarness) harness = harness_for ("unitarysrc kind=identity modes=3 count=2");

  for (guint64 index = 0; index < 2; index++) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);
    const double complex *unitary = gst_mc_table_fetch (gst_mc_table_of (buffer), "unitary", NULL);

    g_assert_cmpuint (GST_BUFFER_OFFSET (buffer), ==, index);
    for (int i = 0; i < 9; i++)
      g_assert_true (unitary[i] == (i % 4 == 0));
  }
}

/* The harness's own thread pushes the problem, and gets back at once from work that never ends. */
static void
test_creator_has_its_own_task (void)
{
  g_autoptr (GstHarness) source = harness_for ("unitarysrc");
  g_autoptr (GstHarness) sampler = harness_for ("modesampler samples=1e17 batch=5");
  GstBuffer *problem = gst_harness_pull (source);

  gst_harness_set_src_caps (sampler, gst_pad_get_current_caps (source->sinkpad));
  g_assert_cmpint (gst_harness_push (sampler, problem), ==, GST_FLOW_OK);
  for (guint64 first = 0; first < 20; first += 5) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (sampler);
    g_assert_cmpuint (GST_BUFFER_OFFSET (buffer), ==, first);
    g_assert_cmpuint (GST_BUFFER_OFFSET_END (buffer), ==, first + 5);
  }
}

static void
test_stage_appends_and_copies_nothing (void)
{
  g_autoptr (GstHarness) source = harness_for ("unitarysrc ! modesampler p=3 samples=4 ! gather");
  g_autoptr (GstHarness) ryser = harness_for ("ryser");
  g_autoptr (GstBuffer) before = gst_harness_pull (source);

  gst_harness_set_src_caps (ryser, gst_pad_get_current_caps (source->sinkpad));
  g_autoptr (GstBuffer) after = gst_harness_push_and_pull (ryser, gst_buffer_ref (before));
  const GstMcTable *table = gst_mc_table_of (after);
  g_assert_cmpuint (gst_buffer_n_memory (before), ==, 2);
  g_assert_cmpuint (gst_buffer_n_memory (after), ==, 3);
  g_assert_true (gst_buffer_peek_memory (after, 1) == gst_buffer_peek_memory (before, 1));

  const gint32 *modes = gst_mc_table_fetch (table, "modes", NULL);
  const double complex *matrices = gst_mc_table_fetch (table, "matrix", NULL);
  const double complex *permanents = gst_mc_table_fetch (table, "permanent", NULL);
  const double complex *unitary = gst_mc_table_fetch (gst_mc_table_of (table->problem), "unitary", NULL);
  for (int i = 0; i < 4 * 9; i++)
    g_assert_true (matrices[i] == unitary[modes[i / 3] * 36 + i % 3]);
  for (gsize row = 0; row < 4; row++)
    g_assert_cmpfloat (cabsl (permanents[row] - reference_permanent (matrices + 9 * row, 3)), <, 1e-16);
}

static void
test_columns_survive_mapping (void)
{
  g_autoptr (GstHarness) harness = harness_for ("unitarysrc ! modesampler p=2 samples=10 ! gather");
  g_autoptr (GstBuffer) buffer = gst_buffer_make_writable (gst_harness_pull (harness));
  g_autoptr (GstBuffer) part = gst_buffer_copy_region (buffer, GST_BUFFER_COPY_ALL, 8, 16);
  const gint32 *modes = gst_mc_table_fetch (gst_mc_table_of (buffer), "modes", NULL);
  GstMapInfo map;

  g_assert_true (gst_buffer_map (buffer, &map, GST_MAP_READWRITE));
  g_assert_cmpuint (map.size, ==, 80 + 640);
  g_assert_cmpmem (map.data, 80, modes, 80);
  g_assert_cmpmem (map.data + 80, 640, gst_mc_table_fetch (gst_mc_table_of (buffer), "matrix", NULL), 640);
  gst_buffer_unmap (buffer, &map);
  g_assert_cmpint (gst_buffer_memcmp (part, 0, modes + 2, 16), ==, 0);
  g_assert_null (gst_mc_table_of (part));
}

static void
test_increments_cover_the_work (void)
{
  g_autoptr (GstHarness) harness = harness_for ("unitarysrc count=2 ! bmctefused weight=none samples=1e5 batch=1000");

  for (guint32 problem = 0; problem < 2; problem++) {
    double photons = 0;
    for (guint64 reached = 0; reached < 100000;) {
      g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);
      const McSums sums = gst_mc_increment_sums (gst_mc_table_of (buffer));

      g_assert_cmpuint (gst_mc_table_problem_index (gst_mc_table_of (buffer)), ==, problem);
      g_assert_cmpuint (GST_BUFFER_OFFSET (buffer), ==, reached);
      reached += sums.totals.rows;
      g_assert_cmpuint (GST_BUFFER_OFFSET_END (buffer), ==, reached);
      for (gsize bin = 0; bin < sums.bins; bin++)
        photons += sums.moments[bin].wx;
    }
    g_assert_cmpfloat (photons, ==, 600000);
  }
}

static void
assert_compiles_to (const char *settings, const char *expected)
{
  g_autofree char *line = g_strconcat ("unitarysrc ! bmctebin name=bin samples=10 ", settings, NULL);
  g_autoptr (GstHarness) harness = harness_for (line);
  g_autoptr (GstElement) bin = gst_bin_get_by_name (GST_BIN (harness->element), "bin");
  g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);
  g_autoptr (GString) names = g_string_new (NULL);

  for (const GList *child = g_list_last (GST_BIN_CHILDREN (bin)); child != NULL; child = child->prev)
    g_string_append_printf (names, " %s", GST_OBJECT_NAME (child->data));
  g_assert_cmpstr (names->str + 1, ==, expected);
  g_assert_cmpuint (GST_BUFFER_OFFSET_END (buffer), ==, 10);
}

static void
test_compiler (void)
{
  const char *whole = "modesampler gather ryser bmcteweight histreduce";

  g_assert_true (g_file_set_contents (
      "job.ir",
      "\xef\xbb\xbf# The whole job\r\nSAMPLE(U) → S\r\n\r\ngather (U,S) → M  # rows\r\nA = RYSER_PERMANENT(M)\r\n"
      "WEIGHT(A, p) => w\r\nREDUCE(w, S) → histogram\r\nNORMALIZE(histogram) → output",
      -1, NULL));
  assert_compiles_to ("", "bmctefused");
  assert_compiles_to ("program=job.ir", "bmctefused");
  assert_compiles_to ("program=job.ir optimize=false", whole);
  assert_compiles_to ("column=weight range=0,10", whole);
  assert_compiles_to ("program=\"SAMPLE(U)->S; REDUCE(S)->h\" optimize=false", "modesampler histreduce");
  assert_compiles_to ("program=\"SAMPLE GATHER RYSER_PERMANENT\"", "modesampler gather ryser");
}

int
main (int argc, char **argv)
{
  start_tests (&argc, &argv);
  g_test_add_func ("/problems", test_problems);
  add_pipeline_test ("/creator-has-its-own-task", test_creator_has_its_own_task);
  add_pipeline_test ("/stage-appends-and-copies-nothing", test_stage_appends_and_copies_nothing);
  add_pipeline_test ("/columns-survive-mapping", test_columns_survive_mapping);
  add_pipeline_test ("/increments-cover-the-work", test_increments_cover_the_work);
  g_test_add_func ("/compiler", test_compiler);
  return run_tests ();
}
