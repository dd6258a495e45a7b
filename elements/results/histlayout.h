/* How a histogram's raw bins appear in a file: which are shown, in what order and under what labels. */
#pragma once

#include "elements/base/bins.h"
#include "elements/results/output.h"
#include "kernels/histogram/sums.h"

G_BEGIN_DECLS

typedef struct {
  McBinsKind kind;
  GstMcColumn shape; /* of the values */
  gsize shown;       /* their number */
  gsize summed;      /* the number of raw bins */

  /*< private >*/
  const McSums *sums;
  GstMcColumn key;
  gsize *order; /* of keyed bins */
  double low, high;
} GstMcLayout;

/* `sums` has every bin, and must outlast the layout if its bins have keys. */
void gst_mc_layout_init (GstMcLayout *layout, const GstMcSchema *histogram, const McSums *sums);
void gst_mc_layout_clear (GstMcLayout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstMcLayout, gst_mc_layout_clear)

/* The raw bin behind a value. */
gsize gst_mc_layout_bin (const GstMcLayout *layout, gsize shown);

/* The labels of some values, as up to two columns of text. Gives their number. Free the values with g_free. */
int gst_mc_layout_labels (const GstMcLayout *layout, gsize first, gsize count, GstMcColumn columns[2],
                          gpointer values[2]);

/* To HDF5: /histogram/bin and its companions. */
gboolean gst_mc_layout_write (const GstMcLayout *layout, GstMcOutput *output, GError **error);

G_END_DECLS
