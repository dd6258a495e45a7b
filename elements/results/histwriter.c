#include "elements/results/histwriter.h"

#define BLOCK 1024

enum { VALUE, ERROR, COUNT, RESULTS };
static const GstMcColumn results[RESULTS] = {
  { .name = "value", .type = MC_FLOAT64 },
  { .name = "error", .type = MC_FLOAT64 },
  { .name = "count", .type = MC_INT64 },
};

typedef struct {
  gsize first, count;
  double values[BLOCK], errors[BLOCK];
  gint64 counts[BLOCK];
} Block;

static gboolean
write_lines (const GstMcHistogram *histogram, const GstMcLayout *layout, const Block *block, GstMcOutput *output,
             GError **error)
{
  GstMcColumn columns[2 + RESULTS];
  gpointer labels[2] = { 0 };
  const int used = gst_mc_layout_labels (layout, block->first, block->count, columns, labels);
  gconstpointer values[2 + RESULTS] = { labels[0], labels[1] };

  memcpy (columns + used, results, sizeof results);
  values[used + VALUE] = block->values;
  values[used + ERROR] = block->errors;
  values[used + COUNT] = block->counts;
  const gboolean written = gst_mc_output_lines (output, histogram->problem, used + COUNT + histogram->counted, columns,
                                                values, block->count, error);
  g_free (labels[0]);
  g_free (labels[1]);
  return written;
}

static gboolean
write_arrays (const GstMcHistogram *histogram, const GstMcLayout *layout, const Block *block, GstMcOutput *output,
              GError **error)
{
  const gconstpointer values[RESULTS] = { block->values, block->errors, block->counts };
  GstMcColumn shape = layout->shape;

  for (int result = 0; result < COUNT + histogram->counted; result++) {
    shape.name = results[result].name;
    shape.type = results[result].type;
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
  const double shares[] = { mc_estimate (&histogram->estimator, histogram->sums->moments[layout->shown]).value,
                            mc_estimate (&histogram->estimator, histogram->sums->moments[layout->shown + 1]).value };

  return gst_mc_output_array (output, "histogram", &outside, shares, 2, error);
}

gboolean
gst_mc_histogram_write (const GstMcHistogram *histogram, const GstMcLayout *layout, GstMcOutput *output,
                        double *entropy, GError **error)
{
  McEntropy spread = { 0 };
  Block block;

  for (block.first = 0; block.first < layout->shown; block.first += BLOCK) {
    block.count = MIN (BLOCK, layout->shown - block.first);
    for (gsize i = 0; i < block.count; i++) {
      const gsize bin = gst_mc_layout_bin (layout, block.first + i);
      const McMoments moments = histogram->sums->moments[bin];
      const McEstimate estimate =
          histogram->given != NULL ? *histogram->given : mc_estimate (&histogram->estimator, moments);

      block.values[i] = estimate.value;
      block.errors[i] = histogram->exact ? 0 : estimate.error;
      block.counts[i] = histogram->counted ? (gint64) mc_sums_count_at (histogram->sums, bin) : 0;
      mc_entropy_add (&spread, estimate.value);
    }
    if (!(output->text != NULL ? write_lines : write_arrays) (histogram, layout, &block, output, error))
      return FALSE;
  }
  *entropy = mc_entropy (&spread);
  return write_sums (histogram, layout, output, error)
         && (layout->kind != MC_BINS_LINEAR || write_outliers (histogram, layout, output, error));
}
