/* repeat COUNT LINE...: plays a launch line once to warm up, and then prints the median wall time of COUNT more plays.
 * It is for streams that end too soon to be timed beside the start of a process. */
#include "kernels/core/device.h"
#include "kernels/core/type.h"

#include <gst/gst.h>

static double
play (const char *const *line)
{
  g_autoptr (GstElement) pipeline = gst_object_ref_sink (gst_parse_launchv ((const char **) line, NULL));
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_auto (McScratch) word = { 0 };
  McDevice device;
  guint32 copy = 0;

  if (!mc_device_open (&device, "auto", 0, NULL) || !mc_scratch_alloc (&word, &device, sizeof copy, NULL))
    g_error ("there is no device");
  const gint64 began = g_get_monotonic_time ();
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) end =
      gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  /* A sink that reads nothing does not wait for the device. */
  if (GST_MESSAGE_TYPE (end) != GST_MESSAGE_EOS || !mc_device_download (&device, &copy, word.data, sizeof copy, NULL))
    g_error ("the pipeline failed");
  const double seconds = (double) (g_get_monotonic_time () - began) / G_USEC_PER_SEC;
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return seconds;
}

static int
compare (const void *left, const void *right)
{
  return mc_type_compare (MC_FLOAT64, left, right);
}

int
main (int argc, char **argv)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (double));
  guint64 count = 0;

  gst_init (&argc, &argv);
  if (argc < 3 || !g_ascii_string_to_unsigned (argv[1], 10, 1, 1000, &count, NULL))
    g_error ("usage: repeat COUNT LINE...");
  play ((const char *const *) argv + 2);
  while (times->len < count)
    g_array_append_vals (times, &(double){ play ((const char *const *) argv + 2) }, 1);
  g_array_sort (times, compare);
  g_print ("%.9f\n", g_array_index (times, double, count / 2));
  return 0;
}
