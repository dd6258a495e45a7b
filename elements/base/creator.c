#include "elements/base/creator.h"
#include "elements/base/slices.h"
#include "elements/base/terminal.h"

#define UNHEARD_MILLISECONDS 500
#define STOP_POLL_MICROSECONDS 10000

G_DEFINE_ABSTRACT_TYPE (GstMcCreator, gst_mc_creator, gst_mc_stage_get_type ())

const GstMcSetting gst_mc_creator_settings[] = {
  GST_MC_SETTING ("device", GST_MC_TEXT, GstMcCreator, device_name, NULL,
                  "Where it and later stages run: cpu, cuda, cuda:N, or auto for a GPU if there is one; unset, where "
                  "its input state is, or else as GST_MC_DEVICE says, or else auto",
                  .is_incidental = TRUE),
  GST_MC_SETTING ("threads", GST_MC_COUNT, GstMcCreator, threads, "0", "CPU threads; 0 uses every core",
                  .most = MC_MAX_THREADS, .is_incidental = TRUE),
  GST_MC_SETTING ("batch", GST_MC_COUNT, GstMcCreator, batch, "0",
                  "The most rows in a buffer; 0 chooses. It changes only rounding", .most = G_MAXINT64,
                  .is_incidental = TRUE),
  GST_MC_SETTING ("shard", GST_MC_TEXT, GstMcCreator, shard_text, NULL,
                  "Does only share I/N of the work, with I from 0; auto takes it, and the local GPU, from Slurm or MPI",
                  .is_incidental = TRUE),
  {},
};

gboolean
gst_mc_creator_follow (gpointer creator, GError **error G_GNUC_UNUSED)
{
  ((GstMcCreator *) creator)->follows = TRUE;
  return TRUE;
}

gboolean
gst_mc_creator_wait (GstMcCreator *creator, GError **error)
{
  if (!mc_may_continue (&creator->stage.stop, error))
    return FALSE;
  g_cond_wait_until (&creator->fed, GST_OBJECT_GET_LOCK (creator), g_get_monotonic_time () + STOP_POLL_MICROSECONDS);
  return TRUE;
}

/* Where no sink of ours will. */
static void
summarise (GstMcCreator *creator)
{
  const GstMcReading reading = gst_mc_meter_read (&creator->stage.run->meter);
  g_auto (GstMcSchema) result = {};

  gst_mc_schema_derive (&result, &creator->stage.output, GST_MC_TABLE);
  gst_mc_schema_set_count (&result, "samples", (guint64) reading.total);
  gst_mc_schema_set_real (&result, "seconds", reading.seconds);
  gst_mc_terminal_summarise (gst_mc_info_of (creator)->name, &result);
}

static GstFlowReturn
end_run (GstMcCreator *creator)
{
  GstMcRun *run = creator->stage.run;
  const GstFlowReturn flow = gst_mc_stage_drain (&creator->stage);

  if (run != NULL && !creator->cut_short
      && (run->parent == NULL || gst_mc_run_is_complete (run->parent, creator->problems_done))) {
    run->units = creator->units_done;
    g_atomic_int_set (&run->finished, TRUE);
  }
  const GstMcSchema *schema = creator->stage.output.facts != NULL ? &creator->stage.output : NULL;
  const gboolean is_endless = schema != NULL && gst_mc_schema_count (schema, "endless") && !gst_mc_run_has_failed (run);
  const gboolean complete = is_endless || gst_mc_run_is_complete (run, creator->units_done);
  const gboolean early =
      is_endless || (complete && schema != NULL && gst_mc_schema_ended_early (schema, creator->units_done));
  gst_pad_push_event (creator->stage.srcpad,
                      gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM,
                                            gst_structure_new ("mc-end", "complete", G_TYPE_BOOLEAN, complete,
                                                               "stopped-early", G_TYPE_BOOLEAN, early, NULL)));
  if (complete)
    gst_mc_meter_finish (&run->meter);
  if (complete && schema != NULL && schema->kind != GST_MC_PROBLEM && !creator->downstream.summarises)
    summarise (creator);
  /* A stock sink would take the EOS for success. */
  if (!complete && !creator->downstream.reports && creator->stage.output.kind != GST_MC_PROBLEM
      && !gst_mc_run_has_failed (run))
    gst_mc_report_new (creator, NULL, MC_ERROR_INTERRUPTED, "interrupted; the output is incomplete");
  return flow != GST_FLOW_OK ? flow : GST_FLOW_EOS;
}

