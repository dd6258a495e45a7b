/* A model as a square matrix, from MatrixMarket or NumPy. Every entry of a QUBO's counts. In the others a pair counts
 * once, whether it is given above the diagonal, below it or in both places. */
#include "elements/formats/h5reader.h"
#include "elements/formats/market.h"
#include "elements/formats/modelfile.h"
#include "kernels/core/host_memory.h"
#include "kernels/core/sort.h"

#include <math.h>

/* Its triangle has MC_MAX_TERMS. */
#define MOST_ARRAY_SIZE 23169
#define TERM_BYTES (2 * sizeof (gint32) + sizeof (double))
#define ENTRIES_BETWEEN_STOPS (1 << 16)
#define BLOCK_ROWS 64
/* Mirror images may differ by rounding, even in single precision. */
#define MOST_ASYMMETRY 1e-6

static inline gboolean
join (const GstMcModelFile *file, gsize one, gsize other, double *upper, double lower, GError **error)
{
  const gint64 *labels = (const gint64 *) file->labels->data;

  if (file->kind == MC_QUBO || *upper == 0 || lower == 0)
    *upper += lower;
  else if (fabs (*upper - lower) <= MOST_ASYMMETRY * fabs (lower))
    *upper += (lower - *upper) / 2;
  else
    return mc_fail (error, MC_ERROR_INPUT,
                    "the entries for variables %" G_GINT64_FORMAT " and %" G_GINT64_FORMAT
                    " are %g and %g, but problem=%s needs a symmetric or triangular matrix",
                    labels[one], labels[other], *upper, lower, mc_model_names[file->kind]);
  return TRUE;
}

static gboolean
check_shape (GstMcModelFile *file, gsize rows, gsize columns, gboolean is_complex, GError **error)
{
  if (rows != columns || is_complex)
    return mc_fail (error, MC_ERROR_INPUT, "the matrix is %zu×%zu%s, but a model's is square and real", rows, columns,
                    is_complex ? " and complex" : "");
  return gst_mc_model_file_declare (file, -1, error);
}

typedef struct {
  GstMcModelFile *file;
  GArray *entries; /* of McKeyed: by the lesser variable, the greater, and whether it is below the diagonal */
  gsize variables;
} Listing;

static gboolean
begin_listing (gpointer data, gsize rows, gsize columns, gboolean is_complex, GError **error)
{
  Listing *listing = data;

  listing->variables = rows;
  return check_shape (listing->file, rows, columns, is_complex, error);
}

static gboolean
list_entry (gpointer data, gsize row, gsize column, McComplex value, GError **error)
{
  Listing *listing = data;
  const McKeyed entry = { MIN (row, column) << 32 | MAX (row, column) << 1 | (row > column), .value = value.re };

  if (listing->entries->len == 2U * MC_MAX_TERMS)
    return mc_fail (error, MC_ERROR_INPUT, "it has more than the limit of %d terms", MC_MAX_TERMS);
  g_array_append_val (listing->entries, entry);
  return listing->entries->len % ENTRIES_BETWEEN_STOPS != 0 || mc_may_continue (listing->file->stop, error);
}

gboolean
gst_mc_read_market_model (GstMcModelFile *file, char *text, GError **error)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (McKeyed));
  Listing listing = { file, entries, 0 };

  if (!gst_mc_market_read (text, &(GstMcMarketTaker){ MC_MAX_VARIABLES, begin_listing, list_entry, &listing }, error))
    return FALSE;
  gst_mc_model_file_number (file, 1, listing.variables);
  McKeyed *next = (McKeyed *) entries->data;
  mc_sort (next, entries->len);
  for (guint left = entries->len; left > 0;) {
    const guint64 pair = next->key >> 1;
    const gint32 row = (gint32) (pair >> 31);
    const gint32 column = (gint32) (pair & G_MAXINT32);
    double halves[2] = {};

    for (; left > 0 && next->key >> 1 == pair; next++, left--)
      halves[next->key & 1] += next->value;
    if (!join (file, row, column, &halves[0], halves[1], error)
        || !gst_mc_model_file_add (file, row, column, halves[0], error))
      return FALSE;
  }
  return TRUE;
}

