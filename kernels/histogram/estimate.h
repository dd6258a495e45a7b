/* From a histogram's sums to its values and standard errors. */
#pragma once

#include "kernels/histogram/binning.h"

G_BEGIN_DECLS

typedef struct {
  double value, error;
} McEstimate;

typedef struct {
  McTotals totals;
  double inflation; /* of every variance */
  double floor;     /* added to every variance */
} McEstimator;

/* `mean_is_one`: the weights are known to average 1, so a lower mean tells of heavy samples that were missed. */
McEstimator mc_estimator (McBinsKind kind, const McTotals *totals, gboolean mean_is_one);

/* Σwx/Σw. The error is infinite where one row has all the weight, or none has any. */
McEstimate mc_estimate (const McEstimator *estimator, McMoments moments);

/* The share of hits. The error is half of Wilson's interval at one standard deviation, which does not vanish when all
 * trials agree. */
McEstimate mc_proportion (guint64 hits, guint64 trials);

/* Kish's (Σw)²/Σw². */
double mc_effective_sample_size (const McTotals *totals);

/* Gathers values into the entropy, in nats, of the distribution that they are proportional to. */
typedef struct {
  double sum, sum_of_v_log_v;
} McEntropy;

void mc_entropy_add (McEntropy *entropy, double value);
double mc_entropy (const McEntropy *entropy);

G_END_DECLS
