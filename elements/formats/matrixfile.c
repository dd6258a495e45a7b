#include "elements/formats/matrixfile.h"
#include "elements/formats/h5reader.h"
#include "elements/formats/npy.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>

gboolean
gst_mc_matrix_file_set_shape (GstMcMatrixFile *file, int rank, const guint64 *shape, GError **error)
{
  gsize bytes = 2 * sizeof (long double);

  if (rank != 2 && rank != 3)
    return mc_fail (error, MC_ERROR_INPUT, "the array has %d %s, but a matrix has 2 and a stack of matrices 3", rank,
                    rank == 1 ? "axis" : "axes");
  for (int axis = 0; axis < rank; axis++)
    if (!g_size_checked_mul (&bytes, bytes, shape[axis]))
      return mc_fail (error, MC_ERROR_INPUT, "the array claims an impossible size");
  file->count = rank == 3 ? shape[0] : 1;
  file->rows = shape[rank - 2];
  file->columns = shape[rank - 1];
  return file->count > 0 || mc_fail (error, MC_ERROR_INPUT, "the stack holds no matrices");
}

static gboolean
open_format (GstMcMatrixFile *file, const char *dataset, GError **error)
{
  if (g_access (file->location, R_OK) < 0)
    return mc_fail (error, MC_ERROR_INPUT, "%s", g_strerror (errno));
  if (!g_file_test (file->location, G_FILE_TEST_IS_REGULAR))
    return mc_fail (error, MC_ERROR_INPUT, "it is not a regular file");
  if (gst_mc_is_hdf5 (file->location))
    return gst_mc_h5_open_matrices (file, dataset, error);
  if (dataset != NULL)
    return mc_fail (error, MC_ERROR_SETTING, "dataset=%s is given, but this is not an HDF5 file", dataset);

  g_autoptr (GMappedFile) mapped = g_mapped_file_new (file->location, FALSE, error);
  if (mapped == NULL)
    return FALSE;
  g_autoptr (GBytes) contents = g_mapped_file_get_bytes (mapped);
  if (gst_mc_is_npy (contents))
    return gst_mc_npy_open_matrices (file, contents, error);
  return mc_fail (error, MC_ERROR_INPUT, "it is neither a NumPy .npy file nor an HDF5 file");
}

GstMcMatrixFile *
gst_mc_matrix_file_open (const char *location, const char *dataset, GError **error)
{
  g_autoptr (GstMcMatrixFile) file = g_new0 (GstMcMatrixFile, 1);

  file->location = g_strdup (location);
  if (open_format (file, dataset, error))
    return g_steal_pointer (&file);
  g_prefix_error (error, "cannot read %s: ", location);
  return NULL;
}

void
gst_mc_matrix_file_free (GstMcMatrixFile *file)
{
  if (file->source != NULL)
    file->close (file->source);
  g_free (file->location);
  g_free (file);
}

static gboolean
check_finite (const GstMcMatrixFile *file, gsize first, gsize count, const double *values, GError **error)
{
  const gsize parts = mc_type_size (file->type) / sizeof *values;
  const gsize entries = file->rows * file->columns;

  for (gsize i = 0; i < count * entries * parts; i++)
    if (!isfinite (values[i]))
      return mc_fail (error, MC_ERROR_INPUT, "entry [%zu, %zu] of matrix %zu is %g",
                      i / parts % entries / file->columns, i / parts % file->columns, first + i / parts / entries,
                      values[i]);
  return TRUE;
}

gboolean
gst_mc_matrix_file_read (const GstMcMatrixFile *file, gsize first, gsize count, McType type, gpointer values,
                         GError **error)
{
  double *parts = values;

  if (!file->read (file, first, count, parts, error) || !check_finite (file, first, count, parts, error)) {
    g_prefix_error (error, "cannot read %s: ", file->location);
    return FALSE;
  }
  for (gsize i = count * file->rows * file->columns; type != file->type && i-- > 0;) {
    parts[2 * i] = parts[i];
    parts[2 * i + 1] = 0;
  }
  return TRUE;
}
