#include "elements/formats/statefile.h"
#include "elements/formats/blocked.h"

#include <errno.h>
#include <math.h>

#define PIECE ((gsize) 1 << 16)

static gboolean
set_length (GstMcStateFile *file, gsize length, GError **error)
{
  const int qubits = g_bit_nth_msf (length, -1);

  if (length < 2 || (length & (length - 1)) != 0 || qubits > MC_MAX_QUBITS)
    return mc_fail (error, MC_ERROR_INPUT, "%s holds %zu amplitudes, but a state has 2, 4, 8 or another power of two",
                    file->location, length);
  if (file->qubits != 0 && file->qubits != qubits)
    return mc_fail (error, MC_ERROR_SETTING, "qubits=%d: %s holds %d in %s", file->qubits, file->location, qubits,
                    mc_type_name (file->type));
  file->qubits = qubits;
  return TRUE;
}

/* Its size alone fits n qubits in double precision as well as n + 1 in single. */
gboolean
gst_mc_state_file_open_dump (GstMcStateFile *file, const char *location, GError **error)
{
  const gsize each = mc_type_size (file->type);
  struct stat status;

  file->location = location;
  if (gst_mc_is_array_file (file->location))
    return mc_fail (error, MC_ERROR_INPUT, "%s is a .npy or HDF5 file, not a raw dump", file->location);
  if (stat (file->location, &status) == 0 && !S_ISREG (status.st_mode))
    return mc_fail (error, MC_ERROR_INPUT, "cannot read %s: it is not a regular file", file->location);
  file->dump = fopen (file->location, "re");
  if (file->dump == NULL || fstat (fileno (file->dump), &status) < 0)
    return mc_fail (error, MC_ERROR_INPUT, "cannot read %s: %s", file->location, g_strerror (errno));
  if (file->qubits == 0)
    return mc_fail (error, MC_ERROR_SETTING,
                    "a raw dump tells neither its size nor its precision; set qubits, and type if it is c128");
  const gsize needed = MAX ((gsize) 1 << file->qubits, GST_MC_BLOCK) * each;
  return (gsize) status.st_size == needed
         || mc_fail (error, MC_ERROR_INPUT, "%s has %zu bytes, but a dump of %d qubits in %s has %zu", file->location,
                     (gsize) status.st_size, file->qubits, mc_type_name (file->type), needed);
}

gboolean
gst_mc_state_file_take (GstMcStateFile *file, GstMcMatrixFile *vector, GError **error)
{
  if (vector == NULL)
    return FALSE;
  file->vector = vector;
  file->location = vector->location;
  file->type = file->vector->is_single ? MC_COMPLEX64 : MC_COMPLEX128;
  return set_length (file, file->vector->rows, error);
}

void
gst_mc_state_file_clear (GstMcStateFile *file)
{
  g_clear_pointer (&file->vector, gst_mc_matrix_file_free);
  g_clear_pointer (&file->dump, fclose);
}

static gboolean
read_blocks (const GstMcStateFile *file, gsize first, gsize count, gpointer piece, GError **error)
{
  const gsize each = mc_type_size (file->type);
  const gsize padded = MAX (count, GST_MC_BLOCK);

  if (fseeko (file->dump, (off_t) (first * each), SEEK_SET) < 0 || fread (piece, each, padded, file->dump) != padded)
    return mc_fail (error, MC_ERROR_INPUT, "cannot read %s: %s", file->location,
                    feof (file->dump) ? "the file is cut short" : g_strerror (errno));
  gst_mc_unblock (file->type, piece, padded);
  for (gsize i = count; i < padded; i++)
    if (mc_complex_at (file->type, piece, i).re != 0 || mc_complex_at (file->type, piece, i).im != 0)
      return mc_fail (error, MC_ERROR_INPUT, "%s holds more than %d qubits: amplitude %zu is not 0", file->location,
                      file->qubits, i);
  return TRUE;
}

static gboolean
read_vector (const GstMcStateFile *file, gsize first, gsize count, McType type, gpointer piece, GError **error)
{
  if (type == MC_COMPLEX128)
    return gst_mc_matrix_file_read (file->vector, first, count, type, piece, error);

  g_autofree double *wide = g_new (double, 2 * count);
  if (!gst_mc_matrix_file_read (file->vector, first, count, MC_COMPLEX128, wide, error))
    return FALSE;
  for (gsize i = 0; i < 2 * count; i++)
    ((float *) piece)[i] = (float) wide[i];
  return TRUE;
}

/* Reading a vector checks it, so it can only have overflowed in being narrowed. */
static gboolean
check_finite (const GstMcStateFile *file, gsize first, gsize count, McType type, gconstpointer piece, GError **error)
{
  const gboolean is_checked = file->dump == NULL && (type == MC_COMPLEX128 || file->vector->is_single);

  for (gsize i = 0; !is_checked && i < 2 * count; i++)
    if (!(type == MC_COMPLEX64 ? isfinite (((const float *) piece)[i]) : isfinite (((const double *) piece)[i])))
      return mc_fail (error, MC_ERROR_INPUT, "cannot read %s: amplitude %zu is not finite in %s", file->location,
                      first + i / 2, mc_type_name (type));
  return TRUE;
}

gboolean
gst_mc_state_file_read (const GstMcStateFile *file, const McState *state, const McStop *stop, GError **error)
{
  const gsize each = mc_type_size (state->type);
  const gsize count = MIN (PIECE, (gsize) 1 << state->qubits);
  g_autofree gpointer piece = g_malloc_n (MAX (count, GST_MC_BLOCK), each);

  for (gsize first = 0; first < (gsize) 1 << state->qubits; first += count)
    if (!mc_may_continue (stop, error)
        || !(file->dump != NULL ? read_blocks (file, first, count, piece, error)
                                : read_vector (file, first, count, state->type, piece, error))
        || !check_finite (file, first, count, state->type, piece, error)
        || !mc_device_upload (&state->device, (char *) state->amplitudes + first * each, piece, count * each, error))
      return FALSE;
  return TRUE;
}
