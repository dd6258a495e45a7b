#include "elements/formats/h5array.h"

/* Fits HDF5's default chunk cache. Smaller pieces are gathered up to this size, since each write has a fixed cost. */
#define CHUNK_BYTES (512 << 10)
/* A prime, so that the sample visits every place in a row. */
#define CHECKED_EVERY 251
#define COPIED_BYTES (8 << 20)

GstMcH5Array *
gst_mc_h5_array_new (hid_t file, const GstMcColumn *shape, gboolean compressed)
{
  const GstMcH5Array array = { *shape, file, H5I_INVALID_HID, compressed, 0, g_byte_array_new (), 0 };
  return g_memdup2 (&array, sizeof array);
}

void
gst_mc_h5_array_free (GstMcH5Array *array)
{
  gst_mc_h5_close (&array->dataset);
  g_byte_array_unref (array->waiting);
  g_free (array);
}

/* The values in one step along an axis. */
static gsize
stride_of (const GstMcColumn *shape, int axis)
{
  gsize stride = 1;

  for (int inner = axis + 1; inner < gst_mc_column_rank (shape); inner++)
    stride *= shape->axes[inner].length;
  return stride;
}

static void
extent_for (const GstMcColumn *shape, gsize values, hsize_t *extent)
{
  const gsize stride = MAX (1, stride_of (shape, 0));

  for (int axis = 0; axis < gst_mc_column_rank (shape); axis++)
    extent[axis] =
        axis > 0 || gst_mc_column_width (shape) == 0 ? shape->axes[axis].length : (values + stride - 1) / stride;
}

/* A dataset that is written at one go needs no chunks. */
static hid_t
create (const GstMcH5Array *array, gsize values, gboolean whole)
{
  const int rank = gst_mc_column_rank (&array->shape);
  const gboolean chunked = values > 0 && (!whole || array->compressed);
  g_auto (GstMcH5Id) type = gst_mc_h5_type (array->shape.type);
  g_auto (GstMcH5Id) links = H5Pcreate (H5P_LINK_CREATE);
  g_auto (GstMcH5Id) layout = H5Pcreate (H5P_DATASET_CREATE);
  g_auto (GstMcH5Id) access = H5Pcreate (H5P_DATASET_ACCESS);
  hsize_t extent[GST_MC_MAX_AXES] = {};
  hsize_t limit[GST_MC_MAX_AXES] = {};
  hsize_t chunk[GST_MC_MAX_AXES] = {};

  extent_for (&array->shape, values, extent);
  for (int axis = 0; axis < rank; axis++) {
    const gsize fitting = CHUNK_BYTES / mc_type_size (array->shape.type) / MAX (1, stride_of (&array->shape, axis));
    limit[axis] = axis == 0 && chunked ? H5S_UNLIMITED : extent[axis];
    chunk[axis] = MAX (1, MIN (fitting, array->shape.axes[axis].length));
  }
  H5Pset_create_intermediate_group (links, TRUE);
  if (chunked)
    H5Pset_chunk (layout, rank, chunk);
  if (chunked && array->compressed)
    H5Pset_deflate (layout, 1);
  else /* A full disk must show when values are written, and not halfway through a flush. */
    H5Pset_chunk_cache (access, 0, 0, 1);
  g_auto (GstMcH5Id) space = H5Screate_simple (rank, extent, limit);
  return H5Dcreate2 (array->file, array->shape.name, type, space, links, layout, access);
}

/* The largest box that begins at the next value and holds no more than `count`. Gives its number of values. */
static gsize
next_box (const GstMcH5Array *array, gsize count, hsize_t *start, hsize_t *size)
{
  gsize values = 0;

  for (int axis = 0; axis < gst_mc_column_rank (&array->shape); axis++) {
    const gsize stride = stride_of (&array->shape, axis);
    const gsize length = axis > 0 ? array->shape.axes[axis].length : G_MAXSIZE;

    start[axis] = array->written / stride % length;
    size[axis] = values > 0 ? length : 1;
    if (values == 0 && array->written % stride == 0 && count >= stride) {
      size[axis] = MIN (count / stride, length - start[axis]);
      values = size[axis] * stride;
    }
  }
  return values;
}

