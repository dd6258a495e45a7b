#include "elements/census/subsets.h"

const GstMcSetting gst_mc_range_settings[] = {
  GST_MC_SETTING ("k", GST_MC_COUNT, GstMcRange, k, NULL, "The points in a set, counting the point 0; it must be set",
                  .least = 1, .most = MC_POINTS, .is_required = TRUE),
  GST_MC_SETTING ("dims", GST_MC_COUNT, GstMcRange, dims, "6", "The dimensions of the space", .least = 1,
                  .most = MC_MAX_DIMS),
  GST_MC_SETTING ("start", GST_MC_COUNT, GstMcRange, start, "0", "The number of the first set, in colex order from 0",
                  .most = G_MAXINT64),
  GST_MC_SETTING ("end", GST_MC_COUNT, GstMcRange, end, "9223372036854775807",
                  "One more than the number of the last set; unset, all are taken", .most = G_MAXINT64),
  {},
};

gboolean
gst_mc_range_check (GstMcRange *range, gpointer element, GError **error)
{
  range->subsets = (McSubsets){ (int) range->dims, (int) range->k };
  const int dims = range->subsets.dims;
  const int size = range->subsets.size;

  if (size > 1 << dims)
    return mc_fail (error, MC_ERROR_SETTING, "k=%d: a space of dims=%d has only %d points", size, dims, 1 << dims);

  const guint64 total = mc_subsets_count (range->subsets);
  if (!gst_mc_settings_given (element, "end"))
    range->end = total;
  if (range->start >= total || range->end > total)
    return mc_fail (
        error, MC_ERROR_SETTING,
        "%s=%" G_GUINT64_FORMAT ": is out of range; the sets of k=%d go from start=0 to end=%" G_GUINT64_FORMAT,
        range->start >= total ? "start" : "end", range->start >= total ? range->start : range->end, size, total);
  return range->start < range->end
         || mc_fail (error, MC_ERROR_SETTING,
                     "start=%" G_GUINT64_FORMAT " end=%" G_GUINT64_FORMAT
                     ": the range is %s; end is not included, and unset takes all",
                     range->start, range->end, range->start == range->end ? "empty" : "reversed");
}

void
gst_mc_range_plan (const GstMcRange *range, GstMcCreator *creator, double cost)
{
  GstMcSchema *schema = &creator->stage.output;

  gst_mc_creator_plan (creator, range->end - range->start, cost);
  gst_mc_schema_set_count (schema, "k", range->k);
  gst_mc_schema_set_count (schema, "dims", range->dims);
  gst_mc_schema_set_count (schema, "start", range->start);
  gst_mc_schema_set_count (schema, "end", range->end);
  gst_mc_schema_set_count (schema, "expected_total", creator->units - creator->begin);
}

gboolean
gst_mc_classes_describe (GstMcSchema *rows, GError **error)
{
  const char *names[] = { "order", "forder", "rank", "cons", NULL };
  g_autofree char *list = g_strjoinv (",", (char **) names);

  for (const char **name = names; *name != NULL; name++)
    if (!gst_mc_schema_add (rows, (GstMcColumn){ .name = *name, .type = MC_INT32 }, error))
      return FALSE;
  gst_mc_schema_set_text (rows, "classes", list);
  return TRUE;
}
