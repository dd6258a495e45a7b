#include "elements/base/layout.h"
#include "kernels/histogram/pairs.h"

void
gst_mc_layout_init (GstMcLayout *layout, const GstMcSchema *histogram, const McSums *sums)
{
  const GstMcColumn *key = gst_mc_schema_find (histogram, "key");
  const gsize modes = gst_mc_schema_count (histogram, "modes");

  *layout = (GstMcLayout){ .kind = gst_mc_bins_kind (histogram),
                           .shape = { "value", MC_FLOAT64, { { "bin", sums->bins } } },
                           .summed = sums->bins,
                           .sums = sums,
                           .key = { .name = "bin", .type = MC_INT64 } };
  if (key != NULL) {
    layout->order = mc_sums_order (sums, key->type);
    layout->key.type = key->type;
    if (layout->kind != MC_BINS_DISTINCT || gst_mc_column_width (key) > 1) {
      layout->key.axes[0] = key->axes[0];
      layout->shape.axes[0].name = "index";
    }
  } else if (layout->kind == MC_BINS_PAIR) {
    layout->shape = (GstMcColumn){ "value", MC_FLOAT64, { { "bin", modes }, { "other_bin", modes } } };
  } else if (layout->kind == MC_BINS_LINEAR) {
    layout->shape.axes[0].length -= 2;
    layout->key.type = MC_FLOAT64;
    gst_structure_get (histogram->facts, "range_low", G_TYPE_DOUBLE, &layout->low, "range_high", G_TYPE_DOUBLE,
                       &layout->high, NULL);
  }
  layout->shown = gst_mc_column_width (&layout->shape);
}

void
gst_mc_layout_clear (GstMcLayout *layout)
{
  g_free (layout->order);
  *layout = (GstMcLayout){};
}

gsize
gst_mc_layout_bin (const GstMcLayout *layout, gsize shown)
{
  const gsize length = layout->shape.axes[0].length;

  if (layout->kind == MC_BINS_PAIR)
    return mc_pair_bin (shown / length, shown % length);
  return layout->order != NULL ? layout->order[shown] : shown;
}

gpointer
gst_mc_layout_keys (const GstMcLayout *layout, gsize first, gsize count)
{
  const gsize bytes = gst_mc_column_bytes (&layout->key);
  const gsize length = layout->shape.axes[0].length;
  gpointer keys = g_malloc_n (count + 1, bytes);

  for (gsize i = 0; i < count; i++) {
    if (layout->order != NULL)
      memcpy ((char *) keys + i * bytes, (const char *) layout->sums->keys + layout->order[first + i] * bytes, bytes);
    else if (layout->kind == MC_BINS_LINEAR)
      ((double *) keys)[i] =
          layout->low + (layout->high - layout->low) * ((double) (first + i) + 0.5) / (double) length;
    else
      ((gint64 *) keys)[i] = (gint64) ((first + i) % length);
  }
  return keys;
}

int
gst_mc_layout_labels (const GstMcLayout *layout, gsize first, gsize count, GstMcColumn columns[2], gpointer values[2])
{
  columns[0] = layout->key;
  columns[0].name = layout->kind == MC_BINS_PATTERN ? "modes" : "bin";
  values[0] = gst_mc_layout_keys (layout, first, count);
  if (layout->kind != MC_BINS_PAIR)
    return 1;

  gint64 *lines = g_new (gint64, count);
  for (gsize i = 0; i < count; i++)
    lines[i] = (gint64) ((first + i) / layout->shape.axes[0].length);
  columns[1] = (GstMcColumn){ .name = "other_bin", .type = MC_INT64 };
  values[1] = values[0];
  values[0] = lines;
  return 2;
}
