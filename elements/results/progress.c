#include "elements/results/progress.h"

/* The time between checkpoints, at least, in units of the time that one takes. */
#define PATIENCE 200
/* What is expected of one that has not been timed yet. */
#define MICROSECONDS_PER_BYTE 4e-3

static gpointer
make_category (gpointer data G_GNUC_UNUSED)
{
  GstDebugCategory *category = NULL;

  GST_DEBUG_CATEGORY_INIT (category, "mccheckpoint", 0, "Checkpoints");
  return category;
}

static GstDebugCategory *
category (void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once (&once, make_category, NULL);
}

GstMcPlace
gst_mc_sink_place (const GstMcSink *sink)
{
  if (sink->last_problem + 1 < (gint64) sink->output.problems
      && sink->next_unit == gst_mc_schema_count (&sink->schema, "samples_per_problem"))
    return (GstMcPlace){ sink->last_problem + 1, sink->first_unit };
  return (GstMcPlace){ MAX (sink->last_problem, 0), sink->first_unit + sink->next_unit };
}

static GVariant *
pack_counters (const GstMcCounters *counters)
{
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(sdbbms)"));

  for (const GstMcCounter *each = counters->each; each < counters->each + counters->count; each++)
    g_variant_builder_add (&all, "(sdbbms)", each->name, each->value, each->is_whole, each->is_finding, each->text);
  return g_variant_builder_end (&all);
}

static void
unpack_counters (GstMcCounters *counters, GVariant *packed)
{
  for (gsize i = 0; i < g_variant_n_children (packed); i++) {
    GstMcCounter each = {};

    g_variant_get_child (packed, i, "(&sdbbm&s)", &each.name, &each.value, &each.is_whole, &each.is_finding,
                         &each.text);
    each.name = g_intern_string (each.name);
    each.text = g_intern_string (each.text);
    gst_mc_counters_add (counters, each);
  }
}

static void
note_time (GstMcSink *sink, gint64 began)
{
  sink->last_saved = g_get_monotonic_time ();
  sink->saving_took = sink->last_saved - began;
}

void
gst_mc_sink_checkpoint (GstMcSink *sink)
{
  const GstMcInfo *info = gst_mc_info_of (sink);
  const gint64 began = g_get_monotonic_time ();
  g_autoptr (GError) error = NULL;

  if (sink->checkpoint.path == NULL || (sink->units == 0 && sink->memo == NULL)
      || gst_mc_counters_find (&sink->counters, "stopped_early") != NULL)
    return;
  GVariant *state =
      g_variant_new ("(txt@a(sdbbms)mvmv)", sink->units, sink->last_problem, sink->next_unit,
                     pack_counters (&sink->counters), sink->memo, info->save != NULL ? info->save (sink) : NULL);
  const gboolean failed_before = sink->has_failed_to_save;
  sink->has_failed_to_save = !gst_mc_checkpoint_save (&sink->checkpoint, &sink->output, state, &error);
  if (sink->has_failed_to_save && !failed_before) {
    g_prefix_error (&error, "cannot save a checkpoint of %s: ", sink->path);
    gst_mc_warn (sink, error->message);
  }
  GST_CAT_INFO_OBJECT (category (), sink, "saved in %.4f s", gst_mc_seconds_since (began));
  note_time (sink, began);
}

void
gst_mc_sink_checkpoint_if_due (GstMcSink *sink)
{
  const double waited = (double) (g_get_monotonic_time () - sink->last_saved);
  const double cost = MAX ((double) sink->saving_took, MICROSECONDS_PER_BYTE * (double) sink->held_bytes);

  if (waited >= sink->interval * G_USEC_PER_SEC
      && (waited >= PATIENCE * cost || gst_mc_settings_given (sink, "checkpoint")))
    gst_mc_sink_checkpoint (sink);
}

static gboolean
unpack (GstMcSink *sink, GVariant *state, GError **error)
{
  g_autoptr (GVariant) counters = NULL;
  g_autoptr (GVariant) own = NULL;
  g_autofree char *news = NULL;

  g_variant_get (state, "(txt@a(sdbbms)mvmv)", &sink->units, &sink->last_problem, &sink->next_unit, &counters,
                 &sink->memo, &own);
  unpack_counters (&sink->counters, counters);
  sink->resumed = sink->units;
  news = g_strdup_printf ("%s: resuming from its checkpoint, with %" G_GUINT64_FORMAT " samples done", sink->path,
                          sink->units);
  gst_mc_inform (sink, news);
  return own == NULL || gst_mc_info_of (sink)->restore (sink, own, error);
}

static gboolean
stop_requested (gpointer sink)
{
  return !gst_mc_sink_may_continue (sink, NULL);
}

static void
name_checkpoint (GstMcSink *sink)
{
  const GstMcSchema *schema = &sink->schema;
  g_autoptr (GstStructure) own = gst_structure_new_empty ("settings");

  gst_mc_settings_record (sink, gst_mc_info_of (sink)->name, GST_MC_JOB_SETTINGS, &(GstMcSchema){ .facts = own });
  g_autofree char *settings = gst_structure_to_string (own);
  g_autofree char *key =
      g_strdup_printf ("%s %" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT " %s %d %s", gst_mc_schema_text (schema, "job"),
                       gst_mc_schema_count (schema, "shard"), gst_mc_schema_count (schema, "shards"),
                       gst_mc_info_of (sink)->name, sink->output.text != NULL, settings);
  gst_mc_checkpoint_init (&sink->checkpoint, sink->output.spool.destination, key);
}

gboolean
gst_mc_sink_resume (GstMcSink *sink, GError **error)
{
  g_autoptr (GVariant) state = NULL;
  g_autoptr (GError) failure = NULL;

  if (sink->interval == 0 || sink->schema.kind == GST_MC_PROBLEM || gst_mc_schema_count (&sink->schema, "sequential")
      || *gst_mc_schema_text (&sink->schema, "job") == '\0')
    return TRUE;
  name_checkpoint (sink);
  const gboolean is_loaded = gst_mc_checkpoint_load (&sink->checkpoint, &sink->output,
                                                     &(McStop){ stop_requested, sink, NULL }, &state, &failure);
  note_time (sink, g_get_monotonic_time ());
  if (is_loaded)
    return state == NULL || unpack (sink, state, error);
  if (!g_error_matches (failure, MC_ERROR, MC_ERROR_INPUT)) {
    g_propagate_error (error, g_steal_pointer (&failure));
    return FALSE;
  }
  g_prefix_error (&failure, "starting again, because the checkpoint %s is damaged: ", sink->checkpoint.path);
  gst_mc_warn (sink, failure->message);
  gst_mc_output_clear (&sink->output);
  return gst_mc_output_open (&sink->output, sink->path, sink->is_raw, error);
}
