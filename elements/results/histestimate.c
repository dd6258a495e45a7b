/* histestimate: turns a histogram into a table of its bins' values and standard errors, for an application to read.
 *
 *   gst-launch-1.0 unitarysrc ! bmctefused p=6 ! histestimate ! fakesink dump=true
 */
#include "elements/base/load.h"
#include "elements/base/viewer.h"
#include "elements/results/elements.h"

static const GstMcSetting settings[] = { GST_MC_LIVE_SETTING, {} };

/* The columns of some rows: labels, and then results. Gives their number, and fills the labels. */
static int
lay_out (const GstMcLayout *layout, gsize rows, gboolean has_counts, GstMcColumn *columns, gpointer *values)
{
  const int labels = gst_mc_layout_labels (layout, 0, rows, columns, values);

  columns[0].name = "bin";
  memcpy (columns + labels, gst_mc_result_columns, sizeof gst_mc_result_columns);
  return labels + GST_MC_COUNTED + has_counts;
}

static GstBuffer *
show (gpointer element, const GstMcView *view, GError **error G_GNUC_UNUSED)
{
  const GstMcHistogram *histogram = &view->histogram;
  GstBuffer *buffer = gst_mc_table_new (mc_device_host (), view->problem, view->first, view->units);
  g_auto (GstMcLayout) layout = {};
  GstMcColumn columns[2 + GST_MC_RESULTS];
  gpointer values[2 + GST_MC_RESULTS] = {};

  gst_mc_layout_init (&layout, &((GstMcViewer *) element)->input, histogram->sums);
  const int count = lay_out (&layout, layout.shown, histogram->has_counts, columns, values);
  const int labels = count - GST_MC_COUNTED - histogram->has_counts;
  for (int i = labels; i < count; i++)
    values[i] = g_malloc_n (layout.shown + 1, gst_mc_column_bytes (&columns[i]));
  gst_mc_histogram_read (histogram, &layout, 0, layout.shown, values[labels + GST_MC_VALUE],
                         values[labels + GST_MC_ERROR], values[labels + GST_MC_COUNTED]);

  gst_mc_table_of (buffer)->rows = layout.shown;
  gst_mc_table_of (buffer)->totals = histogram->sums->totals;
  gst_mc_table_of (buffer)->counters = view->counters;
  for (int i = 0; i < count; i++)
    gst_mc_table_take (buffer, &columns[i], values[i]);
  return buffer;
}

static gboolean
describe (gpointer element, GstMcSchema *histogram, GError **error)
{
  GstMcViewer *self = element;
  g_auto (GstMcSchema) table = {};
  g_auto (GstMcLayout) layout = {};
  const McSums nothing = {};
  gpointer labels[2] = {};

  /* Our sinks take a row for a sample. */
  if (gst_mc_load_ask (self->srcpad, mc_device_host ()).reports)
    return mc_fail (error, MC_ERROR_SETTING,
                    "its table is for appsink and other stock sinks; to write a file, put histsink in its place");
  gst_mc_schema_derive (&table, histogram, GST_MC_TABLE);
  gst_mc_layout_init (&layout, histogram, &nothing);
  table.count = lay_out (&layout, 0, gst_mc_histogram_has_counts (histogram), table.columns, labels);
  g_free (labels[0]);
  g_free (labels[1]);
  self->caps = gst_mc_schema_to_caps (&table);
  self->show = show;
  return TRUE;
}

const GstMcInfo gst_mc_histestimate = {
  .name = "histestimate",
  .summary = "Turns a histogram into a table of values and standard errors, for appsink",
  .base = gst_mc_viewer_get_type,
  .takes = GST_MC_HISTOGRAM,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .describe = describe,
};
