/* Writes one histogram's values, errors and raw sums. */
#pragma once

#include "elements/results/histlayout.h"
#include "kernels/histogram/estimate.h"

G_BEGIN_DECLS

typedef struct {
  guint32 problem;
  const McSums *sums; /* with the layout's raw bins */
  McEstimator estimator;
  gboolean counted;        /* every weight was 1, so Σwx is a count */
  gboolean exact;          /* it was not sampled */
  const McEstimate *given; /* in place of the estimator's, for one bin; or NULL */
} GstMcHistogram;

/* Also gives the entropy of the values. */
gboolean gst_mc_histogram_write (const GstMcHistogram *histogram, const GstMcLayout *layout, GstMcOutput *output,
                                 double *entropy, GError **error);

G_END_DECLS
