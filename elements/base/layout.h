/* How a histogram's raw bins appear in a result: which are shown, in what order and under what labels. */
#pragma once

#include "elements/base/bins.h"
#include "kernels/histogram/sums.h"

G_BEGIN_DECLS

typedef struct {
  McBinsKind kind;
  GstMcColumn shape; /* of the values */
  gsize shown;       /* their number */
  gsize summed;      /* the number of raw bins */
  GstMcColumn key;   /* one bin's label */
  double low, high;  /* of linear bins */

  /*< private >*/
  const McSums *sums;
  gsize *order; /* of keyed bins */
} GstMcLayout;

/* `sums` has every bin, and must outlast the layout if its bins have keys. */
void gst_mc_layout_init (GstMcLayout *layout, const GstMcSchema *histogram, const McSums *sums);
void gst_mc_layout_clear (GstMcLayout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstMcLayout, gst_mc_layout_clear)

/* The raw bin behind a value. */
gsize gst_mc_layout_bin (const GstMcLayout *layout, gsize shown);

/* Labels along the first axis: keys, the middles of intervals, or plain numbers. Free with g_free. */
gpointer gst_mc_layout_keys (const GstMcLayout *layout, gsize first, gsize count);

/* The labels of some values, as up to two columns. Gives their number. Free the values with g_free. */
int gst_mc_layout_labels (const GstMcLayout *layout, gsize first, gsize count, GstMcColumn columns[2],
                          gpointer values[2]);

G_END_DECLS
