/* histreduce: counts rows into a histogram, by their weights if they have any.
 *
 *   gst-launch-1.0 unitarysrc ! modesampler ! gather ! ryser ! bmcteweight ! histreduce bins=pair \
 *     ! histsink location=out.h5
 */
#include "elements/base/stage.h"
#include "elements/results/elements.h"
#include "kernels/histogram/join.h"

typedef struct {
  GstMcStage stage;
  GstMcBins bins;
} Reducer;

static const GstMcSetting settings[] = { GST_MC_SETTINGS (Reducer, bins, gst_mc_bins_settings), {} };

static gboolean
describe (gpointer element, GstMcSchema *schema G_GNUC_UNUSED, GError **error)
{
  Reducer *self = element;
  return gst_mc_stage_reduce (&self->stage, &self->bins, &self->stage.input, error)
         && (!self->bins.weighted || gst_mc_schema_require (&self->stage.input, "weight", NULL, error) != NULL);
}

static gboolean
join_columns (const GstMcBins *bins, const GstMcTable *table, McScratch *joined, GError **error)
{
  McJoin join = { .count = bins->count, .bytes = gst_mc_column_bytes (gst_mc_table_column (table, bins->columns[0])) };

  if (!mc_scratch_alloc (joined, &table->device, table->rows * join.count * join.bytes, error))
    return FALSE;
  for (int i = 0; i < bins->count; i++)
    join.columns[i] = gst_mc_table_read (table, bins->columns[i]);
  join.joined = joined->data;
  return mc_join (&table->device, &join, table->rows, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const Reducer *self = element;
  const gboolean repeated = self->stage.reducer->binning.repeated;
  g_auto (McScratch) joined = {};

  if (self->bins.count > 1 && !join_columns (&self->bins, table, &joined, error))
    return FALSE;
  return mc_tally_add (
      self->stage.reducer->tally, self->bins.count > 1 ? joined.data : gst_mc_table_read (table, self->bins.columns[0]),
      self->bins.weighted || repeated ? gst_mc_table_read (table, repeated ? "count" : "weight") : NULL, table->rows,
      error);
}

const GstMcInfo gst_mc_histreduce = {
  .name = "histreduce",
  .summary = "Counts a column of any table into a histogram for histsink, by the rows' weights if they have any",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Reducer),
  .takes = GST_MC_TABLE,
  .gives = GST_MC_HISTOGRAM,
  .settings = settings,
  .describe = describe,
  .process = process,
};
