#include "elements/base/run.h"

static GType gst_mc_run_get_type (void);
G_DEFINE_BOXED_TYPE (GstMcRun, gst_mc_run, gst_mc_run_ref, gst_mc_run_unref)

GstMcRun *
gst_mc_run_new (GstMcRun *parent)
{
  GstMcRun *run = g_atomic_rc_box_new0 (GstMcRun);

  run->parent = parent != NULL ? gst_mc_run_ref (parent) : NULL;
  return run;
}

GstMcRun *
gst_mc_run_ref (GstMcRun *run)
{
  return g_atomic_rc_box_acquire (run);
}

static void
clear (gpointer run)
{
  g_clear_pointer (&((GstMcRun *) run)->parent, gst_mc_run_unref);
  g_mutex_clear (&((GstMcRun *) run)->meter.lock);
}

void
gst_mc_run_unref (GstMcRun *run)
{
  g_atomic_rc_box_release_full (run, clear);
}

void
gst_mc_run_attach (GstMcRun *run, GstEvent *stream_start)
{
  gst_structure_set (gst_event_writable_structure (stream_start), "mc-run", gst_mc_run_get_type (), run, NULL);
}

GstMcRun *
gst_mc_run_of (GstEvent *stream_start)
{
  GstMcRun *run = NULL;

  gst_structure_get (gst_event_get_structure (stream_start), "mc-run", gst_mc_run_get_type (), &run, NULL);
  return run;
}

gboolean
gst_mc_run_has_failed (const GstMcRun *run)
{
  return run != NULL && (g_atomic_int_get (&run->failed) || gst_mc_run_has_failed (run->parent));
}

gboolean
gst_mc_run_should_stop (const GstMcRun *run)
{
  for (; run != NULL; run = run->parent)
    if (g_atomic_int_get (&run->interrupted) || g_atomic_int_get (&run->failed))
      return TRUE;
  return FALSE;
}

gboolean
gst_mc_run_fail (GstMcRun *run)
{
  gboolean first = TRUE;

  for (; run != NULL; run = run->parent)
    first &= g_atomic_int_compare_and_exchange (&run->failed, FALSE, TRUE);
  return first;
}

gboolean
gst_mc_run_is_complete (const GstMcRun *run, guint64 units)
{
  return run != NULL && g_atomic_int_get (&run->finished) && run->units == units;
}
