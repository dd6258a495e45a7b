#include "elements/formats/h5writer.h"
#include "elements/formats/h5array.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5_hl.h>
#include <sys/mman.h>
#include <unistd.h>

struct GstMcH5Writer {
  hid_t file;
  GPtrArray *arrays;
  haddr_t reserved;                   /* the bytes that are known to have room on the disk */
  const char *plot, *signal, *errors; /* interned */
};

/* The file's index then changes only when it is flushed, so a kill leaves it as the last checkpoint had it. */
static void
hold_metadata (hid_t access)
{
  H5AC_cache_config_t cache = { .version = H5AC__CURR_CACHE_CONFIG_VERSION };

  H5Pget_mdc_config (access, &cache);
  cache.evictions_enabled = FALSE;
  cache.incr_mode = H5C_incr__off;
  cache.flash_incr_mode = H5C_flash_incr__off;
  cache.decr_mode = H5C_decr__off;
  H5Pset_mdc_config (access, &cache);
}

/* Closing writes the index, which on a full disk could tear what a checkpoint needs. So that goes to memory instead. */
static void
detach (hid_t file)
{
  const int nowhere = memfd_create ("abandoned", MFD_CLOEXEC);
  int *descriptor = NULL;

  if (nowhere < 0)
    return;
  if (H5Fget_vfd_handle (file, H5P_DEFAULT, (void **) &descriptor) >= 0)
    dup2 (nowhere, *descriptor);
  close (nowhere);
}

GstMcH5Writer *
gst_mc_h5_writer_new (const char *path, GError **error)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  g_auto (GstMcH5Id) access = H5Pcreate (H5P_FILE_ACCESS);

  /* Nobody else has this path, and many cluster file systems refuse locks. */
  H5Pset_file_locking (access, FALSE, TRUE);
  H5Pset_fapl_sec2 (access);
  hold_metadata (access);
  const hid_t file = H5Fcreate (path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
  if (!gst_mc_h5_check (file, MC_ERROR_OUTPUT, error))
    return NULL;

  GstMcH5Writer *writer = g_new0 (GstMcH5Writer, 1);
  writer->file = file;
  writer->arrays = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_mc_h5_array_free);
  return writer;
}

void
gst_mc_h5_writer_free (GstMcH5Writer *writer)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();

  if (writer->file >= 0)
    detach (writer->file);
  g_ptr_array_unref (writer->arrays);
  gst_mc_h5_close (&writer->file);
  g_free (writer);
}

static const char *
path_of (const char *group, const char *name)
{
  g_autofree char *path = g_strconcat (*group != '\0' ? "/" : "", group, "/", name, NULL);
  return g_intern_string (path);
}

static GstMcH5Array *
find_array (const GstMcH5Writer *writer, const char *path)
{
  for (guint i = 0; i < writer->arrays->len; i++)
    if (((GstMcH5Array *) writer->arrays->pdata[i])->shape.name == path)
      return writer->arrays->pdata[i];
  return NULL;
}

static GstMcH5Array *
array_for (GstMcH5Writer *writer, const char *group, const GstMcColumn *shape)
{
  GstMcColumn placed = *shape;

  placed.name = path_of (group, shape->name);
  GstMcH5Array *array = find_array (writer, placed.name);
  if (array == NULL) {
    array = gst_mc_h5_array_new (writer->file, &placed, FALSE);
    g_ptr_array_add (writer->arrays, array);
  }
  return array;
}

gboolean
gst_mc_h5_writer_append (GstMcH5Writer *writer, const char *group, const GstMcColumn *shape, gconstpointer values,
                         gsize count, GError **error)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  return gst_mc_h5_array_append (array_for (writer, group, shape), values, count, error);
}

void
gst_mc_h5_writer_compress (GstMcH5Writer *writer, const char *group, const GstMcColumn *shape)
{
  array_for (writer, group, shape)->compressed = TRUE;
}

void
gst_mc_h5_writer_set_plot (GstMcH5Writer *writer, const char *group, const char *signal, const char *errors)
{
  writer->plot = g_intern_string (group);
  writer->signal = g_intern_string (signal);
  writer->errors = g_intern_string (errors);
}

