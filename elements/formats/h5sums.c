#include "elements/formats/h5sums.h"

/* NULL unless it has so many. */
static gpointer
read_exactly (const GstMcH5Result *result, const char *path, McType type, gssize problem, gsize count, GError **error)
{
  return gst_mc_h5_result_read_all (result, path, type, problem, &count, error);
}

gboolean
gst_mc_h5_add_sums (const GstMcH5Result *result, const GstMcSchema *histogram, gsize problem, McSums *sums,
                    GError **error)
{
  const GstMcColumn *key = gst_mc_schema_find (histogram, "key");
  const gboolean has_counts = gst_mc_schema_find (histogram, "counts") != NULL;
  gsize count = key == NULL ? 3 * sums->bins : 0;
  g_autofree double *weights = read_exactly (result, "sums/weights", MC_FLOAT64, (gssize) problem, 3, error);
  g_autofree guint64 *rows = NULL;
  g_autofree McMoments *moments = NULL;
  g_autofree uint32_t *keys = NULL;
  g_autofree uint64_t *counts = NULL;

  if (weights != NULL)
    rows = read_exactly (result, "sums/rows", MC_UINT64, (gssize) problem, 1, error);
  if (rows != NULL)
    moments = gst_mc_h5_result_read_all (result, "sums/moments", MC_FLOAT64, (gssize) problem, &count, error);
  if (moments == NULL)
    return FALSE;
  if (key != NULL)
    keys = read_exactly (result, "histogram/bin", key->type, -1, count / 3 * gst_mc_column_width (key), error);
  if (keys != NULL && has_counts)
    counts = read_exactly (result, "histogram/count", MC_UINT64, (gssize) problem, count / 3, error);
  if ((key != NULL && keys == NULL) || (has_counts && counts == NULL))
    return FALSE;
  const McSums own = { .key_words = sums->key_words,
                       .bins = count / 3,
                       .keys = keys,
                       .moments = moments,
                       .counts = counts,
                       .totals = { weights[0], weights[1], weights[2], *rows } };
  return mc_sums_merge (sums, &own, error);
}

gboolean
gst_mc_h5_add_integral (const GstMcH5Result *result, McIntegralTotals *totals, GError **error)
{
  if (!gst_mc_h5_result_has (result, "sums/integral"))
    return TRUE;

  g_autofree McIntegralTotals *own =
      read_exactly (result, "sums/integral", MC_FLOAT64, -1, sizeof *own / sizeof (double), error);
  if (own != NULL)
    mc_integral_totals_add (totals, own);
  return own != NULL;
}
