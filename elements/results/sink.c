#include "elements/results/sink.h"
#include "elements/base/shard.h"
#include "elements/base/stage.h"
#include "elements/results/progress.h"
#include "elements/results/publish.h"

G_DEFINE_ABSTRACT_TYPE (GstMcSink, gst_mc_sink, GST_TYPE_BASE_SINK)

static gboolean
is_open (const GstMcSink *sink)
{
  return sink->output.spool.path != NULL;
}

static void
abandon (GstMcSink *sink)
{
  if (gst_mc_info_of (sink)->stop != NULL)
    gst_mc_info_of (sink)->stop (sink);
  gst_mc_output_clear (&sink->output);
  gst_mc_checkpoint_clear (&sink->checkpoint);
  g_clear_pointer (&sink->memo, g_variant_unref);
  sink->is_described = sink->has_failed_to_save = FALSE;
  sink->units = sink->resumed = sink->held_bytes = 0;
  sink->last_problem = -1;
  sink->next_unit = 0;
  sink->counters.count = 0;
  sink->has_ended = TRUE;
}

static gboolean
fail (GstMcSink *sink, GError **error)
{
  if (g_error_matches (*error, MC_ERROR, MC_ERROR_OUTPUT))
    g_prefix_error (error, "cannot write %s: ", sink->path != NULL ? sink->path : sink->location);
  gst_mc_report (sink, sink->run, *error);
  abandon (sink);
  return FALSE;
}

static gboolean
begin (GstMcSink *sink, GError **error)
{
  abandon (sink);
  g_clear_pointer (&sink->run, gst_mc_run_unref);
  sink->has_ended = FALSE;
  if (sink->location == NULL || *sink->location == '\0')
    return mc_fail (error, MC_ERROR_SETTING, "location is not set");
  g_free (sink->path);
  sink->path = g_strdup (sink->location);
  return gst_mc_name_has_number (sink->location) || gst_mc_output_open (&sink->output, sink->path, sink->is_raw, error);
}

static gboolean
record_problem (GstMcSink *sink, const GstMcTable *problem, GError **error)
{
  const GstMcColumn label = { .name = "problem", .type = MC_INT64 };

  for (const GstMcColumn *column = problem->columns; column < problem->columns + problem->count; column++) {
    /* A state may be hundreds of gigabytes, and is written only by the sink that it is sent to. */
    if (g_str_equal (column->name, "state"))
      continue;
    gconstpointer values = gst_mc_table_fetch (problem, column->name, error);
    if (values == NULL
        || !gst_mc_output_array (&sink->output, "inputs", column, values, gst_mc_column_width (column), error))
      return FALSE;
  }
  return sink->output.problems <= 1 || gst_mc_output_array (&sink->output, "", &label, &sink->last_problem, 1, error);
}

static gint64
problem_of (const GstMcSink *sink, const GstMcTable *table)
{
  return sink->schema.kind == GST_MC_PROBLEM ? (gint64) table->first : gst_mc_table_problem_index (table);
}

/* Whether nothing is missing between what has arrived and these rows. */
static gboolean
follows (const GstMcSink *sink, const GstMcTable *table)
{
  const gboolean whole_problems = sink->schema.kind == GST_MC_PROBLEM;

  if (problem_of (sink, table) == sink->last_problem)
    return table->first == sink->first_unit + sink->next_unit;
  return problem_of (sink, table) == sink->last_problem + 1
         && (whole_problems
             || (table->first == sink->first_unit
                 && (sink->units == 0
                     || sink->next_unit == gst_mc_schema_count (&sink->schema, "samples_per_problem"))));
}

/* After a tee, the work is taken up where the sink with the least has it. */
static gboolean
is_held (const GstMcSink *sink, const GstMcTable *table)
{
  return sink->resumed > 0 && sink->units == sink->resumed
         && gst_mc_place_compare (gst_mc_place_of (table), gst_mc_sink_place (sink)) < 0;
}

static void
keep_memo (GstMcSink *sink, GVariant *memo)
{
  g_clear_pointer (&sink->memo, g_variant_unref);
  sink->memo = memo != NULL ? g_variant_ref (memo) : NULL;
}

static gboolean
take (GstMcSink *sink, GstMcTable *table, GError **error)
{
  const gboolean is_new = problem_of (sink, table) != sink->last_problem;

  sink->arrival = 0;
  if (!gst_mc_info_of (sink)->process (sink, table, error))
    return FALSE;
  if (is_new && table->problem != NULL)
    gst_mc_counters_merge (&sink->counters, &gst_mc_table_of (table->problem)->counters);
  sink->units += table->units;
  gst_mc_counters_merge (&sink->counters, &table->counters);
  sink->next_unit = table->first + table->units - sink->first_unit;
  keep_memo (sink, table->memo);
  sink->last_problem = problem_of (sink, table);
  sink->arrival = sink->arrival != 0 ? sink->arrival : g_get_monotonic_time ();
  if (sink->schema.kind == GST_MC_PROBLEM)
    return record_problem (sink, table, error);
  return !is_new || table->problem == NULL || record_problem (sink, gst_mc_table_of (table->problem), error);
}

