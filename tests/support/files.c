#include "tests/support/files.h"
#include "elements/formats/hdf5.h"

#include <hdf5_hl.h>
#include <math.h>

static hid_t
open_file (const char *file)
{
  const hid_t id = H5Fopen (file, H5F_ACC_RDONLY, H5P_DEFAULT);

  g_assert_cmpint (id, >=, 0);
  return id;
}

Dataset
read_dataset (const char *file, const char *path)
{
  g_auto (GstMcH5Id) root = open_file (file);
  g_auto (GstMcH5Id) id = H5Dopen2 (root, path, H5P_DEFAULT);
  g_auto (GstMcH5Id) stored = H5Dget_type (id);
  g_auto (GstMcH5Id) space = H5Dget_space (id);
  g_auto (GstMcH5Id) type = gst_mc_h5_type (H5Tget_class (stored) == H5T_COMPOUND ? MC_COMPLEX128 : MC_FLOAT64);
  hsize_t shape[4] = {};

  g_assert_cmpint (id, >=, 0);
  Dataset dataset = { .rank = H5Sget_simple_extent_dims (space, shape, NULL),
                      .length = H5Sget_simple_extent_npoints (space) };
  for (int axis = 0; axis < 4; axis++)
    dataset.shape[axis] = shape[axis];
  dataset.entries = g_new0 (double complex, dataset.length + 1);
  g_assert_cmpint (H5Dread (id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, dataset.values), >=, 0);
  return dataset;
}

void
dataset_clear (Dataset *dataset)
{
  g_clear_pointer (&dataset->values, g_free);
}

gboolean
has_dataset (const char *file, const char *path)
{
  g_auto (GstMcH5Id) root = open_file (file);
  return H5LTpath_valid (root, path, TRUE) > 0;
}

double
read_number (const char *file, const char *name)
{
  g_auto (GstMcH5Id) root = open_file (file);
  double value = NAN;

  g_assert_cmpint (H5LTget_attribute_double (root, "/", name, &value), >=, 0);
  return value;
}

char *
read_text (const char *file, const char *name)
{
  g_auto (GstMcH5Id) root = open_file (file);
  g_auto (GstMcH5Id) attribute = H5Aopen (root, name, H5P_DEFAULT);
  g_auto (GstMcH5Id) type = H5Aget_type (attribute);
  char *text = NULL;

  g_assert_cmpint (H5Aread (attribute, type, &text), >=, 0);
  return text;
}

void
write_matrix (const char *file, const double complex *matrix, int size)
{
  g_auto (GstMcH5Id) root = H5Fcreate (file, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  g_auto (GstMcH5Id) type = gst_mc_h5_type (MC_COMPLEX128);

  g_assert_cmpint (H5LTmake_dataset (root, "matrix", 2, (const hsize_t[]){ size, size }, type, matrix), >=, 0);
}

void
assert_same_dataset (const char *one, const char *other, const char *path, double tolerance)
{
  g_auto (Dataset) first = read_dataset (one, path);
  g_auto (Dataset) second = read_dataset (other, path);
  double largest = 0;

  g_assert_cmpuint (first.length, >, 0);
  g_assert_cmpmem (first.shape, sizeof first.shape, second.shape, sizeof second.shape);
  for (gsize i = 0; i < 2 * first.length; i++)
    largest = fmax (largest, fabs (first.values[i]));
  for (gsize i = 0; i < 2 * first.length; i++)
    g_assert_cmpfloat (fabs (first.values[i] - second.values[i]), <=, tolerance * largest);
}

void
assert_same_histogram (const char *one, const char *other)
{
  assert_same_dataset (one, other, "/histogram/bin", 0);
  assert_same_dataset (one, other, "/histogram/value", 1e-10);
  assert_same_dataset (one, other, "/sums/moments", 1e-10);
  assert_same_dataset (one, other, "/sums/weights", 1e-10);
  assert_same_dataset (one, other, "/sums/rows", 0);
}
