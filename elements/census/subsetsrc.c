/* subsetsrc: lists the sets of k points that contain 0, in colex order, as masks in which bit i is point i + 1.
 *
 *   gst-launch-1.0 subsetsrc k=4 ! gf2classify ! h5sink location=sets.h5
 */
#include "elements/census/elements.h"
#include "elements/census/subsets.h"

#define COST 30

typedef struct {
  GstMcCreator creator;
  GstMcRange range;
} Source;

static const GstMcSetting settings[] = {
  GST_MC_SETTINGS (Source, range, gst_mc_range_settings),
  GST_MC_SETTINGS (Source, creator, gst_mc_creator_settings),
  {},
};

static gboolean
start (gpointer element, GError **error)
{
  return gst_mc_range_check (&((Source *) element)->range, element, error);
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  gst_mc_range_plan (&((Source *) element)->range, element, COST);
  return gst_mc_schema_add (schema, (GstMcColumn){ .name = "subset", .type = MC_UINT64 }, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const GstMcRange *range = &((Source *) element)->range;
  return mc_subsets_list (&table->device, range->subsets, range->start + table->first, table->rows,
                          gst_mc_table_write (table, "subset"), error);
}

const GstMcInfo gst_mc_subsetsrc = {
  .name = "subsetsrc",
  .summary =
      "Lists the sets of k points over GF(2) that contain 0, as the column subset: a mask with bit i for point i + 1",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Source),
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = start,
  .describe = describe,
  .process = process,
};
