/* Reads NumPy's .npy files: versions 1 to 3, either order, and any type of number. */
#pragma once

#include "elements/formats/matrixfile.h"

G_BEGIN_DECLS

gboolean gst_mc_is_npy (int descriptor);

gboolean gst_mc_npy_open_matrices (GstMcMatrixFile *file, GError **error);

G_END_DECLS
