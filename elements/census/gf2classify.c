/* gf2classify: adds each set's order, forder, rank and cons.
 *
 *   gst-launch-1.0 subsetsrc k=6 ! gf2classify ! histreduce ! histsink location=census.txt
 */
#include "elements/census/elements.h"
#include "elements/census/subsets.h"

#define COST 150

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  const GstMcColumn *subset = gst_mc_schema_require (schema, "subset", "subsetsrc", error);
  const guint64 dims = gst_mc_schema_count (schema, "dims");

  if (subset == NULL)
    return FALSE;
  if (subset->type != MC_UINT64 || gst_mc_column_rank (subset) != 0 || dims < 1 || dims > MC_MAX_DIMS)
    return mc_fail (error, MC_ERROR_INPUT, "the column 'subset' is not as subsetsrc gives it");
  ((GstMcStage *) element)->cost = COST;
  return gst_mc_classes_describe (schema, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const McClassColumns columns = { gst_mc_table_write (table, "order"), gst_mc_table_write (table, "forder"),
                                   gst_mc_table_write (table, "rank"), gst_mc_table_write (table, "cons") };

  return mc_classify (&table->device, (int) gst_mc_schema_count (&((GstMcStage *) element)->input, "dims"),
                      gst_mc_table_read (table, "subset"), table->rows, columns, error);
}

const GstMcInfo gst_mc_gf2classify = {
  .name = "gf2classify",
  .summary = "After subsetsrc, adds the columns order, forder, rank and cons, which are a set's class",
  .base = gst_mc_stage_get_type,
  .takes = GST_MC_TABLE,
  .gives = GST_MC_TABLE,
  .describe = describe,
  .process = process,
};
