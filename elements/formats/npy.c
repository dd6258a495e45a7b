#include "elements/formats/npy.h"
#include "elements/base/settings.h"
#include "elements/formats/hdf5.h"
#include "kernels/core/device.h"

#include <errno.h>
#include <unistd.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_BYTES 6
/* Entries converted at a time. */
#define BLOCK 4096
#define WIDEST_ENTRY 32
/* All that version 1 allows. Only a record type with many fields needs more. */
#define MOST_HEADER_BYTES G_MAXUINT16

typedef struct {
  gsize offset;  /* of the entries in the file */
  guint8 *whole; /* all of them, if they are in column-major order */
  char kind;     /* NumPy's letter: b, i, u, f or c */
  gsize entry_bytes;
  GBytes *held; /* in place of a file */
  gboolean big_endian, column_major;
} Array;

static gboolean
read_at (int descriptor, gsize offset, gpointer bytes, gsize count, GError **error)
{
  for (gssize got = 0; count > 0; count -= got, offset += got, bytes = (char *) bytes + got) {
    got = pread (descriptor, bytes, count, (off_t) offset);
    if (got <= 0)
      return mc_fail (error, MC_ERROR_INPUT, "%s", got == 0 ? "the file is cut short" : g_strerror (errno));
  }
  return TRUE;
}

gboolean
gst_mc_is_npy (int descriptor)
{
  char start[MAGIC_BYTES];
  return read_at (descriptor, 0, start, sizeof start, NULL) && memcmp (start, MAGIC, MAGIC_BYTES) == 0;
}

static void
close_array (gpointer array)
{
  g_free (((Array *) array)->whole);
  g_bytes_unref (((Array *) array)->held);
  g_free (array);
}

/* HDF5 converts between any two layouts of a number, so this describes NumPy's to it. */
static hid_t
part_type (const Array *array)
{
  const gsize bytes = array->kind == 'c' ? array->entry_bytes / 2 : array->entry_bytes;
  hid_t type = H5I_INVALID_HID;

  if (array->kind != 'f' && array->kind != 'c') {
    type = H5Tcopy (array->kind == 'i' ? H5T_STD_I64LE : H5T_STD_U64LE);
    H5Tset_size (type, bytes);
  } else if (bytes == 2) {
    type = H5Tcopy (H5T_IEEE_F32LE);
    H5Tset_fields (type, 15, 10, 5, 0, 10);
    H5Tset_size (type, 2);
    H5Tset_ebias (type, 15);
  } else {
    const hid_t wide = bytes == 8 ? H5T_IEEE_F64LE : H5T_NATIVE_LDOUBLE;
    type = H5Tcopy (bytes == 4 ? H5T_IEEE_F32LE : wide);
  }
  H5Tset_order (type, array->big_endian ? H5T_ORDER_BE : H5T_ORDER_LE);
  return type;
}

/* Entries `first` onwards of the stack, counted in row-major order. */
static gboolean
copy_entries (const GstMcMatrixFile *file, gsize first, gsize count, gpointer block, GError **error)
{
  const Array *array = file->source;

  if (array->held != NULL) {
    memcpy (block, (const char *) g_bytes_get_data (array->held, NULL) + first * array->entry_bytes,
            count * array->entry_bytes);
    return TRUE;
  }
  if (!array->column_major)
    return read_at (file->descriptor, array->offset + first * array->entry_bytes, block, count * array->entry_bytes,
                    error);
  for (gsize i = first; i < first + count; i++) {
    const gsize line = i / file->columns;
    const gsize place = (i % file->columns * file->rows + line % file->rows) * file->count + line / file->rows;
    memcpy ((char *) block + (i - first) * array->entry_bytes, array->whole + place * array->entry_bytes,
            array->entry_bytes);
  }
  return TRUE;
}

static gboolean
convert_entries (const GstMcMatrixFile *file, gsize first, gsize count, double *values, GError **error)
{
  const gsize parts = mc_type_size (file->type) / sizeof *values;
  g_autofree guint8 *block = g_malloc ((gsize) BLOCK * WIDEST_ENTRY);
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  g_auto (GstMcH5Id) stored = part_type (file->source);

  for (gsize done = 0; done < count; done += BLOCK) {
    const gsize some = MIN (BLOCK, count - done);

    if (!copy_entries (file, first + done, some, block, error)
        || !gst_mc_h5_check (H5Tconvert (stored, H5T_NATIVE_DOUBLE, some * parts, block, NULL, H5P_DEFAULT),
                             MC_ERROR_INPUT, error))
      return FALSE;
    memcpy (values + done * parts, block, some * parts * sizeof *values);
  }
  return TRUE;
}

static gboolean
read_rows (const GstMcMatrixFile *file, gsize first, gsize rows, double *values, GError **error)
{
  const Array *array = file->source;
  const gboolean as_stored = (array->kind == 'f' || array->kind == 'c')
                             && array->entry_bytes == mc_type_size (file->type)
                             && array->big_endian == (G_BYTE_ORDER == G_BIG_ENDIAN);

  return as_stored ? copy_entries (file, first * file->columns, rows * file->columns, values, error)
                   : convert_entries (file, first * file->columns, rows * file->columns, values, error);
}

