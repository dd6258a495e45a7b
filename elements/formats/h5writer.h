/* Writes an HDF5 file whose axes are named, as dimension scales, so that xarray opens it as it is. */
#pragma once

#include "elements/base/column.h"
#include "kernels/core/error.h"

#include <gst/gst.h>

G_BEGIN_DECLS

typedef struct GstMcH5Writer GstMcH5Writer;

GstMcH5Writer *gst_mc_h5_writer_new (const char *path, GError **error);
void gst_mc_h5_writer_free (GstMcH5Writer *writer);

/* Appends `count` values to the dataset of that group, shape and name, in row-major order. The group may be "". A
 * dataset of one axis that is named after it labels that axis within its group. */
gboolean gst_mc_h5_writer_append (GstMcH5Writer *writer, const char *group, const GstMcColumn *shape,
                                  gconstpointer values, gsize count, GError **error);

/* Before its first values: the dataset is worth compressing. */
void gst_mc_h5_writer_compress (GstMcH5Writer *writer, const char *group, const GstMcColumn *shape);

/* Marks a group as NeXus plottable data, with these datasets as its signal and the signal's errors. */
void gst_mc_h5_writer_set_plot (GstMcH5Writer *writer, const char *group, const char *signal, const char *errors);

/* For a checkpoint: makes the file whole as far as it has been written, and says how far that is. Unless it `has_data`,
 * `restore` will not need the file. */
GVariant *gst_mc_h5_writer_save (GstMcH5Writer *writer, gboolean *has_data, GError **error);
gboolean gst_mc_h5_writer_restore (GstMcH5Writer *writer, GVariant *saved, const char *path, const McStop *stop,
                                   GError **error);

/* Ends the datasets, stores the strings, numbers and booleans of `attributes` on the root, and closes the file. */
gboolean gst_mc_h5_writer_close (GstMcH5Writer *writer, const GstStructure *attributes, GError **error);

G_END_DECLS
