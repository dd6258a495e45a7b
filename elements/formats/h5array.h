/* One dataset, written from start to end in pieces of any length. Call with the HDF5 lock held. */
#pragma once

#include "elements/base/column.h"
#include "elements/formats/hdf5.h"

G_BEGIN_DECLS

typedef struct {
  GstMcColumn shape; /* its name is the dataset's path. The first axis ends up as long as the values need */
  hid_t file, dataset;
  gboolean compressed;
  gsize written; /* values */
  GByteArray *waiting;
  guint64 checksum; /* of a sample of all the values, enough to notice a lost chunk */
} GstMcH5Array;

GstMcH5Array *gst_mc_h5_array_new (hid_t file, const GstMcColumn *shape, gboolean compressed);
void gst_mc_h5_array_free (GstMcH5Array *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstMcH5Array, gst_mc_h5_array_free)

gboolean gst_mc_h5_array_append (GstMcH5Array *array, gconstpointer values, gsize count, GError **error);

#define GST_MC_H5_ARRAY_TYPE "(sua(st)bttayas)"

/* For a checkpoint. It is floating, and holds the values that are still waiting. */
GVariant *gst_mc_h5_array_save (const GstMcH5Array *array);

/* A new array in `file`, with the values that had been written copied from `earlier`. */
GstMcH5Array *gst_mc_h5_array_restore (hid_t file, GVariant *saved, hid_t earlier, const McStop *stop, GError **error);

/* Writes what is still waiting, and sets the length of the first axis. */
gboolean gst_mc_h5_array_end (GstMcH5Array *array, GError **error);

G_END_DECLS