/* A flush that ran out of room would leave the index half new. Some file systems cannot promise room. */
static gboolean
flush (GstMcH5Writer *writer, GError **error)
{
  int *descriptor = NULL;
  haddr_t end = 0;

  if (H5Fget_vfd_handle (writer->file, H5P_DEFAULT, (void **) &descriptor) >= 0 && H5Fget_eoa (writer->file, &end) >= 0
      && end > writer->reserved
      && fallocate (*descriptor, 0, (off_t) writer->reserved, (off_t) (end - writer->reserved)) < 0
      && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
    return mc_fail (error, MC_ERROR_OUTPUT, "%s", g_strerror (errno));
  writer->reserved = end;
  return gst_mc_h5_check (H5Fflush (writer->file, H5F_SCOPE_LOCAL), MC_ERROR_OUTPUT, error);
}

GVariant *
gst_mc_h5_writer_save (GstMcH5Writer *writer, gboolean *has_data, GError **error)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  g_auto (GVariantBuilder) arrays = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" GST_MC_H5_ARRAY_TYPE));

  *has_data = FALSE;
  for (guint i = 0; i < writer->arrays->len; i++) {
    g_variant_builder_add_value (&arrays, gst_mc_h5_array_save (writer->arrays->pdata[i]));
    *has_data |= ((GstMcH5Array *) writer->arrays->pdata[i])->written > 0;
  }
  if (*has_data && !flush (writer, error))
    return NULL;
  return g_variant_ref_sink (g_variant_new ("(bmsmsmsv)", *has_data, writer->plot, writer->signal, writer->errors,
                                            g_variant_builder_end (&arrays)));
}

gboolean
gst_mc_h5_writer_restore (GstMcH5Writer *writer, GVariant *saved, const char *path, const McStop *stop, GError **error)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  g_autoptr (GVariant) arrays = NULL;
  gboolean has_data = FALSE;

  g_variant_get (saved, "(bm&sm&sm&sv)", &has_data, &writer->plot, &writer->signal, &writer->errors, &arrays);
  gst_mc_h5_writer_set_plot (writer, writer->plot, writer->signal, writer->errors);
  g_auto (GstMcH5Id) earlier = has_data ? gst_mc_h5_open (path, error) : H5I_INVALID_HID;
  if (has_data && earlier < 0)
    return FALSE;
  for (gsize i = 0; i < g_variant_n_children (arrays); i++) {
    g_autoptr (GVariant) each = g_variant_get_child_value (arrays, i);
    GstMcH5Array *array = gst_mc_h5_array_restore (writer->file, each, earlier, stop, error);
    if (array == NULL)
      return FALSE;
    g_ptr_array_add (writer->arrays, array);
  }
  return TRUE;
}

/* A count of 0 is a scalar. */
static herr_t
set_attribute (hid_t object, const char *name, hid_t type, gconstpointer values, hsize_t count)
{
  g_auto (GstMcH5Id) space = H5Screate_simple (count > 0, &count, NULL);
  g_auto (GstMcH5Id) attribute = H5Acreate2 (object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);

  return H5Awrite (attribute, type, values);
}

static herr_t
set_texts (hid_t object, const char *name, const char *const *texts, hsize_t count)
{
  g_auto (GstMcH5Id) type = gst_mc_h5_type (MC_TEXT);
  return set_attribute (object, name, type, texts, count);
}

static herr_t
set_text (hid_t object, const char *name, const char *text)
{
  return set_texts (object, name, &text, 0);
}

/* Booleans are the integers 0 and 1, since netCDF readers know no others. */
static gboolean
set_field (GQuark field, const GValue *value, gpointer file)
{
  const hid_t root = *(const hid_t *) file;
  const char *name = g_quark_to_string (field);

  if (G_VALUE_HOLDS_STRING (value))
    return set_text (root, name, g_value_get_string (value)) >= 0;
  if (G_VALUE_HOLDS_DOUBLE (value))
    return set_attribute (root, name, H5T_NATIVE_DOUBLE, &(double){ g_value_get_double (value) }, 0) >= 0;
  if (G_VALUE_HOLDS_BOOLEAN (value))
    return set_attribute (root, name, H5T_NATIVE_INT8, &(gint8){ g_value_get_boolean (value) ? 1 : 0 }, 0) >= 0;
  if (!G_VALUE_HOLDS_UINT64 (value))
    return TRUE;
  /* Signed where it fits, because NumPy turns uint64 − int into a float. */
  const guint64 count = g_value_get_uint64 (value);
  return set_attribute (root, name, count > G_MAXINT64 ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64, &count, 0) >= 0;
}

