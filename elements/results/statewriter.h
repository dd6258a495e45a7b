/* Writes a state a piece at a time, so that the host never holds a second one. */
#pragma once

#include "elements/results/sink.h"

G_BEGIN_DECLS

gboolean gst_mc_state_write (GstMcSink *sink, const GstMcTable *problem, GError **error);

G_END_DECLS
