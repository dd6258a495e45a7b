#include "elements/formats/matrixfile.h"
#include "elements/formats/h5reader.h"
#include "elements/formats/market.h"
#include "elements/formats/npy.h"
#include "elements/formats/textmatrix.h"
#include "elements/formats/textreader.h"
#include "kernels/core/device.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* Empty matrices take no room in a file, so nothing else bounds their number or their other side. */
#define MOST_EMPTY_PLACES (1 << 24)
/* Less is not worth asking the system about. */
#define LEAST_CHECKED_BYTES (1 << 24)

static gboolean
set_length (GstMcMatrixFile *file, int rank, const guint64 *shape, GError **error)
{
  if (rank != 1 && (rank != 2 || (shape[0] != 1 && shape[1] != 1)))
    return mc_fail (error, MC_ERROR_INPUT, "the array has %d axes, but a vector has 1, or is one row or column", rank);
  file->count = file->columns = 1;
  file->rows = rank == 1 ? shape[0] : shape[0] * shape[1];
  return file->rows <= G_MAXSIZE / (2 * sizeof (long double))
         || mc_fail (error, MC_ERROR_INPUT, "the array claims an impossible size");
}

gboolean
gst_mc_matrix_file_set_shape (GstMcMatrixFile *file, int rank, const guint64 *shape, GError **error)
{
  gsize bytes = 2 * sizeof (long double);

  if (file->is_vector)
    return set_length (file, rank, shape, error);
  if (rank != 2 && rank != 3)
    return mc_fail (error, MC_ERROR_INPUT, "the array has %d %s, but a matrix has 2 and a stack of matrices 3", rank,
                    rank == 1 ? "axis" : "axes");
  for (int axis = 0; axis < rank; axis++)
    if (!g_size_checked_mul (&bytes, bytes, MAX (shape[axis], 1)))
      return mc_fail (error, MC_ERROR_INPUT, "the array claims an impossible size");
  file->count = rank == 3 ? shape[0] : 1;
  file->rows = shape[rank - 2];
  file->columns = shape[rank - 1];
  if (file->rows * file->columns == 0 && file->count * MAX (file->rows + file->columns, 1) > MOST_EMPTY_PLACES)
    return mc_fail (error, MC_ERROR_INPUT, "the array has no entries, yet claims a size of %zu×%zu×%zu", file->count,
                    file->rows, file->columns);
  return file->count > 0 || mc_fail (error, MC_ERROR_INPUT, "the stack holds no matrices");
}

gboolean
gst_mc_require_array_memory (gsize bytes, GError **error)
{
  if (bytes < LEAST_CHECKED_BYTES)
    return TRUE;
  /* A GArray takes addresses up to the next power of two. */
  g_autofree gpointer trial = g_try_malloc ((gsize) 1 << g_bit_storage (bytes - 1));
  const gboolean has_addresses = trial != NULL;
  g_autofree char *size = g_format_size (bytes);

  g_clear_pointer (&trial, g_free);
  return (has_addresses && bytes <= mc_device_free_bytes (mc_device_host ()))
         || mc_fail (error, MC_ERROR_DEVICE, "out of memory: it needs at least %s", size);
}

static gboolean
read_held (const GstMcMatrixFile *file, gsize first, gsize rows, double *values, GError **error G_GNUC_UNUSED)
{
  const gsize row_bytes = file->columns * mc_type_size (file->type);

  memcpy (values, (const char *) file->source + first * row_bytes, rows * row_bytes);
  return TRUE;
}

void
gst_mc_matrix_file_hold (GstMcMatrixFile *file, McType type, double *values)
{
  file->type = type;
  file->source = values;
  file->close = g_free;
  file->read = read_held;
}

gboolean
gst_mc_is_array_file (const char *location)
{
  const int descriptor = g_file_test (location, G_FILE_TEST_IS_REGULAR) ? open (location, O_RDONLY | O_CLOEXEC) : -1;

  if (descriptor < 0)
    return FALSE;
  const gboolean is_npy = gst_mc_is_npy (descriptor);
  close (descriptor);
  return is_npy || gst_mc_is_hdf5 (location);
}

static gboolean
open_format (GstMcMatrixFile *file, const char *dataset, GError **error)
{
  file->descriptor = open (file->location, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file->descriptor < 0 || fstat (file->descriptor, &file->opened) < 0)
    return mc_fail (error, MC_ERROR_INPUT, "%s", g_strerror (errno));
  if (!S_ISREG (file->opened.st_mode))
    return mc_fail (error, MC_ERROR_INPUT, "it is not a regular file");
  if (gst_mc_is_hdf5 (file->location))
    return gst_mc_h5_open_matrices (file, dataset, error);
  if (dataset != NULL)
    return mc_fail (error, MC_ERROR_SETTING, "dataset=%s is given, but this is not an HDF5 file", dataset);
  if (gst_mc_is_npy (file->descriptor))
    return gst_mc_npy_open_matrices (file, error);

  g_autofree char *text = gst_mc_read_text (file->location, error);
  return text != NULL
         && (!file->is_vector && gst_mc_is_market (file->location, text)
                 ? gst_mc_market_open_matrices
                 : gst_mc_text_open_matrices) (file, text, error);
}

