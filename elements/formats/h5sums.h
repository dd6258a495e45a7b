/* Reads back the raw sums of a file from histsink. */
#pragma once

#include "elements/formats/h5result.h"
#include "kernels/histogram/sums.h"
#include "kernels/integral/totals.h"

G_BEGIN_DECLS

/* Adds those of one problem. `histogram` is the file's schema. */
gboolean gst_mc_h5_add_sums (const GstMcH5Result *result, const GstMcSchema *histogram, gsize problem, McSums *sums,
                             GError **error);

/* Adds those of an integral, if it has any. */
gboolean gst_mc_h5_add_integral (const GstMcH5Result *result, McIntegralTotals *totals, GError **error);

G_END_DECLS
