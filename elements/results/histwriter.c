#include "elements/results/histwriter.h"

#define BLOCK 1024
#define BLOCK_BYTES (1 << 20)
/* With more modes than this, occupation numbers are nearly all zeros and would dwarf the rest of the file. */
#define MOST_UNCOMPRESSED_MODES 128

typedef struct {
  guint32 problem;
  gsize first, count;
  double values[BLOCK], errors[BLOCK];
  gint64 counts[BLOCK];
} Block;

gboolean
gst_mc_layout_write (const GstMcLayout *layout, GstMcOutput *output, GError **error)
{
  const GstMcAxis axis = layout->shape.axes[0];
  const GstMcColumn bins = gst_mc_column_stack (&layout->key, axis.name, axis.length);
  const GstMcColumn other_bins = { "other_bin", MC_INT64, { layout->shape.axes[1] } };
  const GstMcColumn occupation = { "occupation", MC_INT16, { axis, { "mode", output->modes } } };
  const gsize width = gst_mc_column_width (&layout->key);
  const gsize block = BLOCK_BYTES / sizeof (gint16) / MAX (1, output->modes);

  gst_mc_h5_writer_set_plot (output->hdf5, "histogram", "value", "error");
  if (layout->kind == MC_BINS_PATTERN && output->modes > MOST_UNCOMPRESSED_MODES)
    gst_mc_h5_writer_compress (output->hdf5, "histogram", &occupation);
  for (gsize first = 0; first < axis.length; first += block) {
    const gsize count = MIN (block, axis.length - first);
    g_autofree gpointer keys = gst_mc_layout_keys (layout, first, count);
    g_autofree gint16 *numbers =
        layout->kind == MC_BINS_PATTERN ? gst_mc_occupations (keys, count, width, output->modes) : NULL;

    if (!gst_mc_h5_writer_append (output->hdf5, "histogram", &bins, keys, count * width, error)
        || (layout->kind == MC_BINS_PAIR
            && !gst_mc_h5_writer_append (output->hdf5, "histogram", &other_bins, keys, count, error))
        || (numbers != NULL
            && !gst_mc_h5_writer_append (output->hdf5, "histogram", &occupation, numbers, count * output->modes,
                                         error)))
      return FALSE;
  }
  return TRUE;
}

static gboolean
write_lines (const GstMcHistogram *histogram, const GstMcLayout *layout, const Block *block, GstMcOutput *output,
             GError **error)
{
  GstMcColumn columns[2 + GST_MC_RESULTS];
  gpointer labels[2] = {};
  const int used = gst_mc_layout_labels (layout, block->first, block->count, columns, labels);
  gconstpointer values[2 + GST_MC_RESULTS] = { labels[0], labels[1] };

  memcpy (columns + used, gst_mc_result_columns, sizeof gst_mc_result_columns);
  values[used + GST_MC_VALUE] = block->values;
  values[used + GST_MC_ERROR] = block->errors;
  values[used + GST_MC_COUNTED] = block->counts;
  const gboolean written = gst_mc_output_lines (output, block->problem, used + GST_MC_COUNTED + histogram->has_counts,
                                                columns, values, block->count, error);
  g_free (labels[0]);
  g_free (labels[1]);
  return written;
}

static gboolean
write_arrays (const GstMcHistogram *histogram, const GstMcLayout *layout, const Block *block, GstMcOutput *output,
              GError **error)
{
  const gconstpointer values[GST_MC_RESULTS] = { block->values, block->errors, block->counts };
  GstMcColumn shape = layout->shape;

  for (int result = 0; result < GST_MC_COUNTED + histogram->has_counts; result++) {
    shape.name = gst_mc_result_columns[result].name;
    shape.type = gst_mc_result_columns[result].type;
    if (!gst_mc_output_array (output, "histogram", &shape, values[result], block->count, error))
      return FALSE;
  }
  return TRUE;
}

/* Keyed bins are in the order shown. The others are as they were counted, with each pair once. */
static gboolean
write_sums (const GstMcHistogram *histogram, const GstMcLayout *layout, GstMcOutput *output, GError **error)
{
  const McTotals *totals = &histogram->estimator.totals;
  const GstMcColumn moments = { "moments", MC_FLOAT64, { { "summed_bin", layout->summed }, { "moment", 3 } } };
  const GstMcColumn weights = { "weights", MC_FLOAT64, { { "total", 3 } } };
  const GstMcColumn rows = { .name = "rows", .type = MC_INT64 };
  McMoments block[BLOCK];

  for (gsize first = 0; first < layout->summed; first += BLOCK) {
    const gsize count = MIN (BLOCK, layout->summed - first);
    for (gsize i = 0; i < count; i++)
      block[i] =
          histogram->sums->moments[layout->kind == MC_BINS_PAIR ? first + i : gst_mc_layout_bin (layout, first + i)];
    if (!gst_mc_output_array (output, "sums", &moments, block, 3 * count, error))
      return FALSE;
  }
  return gst_mc_output_array (output, "sums", &weights, (const double[]){ totals->w, totals->ww, totals->heaviest }, 3,
                              error)
         && gst_mc_output_array (output, "sums", &rows, &totals->rows, 1, error);
}

static gboolean
write_outliers (const GstMcHistogram *histogram, const GstMcLayout *layout, GstMcOutput *output, GError **error)
{
  const GstMcColumn outside = { "outside", MC_FLOAT64, { { "side", 2 } } };
  const double shares[] = { gst_mc_histogram_at (histogram, layout->shown).value,
                            gst_mc_histogram_at (histogram, layout->shown + 1).value };

  return gst_mc_output_array (output, "histogram", &outside, shares, 2, error);
}

gboolean
gst_mc_histogram_write (const GstMcHistogram *histogram, const GstMcLayout *layout, guint32 problem,
                        GstMcOutput *output, double *entropy, GError **error)
{
  McEntropy spread = {};
  Block block;

  block.problem = problem;
  for (block.first = 0; block.first < layout->shown; block.first += BLOCK) {
    block.count = MIN (BLOCK, layout->shown - block.first);
    gst_mc_histogram_read (histogram, layout, block.first, block.count, block.values, block.errors, block.counts);
    for (gsize i = 0; i < block.count; i++)
      mc_entropy_add (&spread, block.values[i]);
    if (!(output->text != NULL ? write_lines : write_arrays) (histogram, layout, &block, output, error))
      return FALSE;
  }
  *entropy = mc_entropy (&spread);
  return write_sums (histogram, layout, output, error)
         && (layout->kind != MC_BINS_LINEAR || write_outliers (histogram, layout, output, error));
}