/* The header is a Python dictionary. Gives what `value`, a pattern with one group, matches after the key. */
static char *
header_field (const char *header, const char *key, const char *value)
{
  g_autofree char *pattern = g_strdup_printf ("['\"]%s['\"]\\s*:\\s*%s", key, value);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, header, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

static gboolean
parse_type (GstMcMatrixFile *file, const char *text, GError **error)
{
  Array *array = file->source;

  if (!g_regex_match_simple ("^[<>|=](b1|[iu][1248]|f(2|4|8|16)|c(8|16|32))$", text, G_REGEX_RAW, 0))
    return mc_fail (error, MC_ERROR_INPUT, "the array's type, %s, is not a type of number", text);
  array->big_endian = text[0] == '>';
  array->kind = text[1];
  array->entry_bytes = g_ascii_strtoull (text + 2, NULL, 10);
  file->type = array->kind == 'c' ? MC_COMPLEX128 : MC_FLOAT64;
  file->is_single = (array->kind == 'c' && array->entry_bytes <= 8) || (array->kind == 'f' && array->entry_bytes <= 4);
  return TRUE;
}

static gboolean
parse_header (GstMcMatrixFile *file, const char *header, GError **error)
{
  g_autofree char *type = header_field (header, "descr", "['\"]?([^'\"]*)");
  g_autofree char *order = header_field (header, "fortran_order", "(True|False)");
  g_autofree char *shape = header_field (header, "shape", "\\(([0-9L, ]*?),? *\\)");
  Array *array = file->source;
  guint64 lengths[3] = {};

  if (type == NULL || order == NULL || shape == NULL)
    return mc_fail (error, MC_ERROR_INPUT, "the .npy header is damaged");
  g_auto (GStrv) axes = gst_mc_split_list (shape);
  for (guint axis = 0; axis < G_N_ELEMENTS (lengths) && axes[axis] != NULL; axis++)
    lengths[axis] = g_ascii_strtoull (axes[axis], NULL, 10);
  array->column_major = !file->is_vector && g_str_equal (order, "True");
  return parse_type (file, type, error)
         && gst_mc_matrix_file_set_shape (file, (int) g_strv_length (axes), lengths, error);
}

static Array *
begin_array (GstMcMatrixFile *file)
{
  file->close = close_array;
  file->read = read_rows;
  return file->source = g_new0 (Array, 1);
}

gboolean
gst_mc_npy_hold_matrices (GstMcMatrixFile *file, GBytes *bytes, const char *type, int rank, const guint64 *shape,
                          GError **error)
{
  Array *array = begin_array (file);
  const int bits = (int) g_ascii_strtoll (type + strcspn (type, "123456789"), NULL, 10);
  g_autofree char *code =
      g_strdup_printf ("%c%c%d", G_BYTE_ORDER == G_BIG_ENDIAN ? '>' : '<', *type, MAX (1, bits / 8));

  array->held = g_bytes_ref (bytes);
  if (!g_regex_match_simple ("^(bool|u?int(8|16|32|64)|float(16|32|64)|complex(64|128))$", type, G_REGEX_RAW, 0))
    return mc_fail (error, MC_ERROR_INPUT, "type=%s is not NumPy's name for a type of number, such as complex128",
                    type);
  if (!parse_type (file, code, error) || !gst_mc_matrix_file_set_shape (file, rank, shape, error))
    return FALSE;
  const gsize needed = file->count * file->rows * file->columns * array->entry_bytes;
  return g_bytes_get_size (bytes) == needed
         || mc_fail (error, MC_ERROR_INPUT, "it has %zu bytes, but its type and shape need %zu",
                     g_bytes_get_size (bytes), needed);
}

gboolean
gst_mc_npy_open_matrices (GstMcMatrixFile *file, GError **error)
{
  const gsize size = file->opened.st_size;
  Array *array = begin_array (file);
  guint8 start[12];

  if (!read_at (file->descriptor, 0, start, sizeof start, error))
    return FALSE;
  /* The version takes two bytes, and then the header's length two more in version 1 and four later. */
  const gsize header_at = start[MAGIC_BYTES] == 1 ? 10 : 12;
  const gsize header_bytes = header_at == 10 ? GST_READ_UINT16_LE (start + 8) : GST_READ_UINT32_LE (start + 8);
  if (header_bytes > MOST_HEADER_BYTES)
    return mc_fail (error, MC_ERROR_INPUT, "the .npy header claims %zu bytes, but the limit is %d", header_bytes,
                    MOST_HEADER_BYTES);
  g_autofree char *header = g_malloc0 (header_bytes + 1);
  if (!read_at (file->descriptor, header_at, header, header_bytes, error) || !parse_header (file, header, error))
    return FALSE;
  array->offset = header_at + header_bytes;

  const gsize needed = file->count * file->rows * file->columns * array->entry_bytes;
  const gsize present = size - array->offset;
  if (present != needed)
    return mc_fail (error, MC_ERROR_INPUT, "the file %s: it holds %zu bytes of data, and its array needs %zu",
                    present < needed ? "is cut short" : "has more than one array", present, needed);
  if (array->column_major)
    array->whole = mc_device_alloc (mc_device_host (), needed, error);
  return !array->column_major
         || (array->whole != NULL && read_at (file->descriptor, array->offset, array->whole, needed, error));
}
