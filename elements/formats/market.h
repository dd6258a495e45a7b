/* Reads MatrixMarket files: coordinate or array, of any field and symmetry. */
#pragma once

#include "elements/formats/matrixfile.h"

G_BEGIN_DECLS

/* By the banner or, since some programs leave that out, by the name. */
gboolean gst_mc_is_market (const char *location, const char *text);

/* It cuts up `text`. */
gboolean gst_mc_market_open_matrices (GstMcMatrixFile *file, char *text, GError **error);

G_END_DECLS
