/* Keeps a tally on the rows' device, and turns it into histogram increments from time to time. */
#pragma once

#include "elements/base/bins.h"
#include "elements/base/table.h"
#include "kernels/histogram/tally.h"

G_BEGIN_DECLS

/* Fills the bins and `totals.rows` of an increment, whose rows all have weight 1, and adds findings about all so far.
 * Numbered bins are there already, and keyed ones are not. */
typedef gboolean (*GstMcCollect) (gpointer collector, McSums *increment, GstMcCounters *findings, GError **error);

typedef struct {
  McBinning binning;
  McTally *tally; /* there once gst_mc_reducer_admit has been called */

  /* In place of the tally, for an element that keeps sums of its own. */
  GstMcCollect collect;
  gpointer collector;
  const char *message;    /* the name under which findings are posted */
  GstMcCounters counters; /* of the next increment */
  GVariant *memo;

  /*< private >*/
  const GstMcSchema *histogram;
  GstBuffer *problem;
  guint64 first, units; /* counted since the last increment */
  gint64 due;
  gboolean has_concluded;
} GstMcReducer;

/* Describes `histogram`, which must outlast the reducer. */
GstMcReducer *gst_mc_reducer_new (GstMcBins *bins, const GstMcSchema *rows, GstMcSchema *histogram, GError **error);
void gst_mc_reducer_free (GstMcReducer *reducer);

/* Forgets what has been counted. */
void gst_mc_reducer_reset (GstMcReducer *reducer);

/* Whether the table's rows carry on from those in the tally. If not, drain it first. */
gboolean gst_mc_reducer_continues (const GstMcReducer *reducer, const GstMcTable *table);

/* Notes that the table's rows are about to be added to the tally. */
gboolean gst_mc_reducer_admit (GstMcReducer *reducer, const GstMcTable *table, GError **error);

gboolean gst_mc_reducer_is_due (const GstMcReducer *reducer);

/* `increment` becomes NULL if nothing has been counted. */
gboolean gst_mc_reducer_drain (GstMcReducer *reducer, GstBuffer **increment, GError **error);

/* Gives an empty table the sums, whose arrays it takes. */
void gst_mc_increment_fill (GstMcTable *increment, const GstMcSchema *histogram, McSums *sums);

/* An increment's sums, which last as long as its buffer. */
McSums gst_mc_increment_sums (const GstMcTable *increment);

G_END_DECLS
