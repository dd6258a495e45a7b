#include "elements/base/viewing.h"

/* The time between the running estimates of a slow viewer: at least this, and so many times what one takes. */
#define LEAST_INTERVAL (G_USEC_PER_SEC / 10)
#define PATIENCE 10

GstFlowReturn
gst_mc_viewer_fail (GstMcViewer *viewer, const GError *error)
{
  gst_mc_report (viewer, viewer->run, error);
  return GST_FLOW_ERROR;
}

static GstFlowReturn
push (GstMcViewer *viewer, const GstMcView *view)
{
  g_autoptr (GError) error = NULL;
  GstBuffer *buffer = viewer->show (viewer, view, &error);

  if (buffer == NULL)
    return gst_mc_viewer_fail (viewer, error);
  GST_BUFFER_OFFSET (buffer) = view->first;
  GST_BUFFER_OFFSET_END (buffer) = view->first + view->units;
  if (!view->is_finished)
    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DROPPABLE);
  return gst_pad_push (viewer->srcpad, buffer);
}

static GstMcView
view_of (const GstMcViewer *viewer, const McSums *sums, gboolean is_finished)
{
  GstMcView view = viewer->next;

  view.histogram = gst_mc_histogram_of (&viewer->input, sums, viewer->units_of_problem, &view.counters);
  view.is_finished = is_finished;
  view.units = viewer->units_of_problem;
  if (sums == viewer->adder.average) {
    view.problem = NULL;
    view.units = viewer->units - (viewer->adder.sums != NULL ? viewer->units_of_problem : 0);
  }
  return view;
}

static gpointer
push_aside (gpointer data)
{
  GstMcViewer *viewer = data;
  const gint64 began = g_get_monotonic_time ();

  viewer->aside.flow = push (viewer, &viewer->aside.view);
  mc_sums_free ((McSums *) viewer->aside.view.histogram.sums);
  gst_clear_buffer (&viewer->aside.view.problem);
  /* One that waited out a pause says nothing of the cost. */
  const gint64 took = MIN (g_get_monotonic_time () - began, G_USEC_PER_SEC);
  viewer->aside.due = began + MAX (LEAST_INTERVAL, PATIENCE * took);
  g_atomic_int_set (&viewer->aside.is_busy, FALSE);
  return NULL;
}

GstFlowReturn
gst_mc_viewer_wait (GstMcViewer *viewer)
{
  if (viewer->aside.thread == NULL)
    return GST_FLOW_OK;
  g_thread_join (g_steal_pointer (&viewer->aside.thread));
  return viewer->aside.flow;
}

/* Only to be read: it has no dictionary of its keys. */
static McSums *
copy_sums (const McSums *sums)
{
  McSums *copy = mc_sums_new (sums->key_words);

  copy->bins = sums->bins;
  copy->totals = sums->totals;
  copy->keys = g_memdup2 (sums->keys, sums->bins * sums->key_words * sizeof *sums->keys);
  copy->moments = g_memdup2 (sums->moments, sums->bins * sizeof *sums->moments);
  copy->counts = g_memdup2 (sums->counts, sums->bins * sizeof *sums->counts);
  return copy;
}

static GstFlowReturn
give_running (GstMcViewer *viewer)
{
  const McSums *sums = viewer->adder.average != NULL ? viewer->adder.average : viewer->adder.sums;
  const GstMcView view = view_of (viewer, sums, FALSE);

  if (!viewer->is_slow)
    return push (viewer, &view);
  if (g_atomic_int_get (&viewer->aside.is_busy))
    return GST_FLOW_OK;
  const GstFlowReturn flow = gst_mc_viewer_wait (viewer);
  if (flow != GST_FLOW_OK || g_get_monotonic_time () < viewer->aside.due)
    return flow;
  viewer->aside.view = view;
  viewer->aside.view.histogram.sums = copy_sums (sums);
  viewer->aside.view.problem = view.problem != NULL ? gst_buffer_ref (view.problem) : NULL;
  g_atomic_int_set (&viewer->aside.is_busy, TRUE);
  viewer->aside.thread = g_thread_new ("mc-viewer", push_aside, viewer);
  return GST_FLOW_OK;
}