static herr_t
write_values (GstMcH5Array *array, const guint8 *values, gsize count, gboolean last)
{
  const int rank = gst_mc_column_rank (&array->shape);
  hsize_t start[GST_MC_MAX_AXES] = {};
  hsize_t size[GST_MC_MAX_AXES] = {};

  extent_for (&array->shape, array->written + count, size);
  if (array->dataset < 0)
    array->dataset = create (array, count, last || count == gst_mc_column_width (&array->shape));
  else if (count > 0 && H5Dset_extent (array->dataset, size) < 0)
    return -1;

  g_auto (GstMcH5Id) type = gst_mc_h5_type (array->shape.type);
  g_auto (GstMcH5Id) in_file = H5Dget_space (array->dataset);
  while (count > 0) {
    const gsize some = next_box (array, count, start, size);
    g_auto (GstMcH5Id) in_memory = H5Screate_simple (rank, size, NULL);

    if ((rank > 0 && H5Sselect_hyperslab (in_file, H5S_SELECT_SET, start, NULL, size, NULL) < 0)
        || H5Dwrite (array->dataset, type, in_memory, in_file, H5P_DEFAULT, values) < 0)
      return -1;
    array->written += MAX (some, 1);
    values += some * mc_type_size (array->shape.type);
    count -= MAX (some, 1);
  }
  return in_file < 0 ? -1 : 0;
}

static gboolean
write_waiting (GstMcH5Array *array, gboolean last, GError **error)
{
  const herr_t status =
      write_values (array, array->waiting->data, array->waiting->len / mc_type_size (array->shape.type), last);

  g_byte_array_set_size (array->waiting, 0);
  return gst_mc_h5_check (status, MC_ERROR_OUTPUT, error);
}

static void
extend_checksum (GstMcH5Array *array, const guint8 *values, gsize count)
{
  const gsize size = mc_type_size (array->shape.type);
  const gsize before = array->written + array->waiting->len / size;

  for (gsize i = (CHECKED_EVERY - before % CHECKED_EVERY) % CHECKED_EVERY; i < count; i += CHECKED_EVERY) {
    guint64 value = 0;
    if (array->shape.type == MC_TEXT)
      value = g_str_hash (((const char *const *) values)[i]);
    else
      memcpy (&value, values + i * size, MIN (size, sizeof value));
    array->checksum = (array->checksum + value) * 0x9E3779B97F4A7C15 + (array->checksum >> 32);
  }
}

gboolean
gst_mc_h5_array_append (GstMcH5Array *array, gconstpointer values, gsize count, GError **error)
{
  const gsize bytes = count * mc_type_size (array->shape.type);

  extend_checksum (array, values, count);

  if (array->waiting->len > 0 && array->waiting->len + bytes > CHUNK_BYTES && !write_waiting (array, FALSE, error))
    return FALSE;
  if (bytes > CHUNK_BYTES)
    return gst_mc_h5_check (write_values (array, values, count, FALSE), MC_ERROR_OUTPUT, error);
  g_byte_array_append (array->waiting, values, bytes);
  return TRUE;
}

GVariant *
gst_mc_h5_array_save (const GstMcH5Array *array)
{
  GVariantBuilder axes = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(st)"));
  const gboolean is_text = array->shape.type == MC_TEXT;
  const GByteArray *waiting = array->waiting;

  for (int axis = 0; axis < gst_mc_column_rank (&array->shape); axis++)
    g_variant_builder_add (&axes, "(st)", array->shape.axes[axis].name, (guint64) array->shape.axes[axis].length);
  return g_variant_new ("(sua(st)btt@ay@as)", array->shape.name, (guint32) array->shape.type, &axes, array->compressed,
                        (guint64) array->written, array->checksum,
                        g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, waiting->data, is_text ? 0 : waiting->len, 1),
                        g_variant_new_strv ((const char *const *) waiting->data,
                                            is_text ? (gssize) (waiting->len / sizeof (char *)) : 0));
}

