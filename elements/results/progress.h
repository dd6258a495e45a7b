/* What has arrived at a sink, and its way into a checkpoint and back. */
#pragma once

#include "elements/results/sink.h"

G_BEGIN_DECLS

/* The first place that it lacks. */
GstMcPlace gst_mc_sink_place (const GstMcSink *sink);

/* Once the schema is known: names the checkpoint, and takes up the work of one that is there. */
gboolean gst_mc_sink_resume (GstMcSink *sink, GError **error);

/* Does nothing for work that cannot be resumed. A failure is only a warning, since the run may yet finish. */
void gst_mc_sink_checkpoint (GstMcSink *sink);
void gst_mc_sink_checkpoint_if_due (GstMcSink *sink);

G_END_DECLS
