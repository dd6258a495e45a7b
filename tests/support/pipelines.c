#include "tests/support/pipelines.h"

#include <glib/gstdio.h>

static char *folder;

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* GLib abandons its first table of quarks when it fills, which the stock plugins' names nearly do alone. So the leak
 * check passes over what libraries allocate as they are loaded, before this program's constructors. */
[[gnu::used, gnu::section (".preinit_array")]] static void (*const pause_leak_check) (void) = __lsan_disable;

[[gnu::constructor]] static void
resume_leak_check (void)
{
  __lsan_enable ();
}
#endif

void
start_tests (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  gst_init (argc, argv);
  folder = g_dir_make_tmp ("mc-test-XXXXXX", NULL);
  g_assert_cmpint (g_chdir (folder), ==, 0);
  g_setenv ("GST_MC_DEVICE", "cpu", TRUE);
}

int
run_tests (void)
{
  const int status = g_test_run ();
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);

  for (const char *name = NULL; (name = g_dir_read_name (files)) != NULL;)
    (void) g_remove (name);
  g_rmdir (folder);
  g_free (folder);
  return status;
}

gboolean
require_gpu (McDevice *gpu)
{
  g_autoptr (GError) error = NULL;

  if (!mc_device_open (gpu, "cuda", 0, &error))
    g_test_skip (error->message);
  return error == NULL;
}

static void
run_on_gpu (gconstpointer test)
{
  McDevice gpu;

  if (!require_gpu (&gpu))
    return;
  g_setenv ("GST_MC_DEVICE", "cuda", TRUE);
  ((GTestFunc) test) ();
  g_setenv ("GST_MC_DEVICE", "cpu", TRUE);
}

void
add_pipeline_test (const char *path, GTestFunc test)
{
  g_autofree char *cpu = g_strconcat (path, "/cpu", NULL);
  g_autofree char *cuda = g_strconcat (path, "/cuda", NULL);

  g_test_add_func (cpu, test);
  g_test_add_data_func (cuda, (gconstpointer) test, run_on_gpu);
}

char *
data_file (const char *name)
{
  const char *data = g_getenv ("MC_TEST_DATA");

  if (data != NULL && g_file_test (data, G_FILE_TEST_IS_DIR))
    return g_build_filename (data, name, NULL);
  g_test_skip ("the meson option 'data' names no folder");
  return NULL;
}

static GstElement *
parse_arguments (const char *format, va_list arguments)
{
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  g_autoptr (GError) error = NULL;
  GstElement *pipeline = gst_parse_launch (line, &error);

  g_test_message ("%s", line);
  g_assert_no_error (error);
  return gst_object_ref_sink (pipeline);
}

GstElement *
parse_line (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  GstElement *pipeline = parse_arguments (format, arguments);
  va_end (arguments);
  return pipeline;
}

char *
finish_pipeline (GstElement *pipeline)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstMessage) message =
      gst_bus_timed_pop_filtered (bus, 300 * GST_SECOND, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  g_autoptr (GError) error = NULL;

  g_assert_nonnull (message);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_flushing (bus, TRUE);
  gst_bus_set_flushing (bus, FALSE);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
    return NULL;
  gst_message_parse_error (message, &error, NULL);
  return g_strdup (error->message);
}

void
run_line (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autoptr (GstElement) pipeline = parse_arguments (format, arguments);
  va_end (arguments);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autofree char *failure = finish_pipeline (pipeline);
  g_assert_cmpstr (failure, ==, NULL);
}

void
assert_refused (const char *line, const char *cause)
{
  g_autoptr (GstElement) pipeline = parse_line ("%s", line);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autofree char *failure = finish_pipeline (pipeline);
  if (failure == NULL || strstr (failure, cause) == NULL)
    g_error ("%s: expected '%s' but got '%s'", line, cause, failure != NULL ? failure : "success");
}
