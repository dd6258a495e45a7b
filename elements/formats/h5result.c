#include "elements/formats/h5result.h"
#include "elements/base/bins.h"
#include "elements/formats/hdf5.h"

#include <hdf5_hl.h>

struct GstMcH5Result {
  char *location;
  hid_t file;
  int problem_axes; /* 1 if there is one */
};

/* Attributes of other kinds are not ours, and are passed over. */
static herr_t
read_fact (hid_t root, const char *name, const H5A_info_t *info G_GNUC_UNUSED, void *schema)
{
  g_auto (GstMcH5Id) attribute = H5Aopen (root, name, H5P_DEFAULT);
  g_auto (GstMcH5Id) type = H5Aget_type (attribute);
  g_auto (GstMcH5Id) space = H5Aget_space (attribute);
  char *text = NULL;
  guint64 count = 0;
  double real = 0;

  if (H5Sget_simple_extent_npoints (space) != 1 || !g_ascii_islower (*name)
      || name[strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.")] != '\0')
    return 0;
  if (H5Tis_variable_str (type) > 0 && H5Aread (attribute, type, &text) >= 0 && text != NULL)
    gst_mc_schema_set_text (schema, name, text);
  else if (H5Tget_class (type) == H5T_INTEGER && H5Aread (attribute, H5T_NATIVE_UINT64, &count) >= 0)
    gst_mc_schema_set_count (schema, name, count);
  else if (H5Tget_class (type) == H5T_FLOAT && H5Aread (attribute, H5T_NATIVE_DOUBLE, &real) >= 0)
    gst_mc_schema_set_real (schema, name, real);
  H5free_memory (text);
  return 0;
}

static herr_t
note_scale (hid_t dataset G_GNUC_UNUSED, unsigned axis G_GNUC_UNUSED, hid_t scale, void *name)
{
  char path[256] = "";

  H5Iget_name (scale, path, sizeof path);
  g_autofree char *base = g_path_get_basename (path);
  *(const char **) name = g_intern_string (base);
  return 1;
}

typedef struct {
  GstMcSchema *schema;
  int leading_axes;
  McType types; /* the end of those allowed */
  GError **error;
} Listing;

/* MC_TYPES for one that is not ours. */
static McType
type_of (hid_t dataset)
{
  g_auto (GstMcH5Id) stored = H5Dget_type (dataset);
  McType type = 0;

  for (; type < MC_TYPES; type++) {
    g_auto (GstMcH5Id) ours = gst_mc_h5_type (type);
    if (H5Tequal (stored, ours) > 0)
      break;
  }
  return type;
}

static herr_t
add_column (hid_t group, const char *name, const H5L_info_t *link G_GNUC_UNUSED, void *data)
{
  const Listing *listing = data;
  g_auto (GstMcH5Id) dataset = H5Dopen2 (group, name, H5P_DEFAULT);
  g_auto (GstMcH5Id) space = H5Dget_space (dataset);
  GstMcColumn column = { .name = g_intern_string (name), .type = type_of (dataset) };
  hsize_t extent[H5S_MAX_RANK] = {};
  const int rank = H5Sget_simple_extent_dims (space, extent, NULL) - listing->leading_axes;

  gboolean usable = column.type < listing->types && rank >= 0 && rank <= GST_MC_MAX_AXES - 2
                    && g_regex_match_simple ("^[a-zA-Z]\\w*$", name, G_REGEX_RAW, 0);
  for (int axis = 0; usable && axis < rank; axis++) {
    column.axes[axis] = (GstMcAxis){ axis == 0 ? "element" : "inner_element", extent[listing->leading_axes + axis] };
    H5DSiterate_scales (dataset, listing->leading_axes + axis, NULL, note_scale, &column.axes[axis].name);
    usable = column.axes[axis].length <= (rank == 1 ? G_MAXINT32 : G_MAXINT16);
  }
  if (!usable)
    return mc_fail (listing->error, MC_ERROR_INPUT, "the dataset %s is not of a type and shape that h5sink writes",
                    name)
           - 1;
  return gst_mc_schema_add (listing->schema, column, listing->error) ? 0 : -1;
}

static gboolean
list_columns (hid_t file, const char *group, int leading_axes, GstMcSchema *schema, GError **error)
{
  GError *failure = NULL;
  Listing listing = { schema, leading_axes, schema->kind == GST_MC_PROBLEM ? MC_TYPES : MC_TEXT, &failure };
  const herr_t status =
      H5Lexists (file, group, H5P_DEFAULT) > 0
          ? H5Literate_by_name (file, group, H5_INDEX_NAME, H5_ITER_INC, NULL, add_column, &listing, H5P_DEFAULT)
          : 0;

  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL && gst_mc_h5_check (status, MC_ERROR_INPUT, error);
}

/* The columns of the increments that made it. */
static gboolean
list_sums (hid_t file, GstMcSchema *histogram, GError **error)
{
  const char *axis = gst_mc_key_axis (gst_mc_bins_kind (histogram));
  g_auto (GstMcH5Id) bins = H5Dopen2 (file, "histogram/bin", H5P_DEFAULT);
  g_auto (GstMcH5Id) space = H5Dget_space (bins);
  hsize_t extent[H5S_MAX_RANK] = { 0, 1 };

  if (H5Sget_simple_extent_dims (space, extent, NULL) < 1)
    return TRUE;
  const GstMcColumn key = { "key", type_of (bins), { { axis, extent[1] } } };
  if (axis != NULL && (key.type < MC_INT32 || key.type > MC_FLOAT64 || extent[1] < 1 || extent[1] > MC_MAX_KEY_WORDS))
    return mc_fail (error, MC_ERROR_INPUT, "its bins are not of a type and shape that histsink writes");
  return (axis == NULL || gst_mc_schema_add (histogram, key, error))
         && gst_mc_schema_add (histogram, gst_mc_moments_column, error)
         && (axis == NULL || !gst_mc_schema_count (histogram, "expected_total")
             || gst_mc_schema_add (histogram, gst_mc_counts_column, error));
}

static gboolean
read_facts (hid_t file, const char *const *names, GstMcSchema *schema, GError **error)
{
  if (names == NULL)
    return gst_mc_h5_check (H5Aiterate2 (file, H5_INDEX_NAME, H5_ITER_INC, NULL, read_fact, schema), MC_ERROR_INPUT,
                            error);
  for (; *names != NULL; names++)
    if (H5Aexists (file, *names) > 0)
      read_fact (file, *names, NULL, schema);
  return TRUE;
}

/* Without `problem`, only as far as the facts that tell one file from another. */
static gboolean
describe (GstMcH5Result *result, GstMcSchema *table, GstMcSchema *problem, GError **error)
{
  static const char *const identity[] = { "job", "first_sample", "problems", NULL };
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();

  result->file = gst_mc_h5_open (result->location, error);
  if (result->file < 0 || !read_facts (result->file, problem != NULL ? NULL : identity, table, error))
    return FALSE;
  const guint64 version = gst_mc_schema_count (table, "format_version");

  result->problem_axes = gst_mc_schema_count (table, "problems") > 1;
  if (problem == NULL)
    return TRUE;
  if (version > 0
      && !((table->kind == GST_MC_TABLE ? list_columns (result->file, "table", result->problem_axes + 1, table, error)
                                        : list_sums (result->file, table, error))
           && list_columns (result->file, "inputs", result->problem_axes, problem, error)))
    return FALSE;
  return (table->count > 0 && gst_mc_schema_count (table, "samples_per_problem") > 0)
         || mc_fail (error, MC_ERROR_INPUT, "it holds no %s",
                     table->kind == GST_MC_TABLE ? "table from h5sink" : "histogram from histsink");
}

GstMcH5Result *
gst_mc_h5_result_open (const char *location, GstMcKind kind, GstMcSchema *table, GstMcSchema *problem, GError **error)
{
  GstMcH5Result *result = g_new0 (GstMcH5Result, 1);

  result->location = g_strdup (location);
  gst_mc_schema_derive (table, NULL, kind);
  if (problem != NULL)
    gst_mc_schema_derive (problem, NULL, GST_MC_PROBLEM);
  if (describe (result, table, problem, error))
    return result;
  g_prefix_error (error, "cannot read %s: ", location);
  gst_mc_h5_result_free (result);
  return NULL;
}

void
gst_mc_h5_result_free (GstMcH5Result *result)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();

  gst_mc_h5_close (&result->file);
  g_free (result->location);
  g_free (result);
}

gboolean
gst_mc_h5_result_has (const GstMcH5Result *result, const char *path)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  return H5LTpath_valid (result->file, path, TRUE) > 0;
}

