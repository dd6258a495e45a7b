#include "elements/base/pair.h"

G_DEFINE_ABSTRACT_TYPE (GstMcPair, gst_mc_pair, gst_mc_creator_get_type ())

/* With the lock held. After a flush, the end that has been seen is that of the last run. */
static gboolean
wait_for (GstMcPair *pair, gpointer *awaited, GError **error)
{
  while (*awaited == NULL) {
    if (gst_mc_run_should_stop (pair->run))
      return mc_fail (error, MC_ERROR_INTERRUPTED, "interrupted");
    if (pair->has_ended && !pair->has_arrived)
      return mc_may_continue (&pair->creator.stage.stop, error)
             && mc_fail (error, MC_ERROR_INPUT, "its second input ended with nothing");
    if (!gst_mc_creator_wait (&pair->creator, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
record_fact (GQuark field, const GValue *value, gpointer facts)
{
  g_autofree char *name = g_strconcat ("other.", g_quark_to_string (field), NULL);

  gst_structure_set_value (facts, name, value);
  return TRUE;
}

gboolean
gst_mc_pair_describe (GstMcPair *pair, GstMcSchema *other, GstMcSchema *own, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (pair));

  return wait_for (pair, (gpointer *) &pair->caps, error)
         && gst_mc_schema_from_caps (other, pair->caps, GST_MC_PROBLEM, error)
         && gst_structure_foreach (other->facts, record_fact, own->facts);
}

gboolean
gst_mc_pair_wait (GstMcPair *pair, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (pair));

  return wait_for (pair, (gpointer *) &pair->buffer, error)
         && (gst_mc_table_of (pair->buffer) != NULL
             || mc_fail (error, MC_ERROR_INPUT,
                         "its second input is plain bytes, not the output of a Monte Carlo element"));
}

GstBuffer *
gst_mc_pair_take (GstMcPair *pair, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (pair));
  return wait_for (pair, (gpointer *) &pair->buffer, error) ? g_steal_pointer (&pair->buffer) : NULL;
}

static GstFlowReturn
chain (GstPad *pad G_GNUC_UNUSED, GstObject *parent, GstBuffer *taken)
{
  GstMcPair *pair = (GstMcPair *) parent;
  g_autoptr (GstBuffer) buffer = taken;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (pair));

  gst_buffer_replace (&pair->buffer, buffer);
  pair->has_arrived = TRUE;
  g_cond_broadcast (&pair->creator.fed);
  return GST_FLOW_OK;
}

static void
forget_problem (GstMcPair *pair)
{
  gst_clear_buffer (&pair->buffer);
  pair->has_arrived = pair->has_ended = FALSE;
}

static gboolean
other_event (GstPad *pad G_GNUC_UNUSED, GstObject *parent, GstEvent *taken)
{
  GstMcPair *pair = (GstMcPair *) parent;
  g_autoptr (GstEvent) event = taken;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (pair));
  GstCaps *caps = NULL;

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START) {
    g_clear_pointer (&pair->run, gst_mc_run_unref);
    pair->run = gst_mc_run_of (event);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    gst_event_parse_caps (event, &caps);
    gst_caps_replace (&pair->caps, caps);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP) {
    forget_problem (pair);
  }
  pair->has_ended |= GST_EVENT_TYPE (event) == GST_EVENT_EOS;
  g_cond_broadcast (&pair->creator.fed);
  return TRUE;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange change)
{
  GstMcPair *pair = (GstMcPair *) element;

  if (change == GST_STATE_CHANGE_READY_TO_PAUSED && !gst_pad_is_linked (pair->otherpad)) {
    gst_mc_report_new (pair, NULL, MC_ERROR_SETTING,
                       "needs a second input; give it name=both, and end another chain in \"! both.\"");
    return GST_STATE_CHANGE_FAILURE;
  }
  const GstStateChangeReturn result = GST_ELEMENT_CLASS (gst_mc_pair_parent_class)->change_state (element, change);
  if (change == GST_STATE_CHANGE_PAUSED_TO_READY) {
    forget_problem (pair);
    gst_clear_caps (&pair->caps);
    g_clear_pointer (&pair->run, gst_mc_run_unref);
  }
  return result;
}

static void
constructed (GObject *object)
{
  GstMcPair *pair = (GstMcPair *) object;

  G_OBJECT_CLASS (gst_mc_pair_parent_class)->constructed (object);
  pair->otherpad =
      gst_mc_add_input (pair, "other", chain, other_event, GST_PAD_QUERYFUNC (pair->creator.stage.sinkpad));
}

static void
gst_mc_pair_class_init (GstMcPairClass *class)
{
  g_autoptr (GstCaps) caps = gst_mc_kinds_to_caps (GST_MC_ANY_KIND);

  G_OBJECT_CLASS (class)->constructed = constructed;
  class->change_state = change_state;
  gst_element_class_add_pad_template (class, gst_pad_template_new ("other", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
}

static void
gst_mc_pair_init (GstMcPair *pair G_GNUC_UNUSED)
{
}