static void
begin_run (GstMcCreator *creator, GstMcRun *parent)
{
  gst_mc_stage_join (&creator->stage, gst_mc_run_new (parent));
  creator->problems_done = creator->units_done = 0;
  creator->cut_short = FALSE;
}

static GstFlowReturn
take_event (GstMcCreator *creator, GstEvent *taken)
{
  GstMcStage *stage = &creator->stage;
  g_autoptr (GstEvent) event = taken;
  GstCaps *caps = NULL;

  switch (GST_EVENT_TYPE (event)) {
  case GST_EVENT_STREAM_START:
    if (stage->sinkpad != NULL) {
      g_autoptr (GstMcRun) parent = gst_mc_run_of (event);
      gst_mc_stage_drain (stage);
      begin_run (creator, parent);
    }
    event = gst_event_make_writable (event);
    gst_mc_run_attach (stage->run, event);
    break;
  case GST_EVENT_CAPS:
    gst_event_parse_caps (event, &caps);
    if (!gst_mc_stage_negotiate (stage, stage->sinkpad != NULL ? caps : NULL))
      return GST_FLOW_NOT_NEGOTIATED;
    creator->downstream = gst_mc_load_ask (stage->srcpad, &creator->device);
    gst_mc_creator_plan_meter (creator);
    return GST_FLOW_OK;
  case GST_EVENT_EOS:
    /* A flush cuts the work short just before it empties the inbox. */
    return g_atomic_int_get (&stage->flushing) ? GST_FLOW_FLUSHING : end_run (creator);
  default:
    break;
  }
  gst_pad_push_event (stage->srcpad, g_steal_pointer (&event));
  return GST_FLOW_OK;
}

static void
report_early_failure (GstMcCreator *creator)
{
  gst_mc_report_new (creator, NULL, MC_ERROR_INTERRUPTED, "the run failed before it could play");
}

/* gst-launch misses an error that comes just before its main loop. While it waits for a stock sink to preroll, only
 * another error can wake it. */
static void
repeat_if_unheard (GstMcCreator *creator)
{
  for (int look = 0;
       !g_atomic_int_get (&creator->stage.flushing) && gst_mc_stage_pipeline_state (&creator->stage) < GST_STATE_PAUSED;
       look++) {
    if (look == UNHEARD_MILLISECONDS) {
      report_early_failure (creator);
      return;
    }
    g_usleep (G_TIME_SPAN_MILLISECOND);
  }
}

static void
come_to_rest (GstMcCreator *creator, GstFlowReturn flow)
{
  GstMcStage *stage = &creator->stage;

  /* An element that is flushing refuses sticky events, which GStreamer passes off as an error. */
  if (flow != GST_FLOW_EOS && gst_mc_stage_is_abandoned (stage))
    flow = GST_FLOW_FLUSHING;
  if (flow != GST_FLOW_EOS && flow != GST_FLOW_FLUSHING)
    gst_mc_report_new (stage, stage->run, MC_ERROR_OUTPUT, "a later element stopped the stream: %s",
                       gst_flow_get_name (flow));
  if (gst_mc_run_has_failed (stage->run))
    repeat_if_unheard (creator);
  if (flow == GST_FLOW_EOS)
    gst_pad_push_event (stage->srcpad, gst_event_new_eos ());
  gst_mc_inbox_reset (&creator->inbox, flow);
  gst_pad_pause_task (stage->srcpad);
}

static void
loop (gpointer data)
{
  GstMcCreator *creator = data;
  GstMiniObject *item = gst_mc_inbox_take (&creator->inbox);
  GstFlowReturn flow = GST_FLOW_FLUSHING;

  if (item != NULL)
    flow = GST_IS_BUFFER (item) ? gst_mc_creator_work (creator, GST_BUFFER_CAST (item))
                                : take_event (creator, GST_EVENT_CAST (item));
  if (flow != GST_FLOW_OK)
    come_to_rest (creator, flow);
}

/* What a source would have been sent, had it an input. */
static void
feed_source (GstMcCreator *creator)
{
  g_autofree char *id = gst_pad_create_stream_id (creator->stage.srcpad, &creator->stage.element, NULL);
  g_autoptr (GstCaps) nothing = gst_caps_new_empty_simple ("application/x-empty");
  GstEvent *stream_start = gst_event_new_stream_start (id);
  GstSegment segment;

  begin_run (creator, NULL);
  gst_event_set_group_id (stream_start, gst_util_group_id_next ());
  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_mc_inbox_put (&creator->inbox, stream_start);
  gst_mc_inbox_put (&creator->inbox, gst_event_new_caps (nothing));
  gst_mc_inbox_put (&creator->inbox, gst_event_new_segment (&segment));
  gst_mc_inbox_put (&creator->inbox, gst_buffer_new ());
  gst_mc_inbox_put (&creator->inbox, gst_event_new_eos ());
}