static GstMcMatrixFile *
open_file (const char *location, const char *dataset, gboolean is_vector, GError **error)
{
  g_autoptr (GstMcMatrixFile) file = g_new0 (GstMcMatrixFile, 1);

  file->is_vector = is_vector;
  file->location = g_strdup (location);
  if (open_format (file, dataset, error))
    return g_steal_pointer (&file);
  g_prefix_error (error, "cannot read %s: ", location);
  return NULL;
}

GstMcMatrixFile *
gst_mc_matrix_file_open (const char *location, const char *dataset, GError **error)
{
  return open_file (location, dataset, FALSE, error);
}

GstMcMatrixFile *
gst_mc_vector_file_open (const char *location, const char *dataset, GError **error)
{
  return open_file (location, dataset, TRUE, error);
}

GstMcMatrixFile *
gst_mc_matrix_file_from_bytes (GBytes *bytes, const char *type, int rank, const guint64 *shape, gboolean is_vector,
                               GError **error)
{
  g_autoptr (GstMcMatrixFile) file = g_new0 (GstMcMatrixFile, 1);

  *file = (GstMcMatrixFile){ .is_vector = is_vector, .location = g_strdup ("the fed array"), .descriptor = -1 };
  if (gst_mc_npy_hold_matrices (file, bytes, type, rank, shape, error))
    return g_steal_pointer (&file);
  g_prefix_error (error, "cannot read %s: ", file->location);
  return NULL;
}

void
gst_mc_matrix_file_free (GstMcMatrixFile *file)
{
  if (file->source != NULL)
    file->close (file->source);
  if (file->descriptor >= 0)
    close (file->descriptor);
  g_free (file->location);
  g_free (file);
}

gboolean
gst_mc_matrix_file_require_certain (const GstMcMatrixFile *file, GError **error)
{
  return !file->is_guessed
         || mc_fail (error, MC_ERROR_INPUT,
                     "%s has %zu rows of %zu numbers; if those are real and imaginary parts, say which are which in a "
                     "header such as re,im,re,im",
                     file->location, file->rows, 2 * file->rows);
}

static gboolean
check_finite (const GstMcMatrixFile *file, gsize first, gsize rows, const double *values, GError **error)
{
  const gsize per_row = file->columns * mc_type_size (file->type) / sizeof *values;
  guint64 overflows = 0;

  /* An exponent of all ones carries into the sign. This form of the test is one that compilers vectorise. */
  for (gsize i = 0; i < rows * per_row; i++) {
    guint64 bits = 0;
    memcpy (&bits, values + i, sizeof bits);
    overflows |= (bits & G_MAXINT64) + (G_GUINT64_CONSTANT (1) << 52);
  }
  for (gsize i = 0; overflows >> 63 && i < rows * per_row; i++)
    if (!isfinite (values[i]))
      return file->is_vector ? mc_fail (error, MC_ERROR_INPUT, "entry %zu is %g", first + i / per_row, values[i])
                             : mc_fail (error, MC_ERROR_INPUT, "entry [%zu, %zu] of matrix %zu is %g",
                                        (first + i / per_row) % file->rows, i % per_row * file->columns / per_row,
                                        (first + i / per_row) / file->rows, values[i]);
  return TRUE;
}

static gboolean
check_unchanged (const GstMcMatrixFile *file, GError **error)
{
  struct stat now;

  return file->read == read_held || file->descriptor < 0
         || (fstat (file->descriptor, &now) == 0 && now.st_size == file->opened.st_size
             && now.st_mtim.tv_sec == file->opened.st_mtim.tv_sec
             && now.st_mtim.tv_nsec == file->opened.st_mtim.tv_nsec)
         || mc_fail (error, MC_ERROR_INPUT, "it was changed during the run");
}

gboolean
gst_mc_matrix_file_read (const GstMcMatrixFile *file, gsize first_row, gsize rows, McType type, gpointer values,
                         GError **error)
{
  double *parts = values;

  if (rows * file->columns == 0)
    return TRUE;
  if (!file->read (file, first_row, rows, parts, error) || !check_unchanged (file, error)
      || !check_finite (file, first_row, rows, parts, error)) {
    g_prefix_error (error, "cannot read %s: ", file->location);
    return FALSE;
  }
  for (gsize i = rows * file->columns; type != file->type && i-- > 0;) {
    parts[2 * i] = parts[i];
    parts[2 * i + 1] = 0;
  }
  return TRUE;
}
