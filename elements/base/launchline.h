/* The shell command that gives an element what it is being given now. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* It leaves out branches that lead elsewhere, and stock elements on the way. `shard` takes the place of shard=auto
 * unless it is NULL. Free with g_free. */
char *gst_mc_launch_line (GstElement *last, const char *shard);

G_END_DECLS