static gboolean
start_task (GstMcCreator *creator)
{
  gst_mc_stage_resume (&creator->stage);
  gst_mc_inbox_reset (&creator->inbox, GST_FLOW_OK);
  if (creator->stage.sinkpad == NULL)
    feed_source (creator);
  return gst_pad_start_task (creator->stage.srcpad, loop, creator, NULL);
}

static void
abandon_work (GstMcCreator *creator)
{
  g_atomic_int_set (&creator->stage.flushing, TRUE);
  gst_mc_inbox_reset (&creator->inbox, GST_FLOW_FLUSHING);
}

/* After a flush, a source begins again. */
static gboolean
flush (GstMcCreator *creator, GstEvent *event)
{
  GstPad *srcpad = creator->stage.srcpad;
  const gboolean starting = GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_START;

  abandon_work (creator);
  if (starting) {
    gst_pad_push_event (srcpad, event);
    return gst_pad_pause_task (srcpad);
  }
  gst_pad_pause_task (srcpad);
  gst_pad_push_event (srcpad, event);
  creator->setting_up_since = g_get_monotonic_time ();
  return gst_pad_is_active (srcpad) && start_task (creator);
}

static gboolean
is_flush (const GstEvent *event)
{
  return GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_START || GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP;
}

static GstFlowReturn
chain (GstPad *pad G_GNUC_UNUSED, GstObject *parent, GstBuffer *buffer)
{
  return gst_mc_inbox_put (&((GstMcCreator *) parent)->inbox, buffer);
}

static GstFlowReturn
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstMcCreator *creator = (GstMcCreator *) parent;

  if (is_flush (event))
    return flush (creator, event) ? GST_FLOW_OK : GST_FLOW_ERROR;
  if (!GST_EVENT_IS_SERIALIZED (event))
    return gst_pad_event_default (pad, parent, event) ? GST_FLOW_OK : GST_FLOW_ERROR;
  return gst_mc_inbox_put (&creator->inbox, event);
}

/* Nothing may overtake the inbox. */
static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  return !GST_QUERY_IS_SERIALIZED (query) && gst_pad_query_default (pad, parent, query);
}

/* The only place to seek to is the beginning. */
static gboolean
seek (GstMcCreator *creator, GstEvent *event)
{
  GstSeekFlags flags = 0;
  gint64 start = 0;

  gst_event_parse_seek (event, NULL, NULL, &flags, NULL, &start, NULL, NULL);
  if (!(flags & GST_SEEK_FLAG_FLUSH) || start != 0)
    return FALSE;
  GstEvent *pair[] = { gst_event_new_flush_start (), gst_event_new_flush_stop (TRUE) };
  gst_event_set_seqnum (pair[0], gst_event_get_seqnum (event));
  gst_event_set_seqnum (pair[1], gst_event_get_seqnum (event));
  flush (creator, pair[0]);
  return flush (creator, pair[1]);
}

/* A source has usually handed over its problems long before, so EOS from outside cannot follow them down the stream:
 * it interrupts the run. */
static gboolean
source_event (GstElement *element, GstEvent *taken)
{
  GstMcCreator *creator = (GstMcCreator *) element;

  if (creator->stage.sinkpad != NULL)
    return GST_ELEMENT_CLASS (gst_mc_creator_parent_class)->send_event (element, taken);
  if (is_flush (taken))
    return flush (creator, taken);

  g_autoptr (GstEvent) event = taken;
  if (GST_EVENT_TYPE (event) != GST_EVENT_EOS)
    return GST_EVENT_TYPE (event) == GST_EVENT_SEEK && seek (creator, event);
  GST_OBJECT_LOCK (creator);
  if (creator->stage.run != NULL)
    g_atomic_int_set (&creator->stage.run->interrupted, TRUE);
  GST_OBJECT_UNLOCK (creator);
  return TRUE;
}

static gboolean
upstream_event (GstPad *pad G_GNUC_UNUSED, GstObject *parent, GstEvent *event)
{
  return source_event (GST_ELEMENT (parent), event);
}

