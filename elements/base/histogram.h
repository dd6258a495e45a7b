/* From a histogram's increments to its values and errors: the rules that files, tables and pictures share. */
#pragma once

#include "elements/base/layout.h"
#include "elements/base/table.h"
#include "kernels/histogram/estimate.h"

G_BEGIN_DECLS

/* over=problems, which for shards is left until they are merged. */
gboolean gst_mc_histogram_averages (const GstMcSchema *schema);

/* Every weight is 1, so Σwx is a count. */
gboolean gst_mc_histogram_has_counts (const GstMcSchema *schema);

/* How many rows there are, where they are listed and not drawn; otherwise 0. */
guint64 gst_mc_histogram_population (const GstMcSchema *schema);

/* Its bins are the classes that the rows were sorted into. */
gboolean gst_mc_histogram_has_classes (const GstMcSchema *schema);

/* Adds up increments, a problem at a time. */
typedef struct {
  guint32 problem;
  McSums *sums;     /* of that problem, or NULL between problems */
  McSums *average;  /* for over=problems: with a row for each that has ended; or NULL */
  McTotals samples; /* of all that have ended */
} GstMcAdder;

gboolean gst_mc_adder_add (GstMcAdder *adder, const GstMcTable *increment, GError **error);

/* Ends the problem in hand, of which so many units have arrived. `sums` becomes the caller's, or NULL if there was no
 * such problem or it went into the average. */
gboolean gst_mc_adder_end_problem (GstMcAdder *adder, const GstMcSchema *schema, guint64 units, McSums **sums,
                                   GError **error);

void gst_mc_adder_clear (GstMcAdder *adder);

typedef struct {
  const McSums *sums;
  McEstimator estimator;
  gboolean has_counts;
  gboolean is_exact; /* nothing was left to chance */
  gboolean is_given; /* its one bin has an estimate that does not follow from the sums */
  McEstimate given;
} GstMcHistogram;

/* `units` are those of one problem, and `findings` those of its increments. The sums must outlast the result. */
GstMcHistogram gst_mc_histogram_of (const GstMcSchema *schema, const McSums *sums, guint64 units,
                                    const GstMcCounters *findings);

/* Of a raw bin. */
McEstimate gst_mc_histogram_at (const GstMcHistogram *histogram, gsize bin);

/* The columns of results. Only a histogram with counts has the last. */
enum { GST_MC_VALUE, GST_MC_ERROR, GST_MC_COUNTED, GST_MC_RESULTS };
extern const GstMcColumn gst_mc_result_columns[GST_MC_RESULTS];

/* Fills them for some of the bins that are shown. */
void gst_mc_histogram_read (const GstMcHistogram *histogram, const GstMcLayout *layout, gsize first, gsize count,
                            double *values, double *errors, gint64 *counts);

G_END_DECLS
