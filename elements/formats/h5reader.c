#include "elements/formats/h5reader.h"
#include "elements/formats/hdf5.h"

typedef struct {
  hid_t dataset, type_in_memory;
  gboolean is_stack;
  gboolean is_row; /* a vector that is stored as one */
} Source;

gboolean
gst_mc_is_hdf5 (const char *location)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  return H5Fis_hdf5 (location) > 0;
}

static void
close_source (gpointer data)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();
  Source *source = data;

  gst_mc_h5_close (&source->dataset);
  gst_mc_h5_close (&source->type_in_memory);
  g_free (source);
}

static gboolean
read_rows (const GstMcMatrixFile *file, gsize first, gsize rows, double *values, GError **error)
{
  const Source *source = file->source;
  const hsize_t start[] = { first / file->rows, first % file->rows, 0 };
  const hsize_t size[] = { MAX (1, rows / file->rows), MIN (rows, file->rows), file->columns };
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();

  return gst_mc_h5_read_box (source->dataset, source->type_in_memory, start + !source->is_stack,
                             size + !source->is_stack, values, error);
}

static gboolean
read_entries (const GstMcMatrixFile *file, gsize first, gsize count, double *values, GError **error)
{
  const Source *source = file->source;
  const hsize_t start[] = { 0, first, 0 };
  const hsize_t size[] = { 1, count, 1 };
  const gsize parts = count * mc_type_size (file->type) / sizeof *values;
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();

  return gst_mc_h5_read_box (source->dataset, source->type_in_memory, start + !source->is_row, size + !source->is_row,
                             values, error)
         && (!file->is_single
             || gst_mc_h5_check (H5Tconvert (H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE, parts, values, NULL, H5P_DEFAULT),
                                 MC_ERROR_INPUT, error));
}

typedef struct {
  gboolean wants_vectors;
  GPtrArray *names;
} Search;

static herr_t
note_dataset (hid_t root, const char *name, const H5L_info_t *link, void *data)
{
  const Search *search = data;
  g_auto (GstMcH5Id) object = link->type == H5L_TYPE_HARD ? H5Oopen (root, name, H5P_DEFAULT) : H5I_INVALID_HID;

  if (object >= 0 && H5Iget_type (object) == H5I_DATASET) {
    g_auto (GstMcH5Id) space = H5Dget_space (object);
    const int rank = H5Sget_simple_extent_ndims (space);
    if (rank == 2 || rank == (search->wants_vectors ? 1 : 3))
      g_ptr_array_add (search->names, g_strdup (name));
  }
  return 0;
}

static hid_t
open_dataset (hid_t file, const char *name, gboolean is_vector, GError **error)
{
  const char *own = is_vector ? "state" : "inputs/unitary";
  const char *noun = is_vector ? "vectors" : "matrices";
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  hid_t dataset = H5Dopen2 (file, name != NULL ? name : own, H5P_DEFAULT);

  if (dataset >= 0)
    return dataset;
  if (name == NULL && is_vector && H5Aexists (file, "format_version") > 0) {
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "it is a result file without a state");
    return dataset;
  }
  H5Lvisit (file, H5_INDEX_NAME, H5_ITER_INC, note_dataset, &(Search){ is_vector, names });
  if (name == NULL && names->len == 1)
    return H5Dopen2 (file, names->pdata[0], H5P_DEFAULT);

  g_ptr_array_add (names, NULL);
  g_autofree char *list = names->len > 1 ? g_strjoinv (", ", (char **) names->pdata) : g_strdup ("none");
  if (name != NULL)
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "there is no dataset %s; its %s are: %s", name, noun, list);
  else
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "set dataset to one of its %s: %s", noun, list);
  return dataset;
}

/* The name of the member that matches the pattern, or NULL. */
static char *
find_member (hid_t compound, const char *pattern)
{
  for (int member = 0; member < H5Tget_nmembers (compound); member++) {
    char *own = H5Tget_member_name (compound, member);
    g_autofree char *name = g_strdup (own);

    H5free_memory (own);
    if (g_regex_match_simple (pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
      return g_steal_pointer (&name);
  }
  return NULL;
}

static gboolean
choose_type (GstMcMatrixFile *file, Source *source, GError **error)
{
  g_auto (GstMcH5Id) stored = H5Dget_type (source->dataset);
  const H5T_class_t class = H5Tget_class (stored);
  g_autofree char *real = class == H5T_COMPOUND ? find_member (stored, "^(r|re|real)$") : NULL;
  g_autofree char *imaginary = class == H5T_COMPOUND ? find_member (stored, "^(i|im|imag|imaginary)$") : NULL;

  if (class != H5T_INTEGER && class != H5T_FLOAT && class != H5T_ENUM && (real == NULL || imaginary == NULL))
    return mc_fail (error, MC_ERROR_INPUT, "the dataset holds neither real numbers nor pairs named r and i");
  file->type = class == H5T_COMPOUND ? MC_COMPLEX128 : MC_FLOAT64;
  file->is_single =
      H5Tget_size (stored) <= mc_type_size (file->type) / 2 && (class == H5T_FLOAT || class == H5T_COMPOUND);
  /* HDF5 widens a plain array far faster than the members of a compound. */
  const hid_t part = file->is_vector && file->is_single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  source->type_in_memory = class == H5T_COMPOUND ? gst_mc_h5_complex_type (part, real, imaginary) : H5Tcopy (part);
  return TRUE;
}

gboolean
gst_mc_h5_open_matrices (GstMcMatrixFile *file, const char *dataset, GError **error)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();

  Source *source = g_new0 (Source, 1);
  hsize_t extent[H5S_MAX_RANK] = {};

  file->source = source;
  file->close = close_source;
  file->read = file->is_vector ? read_entries : read_rows;
  g_auto (GstMcH5Id) root = gst_mc_h5_open (file->location, error);
  if (root < 0)
    return FALSE;
  source->dataset = open_dataset (root, dataset, file->is_vector, error);
  if (source->dataset < 0)
    return FALSE;

  g_auto (GstMcH5Id) space = H5Dget_space (source->dataset);
  const int rank = H5Sget_simple_extent_dims (space, extent, NULL);
  source->is_stack = rank == 3;
  source->is_row = rank == 2 && extent[0] == 1;
  return gst_mc_matrix_file_set_shape (file, rank, (const guint64[]){ extent[0], extent[1], extent[2] }, error)
         && choose_type (file, source, error);
}
