/* Reads spans as they are typed: of modes or qubits, in groups, and of real numbers. */
#pragma once

#include "kernels/core/error.h"
#include "kernels/histogram/binning.h"

G_BEGIN_DECLS

/* One number, or two such as 0-3 that are both included. */
gboolean gst_mc_parse_span (const char *text, guint64 *first, guint64 *last);

/* Groups of modes, typed as 0-3;4-7 or [0,1],[2,3]. Sets `group_of_mode` and `groups`. */
gboolean gst_mc_parse_groups (const char *text, McBinning *binning, GError **error);

/* LOW,HIGH, to be cut into `intervals`. Sets `low` and `high`. */
gboolean gst_mc_parse_range (const char *text, McBinning *binning, GError **error);

G_END_DECLS