static gboolean
open_device (GstMcCreator *creator, GError **error)
{
  const char *usual = g_getenv ("GST_MC_DEVICE");

  creator->follows = g_object_class_find_property (G_OBJECT_GET_CLASS (creator), "device") == NULL
                     || (creator->follows && creator->device_name == NULL);
  if (creator->follows)
    return mc_device_open (&creator->device, "cpu", (int) creator->threads, error);
  const gboolean inherited = creator->device_name == NULL && usual != NULL && *usual != '\0';
  if (creator->device_name == NULL)
    creator->device_name = inherited ? g_intern_string (usual) : "auto";
  g_autofree char *name = mc_device_of_rank (creator->device_name, creator->shard.local);
  if (mc_device_open (&creator->device, name, (int) creator->threads, error))
    return TRUE;
  if (inherited)
    g_prefix_error (error, "from GST_MC_DEVICE, ");
  return FALSE;
}

/* A source of problems takes only the local GPU from it. */
gboolean
gst_mc_creator_find_shard (const GstMcCreator *creator, GstMcShard *shard, GError **error)
{
  return gst_mc_shard_parse (shard, creator->shard_text, error)
         && (gst_mc_info_of ((gpointer) creator)->gives != GST_MC_PROBLEM || creator->shard_text == NULL
             || g_ascii_strcasecmp (creator->shard_text, "auto") == 0
             || mc_fail (error, MC_ERROR_SETTING, "shard=%s: a state is not split; set shard on statesampler",
                         creator->shard_text));
}

static gboolean
has_failed (GstMcCreator *creator)
{
  GST_OBJECT_LOCK (creator);
  const gboolean failed = gst_mc_run_has_failed (creator->stage.run);
  GST_OBJECT_UNLOCK (creator);
  return failed;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange change)
{
  GstElementClass *stage_class = gst_mc_creator_parent_class;
  GstMcCreator *creator = (GstMcCreator *) element;
  g_autoptr (GError) error = NULL;

  /* The same missed error, where no sink needs to preroll. */
  if (change == GST_STATE_CHANGE_PAUSED_TO_PLAYING && has_failed (creator)) {
    report_early_failure (creator);
    return GST_STATE_CHANGE_FAILURE;
  }
  if (change != GST_STATE_CHANGE_READY_TO_PAUSED)
    return stage_class->change_state (element, change);

  creator->setting_up_since = g_get_monotonic_time ();
  creator->follows = creator->is_uncut = creator->shares_rows = FALSE;
  if (stage_class->change_state (element, change) == GST_STATE_CHANGE_FAILURE)
    return GST_STATE_CHANGE_FAILURE;
  if (gst_mc_creator_find_shard (creator, &creator->shard, &error) && open_device (creator, &error)
      && start_task (creator))
    return GST_STATE_CHANGE_SUCCESS;
  if (error != NULL)
    gst_mc_report (creator, NULL, error);
  stage_class->change_state (element, GST_STATE_CHANGE_PAUSED_TO_READY);
  return GST_STATE_CHANGE_FAILURE;
}

static gboolean
activate (GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  if (active)
    return mode == GST_PAD_MODE_PUSH;
  abandon_work ((GstMcCreator *) parent);
  return gst_pad_stop_task (pad);
}

static void
constructed (GObject *object)
{
  GstMcStage *stage = (GstMcStage *) object;

  G_OBJECT_CLASS (gst_mc_creator_parent_class)->constructed (object);
  gst_pad_set_activatemode_function (stage->srcpad, activate);
  if (stage->sinkpad == NULL) {
    GST_OBJECT_FLAG_SET (stage, GST_ELEMENT_FLAG_SOURCE);
    gst_pad_set_event_function (stage->srcpad, upstream_event);
    return;
  }
  gst_pad_set_chain_function (stage->sinkpad, chain);
  gst_pad_set_event_full_function (stage->sinkpad, sink_event);
  gst_pad_set_query_function (stage->sinkpad, sink_query);
}

static void
finalize (GObject *object)
{
  gst_mc_inbox_clear (&((GstMcCreator *) object)->inbox);
  g_cond_clear (&((GstMcCreator *) object)->fed);
  G_OBJECT_CLASS (gst_mc_creator_parent_class)->finalize (object);
}

static void
gst_mc_creator_class_init (GstMcCreatorClass *class)
{
  G_OBJECT_CLASS (class)->constructed = constructed;
  G_OBJECT_CLASS (class)->finalize = finalize;
  class->change_state = change_state;
  class->send_event = source_event;
}

static void
gst_mc_creator_init (GstMcCreator *creator)
{
  gst_mc_inbox_init (&creator->inbox);
  g_cond_init (&creator->fed);
  creator->stage.is_creator = TRUE;
}
