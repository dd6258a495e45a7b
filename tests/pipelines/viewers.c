/* histestimate and histplot under an application that pauses, flushes and stops them. */
#include "elements/base/table.h"
#include "tests/support/pipelines.h"

#define PATIENCE (120 * GST_SECOND)
#define SINK "appsink name=out"
#define ROWS "unitarysrc modes=8 count=2 ! modesampler p=3 samples=2000 batch=50 ! identity sleep-time=5000 ! "

static const char *const lines[] = {
  ROWS "histreduce ! histestimate ! " SINK,
  ROWS "histreduce ! queue ! histestimate live=true ! queue ! " SINK,
  ROWS "tee name=t ! queue max-size-buffers=2 ! fakesink t. ! queue ! histreduce ! histestimate ! " SINK,
  ROWS "histreduce ! histplot live=true ! " SINK,
  ROWS "histreduce ! tee name=t ! queue ! histsink location=out.h5 t. ! queue ! histplot ! pngenc ! " SINK,
  ROWS "tee name=t ! queue max-size-buffers=2 ! fakesink t. ! queue ! histreduce ! histplot ! pngenc ! " SINK,
};

static gboolean
can_run (const char *line)
{
  g_autoptr (GstElementFactory) plotter = gst_element_factory_find ("histplot");
  return plotter != NULL || strstr (line, "histplot") == NULL;
}

/* NULL at the end of the stream. */
static GstBuffer *
pull (GstElement *pipeline)
{
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  g_autoptr (GstSample) sample = NULL;
  gboolean has_ended = FALSE;

  g_signal_emit_by_name (sink, "try-pull-sample", (GstClockTime) PATIENCE, &sample);
  g_object_get (sink, "eos", &has_ended, NULL);
  g_assert_true (sample != NULL || has_ended);
  return sample != NULL ? gst_buffer_ref (gst_sample_get_buffer (sample)) : NULL;
}

/* The bytes of the results, one after another. */
static GBytes *
pull_results (GstElement *pipeline)
{
  GByteArray *all = g_byte_array_new ();
  int count = 0;

  for (GstBuffer *buffer = NULL; (buffer = pull (pipeline)) != NULL; gst_buffer_unref (buffer)) {
    const guint size = gst_buffer_get_size (buffer);

    if (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_DROPPABLE))
      continue;
    g_byte_array_set_size (all, all->len + size);
    gst_buffer_extract (buffer, 0, all->data + all->len - size, size);
    count++;
  }
  g_assert_cmpint (count, ==, 2);
  g_assert_null (finish_pipeline (pipeline));
  return g_byte_array_free_to_bytes (all);
}

static void
disturb (GstElement *pipeline)
{
  for (int round = 0; round < 21; round++) {
    gst_element_set_state (pipeline, round % 2 == 0 ? GST_STATE_PLAYING : GST_STATE_PAUSED);
    g_assert_cmpint (gst_element_get_state (pipeline, NULL, NULL, PATIENCE), ==, GST_STATE_CHANGE_SUCCESS);
    g_usleep (1000 * (gulong) round);
    if (round % 5 == 0)
      g_assert_true (gst_element_seek_simple (pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
  }
}

static void
test_disturbance_changes_nothing (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    if (!can_run (lines[i]))
      continue;
    g_autoptr (GstElement) pipeline = parse_line ("%s", lines[i]);
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    g_autoptr (GBytes) plain = pull_results (pipeline);
    disturb (pipeline);
    g_autoptr (GBytes) disturbed = pull_results (pipeline);
    g_assert_true (g_bytes_equal (plain, disturbed));
  }
}

static void
test_plays_and_pauses_before_any_result (void)
{
  g_autoptr (GstElement) pipeline = parse_line ("unitarysrc ! bmctefused samples=1e17 ! histestimate ! " SINK);
  clock_t used = 0;
  int looks = 0;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_assert_cmpint (gst_element_get_state (pipeline, NULL, NULL, PATIENCE), ==, GST_STATE_CHANGE_SUCCESS);
  g_assert_cmpint (gst_element_set_state (pipeline, GST_STATE_PAUSED), ==, GST_STATE_CHANGE_SUCCESS);
  do {
    g_assert_cmpint (looks++, <, 200);
    used = clock ();
    g_usleep (100000);
  } while (clock () - used > CLOCKS_PER_SEC / 100);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_element_send_event (pipeline, gst_event_new_eos ());
  g_assert_null (pull (pipeline));
  g_autofree char *failure = finish_pipeline (pipeline);
  g_assert_nonnull (failure);
  g_assert_nonnull (strstr (failure, "interrupted"));
}

static void
test_table (void)
{
  g_autoptr (GstElement) pipeline = parse_line (
      "unitarysrc modes=4 count=2 ! bmctefused p=2 samples=100 bins=pair weight=none ! histestimate ! " SINK);
  const char *const names[] = { "bin", "other_bin", "value", "error", "count" };

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint problem = 0; problem < 2; problem++) {
    g_autoptr (GstBuffer) buffer = pull (pipeline);
    const GstMcTable *table = gst_mc_table_of (buffer);

    g_assert_cmpuint (gst_mc_table_problem_index (table), ==, problem);
    g_assert_cmpuint (table->rows, ==, 16);
    g_assert_cmpuint (GST_BUFFER_OFFSET_END (buffer), ==, 100);
    g_assert_cmpint (table->count, ==, G_N_ELEMENTS (names));
    for (int i = 0; i < table->count; i++)
      g_assert_cmpstr (table->columns[i].name, ==, names[i]);
  }
  g_assert_null (pull (pipeline));
  g_assert_null (finish_pipeline (pipeline));
}

int
main (int argc, char **argv)
{
  start_tests (&argc, &argv);
  add_pipeline_test ("/table", test_table);
  g_test_add_func ("/plays-and-pauses-before-any-result", test_plays_and_pauses_before_any_result);
  g_test_add_func ("/disturbance-changes-nothing", test_disturbance_changes_nothing);
  return run_tests ();
}