/* In a triangle with its diagonal, stored by rows. */
static gsize
triangle_place (gsize size, gsize line, gsize along)
{
  return line * (2 * size - line + 1) / 2 + along - line;
}

static gboolean
fold_block (GstMcModelFile *file, const double *block, gsize first, gsize end, GError **error)
{
  const gsize size = file->labels->len;
  double *triangle = (double *) file->value->data;

  for (gsize row = first; row < end; row++)
    for (gsize column = row; column < size; column++)
      triangle[triangle_place (size, row, column)] = block[(row - first) * size + column];
  for (gsize lesser = 0; lesser < end; lesser++)
    for (gsize row = MAX (first, lesser + 1); row < end; row++)
      if (!join (file, lesser, row, &triangle[triangle_place (size, lesser, row)], block[(row - first) * size + lesser],
                 error))
        return FALSE;
  return mc_may_continue (file->stop, error);
}

static gpointer
enlarge (GArray *array, guint length)
{
  return mc_host_use_huge_pages (g_array_set_size (array, length)->data,
                                 (gsize) length * g_array_get_element_size (array));
}

/* Turns the triangle into terms where it lies. */
static gboolean
drop_zeros (GstMcModelFile *file, GError **error)
{
  const gint32 size = (gint32) file->labels->len;
  gint32 *rows = enlarge (file->row, file->value->len);
  gint32 *columns = enlarge (file->column, file->value->len);
  double *values = (double *) file->value->data;
  const double *next = values;
  guint terms = 0;

  for (gint32 row = 0; row < size; row++) {
    if (!mc_may_continue (file->stop, error))
      return FALSE;
    for (gint32 column = row; column < size; column++) {
      rows[terms] = row;
      columns[terms] = column;
      values[terms] = *next;
      terms += *next++ != 0;
    }
  }
  g_array_set_size (file->row, terms);
  g_array_set_size (file->column, terms);
  g_array_set_size (file->value, terms);
  return TRUE;
}

static gboolean
check_array (GstMcModelFile *file, const GstMcMatrixFile *array, GError **error)
{
  if (array->count != 1 || array->rows > MOST_ARRAY_SIZE)
    return mc_fail (error, MC_ERROR_INPUT, "a dense model is one matrix of at most %d rows, not %zu of %zu",
                    MOST_ARRAY_SIZE, array->count, array->rows);
  gst_mc_model_file_number (file, 0, array->rows);
  return check_shape (file, array->rows, array->columns, array->type == MC_COMPLEX128, error)
         && gst_mc_require_array_memory (array->rows * (array->rows + 1) / 2 * TERM_BYTES, error);
}

gboolean
gst_mc_read_array_model (GstMcModelFile *file, const char *location, GError **error)
{
  if (gst_mc_is_hdf5 (location))
    return mc_fail (error, MC_ERROR_INPUT, "cannot read %s: models are not read from HDF5; save the matrix as .npy",
                    location);
  g_autoptr (GstMcMatrixFile) array = gst_mc_matrix_file_open (location, NULL, error);
  return array != NULL && gst_mc_model_file_from_array (file, array, error);
}

gboolean
gst_mc_model_file_from_array (GstMcModelFile *file, const GstMcMatrixFile *array, GError **error)
{
  const gsize size = array->rows;
  gboolean fits = check_array (file, array, error);
  g_autofree double *block = fits ? g_new (double, BLOCK_ROWS *size + 1) : NULL;

  enlarge (file->value, fits ? size * (size + 1) / 2 : 0);
  for (gsize first = 0; fits && first < size; first += BLOCK_ROWS) {
    const gsize rows = MIN (BLOCK_ROWS, size - first);
    if (!gst_mc_matrix_file_read (array, first, rows, MC_FLOAT64, block, error))
      return FALSE;
    fits = fold_block (file, block, first, first + rows, error);
  }
  if (fits && drop_zeros (file, error))
    return TRUE;
  g_prefix_error (error, "cannot read %s: ", array->location);
  return FALSE;
}