gpointer
gst_mc_h5_result_read_all (const GstMcH5Result *result, const char *path, McType type, gssize problem, gsize *count,
                           GError **error)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  g_auto (GstMcH5Id) dataset = H5Dopen2 (result->file, path, H5P_DEFAULT);
  g_auto (GstMcH5Id) space = H5Dget_space (dataset);
  g_auto (GstMcH5Id) in_memory = gst_mc_h5_type (type);
  const gboolean is_stacked = problem >= 0 && result->problem_axes > 0;
  const hsize_t start[H5S_MAX_RANK] = { is_stacked ? problem : 0 };
  hsize_t size[H5S_MAX_RANK] = {};
  const int rank = H5Sget_simple_extent_dims (space, size, NULL);
  gsize found = rank >= 0;

  size[0] = is_stacked ? 1 : size[0];
  for (int axis = 0; axis < rank; axis++)
    found = g_size_checked_mul (&found, found, size[axis]) ? found : 0;
  g_autofree gpointer values = *count == 0 || *count == found ? g_try_malloc_n (found, mc_type_size (type)) : NULL;
  *count = found;
  if (values == NULL)
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "it is missing or has the wrong size");
  else if (gst_mc_h5_read_box (dataset, in_memory, start, size, values, error))
    return g_steal_pointer (&values);
  g_prefix_error (error, "cannot read %s in %s: ", path, result->location);
  return NULL;
}

