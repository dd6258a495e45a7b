#include "elements/results/publish.h"
#include "config.h"
#include "elements/base/launchline.h"
#include "elements/base/shard.h"
#include "elements/base/terminal.h"
#include "elements/formats/h5result.h"
#include "elements/formats/version.h"

/* A name that only seemed to hold the shard's number. */
static gboolean
check_no_other_shard (const GstMcSink *sink, GError **error)
{
  const GstMcSchema *own = &sink->schema;
  g_auto (GstMcSchema) found = {};
  g_auto (GstMcSchema) problem = {};
  g_autoptr (GstMcH5Result) earlier = gst_mc_schema_count (own, "shards") > 1
                                          ? gst_mc_h5_result_open (sink->path, own->kind, &found, &problem, NULL)
                                          : NULL;

  return earlier == NULL || !g_str_equal (gst_mc_schema_text (&found, "job"), gst_mc_schema_text (own, "job"))
         || gst_mc_schema_count (&found, "shards") != gst_mc_schema_count (own, "shards")
         || gst_mc_schema_count (&found, "shard") == gst_mc_schema_count (own, "shard")
         || mc_fail (error, MC_ERROR_SETTING, "%s holds another shard of this job; put %%d in its name", sink->path);
}

/* A name in which a script has already put the shard's number is its own too. */
gboolean
gst_mc_sink_open_for_shard (GstMcSink *sink, GError **error)
{
  g_autofree char *number = g_strdup_printf ("%" G_GUINT64_FORMAT, gst_mc_schema_count (&sink->schema, "shard"));
  g_autofree char *pattern =
      g_strdup_printf ("(^|\\D)0*%s(\\D.*)?\\.[^./]*$|(^|\\D)0*%s(/.*)?(?<!\\.h5|\\.hdf5)$", number, number);

  if (!gst_mc_name_has_number (sink->location))
    return gst_mc_schema_count (&sink->schema, "shards") <= 1
                   || g_regex_match_simple (pattern, sink->location, G_REGEX_RAW | G_REGEX_CASELESS, 0)
               ? check_no_other_shard (sink, error)
               : mc_fail (error, MC_ERROR_SETTING,
                          "location=%s: every shard would write this file; put %%d in its name", sink->location);
  g_free (sink->path);
  sink->path = gst_mc_name_with (sink->location, number);
  return gst_mc_output_open (&sink->output, sink->path, sink->is_raw, error);
}

/* A dataset has as many rows for every problem. */
static gboolean
check_not_ragged (const GstMcSink *sink, GError **error)
{
  return sink->schema.kind != GST_MC_TABLE || sink->output.hdf5 == NULL || sink->output.problems <= 1
         || sink->next_unit == gst_mc_schema_count (&sink->schema, "samples_per_problem")
         || mc_fail (
             error, MC_ERROR_INPUT,
             "the last problem has fewer rows than the others, as in a partial file; finish that run, or write text");
}

/* An input that is itself a result has its own. */
static void
record_launch_line (GstMcSink *sink)
{
  GstMcSchema *schema = &sink->schema;
  const char *earlier = gst_mc_schema_text (schema, "launch_line");
  g_autofree char *shard =
      g_strdup_printf ("%" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT, gst_mc_schema_count (schema, "shard"),
                       MAX (1, gst_mc_schema_count (schema, "shards")));
  g_autofree char *line = gst_mc_launch_line (GST_ELEMENT (sink), shard);

  if (*earlier != '\0')
    gst_mc_schema_set_text (schema, "input_launch_line", earlier);
  gst_mc_schema_set_text (schema, "launch_line", line);
}

gboolean
gst_mc_sink_publish (GstMcSink *sink, gboolean complete, GError **error)
{
  const GstMcInfo *info = gst_mc_info_of (sink);
  GstMcSchema *schema = &sink->schema;

  if (complete && !(check_no_other_shard (sink, error) && check_not_ragged (sink, error)))
    return FALSE;
  if (info->finish != NULL && !info->finish (sink, error))
    return FALSE;
  gst_mc_settings_record (sink, info->name, GST_MC_ALL_SETTINGS, schema);
  gst_mc_counters_record (&sink->counters, schema);
  gst_mc_schema_set_count (schema, "format_version", GST_MC_FORMAT_VERSION);
  gst_mc_schema_set_count (schema, "complete", complete);
  gst_mc_schema_set_count (schema, "samples", sink->units);
  if (complete && gst_mc_schema_ended_early (schema, sink->units)) {
    gst_mc_schema_set_count (schema, "stopped_early", TRUE);
    gst_mc_schema_set_count (schema, "samples_per_problem", sink->units);
  }
  gst_mc_schema_set_count (schema, "resumed_samples", sink->resumed);
  gst_structure_remove_field (schema->facts, "sequential");
  record_launch_line (sink);
  gst_mc_schema_set_text (schema, "software", PACKAGE " " VERSION);
  if (!gst_structure_has_field (schema->facts, "device"))
    gst_mc_schema_set_text (schema, "device", "cpu");
  /* Until a buffer has arrived, the creator may still be writing the run's times. */
  const gboolean has_worked = sink->units > sink->resumed;
  if (sink->run != NULL)
    gst_structure_set (schema->facts, "setup_seconds", G_TYPE_DOUBLE, has_worked ? sink->run->setup_seconds : 0.,
                       "seconds", G_TYPE_DOUBLE,
                       has_worked ? (double) (sink->arrival - sink->run->working_since) / G_USEC_PER_SEC : 0., NULL);
  if (!gst_mc_output_publish (&sink->output, schema->facts, complete, error))
    return FALSE;
  if (complete) {
    gst_mc_checkpoint_remove (&sink->checkpoint);
    gst_mc_terminal_summarise (sink->path, schema);
  }
  return TRUE;
}
