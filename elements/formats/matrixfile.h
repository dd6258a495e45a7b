/* A file of one matrix or a stack of them. Its format is told by its contents. */
#pragma once

#include "kernels/core/error.h"
#include "kernels/core/type.h"

#include <sys/stat.h>

G_BEGIN_DECLS

typedef struct GstMcMatrixFile GstMcMatrixFile;

struct GstMcMatrixFile {
  gsize count, rows, columns;
  McType type;         /* MC_FLOAT64 or MC_COMPLEX128 */
  gboolean is_single;  /* the file has floats of at most 32 bits */
  gboolean is_guessed; /* n rows of 2n unnamed numbers, read as real and imaginary parts in turn */

  char *location; /* or what stands for it in messages */

  /*< private >*/
  gboolean is_vector;
  int descriptor;
  struct stat opened;
  gpointer source;
  GDestroyNotify close;
  gboolean (*read) (const GstMcMatrixFile *file, gsize first_row, gsize rows, double *values, GError **error);
};

/* `dataset` is for HDF5, and may be NULL where the choice is plain. Errors begin with the location. */
GstMcMatrixFile *gst_mc_matrix_file_open (const char *location, const char *dataset, GError **error);
/* The same for a file of one vector, which is given as a matrix of one column. */
GstMcMatrixFile *gst_mc_vector_file_open (const char *location, const char *dataset, GError **error);
/* The same for an array in memory, in row-major order and with NumPy's name for its type. */
GstMcMatrixFile *gst_mc_matrix_file_from_bytes (GBytes *bytes, const char *type, int rank, const guint64 *shape,
                                                gboolean is_vector, GError **error);
void gst_mc_matrix_file_free (GstMcMatrixFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstMcMatrixFile, gst_mc_matrix_file_free)

/* Whether the file is in a format other than text. */
gboolean gst_mc_is_array_file (const char *location);

/* Rows `first_row` onwards, counted through the stack, as `type`: the file's own, or complex. In a stack they must be
 * whole matrices. Every entry must be finite. */
gboolean gst_mc_matrix_file_read (const GstMcMatrixFile *file, gsize first_row, gsize rows, McType type,
                                  gpointer values, GError **error);

/* Fails for a guessed file, with advice. For callers that have no way to check the guess. */
gboolean gst_mc_matrix_file_require_certain (const GstMcMatrixFile *file, GError **error);

/* For callers that will gather a file's entries in GLib's arrays, which abort when memory runs out. */
gboolean gst_mc_require_array_memory (gsize bytes, GError **error);

/* For the formats: takes the shape of an array, or takes over all of its values. */
gboolean gst_mc_matrix_file_set_shape (GstMcMatrixFile *file, int rank, const guint64 *shape, GError **error);
void gst_mc_matrix_file_hold (GstMcMatrixFile *file, McType type, double *values);

G_END_DECLS
