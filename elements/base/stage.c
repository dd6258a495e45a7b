#include "elements/base/stage.h"
#include "elements/base/job.h"

G_DEFINE_ABSTRACT_TYPE (GstMcStage, gst_mc_stage, GST_TYPE_ELEMENT)

static gboolean
stop_requested (gpointer data)
{
  GstMcStage *stage = data;
  return g_atomic_int_get (&stage->flushing) || gst_mc_run_should_stop (stage->run);
}

/* After an interruption the rows are dropped, which lets the end of the stream through. */
GstFlowReturn
gst_mc_stage_fail (GstMcStage *stage, const GError *error)
{
  if (g_error_matches (error, MC_ERROR, MC_ERROR_INTERRUPTED))
    return g_atomic_int_get (&stage->flushing) ? GST_FLOW_FLUSHING : GST_FLOW_OK;
  gst_mc_report (stage, stage->run, error);
  return GST_FLOW_ERROR;
}

gboolean
gst_mc_stage_keep_order (GstMcSchema *schema, GError **error)
{
  gst_mc_schema_set_count (schema, "sequential", TRUE);
  return gst_mc_schema_count (schema, "shards") <= 1
         || mc_fail (error, MC_ERROR_SETTING, "its work cannot be split into shards");
}

void
gst_mc_stage_report_progress (GstMcStage *stage, GstMcPlace place, GVariant *memo)
{
  gst_pad_push_event (stage->srcpad, gst_mc_progress_new (place, memo));
}

static gboolean
lacks_prefix (GQuark field, const GValue *value G_GNUC_UNUSED, gpointer prefix)
{
  const char *fact = g_quark_to_string (field);
  return !g_str_has_prefix (fact, prefix) || fact[strlen (prefix)] != '.';
}

/* A second element of a kind is recorded as NAME_2. A bin such as bmctebin has settings too, but its defaults may not
 * be what it built. */
static void
record_settings (GstMcStage *stage)
{
  g_autofree char *prefix = g_strdup (gst_mc_info_of (stage)->name);

  for (int number = 2; !gst_structure_foreach (stage->output.facts, lacks_prefix, prefix); number++) {
    g_free (prefix);
    prefix = g_strdup_printf ("%s_%d", gst_mc_info_of (stage)->name, number);
  }
  gst_mc_settings_record (stage, prefix, GST_MC_ALL_SETTINGS, &stage->output);
  for (GstObject *owner = GST_OBJECT_PARENT (stage); owner != NULL && gst_mc_info_of (owner) != NULL;
       owner = GST_OBJECT_PARENT (owner))
    gst_mc_settings_record (owner, gst_mc_info_of (owner)->name, GST_MC_GIVEN_SETTINGS, &stage->output);
}

static gboolean
describe (GstMcStage *stage, GstCaps *input, GError **error)
{
  const GstMcInfo *info = gst_mc_info_of (stage);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stage->counting);

  g_clear_pointer (&stage->reducer, gst_mc_reducer_free);
  stage->cost = stage->host_seconds = 0;
  if (input != NULL && !gst_mc_schema_from_caps (&stage->input, input, info->takes, error))
    return FALSE;
  gst_mc_schema_derive (&stage->output, input != NULL ? &stage->input : NULL, info->gives);
  if (info->describe != NULL && !info->describe (stage, &stage->output, error))
    return FALSE;

  if (gst_mc_schema_count (&stage->output, "endless")
      && (gst_mc_schema_count (&stage->output, "problems") > 1 || gst_mc_schema_count (&stage->output, "shards") > 1))
    return mc_fail (error, MC_ERROR_SETTING, "an endless run can have neither shards nor several problems");
  if (gst_mc_schema_count (&stage->output, "shards") > 1
      && gst_mc_schema_count (&stage->output, "samples_per_problem") == 0)
    return mc_fail (error, MC_ERROR_SETTING, "there are more shards than samples");
  record_settings (stage);
  return gst_mc_job_extend (&stage->output, stage, &stage->stop, error);
}

