#include "elements/results/sumspack.h"

static GVariant *
array_of (const GVariantType *type, gconstpointer values, gsize count, gsize size)
{
  return g_variant_new_fixed_array (type, values, values != NULL ? count : 0, size);
}

GVariant *
gst_mc_sums_pack (const McSums *sums)
{
  const double weights[] = { sums->totals.w, sums->totals.ww, sums->totals.heaviest };

  return g_variant_new ("(i@au@ad@at@adt)", sums->key_words,
                        array_of (G_VARIANT_TYPE_UINT32, sums->keys, sums->bins * sums->key_words, sizeof (uint32_t)),
                        array_of (G_VARIANT_TYPE_DOUBLE, sums->moments, 3 * sums->bins, sizeof (double)),
                        array_of (G_VARIANT_TYPE_UINT64, sums->counts, sums->bins, sizeof (uint64_t)),
                        array_of (G_VARIANT_TYPE_DOUBLE, weights, 3, sizeof (double)), sums->totals.rows);
}

McSums *
gst_mc_sums_unpack (GVariant *packed, GError **error)
{
  g_autoptr (GVariant) keys = NULL;
  g_autoptr (GVariant) moments = NULL;
  g_autoptr (GVariant) counts = NULL;
  g_autoptr (GVariant) weights = NULL;
  McSums view = {};

  g_variant_get (packed, "(i@au@ad@at@adt)", &view.key_words, &keys, &moments, &counts, &weights, &view.totals.rows);
  const double *totals = g_variant_get_data (weights);
  view.bins = g_variant_n_children (moments) / 3;
  view.keys = (uint32_t *) g_variant_get_data (keys);
  view.moments = (McMoments *) g_variant_get_data (moments);
  view.counts = g_variant_n_children (counts) > 0 ? (uint64_t *) g_variant_get_data (counts) : NULL;
  view.totals = (McTotals){ totals[0], totals[1], totals[2], view.totals.rows };

  g_autoptr (McSums) sums = mc_sums_new (view.key_words);
  return mc_sums_merge (sums, &view, error) ? g_steal_pointer (&sums) : NULL;
}