static GstFlowReturn
give_finished (GstMcViewer *viewer, const McSums *sums)
{
  const GstMcView view = view_of (viewer, sums, TRUE);
  const GstFlowReturn flow = gst_mc_viewer_wait (viewer);

  return flow == GST_FLOW_OK ? push (viewer, &view) : flow;
}

static GstFlowReturn
end_problem (GstMcViewer *viewer, gboolean is_last)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (McSums) sums = NULL;

  if (!gst_mc_adder_end_problem (&viewer->adder, &viewer->input, viewer->units_of_problem, &sums, &error))
    return gst_mc_viewer_fail (viewer, error);
  viewer->problems_ended++;
  if (sums == NULL && !is_last)
    return viewer->is_live ? give_running (viewer) : GST_FLOW_OK;
  const McSums *result = sums != NULL ? sums : viewer->adder.average;
  const GstFlowReturn flow = result != NULL ? give_finished (viewer, result) : GST_FLOW_OK;
  viewer->has_ended = is_last && (flow == GST_FLOW_OK || flow == GST_FLOW_EOS);
  return flow;
}

static gboolean
add (GstMcViewer *viewer, const GstMcTable *increment, GError **error)
{
  GstMcView *next = &viewer->next;

  if (viewer->adder.sums == NULL) {
    viewer->units_of_problem = 0;
    next->first = gst_mc_schema_count (&viewer->input, "first_sample");
    next->counters.count = 0;
    gst_buffer_replace (&next->problem, increment->problem);
  }
  if (gst_mc_table_problem_index (increment) != viewer->problems_ended
      || increment->first != next->first + viewer->units_of_problem)
    return mc_fail (error, MC_ERROR_INPUT, "rows were lost on the way here, after %" G_GUINT64_FORMAT " samples",
                    viewer->units);
  viewer->units += increment->units;
  viewer->units_of_problem += increment->units;
  gst_mc_counters_merge (&next->counters, &increment->counters);
  return gst_mc_adder_add (&viewer->adder, increment, error);
}

GstFlowReturn
gst_mc_viewer_take (GstMcViewer *viewer, const GstMcTable *increment)
{
  g_autoptr (GError) error = NULL;

  if (!add (viewer, increment, &error))
    return gst_mc_viewer_fail (viewer, error);
  if (gst_mc_counters_find (&increment->counters, "stopped_early") != NULL)
    return end_problem (viewer, TRUE);
  if (!gst_mc_schema_ended_early (&viewer->input, viewer->units_of_problem))
    return end_problem (viewer, viewer->problems_ended + 1 >= gst_mc_schema_count (&viewer->input, "problems"));
  return viewer->is_live ? give_running (viewer) : GST_FLOW_OK;
}

void
gst_mc_viewer_conclude (GstMcViewer *viewer)
{
  if (viewer->has_ended || gst_mc_run_has_failed (viewer->run))
    return;
  if (viewer->units == 0
      || !(gst_mc_run_is_complete (viewer->run, viewer->units) || gst_mc_schema_count (&viewer->input, "endless"))) {
    gst_mc_report_new (viewer, NULL, MC_ERROR_INTERRUPTED,
                       "interrupted after %" G_GUINT64_FORMAT " samples; the output is incomplete", viewer->units);
    viewer->has_ended = TRUE;
    return;
  }
  const GstFlowReturn flow = end_problem (viewer, TRUE);
  if (flow == GST_FLOW_NOT_LINKED || flow < GST_FLOW_EOS)
    gst_mc_report_new (viewer, viewer->run, MC_ERROR_OUTPUT, "a later element refused the result: %s",
                       gst_flow_get_name (flow));
}

void
gst_mc_viewer_reset (GstMcViewer *viewer)
{
  gst_mc_viewer_wait (viewer);
  gst_mc_adder_clear (&viewer->adder);
  gst_clear_buffer (&viewer->next.problem);
  viewer->problems_ended = viewer->units = 0;
  viewer->aside.due = 0;
  viewer->has_ended = FALSE;
}
