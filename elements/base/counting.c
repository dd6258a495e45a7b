/* How a stage counts rows into a histogram, and hands over its increments. */
#include "elements/base/stage.h"

gboolean
gst_mc_stage_reduce (GstMcStage *stage, GstMcBins *bins, const GstMcSchema *rows, GError **error)
{
  stage->reducer = gst_mc_reducer_new (bins, rows, &stage->output, error);
  if (stage->reducer == NULL)
    return FALSE;
  if (bins->kind != MC_BINS_LINEAR && gst_mc_settings_given (stage, "num-bins"))
    return mc_fail (error, MC_ERROR_SETTING, "num-bins is only for bins=linear, not %s", mc_bins_names[bins->kind]);
  stage->cost += mc_binning_cost (&stage->reducer->binning);
  return TRUE;
}

gboolean
gst_mc_stage_collect (GstMcStage *stage, GstMcBins bins, const GstMcSchema *rows, GstMcCollect collect,
                      const char *message, GError **error)
{
  const GstMcSchema values = { GST_MC_TABLE, 1, { { .name = "value", .type = MC_FLOAT64 } }, stage->output.facts };

  stage->reducer = gst_mc_reducer_new (&bins, rows != NULL ? rows : &values, &stage->output, error);
  if (stage->reducer == NULL)
    return FALSE;
  stage->reducer->collect = collect;
  stage->reducer->collector = stage;
  stage->reducer->message = message;
  return TRUE;
}

void
gst_mc_stage_conclude (GstMcStage *stage, guint64 unused)
{
  stage->reducer->units -= unused;
  stage->reducer->has_concluded = TRUE;
  gst_mc_counters_set_count (&stage->reducer->counters, "stopped_early", TRUE);
}

/* NULL if there is nothing to hand over. */
static gboolean
take_increment (GstMcStage *stage, GstBuffer **increment, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stage->counting);

  if (stage->unsent == NULL && stage->reducer != NULL && !gst_mc_reducer_drain (stage->reducer, &stage->unsent, error))
    return FALSE;
  *increment = stage->unsent != NULL ? gst_buffer_ref (stage->unsent) : NULL;
  return TRUE;
}

void
gst_mc_stage_post_findings (GstMcStage *stage, const char *name, const GstMcTable *table)
{
  GstMcSchema findings = { .facts = gst_structure_new_empty (name) };

  gst_mc_schema_set_count (&findings, "samples", table->first + table->units);
  gst_mc_counters_record (&table->counters, &findings);
  gst_element_post_message (&stage->element, gst_message_new_element (GST_OBJECT (stage), findings.facts));
}

GstFlowReturn
gst_mc_stage_drain (GstMcStage *stage)
{
  g_autoptr (GError) error = NULL;
  GstBuffer *increment = NULL;

  if (!take_increment (stage, &increment, &error))
    return gst_mc_stage_fail (stage, error);
  if (increment == NULL)
    return GST_FLOW_OK;
  if (stage->reducer != NULL && stage->reducer->message != NULL)
    gst_mc_stage_post_findings (stage, stage->reducer->message, gst_mc_table_of (increment));
  const GstFlowReturn flow = gst_pad_push (stage->srcpad, increment);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stage->counting);
  if (flow == GST_FLOW_OK)
    gst_clear_buffer (&stage->unsent);
  return flow;
}

GstBuffer *
gst_mc_stage_ask_remainder (GstPad *sinkpad)
{
  g_autoptr (GstQuery) query = gst_query_new_custom (GST_QUERY_CUSTOM, gst_structure_new_empty ("mc-remainder"));
  GstBuffer *remainder = NULL;

  if (gst_pad_peer_query (sinkpad, query))
    gst_structure_get (gst_query_get_structure (query), "buffer", GST_TYPE_BUFFER, &remainder, NULL);
  return remainder;
}

gboolean
gst_mc_stage_answer_remainder (GstMcStage *stage, GstQuery *query)
{
  g_autoptr (GstBuffer) increment = NULL;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CUSTOM
      || !gst_structure_has_name (gst_query_get_structure (query), "mc-remainder"))
    return FALSE;
  take_increment (stage, &increment, NULL);
  gst_structure_set (gst_query_writable_structure (query), "buffer", GST_TYPE_BUFFER, increment, NULL);
  return TRUE;
}

/* A sink cannot finish pausing until a buffer reaches it. */
static gboolean
is_pausing (GstMcStage *stage)
{
  GST_OBJECT_LOCK (stage);
  const gboolean pausing = GST_STATE (stage) != GST_STATE_PLAYING;
  GST_OBJECT_UNLOCK (stage);
  return pausing;
}

/* A tee would pass the answer EOS on, and so cut its other branches short. */
static GstFlowReturn
answer_when_done (GstElement *element)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "sink");
  g_autoptr (GstPad) peer = pad != NULL ? gst_pad_get_peer (pad) : NULL;
  g_autoptr (GstElement) before = peer != NULL ? gst_pad_get_parent_element (peer) : NULL;

  if (pad == NULL)
    return GST_FLOW_EOS;
  return before != NULL && before->numsrcpads == 1 ? answer_when_done (before) : GST_FLOW_OK;
}

/* A creator sends its own EOS. */
static GstFlowReturn
end_early (GstMcStage *stage)
{
  const GstFlowReturn flow = gst_mc_stage_drain (stage);

  if (flow == GST_FLOW_OK && stage->sinkpad != NULL && !GST_PAD_IS_EOS (stage->srcpad))
    gst_pad_push_event (stage->srcpad, gst_event_new_eos ());
  return flow == GST_FLOW_OK ? answer_when_done (&stage->element) : flow;
}

GstFlowReturn
gst_mc_stage_count (GstMcStage *stage, GstMcTable *table)
{
  g_autoptr (GError) error = NULL;
  if (stage->reducer->has_concluded)
    return answer_when_done (&stage->element);
  g_mutex_lock (&stage->counting);
  const gboolean continues = gst_mc_reducer_continues (stage->reducer, table)
                             && gst_mc_resume_room (&stage->resume, gst_mc_place_of (table)) > 0;
  g_mutex_unlock (&stage->counting);
  const GstFlowReturn flow = continues ? GST_FLOW_OK : gst_mc_stage_drain (stage);
  if (flow != GST_FLOW_OK)
    return flow;
  g_mutex_lock (&stage->counting);
  if (!gst_mc_reducer_admit (stage->reducer, table, &error) || !gst_mc_info_of (stage)->process (stage, table, &error))
    gst_mc_reducer_reset (stage->reducer);
  const gboolean due = gst_mc_reducer_is_due (stage->reducer);
  g_mutex_unlock (&stage->counting);
  if (error != NULL)
    return gst_mc_stage_fail (stage, error);
  if (stage->reducer->has_concluded)
    return end_early (stage);
  return due || is_pausing (stage) ? gst_mc_stage_drain (stage) : GST_FLOW_OK;
}
