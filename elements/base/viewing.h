/* What a viewer does with increments. Only for viewer.c, which has its pads and states. */
#pragma once

#include "elements/base/viewer.h"

G_BEGIN_DECLS

GstFlowReturn gst_mc_viewer_take (GstMcViewer *viewer, const GstMcTable *increment);

/* At the end of the stream: gives what is left of a finished run, or reports an unfinished one. */
void gst_mc_viewer_conclude (GstMcViewer *viewer);

/* Until no other thread is showing anything. */
GstFlowReturn gst_mc_viewer_wait (GstMcViewer *viewer);

/* Forgets what has arrived. */
void gst_mc_viewer_reset (GstMcViewer *viewer);

/* Fails the run. */
GstFlowReturn gst_mc_viewer_fail (GstMcViewer *viewer, const GError *error);

G_END_DECLS