gboolean
gst_mc_stage_negotiate (GstMcStage *stage, GstCaps *input)
{
  g_autoptr (GError) error = NULL;

  if (!describe (stage, input, &error)) {
    gst_mc_schema_clear (&stage->input);
    /* Without caps the stream cannot go on, so even an interruption ends it here. */
    if (!g_atomic_int_get (&stage->flushing))
      gst_mc_report (stage, stage->run, error);
    return FALSE;
  }
  g_autoptr (GstCaps) caps = gst_mc_schema_to_caps (&stage->output);
  /* A refusal comes back with the first buffer. */
  gst_pad_push_event (stage->srcpad, gst_event_new_caps (caps));
  if (stage->output.kind != GST_MC_PROBLEM)
    gst_mc_resume_ask (&stage->resume, stage->srcpad);
  return TRUE;
}

GstMcLoad
gst_mc_stage_load (const GstMcStage *stage)
{
  const gsize inherited = stage->input.kind == stage->output.kind ? gst_mc_schema_bytes (&stage->input) : 0;
  return (GstMcLoad){ .operations = stage->cost,
                      .host_seconds = stage->host_seconds,
                      .bytes =
                          stage->reducer != NULL ? 0 : (double) (gst_mc_schema_bytes (&stage->output) - inherited) };
}

GstFlowReturn
gst_mc_stage_process (GstMcStage *stage, GstBuffer *buffer)
{
  g_autoptr (GstBuffer) rows = buffer;
  GstMcTable *table = gst_mc_table_of (rows);
  g_autoptr (GError) error = NULL;

  if (gst_mc_place_compare (gst_mc_place_of (table), stage->resume.from) < 0)
    return GST_FLOW_OK;
  /* Each thread keeps pace once for a slice, so that no queue can pile up work on the device. */
  if (!mc_may_continue (&stage->stop, &error)
      || (table->paced_by != g_thread_self () && !mc_device_keep_pace (&table->device, &error)))
    return gst_mc_stage_fail (stage, error);
  if (!stage->is_creator)
    gst_mc_stage_note_rows (stage, table, FALSE);
  if (stage->reducer != NULL) {
    const GstFlowReturn flow = gst_mc_stage_count (stage, table);
    gst_mc_stage_note_rows (stage, table, TRUE);
    return flow;
  }

  rows = gst_buffer_make_writable (rows);
  table = gst_mc_table_of (rows);
  table->paced_by = g_thread_self ();
  if (!(gst_mc_info_of (stage)->adds_columns || gst_mc_table_extend (rows, &stage->output, &error))
      || !gst_mc_info_of (stage)->process (stage, table, &error))
    return gst_mc_stage_fail (stage, error);
  gst_mc_stage_note_rows (stage, table, TRUE);
  return gst_pad_push (stage->srcpad, g_steal_pointer (&rows));
}

void
gst_mc_stage_join (GstMcStage *stage, GstMcRun *run)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (stage));

  g_clear_pointer (&stage->run, gst_mc_run_unref);
  stage->run = run;
}

void
gst_mc_stage_resume (GstMcStage *stage)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stage->counting);

  gst_clear_buffer (&stage->unsent);
  if (stage->reducer != NULL)
    gst_mc_reducer_reset (stage->reducer);
  g_atomic_int_set (&stage->flushing, FALSE);
}

static GstFlowReturn
chain (GstPad *pad G_GNUC_UNUSED, GstObject *parent, GstBuffer *buffer)
{
  GstMcStage *stage = (GstMcStage *) parent;
  g_autoptr (GError) error = NULL;

  gst_mc_stage_wait_while_paused (stage);
  if (gst_mc_expect_table (buffer, &stage->input, &error) != NULL)
    return gst_mc_stage_process (stage, buffer);
  gst_buffer_unref (buffer);
  return gst_mc_stage_fail (stage, error);
}

static gboolean
take_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstMcStage *stage = (GstMcStage *) parent;
  GstCaps *caps = NULL;

  switch (GST_EVENT_TYPE (event)) {
  case GST_EVENT_STREAM_START:
    gst_mc_stage_drain (stage);
    gst_mc_stage_join (stage, gst_mc_run_of (event));
    break;
  case GST_EVENT_CAPS:
    gst_event_parse_caps (event, &caps);
    const gboolean agreed = gst_mc_stage_negotiate (stage, caps);
    gst_event_unref (event);
    return agreed;
  case GST_EVENT_CUSTOM_DOWNSTREAM:
    if (gst_mc_progress_parse (event, &(GstMcPlace){}) != NULL)
      gst_mc_stage_drain (stage);
    break;
  case GST_EVENT_FLUSH_START:
    g_atomic_int_set (&stage->flushing, TRUE);
    break;
  case GST_EVENT_FLUSH_STOP:
    gst_mc_stage_resume (stage);
    break;
  case GST_EVENT_EOS:
    gst_mc_stage_drain (stage);
    if (GST_PAD_IS_EOS (stage->srcpad)) {
      gst_event_unref (event);
      return TRUE;
    }
    break;
  default:
    break;
  }
  return gst_pad_event_default (pad, parent, event);
}

