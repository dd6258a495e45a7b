/* Reads rows of spins: from text, a .npy matrix, or a result file of the annealer. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Gives a byte for each value: 1 for the spin −1 or, if `is_binary`, for 1. Errors begin with the location. */
guint8 *gst_mc_read_spins (const char *location, gsize variables, gboolean is_binary, gsize *rows, GError **error);

G_END_DECLS
