#include "elements/base/terminal.h"

#include <math.h>
#include <unistd.h>

#define QUIET_SECONDS 1
#define BAR_WIDTH 12
/* gst-launch prints the time in the first columns of the same line. */
#define PAST_THE_TIME "\033[32C"
#define ERASE_REST "\033[K"
#define MINUTE 60
#define HOUR 3600
#define DAY 86400

/* The facts that say most about a result, where it has them. */
static const char *const headlines[] = {
  "integral",      "best_objective", "success_probability",   "chi_squared", "xeb",
  "log_ratio_sum", "attempts",       "effective_sample_size", NULL
};

static gboolean
is_quiet (void)
{
  g_autofree char *arguments = NULL;
  gsize length = 0;

  g_file_get_contents ("/proc/self/cmdline", &arguments, &length, NULL);
  for (gsize at = 0; at < length; at += strlen (arguments + at) + 1)
    if (g_regex_match_simple ("^(--quiet|-[a-z]*q[a-z]*)$", arguments + at, G_REGEX_RAW, 0))
      return TRUE;
  return FALSE;
}

static gpointer
look_for_terminal (gpointer found)
{
  const gboolean is_launched = g_strcmp0 (g_get_prgname (), "gst-launch-1.0") == 0;
  return is_launched && isatty (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0 && !is_quiet () ? found
                                                                                                             : NULL;
}

static gboolean
has_terminal (void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once (&once, look_for_terminal, &once) != NULL;
}

static void
append_duration (GString *line, double seconds)
{
  if (seconds < 2 * MINUTE)
    g_string_append_printf (line, "%.0f s", ceil (seconds));
  else if (seconds < 2 * HOUR)
    g_string_append_printf (line, "%.0f min", seconds / MINUTE);
  else if (seconds < 2 * DAY)
    g_string_append_printf (line, "%.1f h", seconds / HOUR);
  else
    g_string_append_printf (line, "%.3g days", seconds / DAY);
}

void
gst_mc_terminal_show (const GstMcReading *reading, gboolean has_rate)
{
  if (reading->seconds < QUIET_SECONDS || !has_terminal ())
    return;
  g_autoptr (GString) line = g_string_new (NULL);

  if (isinf (reading->total)) {
    g_string_append_printf (line, "%.3g done", floor (reading->done));
  } else {
    g_string_append_c (line, '[');
    for (int place = 1; place <= BAR_WIDTH; place++)
      g_string_append_c (line, place <= round (gst_mc_reading_share (reading) * BAR_WIDTH) ? '#' : '.');
    g_string_append_printf (line, "] %.0f%%", floor (100 * gst_mc_reading_share (reading)));
  }
  if (has_rate)
    g_string_append_printf (line, ", %.3g/s", reading->rate);
  if (isfinite (reading->seconds_left)) {
    g_string_append (line, ", ");
    append_duration (line, reading->seconds_left);
    g_string_append (line, " left");
  }
  g_printerr ("\r%s%s" ERASE_REST "\r", reading->is_watched ? PAST_THE_TIME : "", line->str);
}

static gboolean
read_number (const GstMcSchema *result, const char *fact, double *number)
{
  guint64 count = 0;

  if (!gst_structure_get_uint64 (result->facts, fact, &count))
    return gst_structure_get_double (result->facts, fact, number);
  *number = (double) count;
  return TRUE;
}

static void
append_findings (GString *text, const GstMcSchema *result)
{
  const char *separator = "\n  ";

  for (const char *const *fact = headlines; *fact != NULL; fact++) {
    g_autofree char *its_error = g_strconcat (*fact, "_error", NULL);
    double value = 0;

    /* Without weights, that is the number of samples. */
    if (!read_number (result, *fact, &value)
        || (g_str_equal (*fact, "effective_sample_size") && !gst_mc_schema_count (result, "weighted")))
      continue;
    g_string_append_printf (text, "%s%s = %.10g", separator, *fact, value);
    if (read_number (result, its_error, &value))
      g_string_append_printf (text, " +/- %.2g", value);
    separator = ", ";
  }
}

void
gst_mc_terminal_summarise (const char *name, const GstMcSchema *result)
{
  if (!has_terminal ())
    return;
  const guint64 samples = gst_mc_schema_count (result, "samples");
  const guint64 fresh = samples - gst_mc_schema_count (result, "resumed_samples");
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  double seconds = 0;

  g_string_printf (text, "%s: %" G_GUINT64_FORMAT " %s%s", valid, samples,
                   result->kind == GST_MC_PROBLEM ? "problem" : "sample", samples == 1 ? "" : "s");
  if (read_number (result, "seconds", &seconds) && seconds > 0)
    g_string_append_printf (text, " in %.3g s", seconds);
  if (seconds > 0 && fresh > 1)
    g_string_append_printf (text, " (%.3g/s)", (double) fresh / seconds);
  g_string_append_printf (text, " on %s", gst_mc_schema_text (result, "device"));
  if (read_number (result, "setup_seconds", &seconds) && seconds >= QUIET_SECONDS)
    g_string_append_printf (text, ", after %.3g s of preparation", seconds);
  append_findings (text, result);
  g_printerr ("\r" ERASE_REST "%s\n", text->str);
}
