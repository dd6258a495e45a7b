/* Plays each launch line of its standard input as an application would, reading every column that reaches an appsink
 * named out. For each it prints the seconds from starting to the end and the part of them before the first result was
 * worked on, or else the error. */
#include "elements/base/app.h"
#include "elements/base/run.h"
#include "elements/base/table.h"

#include <stdio.h>

#define LONGEST_LINE 65536

static GstFlowReturn
read_sample (GstElement *sink, gpointer data G_GNUC_UNUSED)
{
  g_autoptr (GstSample) sample = NULL;

  g_signal_emit_by_name (sink, "pull-sample", &sample);
  const GstMcTable *table = gst_mc_table_of (gst_sample_get_buffer (sample));
  for (int i = 0; table != NULL && i < table->count; i++)
    g_bytes_unref (gst_mc_read_column (sample, table->columns[i].name, NULL, NULL, NULL, NULL));
  return GST_FLOW_OK;
}

static gint64
working_since (GstElement *pipeline)
{
  g_autoptr (GstIterator) sinks = gst_bin_iterate_sinks (GST_BIN (pipeline));
  g_auto (GValue) sink = G_VALUE_INIT;

  gst_iterator_next (sinks, &sink);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (g_value_get_object (&sink), "sink");
  g_autoptr (GstEvent) start = gst_pad_get_sticky_event (pad, GST_EVENT_STREAM_START, 0);
  g_autoptr (GstMcRun) run = gst_mc_run_of (start);
  return run != NULL ? run->working_since : 0;
}

static gboolean
play (const char *line, const McDevice *device, GError **error)
{
  GstElement *parsed = gst_parse_launch_full (line, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (parsed == NULL)
    return FALSE;
  g_autoptr (GstElement) pipeline = gst_object_ref_sink (parsed);
  g_autoptr (GstElement) out = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  if (out != NULL) {
    g_object_set (out, "emit-signals", TRUE, "sync", FALSE, NULL);
    g_signal_connect (out, "new-sample", G_CALLBACK (read_sample), NULL);
  }
  const gint64 began = g_get_monotonic_time ();
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) end =
      gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR)
    gst_message_parse_error (end, error, NULL);
  /* A sink that reads nothing does not wait for the device. */
  else if (mc_device_finish (device, error))
    g_print ("%.6f %.6f\n", (double) (g_get_monotonic_time () - began) / G_USEC_PER_SEC,
             (double) MAX (0, working_since (pipeline) - began) / G_USEC_PER_SEC);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return *error == NULL;
}

int
main (int argc, char **argv)
{
  static char line[LONGEST_LINE];
  McDevice device;

  gst_init (&argc, &argv);
  if (!mc_device_open (&device, "auto", 0, NULL))
    return 1;
  while (fgets (line, sizeof line, stdin) != NULL) {
    g_autoptr (GError) error = NULL;
    if (!play (line, &device, &error))
      g_print ("%s\n", error->message);
  }
  return 0;
}
