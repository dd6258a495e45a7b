/* Position, duration and progress messages. */
#include "tests/support/pipelines.h"

#include <math.h>

#define SIZE 42

typedef struct {
  double done, total, rate, seconds_left;
} Progress;

static Progress
next_progress (GstElement *pipeline)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  Progress progress = {};

  while (progress.rate == 0) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (bus, 60 * GST_SECOND, GST_MESSAGE_ELEMENT);

    g_assert_nonnull (message);
    if (gst_message_has_name (message, "mc-progress"))
      gst_structure_get (gst_message_get_structure (message), "done", G_TYPE_DOUBLE, &progress.done, "total",
                         G_TYPE_DOUBLE, &progress.total, "rate", G_TYPE_DOUBLE, &progress.rate, "seconds-left",
                         G_TYPE_DOUBLE, &progress.seconds_left, NULL);
  }
  return progress;
}

static gint64
ask (gboolean (*query) (GstElement *, GstFormat, gint64 *), GstElement *pipeline, GstFormat format)
{
  gint64 value = 0;
  return query (pipeline, format, &value) ? value : -1;
}

/* The last two make no buffer for a very long time. */
static void
test_while_running (void)
{
  const struct {
    const char *line;
    double total;
  } cases[] = {
    { "unitarysrc count=3 ! bmctebin samples=1e12 ! histsink", 3e12 },
    { "integratefused expression=x samples=8e14 shard=2/8 ! queue ! histsink", 1e14 },
    { "isingsrc chimera=4x4 ! annealer reads=32 sweeps=1e9 ! h5sink", 32 },
    { "matrixsrc location=matrix.txt ! queue ! ryser ! h5sink", 1 },
  };
  g_autoptr (GString) matrix = g_string_new (NULL);

  for (int entry = 1; entry <= SIZE * SIZE; entry++)
    g_string_append_printf (matrix, "%d%c", 1000 + entry * entry % 1009, entry % SIZE == 0 ? '\n' : ' ');
  g_file_set_contents ("matrix.txt", matrix->str, -1, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstElement) pipeline = parse_line ("%s location=out-%%d.h5 checkpoint=0", cases[i].line);

    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    const Progress first = next_progress (pipeline);
    const Progress later = next_progress (pipeline);
    g_assert_cmpfloat (later.total, ==, cases[i].total);
    g_assert_true (0 < first.done && first.done < later.done && later.done < later.total / 2);
    g_assert_cmpfloat_with_epsilon (later.seconds_left * later.rate / (later.total - later.done), 1, 1e-9);
    g_assert_cmpint (ask (gst_element_query_duration, pipeline, GST_FORMAT_DEFAULT), ==, (gint64) later.total);
    g_assert_cmpint (ask (gst_element_query_position, pipeline, GST_FORMAT_DEFAULT), >=, (gint64) later.done);
    const gint64 elapsed = ask (gst_element_query_position, pipeline, GST_FORMAT_TIME);
    g_assert_true (0 < elapsed && elapsed < ask (gst_element_query_duration, pipeline, GST_FORMAT_TIME));
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }
}

/* The creator fills the queue at once. */
static void
test_behind_a_queue (void)
{
  g_autoptr (GstElement) pipeline =
      parse_line ("unitarysrc ! modesampler p=24 samples=1e5 batch=1 device=cpu threads=1 ! "
                  "queue max-size-buffers=0 ! gather ! ryser ! fakesink");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  next_progress (pipeline);
  g_assert_cmpfloat (next_progress (pipeline).done, <, 1000);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_at_the_end (void)
{
  g_autoptr (GstElement) pipeline =
      parse_line ("unitarysrc count=7 ! bmctefused samples=1000 ! histsink location=o.h5");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  g_assert_cmpint (ask (gst_element_query_position, pipeline, GST_FORMAT_DEFAULT), ==, -1);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_message_unref (gst_bus_timed_pop_filtered (bus, 60 * GST_SECOND, GST_MESSAGE_EOS));
  g_assert_cmpint (ask (gst_element_query_position, pipeline, GST_FORMAT_DEFAULT), ==, 7000);
  g_assert_cmpint (ask (gst_element_query_position, pipeline, GST_FORMAT_PERCENT), ==, GST_FORMAT_PERCENT_MAX);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_open_ends (void)
{
  g_autoptr (GstElement) endless = parse_line ("unitarysrc ! bmctefused samples=inf ! fakesink");
  g_autoptr (GstElement) timed = parse_line ("isingsrc chimera=8x8 ! annealer time-limit=100 ! fakesink");

  gst_element_set_state (endless, GST_STATE_PLAYING);
  g_assert_true (isinf (next_progress (endless).total));
  g_assert_cmpint (ask (gst_element_query_duration, endless, GST_FORMAT_DEFAULT), ==, -1);
  gst_element_set_state (endless, GST_STATE_NULL);
  gst_element_set_state (timed, GST_STATE_PLAYING);
  g_assert_cmpfloat_with_epsilon (next_progress (timed).seconds_left, 90, 10);
  gst_element_set_state (timed, GST_STATE_NULL);
}

int
main (int argc, char **argv)
{
  start_tests (&argc, &argv);
  add_pipeline_test ("/progress/while-running", test_while_running);
  g_test_add_func ("/progress/behind-a-queue", test_behind_a_queue);
  g_test_add_func ("/progress/at-the-end", test_at_the_end);
  g_test_add_func ("/progress/open-ends", test_open_ends);
  return run_tests ();
}
