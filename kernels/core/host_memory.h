/* How much memory this process can still fill. Linux grants far more than that, and kills whoever uses it. */
#pragma once

#include <glib.h>

/* The least of what the machine, the control groups (as a scheduler sets them) and `ulimit -v` leave. */
G_GNUC_INTERNAL guint64 mc_host_free_bytes (void);
