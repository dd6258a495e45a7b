/* The host's memory: how much is left, and the size of its pages. */
#pragma once

#include <glib.h>

/* From here malloc maps fresh memory every time, and small pages would take longer to map than to fill. */
#define MC_LEAST_HUGE_BYTES (32 << 20)

/* How much this process can still fill: the least of what the machine, the control groups (as a scheduler sets them)
 * and `ulimit -v` leave. Linux grants far more than that, and kills whoever uses it. */
G_GNUC_INTERNAL guint64 mc_host_free_bytes (void);

/* Has malloc keep smaller blocks when they are freed, so that each slice of a run does not map its pages anew. */
G_GNUC_INTERNAL void mc_host_keep_freed_blocks (void);

/* Asks for huge pages under a block from malloc, if it is large. Gives the block, which may be NULL. */
gpointer mc_host_use_huge_pages (gpointer block, gsize bytes);

/* g_new0, with those. */
#define mc_host_new0(type, count) ((type *) mc_host_use_huge_pages (g_new0 (type, count), (count) * sizeof (type)))
