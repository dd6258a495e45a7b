/* Reads rows of spins: from text, a .npy matrix, or a result file of the annealer. */
#pragma once

#include "elements/base/column.h"

G_BEGIN_DECLS

/* Gives a byte for each value: 1 for the spin −1 or, if `is_binary`, for 1. Where the file names its variables, they
 * must be the `labels`. Errors begin with the location. */
guint8 *gst_mc_read_spins (const char *location, const GstMcColumn *column, gconstpointer labels, gboolean is_binary,
                           gsize *rows, GError **error);

G_END_DECLS
