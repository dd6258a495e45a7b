/* Reads a matrix written out row by row. Real and imaginary parts may have columns of their own, which a header names;
 * a first column named problem makes it a stack. */
#pragma once

#include "elements/formats/matrixfile.h"

G_BEGIN_DECLS

/* It cuts up `text`. */
gboolean gst_mc_text_open_matrices (GstMcMatrixFile *file, char *text, GError **error);

G_END_DECLS
