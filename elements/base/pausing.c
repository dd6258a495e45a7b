/* How a stage follows the state of the whole pipeline. */
#include "elements/base/stage.h"

#define PAUSE_POLL_MICROSECONDS 10000

static GstObject *
pipeline_of (GstMcStage *stage)
{
  GstObject *top = gst_object_ref (stage);

  for (GstObject *parent = NULL; (parent = gst_object_get_parent (top)) != NULL; top = parent)
    gst_object_unref (top);
  return top;
}

gboolean
gst_mc_stage_is_abandoned (GstMcStage *stage)
{
  g_autoptr (GstObject) top = pipeline_of (stage);

  GST_OBJECT_LOCK (top);
  const gboolean stopping = GST_STATE_TARGET (top) < GST_STATE_PAUSED;
  GST_OBJECT_UNLOCK (top);
  return stopping || g_atomic_int_get (&stage->flushing);
}

static GstState
top_state (GstMcStage *stage, GstState *pending)
{
  g_autoptr (GstObject) top = pipeline_of (stage);

  GST_OBJECT_LOCK (top);
  const GstState state = GST_STATE (top);
  *pending = GST_STATE_PENDING (top);
  GST_OBJECT_UNLOCK (top);
  return state;
}

GstState
gst_mc_stage_pipeline_state (GstMcStage *stage)
{
  return top_state (stage, &(GstState){ 0 });
}

/* Until the whole pipeline has come to rest, some sink may still need a buffer in order to pause. */
static gboolean
pipeline_is_paused (GstMcStage *stage)
{
  GstState pending = GST_STATE_VOID_PENDING;
  return top_state (stage, &pending) == GST_STATE_PAUSED && pending == GST_STATE_VOID_PENDING;
}

gint64
gst_mc_stage_wait_while_paused (GstMcStage *stage)
{
  gint64 waited = 0;

  for (; pipeline_is_paused (stage) && mc_may_continue (&stage->stop, NULL); waited += PAUSE_POLL_MICROSECONDS)
    g_usleep (PAUSE_POLL_MICROSECONDS);
  return waited;
}
