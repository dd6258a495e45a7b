/* Reads matrices from HDF5: real numbers of any type, or compounds of a real and an imaginary part. */
#pragma once

#include "elements/formats/matrixfile.h"

G_BEGIN_DECLS

gboolean gst_mc_is_hdf5 (const char *location);

/* Without `dataset`, it takes a result file's /inputs/unitary, or the only dataset with 2 or 3 axes. */
gboolean gst_mc_h5_open_matrices (GstMcMatrixFile *file, const char *dataset, GError **error);

G_END_DECLS