/* `shape` is that of the box, without the axis of problems, and `first` its start along its first axis. */
static gboolean
read_box (const GstMcH5Result *result, const char *group, const GstMcColumn *shape, gsize problem, gsize first,
          gpointer values, GError **error)
{
  g_autofree char *path = g_strconcat (group, "/", shape->name, NULL);
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  g_auto (GstMcH5Id) access = H5Pcreate (H5P_DATASET_ACCESS);

  /* The cache closes with the dataset, so it would only copy each chunk once more. */
  H5Pset_chunk_cache (access, 0, 0, 1);
  g_auto (GstMcH5Id) dataset = H5Dopen2 (result->file, path, access);
  g_auto (GstMcH5Id) type = gst_mc_h5_type (shape->type);
  const hsize_t start[GST_MC_MAX_AXES + 1] = { problem, first };
  hsize_t size[GST_MC_MAX_AXES + 1] = { 1 };
  const int skipped = 1 - result->problem_axes;

  for (int axis = 0; axis < gst_mc_column_rank (shape); axis++)
    size[1 + axis] = shape->axes[axis].length;
  if (gst_mc_h5_read_box (dataset, type, start + skipped, size + skipped, values, error))
    return TRUE;
  g_prefix_error (error, "cannot read %s in %s: ", path, result->location);
  return FALSE;
}

gboolean
gst_mc_h5_result_read_input (const GstMcH5Result *result, const GstMcColumn *column, gsize problem, gpointer values,
                             GError **error)
{
  if (!read_box (result, "inputs", column, problem, 0, values, error))
    return FALSE;
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  gst_mc_h5_intern (values, column->type == MC_TEXT ? gst_mc_column_width (column) : 0);
  return TRUE;
}

gboolean
gst_mc_h5_result_read_rows (const GstMcH5Result *result, const GstMcColumn *column, gsize problem, gsize first,
                            gsize rows, gpointer values, GError **error)
{
  const GstMcColumn shape = gst_mc_column_stack (column, "sample", rows);
  return read_box (result, "table", &shape, problem, first, values, error);
}