/* In place of GstBaseSink's, which holds the first buffer until it plays and so starves the other branches of a tee.
 * Creators pause by themselves. */
static GstFlowReturn
chain (GstPad *pad G_GNUC_UNUSED, GstObject *parent, GstBuffer *taken)
{
  GstMcSink *sink = (GstMcSink *) parent;
  g_autoptr (GstBuffer) buffer = taken;
  g_autoptr (GError) error = NULL;

  if (!is_open (sink))
    return GST_FLOW_ERROR;
  GstMcTable *table = gst_mc_expect_table (buffer, &sink->schema, &error);
  if (table != NULL && is_held (sink, table))
    return GST_FLOW_OK;
  if (table != NULL && !follows (sink, table)) {
    gst_mc_report_new (sink, sink->run, MC_ERROR_INPUT,
                       "rows were lost on the way here, after %" G_GUINT64_FORMAT " samples", sink->units);
    return GST_FLOW_ERROR;
  }
  if (table != NULL && take (sink, table, &error)) {
    gst_mc_sink_checkpoint_if_due (sink);
    return GST_FLOW_OK;
  }
  if (g_error_matches (error, MC_ERROR, MC_ERROR_INTERRUPTED))
    return GST_PAD_IS_FLUSHING (sink->base.sinkpad) ? GST_FLOW_FLUSHING : GST_FLOW_OK;
  fail (sink, &error);
  return GST_FLOW_ERROR;
}

static gboolean
take_remainder (GstMcSink *sink, GError **error)
{
  g_autoptr (GstBuffer) remainder =
      sink->schema.kind == GST_MC_HISTOGRAM ? gst_mc_stage_ask_remainder (sink->base.sinkpad) : NULL;
  return remainder == NULL || !follows (sink, gst_mc_table_of (remainder))
         || take (sink, gst_mc_table_of (remainder), error);
}

/* At the end of the stream, or when the pipeline stops without one. */
static void
conclude (GstMcSink *sink)
{
  const gboolean has_all = gst_mc_run_is_complete (sink->run, sink->units)
                           || gst_mc_counters_find (&sink->counters, "stopped_early") != NULL;
  const gboolean complete =
      has_all
      || (sink->is_described && gst_mc_schema_count (&sink->schema, "endless") && !gst_mc_run_has_failed (sink->run));
  g_autoptr (GError) error = NULL;

  if (sink->has_ended)
    return;
  const gboolean is_taken = has_all || !sink->is_described || take_remainder (sink, &error);
  if (is_taken && !complete)
    gst_mc_sink_checkpoint (sink);
  if (!is_taken || (sink->units > 0 && !gst_mc_sink_publish (sink, complete, &error))) {
    fail (sink, &error);
    return;
  }
  const char *hint =
      sink->checkpoint.path != NULL && !sink->has_failed_to_save && (sink->units > 0 || sink->memo != NULL)
          ? "; the same line carries on from here"
          : "";
  if (sink->units == 0)
    error = g_error_new (MC_ERROR, MC_ERROR_INTERRUPTED, "interrupted before any result; %s is untouched%s", sink->path,
                         hint);
  else if (!complete)
    error = g_error_new (MC_ERROR, MC_ERROR_INTERRUPTED,
                         "interrupted; %s is untouched, and the %" G_GUINT64_FORMAT
                         " samples that arrived are in %s.partial%s",
                         sink->path, sink->units, sink->output.spool.destination, hint);
  if (error != NULL && !gst_mc_run_has_failed (sink->run))
    gst_mc_report (sink, NULL, error);
  else if (error != NULL && sink->units > 0)
    gst_element_post_message (GST_ELEMENT (sink), gst_message_new_warning (GST_OBJECT (sink), error, NULL));
  abandon (sink);
}

static gboolean
describe (GstMcSink *sink, GstEvent *event, GError **error)
{
  const GstMcInfo *info = gst_mc_info_of (sink);
  GstCaps *caps = NULL;

  gst_event_parse_caps (event, &caps);
  if (sink->has_ended || sink->is_described)
    return TRUE;
  if (!gst_mc_schema_from_caps (&sink->schema, caps, info->takes, error) || !gst_mc_sink_open_for_shard (sink, error))
    return FALSE;
  sink->first_unit = gst_mc_schema_count (&sink->schema, "first_sample");
  sink->output.problems = MAX (1, gst_mc_schema_count (&sink->schema, "problems"));
  sink->output.modes = gst_mc_schema_count (&sink->schema, "modes");
  sink->is_described = info->describe (sink, &sink->schema, error) && gst_mc_sink_resume (sink, error);
  return sink->is_described;
}

