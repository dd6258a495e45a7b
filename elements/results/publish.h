/* The name that a sink's file gets, and its root attributes. */
#pragma once

#include "elements/results/sink.h"

G_BEGIN_DECLS

/* Once the schema is known: opens a location with %d, or checks that one without is this shard's own. */
gboolean gst_mc_sink_open_for_shard (GstMcSink *sink, GError **error);

/* Finishes the file and renames it. A complete one takes the place of its checkpoint. */
gboolean gst_mc_sink_publish (GstMcSink *sink, gboolean complete, GError **error);

G_END_DECLS
