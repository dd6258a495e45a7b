/* A file of one matrix or a stack of them. Its format is told by its contents, not its name. */
#pragma once

#include "kernels/core/error.h"
#include "kernels/core/type.h"

G_BEGIN_DECLS

typedef struct GstMcMatrixFile GstMcMatrixFile;

struct GstMcMatrixFile {
  gsize count, rows, columns;
  McType type; /* MC_FLOAT64 or MC_COMPLEX128 */

  /*< private >*/
  char *location;
  gpointer source;
  GDestroyNotify close;
  gboolean (*read) (const GstMcMatrixFile *file, gsize first, gsize count, double *values, GError **error);
};

/* `dataset` is for HDF5, and may be NULL where the choice is plain. Errors begin with the location. */
GstMcMatrixFile *gst_mc_matrix_file_open (const char *location, const char *dataset, GError **error);
void gst_mc_matrix_file_free (GstMcMatrixFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstMcMatrixFile, gst_mc_matrix_file_free)

/* Matrices `first` onwards, row-major, as `type`: the file's own, or complex. Every entry must be finite. */
gboolean gst_mc_matrix_file_read (const GstMcMatrixFile *file, gsize first, gsize count, McType type, gpointer values,
                                  GError **error);

/* For the formats: takes the shape of an array of 2 or 3 axes. */
gboolean gst_mc_matrix_file_set_shape (GstMcMatrixFile *file, int rank, const guint64 *shape, GError **error);

G_END_DECLS
