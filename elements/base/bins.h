/* The settings that choose a histogram's bins, shared by histreduce and the fused elements. */
#pragma once

#include "elements/base/settings.h"
#include "kernels/histogram/binning.h"

G_BEGIN_DECLS

typedef struct {
  int kind; /* McBinsKind */
  const char *column, *groups, *range;
  guint64 intervals;
  int over;
  /* Settled by gst_mc_bins_resolve. */
  gboolean weighted;
  int count;
  const char *columns[GST_MC_MAX_COLUMNS];
} GstMcBins;

extern const GstMcColumn gst_mc_moments_column, gst_mc_counts_column;
extern const GstMcSetting gst_mc_bins_settings[];

/* Settles what was left unset, for rows of that schema, and describes the histogram. `binning->group_of_mode` is the
 * caller's to free, even after a failure. */
gboolean gst_mc_bins_resolve (GstMcBins *bins, const GstMcSchema *rows, McBinning *binning, GstMcSchema *histogram,
                              GError **error);

/* The name of the axis along a key; NULL for numbered bins. */
const char *gst_mc_key_axis (McBinsKind kind);

McBinsKind gst_mc_bins_kind (const GstMcSchema *histogram);

G_END_DECLS
