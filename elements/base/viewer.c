#include "elements/base/load.h"
#include "elements/base/resume.h"
#include "elements/base/viewing.h"

#include <gst/base/gstbasesink.h>

G_DEFINE_ABSTRACT_TYPE (GstMcViewer, gst_mc_viewer, GST_TYPE_ELEMENT)

static GstFlowReturn
chain (GstPad *pad G_GNUC_UNUSED, GstObject *parent, GstBuffer *taken)
{
  GstMcViewer *viewer = (GstMcViewer *) parent;
  g_autoptr (GstBuffer) buffer = taken;
  g_autoptr (GError) error = NULL;
  const GstMcTable *increment = gst_mc_expect_table (buffer, &viewer->input, &error);

  return increment != NULL ? gst_mc_viewer_take (viewer, increment) : gst_mc_viewer_fail (viewer, error);
}

static gboolean
negotiate (GstMcViewer *viewer, GstEvent *event)
{
  const GstMcInfo *info = gst_mc_info_of (viewer);
  g_autoptr (GError) error = NULL;
  GstCaps *caps = NULL;

  gst_event_parse_caps (event, &caps);
  gst_mc_viewer_reset (viewer);
  gst_clear_caps (&viewer->caps);
  if (!gst_mc_schema_from_caps (&viewer->input, caps, info->takes, &error)
      || !info->describe (viewer, &viewer->input, &error)) {
    gst_mc_schema_clear (&viewer->input);
    gst_mc_viewer_fail (viewer, error);
    return FALSE;
  }
  gst_pad_push_event (viewer->srcpad, gst_event_new_caps (viewer->caps));
  return TRUE;
}

/* A refusal from later elements comes back with the first buffer. */
static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *taken)
{
  GstMcViewer *viewer = (GstMcViewer *) parent;
  g_autoptr (GstEvent) event = taken;
  const GstEventType type = GST_EVENT_TYPE (event);

  if (gst_mc_progress_parse (event, &(GstMcPlace){}) != NULL)
    return TRUE;
  if (type == GST_EVENT_CAPS)
    return negotiate (viewer, event);
  if (GST_EVENT_IS_SERIALIZED (event))
    gst_mc_viewer_wait (viewer);
  if (type == GST_EVENT_STREAM_START || type == GST_EVENT_FLUSH_STOP)
    gst_mc_viewer_reset (viewer);
  if (type == GST_EVENT_STREAM_START) {
    g_clear_pointer (&viewer->run, gst_mc_run_unref);
    viewer->run = gst_mc_run_of (event);
  }
  if (type == GST_EVENT_EOS)
    gst_mc_viewer_conclude (viewer);
  gst_pad_event_default (pad, parent, g_steal_pointer (&event));
  return TRUE;
}

/* The rows end here, and it holds none from an earlier run, so questions about them go no further. */
static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  if (!GST_QUERY_IS_SERIALIZED (query))
    return gst_pad_query_default (pad, parent, query);
  gst_mc_load_answer (query, (GstMcLoad){ .reports = TRUE });
  return FALSE;
}

/* Later elements have stopped already, so not even an endless run can give its result now. */
static void
report_stop (GstMcViewer *viewer)
{
  const gboolean is_endless = viewer->input.facts != NULL && gst_mc_schema_count (&viewer->input, "endless");

  if (!viewer->has_played || viewer->has_ended || gst_mc_run_has_failed (viewer->run)
      || (is_endless && viewer->is_live))
    return;
  gst_mc_report_new (viewer, NULL, MC_ERROR_INTERRUPTED,
                     is_endless ? "interrupted; an endless run gives its result at EOS, which gst-launch -e sends"
                                : "interrupted; the output is incomplete");
}

static void
stop (GstMcViewer *viewer)
{
  gst_mc_viewer_reset (viewer);
  if (gst_mc_info_of (viewer)->stop != NULL)
    gst_mc_info_of (viewer)->stop (viewer);
  gst_mc_schema_clear (&viewer->input);
  gst_clear_caps (&viewer->caps);
  g_clear_pointer (&viewer->run, gst_mc_run_unref);
  viewer->has_played = FALSE;
}

/* The first buffer may be hours away. A pipeline that waited for it would do the whole run before it played, deaf to
 * PAUSED and with the other branches of a tee blocked. A gap event would not do, since encoders hold it back. */
static gboolean
excuse_sinks_from_preroll (GstPad *srcpad, gpointer data G_GNUC_UNUSED)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (srcpad);
  g_autoptr (GstElement) next = peer != NULL ? gst_pad_get_parent_element (peer) : NULL;

  if (GST_IS_BASE_SINK (next))
    gst_base_sink_set_async_enabled (GST_BASE_SINK (next), FALSE);
  else if (peer != NULL)
    gst_pad_forward (peer, excuse_sinks_from_preroll, NULL);
  return FALSE;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange change)
{
  GstMcViewer *viewer = (GstMcViewer *) element;
  g_autoptr (GError) error = NULL;

  if (change == GST_STATE_CHANGE_NULL_TO_READY)
    excuse_sinks_from_preroll (viewer->srcpad, NULL);
  if (change == GST_STATE_CHANGE_READY_TO_PAUSED && !gst_mc_start (viewer, &error)) {
    gst_mc_report (viewer, NULL, error);
    stop (viewer);
    return GST_STATE_CHANGE_FAILURE;
  }
  viewer->has_played |= change == GST_STATE_CHANGE_PAUSED_TO_PLAYING;
  const GstStateChangeReturn result = GST_ELEMENT_CLASS (gst_mc_viewer_parent_class)->change_state (element, change);
  if (change == GST_STATE_CHANGE_PAUSED_TO_READY) {
    report_stop (viewer);
    stop (viewer);
  }
  return result;
}

static void
constructed (GObject *object)
{
  GstMcViewer *viewer = (GstMcViewer *) object;

  G_OBJECT_CLASS (gst_mc_viewer_parent_class)->constructed (object);
  viewer->srcpad = gst_mc_add_output (viewer);
  viewer->sinkpad = gst_mc_add_input (viewer, "sink", chain, sink_event, sink_query);
}

static void
gst_mc_viewer_class_init (GstMcViewerClass *class)
{
  G_OBJECT_CLASS (class)->constructed = constructed;
  class->change_state = change_state;
}

static void
gst_mc_viewer_init (GstMcViewer *viewer G_GNUC_UNUSED)
{
}