static void
note_progress (GstMcSink *sink, GstEvent *event)
{
  GstMcPlace place = {};
  GVariant *memo = gst_mc_progress_parse (event, &place);

  if (memo != NULL && sink->is_described && gst_mc_place_compare (place, gst_mc_sink_place (sink)) == 0) {
    keep_memo (sink, memo);
    gst_mc_sink_checkpoint_if_due (sink);
  }
}

static gboolean
follow_run (GstMcSink *sink, GstEvent *event, GError **error)
{
  g_autoptr (GstMcRun) run = gst_mc_run_of (event);

  if (sink->run != NULL && run != sink->run)
    return mc_fail (error, MC_ERROR_INPUT, "is given a second run, but a file holds one");
  if (sink->run == NULL)
    sink->run = g_steal_pointer (&run);
  return TRUE;
}

static gboolean
handle_event (GstBaseSink *base, GstEvent *event)
{
  GstMcSink *sink = (GstMcSink *) base;
  g_autoptr (GError) error = NULL;

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    follow_run (sink, event, &error);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS)
    describe (sink, event, &error);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    begin (sink, &error);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_EOS)
    conclude (sink);
  else
    note_progress (sink, event);

  if (error == NULL)
    return GST_BASE_SINK_CLASS (gst_mc_sink_parent_class)->event (base, event);
  gst_event_unref (event);
  return fail (sink, &error);
}

/* GstBaseSink would hold EOS while paused, and a tee's later branches may need it in order to pause. */
static GstFlowReturn
wait_for_nothing (GstBaseSink *base G_GNUC_UNUSED, GstEvent *event G_GNUC_UNUSED)
{
  return GST_FLOW_OK;
}

static gboolean
handle_query (GstBaseSink *base, GstQuery *query)
{
  const GstMcSink *sink = (GstMcSink *) base;

  if (GST_QUERY_IS_SERIALIZED (query)) {
    gst_mc_load_answer (query,
                        (GstMcLoad){ .host_seconds = sink->seconds_per_row, .reports = TRUE, .summarises = TRUE });
    /* Unlike buffers and events, queries still reach a pad that has been stopped. */
    if (!GST_PAD_IS_FLUSHING (base->sinkpad) && sink->is_described)
      gst_mc_resume_answer (query, gst_mc_sink_place (sink), sink->memo);
  }
  return GST_BASE_SINK_CLASS (gst_mc_sink_parent_class)->query (base, query);
}

gboolean
gst_mc_sink_may_continue (GstMcSink *sink, GError **error)
{
  return (!GST_PAD_IS_FLUSHING (sink->base.sinkpad) && !gst_mc_run_should_stop (sink->run))
         || mc_fail (error, MC_ERROR_INTERRUPTED, "interrupted; %s is untouched", sink->path);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange change)
{
  GstMcSink *sink = (GstMcSink *) element;
  g_autoptr (GError) error = NULL;

  if (change == GST_STATE_CHANGE_READY_TO_PAUSED && !(gst_mc_start (sink, &error) && begin (sink, &error))) {
    fail (sink, &error);
    return GST_STATE_CHANGE_FAILURE;
  }
  sink->has_played |= change == GST_STATE_CHANGE_PAUSED_TO_PLAYING;
  const GstStateChangeReturn result = GST_ELEMENT_CLASS (gst_mc_sink_parent_class)->change_state (element, change);
  if (change == GST_STATE_CHANGE_PAUSED_TO_READY) {
    /* A pipeline that neither played nor failed was never asked for a result. */
    if (sink->has_played || gst_mc_run_has_failed (sink->run))
      conclude (sink);
    sink->has_played = FALSE;
    abandon (sink);
    gst_mc_schema_clear (&sink->schema);
    g_clear_pointer (&sink->run, gst_mc_run_unref);
  }
  return result;
}

/* GstBaseSink would answer from the clock. */
static gboolean
answer_application (GstElement *element, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_POSITION || GST_QUERY_TYPE (query) == GST_QUERY_DURATION)
    return gst_pad_peer_query (GST_BASE_SINK_PAD (element), query);
  return GST_ELEMENT_CLASS (gst_mc_sink_parent_class)->query (element, query);
}

static void
finalize (GObject *object)
{
  g_free (((GstMcSink *) object)->path);
  G_OBJECT_CLASS (gst_mc_sink_parent_class)->finalize (object);
}

static void
gst_mc_sink_class_init (GstMcSinkClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
  GST_ELEMENT_CLASS (class)->change_state = change_state;
  GST_ELEMENT_CLASS (class)->query = answer_application;
  class->event = handle_event;
  class->wait_event = wait_for_nothing;
  class->query = handle_query;
}

static void
gst_mc_sink_init (GstMcSink *sink)
{
  gst_pad_set_chain_function (sink->base.sinkpad, chain);
  gst_pad_set_chain_list_function (sink->base.sinkpad, NULL);
  gst_base_sink_set_async_enabled (&sink->base, FALSE);
  gst_base_sink_set_sync (&sink->base, FALSE);
}