/* An axis without labels: an empty dataset in the root, named in the words that netCDF looks for. */
static hid_t
bare_scale (hid_t file, GstMcAxis axis)
{
  const hsize_t length = axis.length;

  if (H5Lexists (file, axis.name, H5P_DEFAULT) > 0)
    return H5Dopen2 (file, axis.name, H5P_DEFAULT);
  g_auto (GstMcH5Id) space = H5Screate_simple (1, &length, NULL);
  g_autofree char *name = g_strdup_printf ("This is a netCDF dimension but not a netCDF variable.%10zu", axis.length);
  const hid_t scale = H5Dcreate2 (file, axis.name, H5T_NATIVE_FLOAT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  H5DSset_scale (scale, name);
  return scale;
}

/* The dataset that labels an axis: in the array's own group, or else in the root. */
static GstMcH5Array *
labels_of (const GstMcH5Writer *writer, const GstMcH5Array *array, int axis)
{
  g_autofree char *group = g_path_get_dirname (array->shape.name);
  const char *name = array->shape.axes[axis].name;
  GstMcH5Array *labels = find_array (writer, path_of (group + 1, name));

  labels = labels != NULL ? labels : find_array (writer, path_of ("", name));
  return labels != NULL && gst_mc_column_rank (&labels->shape) == 1 && g_str_equal (labels->shape.axes[0].name, name)
             ? labels
             : NULL;
}

static herr_t
name_axis (const GstMcH5Writer *writer, const GstMcH5Array *array, int axis)
{
  const GstMcH5Array *labels = labels_of (writer, array, axis);

  if (labels == NULL) {
    g_auto (GstMcH5Id) scale = bare_scale (writer->file, array->shape.axes[axis]);
    return H5DSattach_scale (array->dataset, scale, axis);
  }
  if (H5DSis_scale (labels->dataset) == 0 && H5DSset_scale (labels->dataset, labels->shape.axes[0].name) < 0)
    return -1;
  return labels == array ? 0 : H5DSattach_scale (array->dataset, labels->dataset, axis);
}

static herr_t
mark_plot (const GstMcH5Writer *writer)
{
  const GstMcH5Array *signal =
      writer->plot != NULL ? find_array (writer, path_of (writer->plot, writer->signal)) : NULL;
  const char *axes[GST_MC_MAX_AXES] = {};

  if (signal == NULL)
    return 0;
  const int rank = gst_mc_column_rank (&signal->shape);
  for (int axis = 0; axis < rank; axis++) {
    const char *name = signal->shape.axes[axis].name;
    axes[axis] = find_array (writer, path_of (writer->plot, name)) != NULL ? name : ".";
  }
  g_auto (GstMcH5Id) group = H5Gopen2 (writer->file, writer->plot, H5P_DEFAULT);
  /* NeXus finds the errors by this second name. Its older attribute `uncertainties` makes silx refuse a matrix. */
  g_autofree char *errors = g_strconcat (writer->signal, "_errors", NULL);
  return set_text (writer->file, "default", writer->plot) | set_text (group, "NX_class", "NXdata")
         | set_text (group, "signal", writer->signal) | set_texts (group, "axes", axes, rank)
         | H5Lcreate_hard (group, writer->errors, group, errors, H5P_DEFAULT, H5P_DEFAULT);
}

gboolean
gst_mc_h5_writer_close (GstMcH5Writer *writer, const GstStructure *attributes, GError **error)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  herr_t status = 0;

  for (guint i = 0; i < writer->arrays->len; i++)
    if (!gst_mc_h5_array_end (writer->arrays->pdata[i], error))
      return FALSE;
  for (guint i = 0; i < writer->arrays->len; i++) {
    const GstMcH5Array *array = writer->arrays->pdata[i];
    for (int axis = 0; axis < gst_mc_column_rank (&array->shape); axis++)
      status |= name_axis (writer, array, axis);
  }
  status |= mark_plot (writer);
  status |= gst_structure_foreach (attributes, set_field, &writer->file) ? 0 : -1;
  if (!gst_mc_h5_check (status, MC_ERROR_OUTPUT, error) || !flush (writer, error))
    return FALSE;
  g_ptr_array_set_size (writer->arrays, 0);
  status |= H5Fclose (writer->file);
  writer->file = H5I_INVALID_HID;
  return gst_mc_h5_check (status, MC_ERROR_OUTPUT, error);
}
