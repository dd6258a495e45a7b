/* Reads NumPy's .npy files: versions 1 to 3, either order, and any type of number. */
#pragma once

#include "elements/formats/matrixfile.h"

G_BEGIN_DECLS

gboolean gst_mc_is_npy (int descriptor);

gboolean gst_mc_npy_open_matrices (GstMcMatrixFile *file, GError **error);

/* The same for bare entries in memory, with NumPy's name for their type. */
gboolean gst_mc_npy_hold_matrices (GstMcMatrixFile *file, GBytes *bytes, const char *type, int rank,
                                   const guint64 *shape, GError **error);

G_END_DECLS