static gboolean
copy_values (GstMcH5Array *array, hid_t earlier, gsize count, const McStop *stop, GError **error)
{
  g_auto (GstMcH5Id) dataset = count > 0 ? H5Dopen2 (earlier, array->shape.name, H5P_DEFAULT) : H5I_INVALID_HID;
  g_auto (GstMcH5Id) type = gst_mc_h5_type (array->shape.type);
  g_autofree gpointer values = g_malloc0 (MIN (COPIED_BYTES, count * mc_type_size (array->shape.type)));
  hsize_t start[GST_MC_MAX_AXES] = {};
  hsize_t size[GST_MC_MAX_AXES] = {};

  for (GstMcH5Array read = { .shape = array->shape }; read.written < count;) {
    const gsize some =
        next_box (&read, MIN (count - read.written, COPIED_BYTES / mc_type_size (array->shape.type)), start, size);

    if (!mc_may_continue (stop, error) || !gst_mc_h5_read_box (dataset, type, start, size, values, error))
      return FALSE;
    if (array->shape.type == MC_TEXT)
      gst_mc_h5_intern (values, MAX (some, 1));
    if (!gst_mc_h5_array_append (array, values, MAX (some, 1), error))
      return FALSE;
    read.written += MAX (some, 1);
  }
  return TRUE;
}

GstMcH5Array *
gst_mc_h5_array_restore (hid_t file, GVariant *saved, hid_t earlier, const McStop *stop, GError **error)
{
  g_autoptr (GVariant) axes = NULL;
  g_autoptr (GVariant) waiting = NULL;
  g_autofree const char **texts = NULL;
  GstMcColumn shape = {};
  gboolean compressed = FALSE;
  guint64 written = 0;
  guint64 checksum = 0;

  g_variant_get (saved, "(&su@a(st)btt@ay^a&s)", &shape.name, &shape.type, &axes, &compressed, &written, &checksum,
                 &waiting, &texts);
  shape.name = g_intern_string (shape.name);
  for (gsize axis = 0; axis < g_variant_n_children (axes); axis++) {
    g_variant_get_child (axes, axis, "(&st)", &shape.axes[axis].name, &shape.axes[axis].length);
    shape.axes[axis].name = g_intern_string (shape.axes[axis].name);
  }
  for (const char **text = texts; *text != NULL; text++)
    *text = g_intern_string (*text);

  g_autoptr (GstMcH5Array) array = gst_mc_h5_array_new (file, &shape, compressed);
  const gsize count = shape.type == MC_TEXT ? g_strv_length ((char **) texts)
                                            : g_variant_get_size (waiting) / mc_type_size (shape.type);
  if (!copy_values (array, earlier, written, stop, error)
      || (count > 0
          && !gst_mc_h5_array_append (
              array, shape.type == MC_TEXT ? (gconstpointer) texts : g_variant_get_data (waiting), count, error)))
    return NULL;
  if (array->checksum == checksum)
    return g_steal_pointer (&array);
  g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "%s does not match its checksum", shape.name);
  return NULL;
}

gboolean
gst_mc_h5_array_end (GstMcH5Array *array, GError **error)
{
  hsize_t extent[GST_MC_MAX_AXES] = {};

  if (!write_waiting (array, TRUE, error))
    return FALSE;
  extent_for (&array->shape, array->written, extent);
  array->shape.axes[0].length = extent[0];
  return !array->compressed || gst_mc_h5_check (H5Dflush (array->dataset), MC_ERROR_OUTPUT, error);
}
