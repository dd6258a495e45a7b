/* Pausing, flushing and interrupting a run that would take days. */
#include "tests/support/files.h"
#include "tests/support/pipelines.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

#define WORKING_MICROSECONDS 300000

static const char *const long_lines[] = {
  "unitarysrc ! bmctefused samples=1e17 ! histsink location=out.h5",
  "unitarysrc ! bmctebin p=20 samples=1e17 ! queue ! histsink location=out.h5",
  "unitarysrc ! modesampler p=14 samples=1e17 ! queue ! gather ! queue ! ryser ! bmcteweight ! histreduce ! histsink "
  "location=out.h5",
  "unitarysrc count=1e9 ! queue ! bmctefused samples=1e7 over=problems ! histsink location=out.h5",
  "unitarysrc modes=60 ! bosonsampler p=20 transmission=0.9 postselect=[0]==1 samples=1e17 ! histreduce ! histsink "
  "location=out.h5",
  "statesrc qubits=9 init=uniform ! statemeasure qubits=0 ! statesampler samples=1e17 ! histreduce ! histsink "
  "location=out.h5",
  "census k=20 method=enumerate ! histsink location=out.h5",
};

/* The promise is a second. Instrumented builds get longer. */
static void
assert_prompt (gint64 since)
{
  const char *slowdown = g_getenv ("MC_TEST_SLOWDOWN");
  g_assert_cmpint (g_get_monotonic_time () - since, <,
                   G_USEC_PER_SEC * (slowdown != NULL ? g_ascii_strtoll (slowdown, NULL, 10) : 1));
}

static void
reach_state (GstElement *pipeline, GstState state)
{
  const gint64 since = g_get_monotonic_time ();

  gst_element_set_state (pipeline, state);
  g_assert_cmpint (gst_element_get_state (pipeline, NULL, NULL, 60 * GST_SECOND), ==, GST_STATE_CHANGE_SUCCESS);
  if (state != GST_STATE_PLAYING)
    assert_prompt (since);
}

static GstPadProbeReturn
count_buffer (GstPad *pad G_GNUC_UNUSED, GstPadProbeInfo *info G_GNUC_UNUSED, gpointer count)
{
  g_atomic_int_inc ((gint *) count);
  return GST_PAD_PROBE_OK;
}

/* Counts the buffers that the only sink is given. */
static void
watch_sink (GstElement *pipeline, gint *count)
{
  GstElement *sink = GST_BIN_CHILDREN (pipeline)->data;
  gst_pad_add_probe (sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_buffer, count, NULL);
}

static void
wait_for_more (gint *count)
{
  for (const gint before = g_atomic_int_get (count); g_atomic_int_get (count) < before + 2;)
    g_usleep (1000);
}

static GstElement *
start_working (const char *line, gint *count)
{
  GstElement *pipeline = parse_line ("%s", line);

  g_assert_true (g_file_set_contents ("out.h5", "earlier", -1, NULL));
  (void) g_remove ("out.h5.partial");
  watch_sink (pipeline, count);
  reach_state (pipeline, GST_STATE_PLAYING);
  wait_for_more (count);
  return pipeline;
}

static void
assert_saved_as_partial (void)
{
  g_autofree char *contents = NULL;

  g_assert_true (g_file_get_contents ("out.h5", &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "earlier");
  g_assert_cmpfloat (read_number ("out.h5.partial", "complete"), ==, 0);
  g_assert_cmpfloat (read_number ("out.h5.partial", "samples"), >, 0);
}

static void
assert_interrupted (GstElement *pipeline)
{
  g_autofree char *failure = finish_pipeline (pipeline);

  g_assert_nonnull (failure);
  g_assert_nonnull (strstr (failure, "interrupted"));
  assert_saved_as_partial ();
}

static void
test_pause_then_stop (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (long_lines); i++) {
    gint count = 0;
    g_autoptr (GstElement) pipeline = start_working (long_lines[i], &count);
    const gint64 since = g_get_monotonic_time ();
    clock_t used = 0;

    /* The error is read after stopping. */
    gst_pipeline_set_auto_flush_bus (GST_PIPELINE (pipeline), FALSE);
    reach_state (pipeline, GST_STATE_PAUSED);
    do {
      assert_prompt (since);
      used = clock ();
      g_usleep (100000);
    } while (clock () - used > CLOCKS_PER_SEC / 50);

    reach_state (pipeline, GST_STATE_PLAYING);
    wait_for_more (&count);
    reach_state (pipeline, GST_STATE_NULL);
    assert_interrupted (pipeline);
  }
}