/* A plain FALSE would reach the sender as an error even where the stage is only flushing. */
static GstFlowReturn
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  const GstFlowReturn refusal = GST_EVENT_TYPE (event) == GST_EVENT_CAPS ? GST_FLOW_NOT_NEGOTIATED : GST_FLOW_ERROR;

  if (take_event (pad, parent, event))
    return GST_FLOW_OK;
  return g_atomic_int_get (&((GstMcStage *) parent)->flushing) ? GST_FLOW_FLUSHING : refusal;
}

static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstMcStage *stage = (GstMcStage *) parent;

  if (GST_QUERY_IS_SERIALIZED (query) && GST_PAD_IS_FLUSHING (pad))
    return FALSE;
  const McDevice *device =
      GST_QUERY_IS_SERIALIZED (query) ? gst_mc_load_answer (query, gst_mc_stage_load (stage)) : NULL;

  if (device != NULL && stage->input.facts != NULL && gst_mc_info_of (stage)->warm_up != NULL)
    gst_mc_info_of (stage)->warm_up (stage, device);
  return gst_pad_query_default (pad, parent, query);
}

static gboolean
source_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_POSITION || GST_QUERY_TYPE (query) == GST_QUERY_DURATION)
    return gst_mc_stage_answer_progress ((GstMcStage *) parent, query);
  return gst_mc_stage_answer_remainder ((GstMcStage *) parent, query) || gst_pad_query_default (pad, parent, query);
}

static void
stop (GstMcStage *stage)
{
  if (gst_mc_info_of (stage)->stop != NULL)
    gst_mc_info_of (stage)->stop (stage);
  g_clear_pointer (&stage->reducer, gst_mc_reducer_free);
  gst_mc_schema_clear (&stage->input);
  gst_mc_schema_clear (&stage->output);
  gst_mc_resume_clear (&stage->resume);
  gst_clear_buffer (&stage->unsent);
  gst_mc_stage_join (stage, NULL);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange change)
{
  GstMcStage *stage = (GstMcStage *) element;
  g_autoptr (GError) error = NULL;

  if (change == GST_STATE_CHANGE_READY_TO_PAUSED || change == GST_STATE_CHANGE_PAUSED_TO_READY)
    g_atomic_int_set (&stage->flushing, change == GST_STATE_CHANGE_PAUSED_TO_READY);
  if (change == GST_STATE_CHANGE_READY_TO_PAUSED && !gst_mc_start (stage, &error)) {
    gst_mc_report (stage, NULL, error);
    stop (stage);
    return GST_STATE_CHANGE_FAILURE;
  }
  const GstStateChangeReturn result = GST_ELEMENT_CLASS (gst_mc_stage_parent_class)->change_state (element, change);
  if (change == GST_STATE_CHANGE_PAUSED_TO_READY)
    stop (stage);
  return result;
}

static void
constructed (GObject *object)
{
  GstMcStage *stage = (GstMcStage *) object;

  G_OBJECT_CLASS (gst_mc_stage_parent_class)->constructed (object);
  stage->srcpad = gst_mc_add_output (stage);
  gst_pad_set_query_function (stage->srcpad, source_query);
  if (gst_element_get_pad_template (&stage->element, "sink") == NULL)
    return;
  stage->sinkpad = gst_mc_add_input (stage, "sink", chain, NULL, sink_query);
  gst_pad_set_event_full_function (stage->sinkpad, sink_event);
}

static void
finalize (GObject *object)
{
  g_mutex_clear (&((GstMcStage *) object)->counting);
  G_OBJECT_CLASS (gst_mc_stage_parent_class)->finalize (object);
}

static void
gst_mc_stage_class_init (GstMcStageClass *class)
{
  G_OBJECT_CLASS (class)->constructed = constructed;
  G_OBJECT_CLASS (class)->finalize = finalize;
  class->change_state = change_state;
}

static void
gst_mc_stage_init (GstMcStage *stage)
{
  g_mutex_init (&stage->counting);
  stage->stop = (McStop){ stop_requested, stage, NULL };
}
