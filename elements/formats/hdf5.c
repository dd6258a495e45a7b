#include "elements/formats/hdf5.h"
#include "elements/formats/version.h"

#include <stdlib.h>
#include <string.h>

static GMutex mutex;
static char first_failure[256];

static herr_t
note_cause (unsigned depth, const H5E_error2_t *record, void *data G_GNUC_UNUSED)
{
  static const char marker[] = "errno = ";
  const char *system = record->desc != NULL ? strstr (record->desc, marker) : NULL;

  if (system != NULL)
    g_strlcpy (first_failure, g_strerror ((int) strtol (system + strlen (marker), NULL, 10)), sizeof first_failure);
  else if (depth == 0 && record->desc != NULL)
    g_strlcpy (first_failure, record->desc, sizeof first_failure);
  return 0;
}

/* Later calls fail only because they are given the first one's invalid identifier. */
static herr_t
note_failure (hid_t stack, void *data G_GNUC_UNUSED)
{
  return first_failure[0] == '\0' ? H5Ewalk2 (stack, H5E_WALK_UPWARD, note_cause, NULL) : 0;
}

GstMcH5Lock
gst_mc_h5_lock (void)
{
  GstMcH5Lock lock = {};

  g_mutex_lock (&mutex);
  /* A file that could not be closed, on a full disk, would crash HDF5's own exit handler. */
  H5dont_atexit ();
  H5Eget_auto2 (H5E_DEFAULT, &lock.printer, &lock.printer_data);
  H5Eset_auto2 (H5E_DEFAULT, note_failure, NULL);
  first_failure[0] = '\0';
  return lock;
}

void
gst_mc_h5_unlock (GstMcH5Lock *lock)
{
  H5Eset_auto2 (H5E_DEFAULT, lock->printer, lock->printer_data);
  g_mutex_unlock (&mutex);
}

void
gst_mc_h5_close (GstMcH5Id *id)
{
  if (*id > 0)
    H5Idec_ref (*id);
  *id = H5I_INVALID_HID;
}

gboolean
gst_mc_h5_check (gint64 result, McError code, GError **error)
{
  return result >= 0 || mc_fail (error, code, "%s", first_failure[0] != '\0' ? first_failure : "HDF5 failed");
}

/* Other programs may have an attribute of that name. */
static gboolean
check_version (hid_t file, GError **error)
{
  guint64 version = 0;

  if (H5Aexists (file, "format_version") <= 0 || H5Aexists (file, "resumed_samples") <= 0)
    return TRUE;
  g_auto (GstMcH5Id) attribute = H5Aopen (file, "format_version", H5P_DEFAULT);
  g_auto (GstMcH5Id) space = H5Aget_space (attribute);
  if (H5Sget_simple_extent_npoints (space) == 1)
    H5Aread (attribute, H5T_NATIVE_UINT64, &version);
  return version <= GST_MC_FORMAT_VERSION
         || mc_fail (error, MC_ERROR_INPUT,
                     "it has format version %" G_GUINT64_FORMAT ", but this release reads up to %d", version,
                     GST_MC_FORMAT_VERSION);
}

hid_t
gst_mc_h5_open (const char *location, GError **error)
{
  g_auto (GstMcH5Id) access = H5Pcreate (H5P_FILE_ACCESS);

  H5Pset_file_locking (access, TRUE, TRUE);
  hid_t file = H5Fopen (location, H5F_ACC_RDONLY, access);
  if (gst_mc_h5_check (file, MC_ERROR_INPUT, error) && !check_version (file, error))
    gst_mc_h5_close (&file);
  return file;
}

gboolean
gst_mc_h5_read_box (hid_t dataset, hid_t type, const hsize_t *start, const hsize_t *size, gpointer values,
                    GError **error)
{
  g_auto (GstMcH5Id) in_file = H5Dget_space (dataset);
  const int rank = H5Sget_simple_extent_ndims (in_file);
  g_auto (GstMcH5Id) in_memory = H5Screate_simple (rank, size, NULL);

  if (rank > 0)
    H5Sselect_hyperslab (in_file, H5S_SELECT_SET, start, NULL, size, NULL);
  return gst_mc_h5_check (H5Dread (dataset, type, in_memory, in_file, H5P_DEFAULT, values), MC_ERROR_INPUT, error);
}

void
gst_mc_h5_intern (char **texts, gsize count)
{
  for (gsize i = 0; i < count; i++) {
    char *text = texts[i];
    texts[i] = (char *) g_intern_string (text != NULL ? text : "");
    H5free_memory (text);
  }
}

hid_t
gst_mc_h5_complex_type (hid_t part, const char *real, const char *imaginary)
{
  const hid_t parent = H5Tcreate (H5T_COMPOUND, 2 * H5Tget_size (part));

  H5Tinsert (parent, real, 0, part);
  H5Tinsert (parent, imaginary, H5Tget_size (part), part);
  return parent;
}

hid_t
gst_mc_h5_type (McType type)
{
  const hid_t plain[MC_TYPES] = { [MC_INT8] = H5T_NATIVE_INT8,       [MC_INT16] = H5T_NATIVE_INT16,
                                  [MC_INT32] = H5T_NATIVE_INT32,     [MC_UINT32] = H5T_NATIVE_UINT32,
                                  [MC_FLOAT32] = H5T_NATIVE_FLOAT,   [MC_INT64] = H5T_NATIVE_INT64,
                                  [MC_UINT64] = H5T_NATIVE_UINT64,   [MC_FLOAT64] = H5T_NATIVE_DOUBLE,
                                  [MC_COMPLEX64] = H5T_NATIVE_FLOAT, [MC_COMPLEX128] = H5T_NATIVE_DOUBLE };

  if (type == MC_TEXT) {
    const hid_t text = H5Tcopy (H5T_C_S1);
    H5Tset_size (text, H5T_VARIABLE);
    H5Tset_cset (text, H5T_CSET_UTF8);
    return text;
  }
  return mc_type_is_complex (type) ? gst_mc_h5_complex_type (plain[type], "r", "i") : H5Tcopy (plain[type]);
}
