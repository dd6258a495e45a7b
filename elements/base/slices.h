/* A creator's work on its problems, from its shard's range and the sinks' checkpoints to slices. */
#pragma once

#include "elements/base/creator.h"

/* Takes over the buffer: a problem or, for a source, an empty one as the signal to begin. */
G_GNUC_INTERNAL GstFlowReturn gst_mc_creator_work (GstMcCreator *creator, GstBuffer *taken);

/* Once it has described its output. */
G_GNUC_INTERNAL void gst_mc_creator_plan_meter (GstMcCreator *creator);
