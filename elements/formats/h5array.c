#include "elements/formats/h5array.h"

/* Fits HDF5's default chunk cache. Smaller pieces are gathered up to this size, since each write has a fixed cost. */
#define CHUNK_BYTES (512 << 10)

GstMcH5Array *
gst_mc_h5_array_new (hid_t file, const GstMcColumn *shape, gboolean compressed)
{
  const GstMcH5Array array = { *shape, file, H5I_INVALID_HID, compressed, 0, g_byte_array_new () };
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
  hsize_t extent[GST_MC_MAX_AXES] = { 0 };
  hsize_t limit[GST_MC_MAX_AXES] = { 0 };
  hsize_t chunk[GST_MC_MAX_AXES] = { 0 };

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
  g_auto (GstMcH5Id) space = H5Screate_simple (rank, extent, limit);
  return H5Dcreate2 (array->file, array->shape.name, type, space, links, layout, H5P_DEFAULT);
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
  hsize_t start[GST_MC_MAX_AXES] = { 0 };
  hsize_t size[GST_MC_MAX_AXES] = { 0 };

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

gboolean
gst_mc_h5_array_append (GstMcH5Array *array, gconstpointer values, gsize count, GError **error)
{
  const gsize bytes = count * mc_type_size (array->shape.type);

  if (array->waiting->len > 0 && array->waiting->len + bytes > CHUNK_BYTES && !write_waiting (array, FALSE, error))
    return FALSE;
  if (bytes > CHUNK_BYTES)
    return gst_mc_h5_check (write_values (array, values, count, FALSE), MC_ERROR_OUTPUT, error);
  g_byte_array_append (array->waiting, values, bytes);
  return TRUE;
}

gboolean
gst_mc_h5_array_end (GstMcH5Array *array, GError **error)
{
  hsize_t extent[GST_MC_MAX_AXES] = { 0 };

  if (!write_waiting (array, TRUE, error))
    return FALSE;
  extent_for (&array->shape, array->written, extent);
  array->shape.axes[0].length = extent[0];
  return gst_mc_h5_check (H5Dflush (array->dataset), MC_ERROR_OUTPUT, error);
}
