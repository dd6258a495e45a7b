/* How a stage follows the state of the whole pipeline. */
#include "elements/base/stage.h"

#define PAUSE_POLL_MICROSECONDS 10000

typedef struct {
  GstState now, pending, target;
} States;

static States
states_of_pipeline (GstMcStage *stage)
{
  g_autoptr (GstObject) top = gst_object_ref (stage);

  for (GstObject *parent = NULL; (parent = gst_object_get_parent (top)) != NULL; top = parent)
    gst_object_unref (top);
  GST_OBJECT_LOCK (top);
  const States states = { GST_STATE (top), GST_STATE_PENDING (top), GST_STATE_TARGET (top) };
  GST_OBJECT_UNLOCK (top);
  return states;
}

gboolean
gst_mc_stage_is_abandoned (GstMcStage *stage)
{
  return states_of_pipeline (stage).target < GST_STATE_PAUSED || g_atomic_int_get (&stage->flushing);
}

GstState
gst_mc_stage_pipeline_state (GstMcStage *stage)
{
  return states_of_pipeline (stage).now;
}

/* Until the whole pipeline has come to rest, some sink may still need a buffer in order to pause. */
static gboolean
pipeline_is_paused (GstMcStage *stage)
{
  const States states = states_of_pipeline (stage);
  return states.now == GST_STATE_PAUSED && states.pending == GST_STATE_VOID_PENDING;
}

gint64
gst_mc_stage_wait_while_paused (GstMcStage *stage)
{
  gint64 waited = 0;

  for (; pipeline_is_paused (stage) && mc_may_continue (&stage->stop, NULL); waited += PAUSE_POLL_MICROSECONDS)
    g_usleep (PAUSE_POLL_MICROSECONDS);
  return waited;
}
