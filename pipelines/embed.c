/* Sends three photons through a tritter that the program itself makes, follows the run's progress, and prints the
 * probability of each pattern.
 *
 *   cc embed.c -o embed $(pkg-config --cflags --libs gst-montecarlo) -lm
 */
#include "elements/base/app.h"

#include <complex.h>
#include <math.h>

#define MODES 3

typedef struct {
  GMainLoop *loop;
  gboolean has_failed;
} Run;

static gboolean
follow_bus (GstBus *bus G_GNUC_UNUSED, GstMessage *message, gpointer data)
{
  Run *run = data;
  g_autoptr (GError) error = NULL;
  double done = 0;
  double total = 0;

  if (gst_message_has_name (message, "mc-progress")
      && gst_structure_get (gst_message_get_structure (message), "done", G_TYPE_DOUBLE, &done, "total", G_TYPE_DOUBLE,
                            &total, NULL))
    g_print ("%.0f%%\n", 100 * done / total);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    g_printerr ("%s\n", error->message);
    run->has_failed = TRUE;
  }
  if (GST_MESSAGE_TYPE (message) & (GST_MESSAGE_ERROR | GST_MESSAGE_EOS))
    g_main_loop_quit (run->loop);
  return G_SOURCE_CONTINUE;
}

static void
feed_tritter (GstElement *appsrc)
{
  double complex unitary[MODES][MODES];

  for (int out = 0; out < MODES; out++)
    for (int in = 0; in < MODES; in++)
      unitary[out][in] = cexp (2 * G_PI * I * out * in / MODES) / sqrt (MODES);
  gst_mc_push_array (appsrc, (const guint8 *) unitary, sizeof unitary, "complex128", (const gsize[]){ MODES, MODES },
                     2);
}

static void
print_patterns (GstElement *appsink)
{
  g_autoptr (GstSample) sample = NULL;

  g_signal_emit_by_name (appsink, "pull-sample", &sample);
  g_autoptr (GBytes) bins = gst_mc_read_column (sample, "bin", NULL, NULL, NULL, NULL);
  g_autoptr (GBytes) values = gst_mc_read_column (sample, "value", NULL, NULL, NULL, NULL);
  g_autoptr (GBytes) errors = gst_mc_read_column (sample, "error", NULL, NULL, NULL, NULL);
  const gint32 (*modes)[MODES] = g_bytes_get_data (bins, NULL);
  const double *value = g_bytes_get_data (values, NULL);
  const double *error = g_bytes_get_data (errors, NULL);

  for (gsize row = 0; row < g_bytes_get_size (values) / sizeof *value; row++)
    g_print ("modes %d %d %d: %.5f +/- %.5f\n", modes[row][0], modes[row][1], modes[row][2], value[row], error[row]);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  g_autoptr (GstElement) pipeline =
      gst_parse_launch ("appsrc name=in ! unitarysrc ! bmctefused name=sampler p=3 bins=pattern "
                        "! histestimate ! appsink name=out wait-on-eos=false",
                        &error);
  if (error != NULL) {
    g_printerr ("%s\n", error->message);
    return 1;
  }
  g_autoptr (GstElement) in = gst_bin_get_by_name (GST_BIN (pipeline), "in");
  g_autoptr (GstElement) sampler = gst_bin_get_by_name (GST_BIN (pipeline), "sampler");
  g_autoptr (GstElement) out = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  Run run = { loop, FALSE };

  g_object_set (sampler, "samples", argc > 1 ? argv[1] : "5e7", NULL);
  gst_bus_add_watch (bus, follow_bus, &run);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  feed_tritter (in);
  g_main_loop_run (loop);
  if (!run.has_failed)
    print_patterns (out);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_remove_watch (bus);
  return run.has_failed;
}
