/* What someone who runs gst-launch on a terminal sees. In any other program, or with -q, these do nothing. */
#pragma once

#include "elements/base/meter.h"

G_BEGIN_DECLS

/* Draws the progress bar over the last one. */
void gst_mc_terminal_show (const GstMcReading *reading, gboolean has_rate);

/* Removes the bar, and prints a few lines on a finished result from its facts. */
void gst_mc_terminal_summarise (const char *name, const GstMcSchema *result);

G_END_DECLS