static void
test_flush_then_eos (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (long_lines); i++) {
    gint count = 0;
    g_autoptr (GstElement) pipeline = start_working (long_lines[i], &count);
    gint64 since = g_get_monotonic_time ();

    g_assert_true (gst_element_seek_simple (pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
    assert_prompt (since);
    wait_for_more (&count);

    since = g_get_monotonic_time ();
    gst_element_send_event (pipeline, gst_event_new_eos ());
    assert_interrupted (pipeline);
    assert_prompt (since);
  }
}

/* A stock sink needs a buffer before it can pause. */
static void
test_pause_with_stock_sink (void)
{
  gint count = 0;
  g_autoptr (GstElement) pipeline =
      start_working ("unitarysrc ! modesampler samples=1e17 ! queue ! histreduce ! fakesink", &count);

  reach_state (pipeline, GST_STATE_PAUSED);
  reach_state (pipeline, GST_STATE_NULL);
}

static void
test_disturbance_changes_nothing (void)
{
  const char *format = "unitarysrc count=3 ! modesampler samples=1e5 batch=200 ! queue ! gather ! ryser ! bmcteweight "
                       "! histreduce ! histsink location=%s";
  g_autoptr (GstElement) pipeline = parse_line (format, "out.h5");

  run_line (format, "plain.h5");
  for (int use = 0; use < 2; use++) {
    for (int round = 0; round < 30; round++) {
      reach_state (pipeline, round % 2 == 0 ? GST_STATE_PLAYING : GST_STATE_PAUSED);
      g_usleep (100 * (gulong) round);
      if (round % 7 == 3)
        g_assert_true (gst_element_seek_simple (pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
    }
    reach_state (pipeline, GST_STATE_PLAYING);
    g_assert_null (finish_pipeline (pipeline));
    assert_same_histogram ("plain.h5", "out.h5");
    g_assert_cmpint (g_remove ("out.h5"), ==, 0);
  }
}

static void
test_two_inputs_begin_again (void)
{
  g_autoptr (GstElement) pipeline =
      parse_line ("statesrc qubits=16 init=uniform ! stateadd name=sum ! statenorm ! h5sink "
                  "location=out.h5 statesrc qubits=16 init=uniform ! statescale factor=2 ! sum.");

  for (int round = 0; round < 30; round++) {
    reach_state (pipeline, GST_STATE_PLAYING);
    g_usleep (30 * (gulong) round);
    g_assert_true (gst_element_seek_simple (pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
    g_assert_null (finish_pipeline (pipeline));
    g_assert_cmpint (g_remove ("out.h5"), ==, 0);
  }
}

static void
test_lost_rows_are_noticed (void)
{
  g_assert_true (g_file_set_contents ("out.h5", "earlier", -1, NULL));
  assert_refused (
      "unitarysrc ! modesampler batch=100 samples=1e5 ! identity drop-probability=0.5 ! h5sink location=out.h5",
      "rows were lost");
  assert_refused (
      "unitarysrc ! modesampler batch=100 ! identity error-after=300 ! histreduce ! histsink location=out.h5",
      "Failed after");
  assert_saved_as_partial ();
  g_assert_cmpfloat (read_number ("out.h5.partial", "samples"), ==, 29900);
  assert_refused ("unitarysrc count=9 ! identity eos-after=3 ! bmctefused samples=10 ! histsink location=out.h5",
                  "interrupted");
  assert_saved_as_partial ();
}

/* gst-launch listens for the signal from the time that it says it is playing. */
static void
interrupt_launch (const char *option, const char *line)
{
  g_autofree char *command = g_strdup_printf ("gst-launch-1.0 %s %s", option, line);
  g_auto (GStrv) arguments = g_strsplit (command, " ", 0);
  int output = -1;
  int status = 0;
  GPid child = 0;

  g_assert_true (g_file_set_contents ("out.h5", "earlier", -1, NULL));
  g_assert_true (g_spawn_async_with_pipes (NULL, arguments, NULL,
                                           G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL,
                                           NULL, NULL, &child, NULL, &output, NULL, NULL));
  FILE *messages = fdopen (output, "r");
  if (messages == NULL)
    g_error ("cannot read from gst-launch");
  for (char text[256] = ""; strstr (text, "New clock") == NULL;)
    g_assert_nonnull (fgets (text, sizeof text, messages));
  g_usleep (WORKING_MICROSECONDS);

  const gint64 since = g_get_monotonic_time ();
  kill (child, SIGINT);
  waitpid (child, &status, 0);
  assert_prompt (since);
  (void) fclose (messages);
  g_assert_true (WIFEXITED (status));
  g_assert_cmpint (WEXITSTATUS (status), !=, 0);
}

static void
test_control_c (void)
{
  if (g_getenv ("MC_TEST_PRELOAD") != NULL)
    g_setenv ("LD_PRELOAD", g_getenv ("MC_TEST_PRELOAD"), TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (long_lines); i++) {
    interrupt_launch (i % 2 == 0 ? "-e" : "-t", long_lines[i]);
    interrupt_launch (i % 2 == 0 ? "-t" : "-e", long_lines[i]);
  }
  assert_saved_as_partial ();
  interrupt_launch ("-e", "unitarysrc ! bmctefused samples=1e17 ! fakesink");
  interrupt_launch ("-t", "unitarysrc modes=2000 kind=fourier ! bosonsampler p=50 ! h5sink location=out.h5");
  interrupt_launch ("-e", "unitarysrc modes=3000 ! bmctefused samples=1e17 ! histsink location=out.h5");
  interrupt_launch ("-t", "census k=32 ! histsink location=out.h5");

  g_autoptr (GString) circuit = g_string_new ("25\n");
  for (int time = 0; time < 200000; time++)
    g_string_append_printf (circuit, "%d c %d rx %d 1\n", time, time % 25, (time * 7 % 24 + 1 + time) % 25);
  g_assert_true (g_file_set_contents ("circuit", circuit->str, -1, NULL));
  interrupt_launch ("-t", "statesrc qubits=25 init=uniform ! statecircuit location=circuit ! h5sink location=out.h5");
  interrupt_launch ("-e", "statesrc qubits=25 ! statedot name=d ! h5sink location=out.h5 statesrc qubits=25 "
                          "init=uniform ! statecircuit location=circuit ! d.");
}

int
main (int argc, char **argv)
{
  start_tests (&argc, &argv);
  add_pipeline_test ("/pause-then-stop", test_pause_then_stop);
  add_pipeline_test ("/flush-then-eos", test_flush_then_eos);
  add_pipeline_test ("/pause-with-stock-sink", test_pause_with_stock_sink);
  add_pipeline_test ("/disturbance-changes-nothing", test_disturbance_changes_nothing);
  add_pipeline_test ("/two-inputs-begin-again", test_two_inputs_begin_again);
  add_pipeline_test ("/control-c", test_control_c);
  g_test_add_func ("/lost-rows-are-noticed", test_lost_rows_are_noticed);
  return run_tests ();
}
