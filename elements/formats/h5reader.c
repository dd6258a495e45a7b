#include "elements/formats/h5reader.h"
#include "elements/formats/hdf5.h"

#define OWN_DATASET "inputs/unitary"

typedef struct {
  hid_t dataset, type_in_memory;
  gboolean is_stack;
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

static herr_t
note_matrices (hid_t root, const char *name, const H5L_info_t *link, void *names)
{
  g_auto (GstMcH5Id) object = link->type == H5L_TYPE_HARD ? H5Oopen (root, name, H5P_DEFAULT) : H5I_INVALID_HID;

  if (object >= 0 && H5Iget_type (object) == H5I_DATASET) {
    g_auto (GstMcH5Id) space = H5Dget_space (object);
    const int rank = H5Sget_simple_extent_ndims (space);
    if (rank == 2 || rank == 3)
      g_ptr_array_add (names, g_strdup (name));
  }
  return 0;
}

static hid_t
open_dataset (hid_t file, const char *name, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  hid_t dataset = H5Dopen2 (file, name != NULL ? name : OWN_DATASET, H5P_DEFAULT);

  if (dataset >= 0)
    return dataset;
  H5Lvisit (file, H5_INDEX_NAME, H5_ITER_INC, note_matrices, names);
  if (name == NULL && names->len == 1)
    return H5Dopen2 (file, names->pdata[0], H5P_DEFAULT);

  g_ptr_array_add (names, NULL);
  g_autofree char *list = names->len > 1 ? g_strjoinv (", ", (char **) names->pdata) : g_strdup ("none");
  if (name != NULL)
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "there is no dataset %s; its matrices are: %s", name, list);
  else
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "set dataset to one of its matrices: %s", list);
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
  source->type_in_memory =
      class == H5T_COMPOUND ? gst_mc_h5_complex_type (H5T_NATIVE_DOUBLE, real, imaginary) : gst_mc_h5_type (MC_FLOAT64);
  return TRUE;
}

gboolean
gst_mc_h5_open_matrices (GstMcMatrixFile *file, const char *dataset, GError **error)
{
  g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();

  Source *source = g_new0 (Source, 1);
  hsize_t extent[H5S_MAX_RANK] = { 0 };

  file->source = source;
  file->close = close_source;
  file->read = read_rows;
  g_auto (GstMcH5Id) root = gst_mc_h5_open (file->location, error);
  if (root < 0)
    return FALSE;
  source->dataset = open_dataset (root, dataset, error);
  if (source->dataset < 0)
    return FALSE;

  g_auto (GstMcH5Id) space = H5Dget_space (source->dataset);
  const int rank = H5Sget_simple_extent_dims (space, extent, NULL);
  source->is_stack = rank == 3;
  return gst_mc_matrix_file_set_shape (file, rank, (const guint64[]){ extent[0], extent[1], extent[2] }, error)
         && choose_type (file, source, error);
}
