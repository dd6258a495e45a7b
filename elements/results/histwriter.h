/* Writes one histogram's values, errors and raw sums. */
#pragma once

#include "elements/base/histogram.h"
#include "elements/results/output.h"

G_BEGIN_DECLS

/* To HDF5: /histogram/bin and its companions. */
gboolean gst_mc_layout_write (const GstMcLayout *layout, GstMcOutput *output, GError **error);

/* Also gives the entropy of the values. */
gboolean gst_mc_histogram_write (const GstMcHistogram *histogram, const GstMcLayout *layout, guint32 problem,
                                 GstMcOutput *output, double *entropy, GError **error);

G_END_DECLS
