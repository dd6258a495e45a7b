#include "elements/formats/textmatrix.h"
#include "elements/formats/textreader.h"

typedef struct {
  gboolean stacked;
  GArray *real, *imaginary; /* of guint: the columns with those parts, if the header tells them apart */
} Columns;

static void
columns_clear (Columns *columns)
{
  g_array_unref (columns->real);
  g_array_unref (columns->imaginary);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Columns, columns_clear)

static gboolean
read_header (const GstMcTextReader *reader, Columns *columns, GError **error)
{
  g_autoptr (GRegex) real = g_regex_new ("real|(^|[^a-z])re([^a-z]|$)", G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) imaginary = g_regex_new ("imag|(^|[^a-z])im([^a-z]|$)", G_REGEX_RAW, 0, NULL);

  if (!reader->names_fit)
    return TRUE;
  columns->stacked = g_str_equal (reader->names[0], "problem");
  for (guint i = 0; i < reader->width; i++) {
    if (g_regex_match (imaginary, reader->names[i], 0, NULL))
      g_array_append_val (columns->imaginary, i);
    else if (g_regex_match (real, reader->names[i], 0, NULL))
      g_array_append_val (columns->real, i);
  }
  if (columns->imaginary->len > 0
      && (columns->real->len != columns->imaginary->len || 2 * columns->real->len + columns->stacked != reader->width))
    return mc_fail (error, MC_ERROR_INPUT, "the header names %u real and %u imaginary columns out of %zu",
                    columns->real->len, columns->imaginary->len, reader->width);
  return TRUE;
}

static void
append_row (GArray *entries, const Columns *columns, const GArray *numbers)
{
  const McComplex *row = (const McComplex *) numbers->data;

  if (columns->imaginary->len == 0)
    g_array_append_vals (entries, row + columns->stacked, numbers->len - columns->stacked);
  for (guint i = 0; i < columns->imaginary->len; i++) {
    const McComplex entry = { row[g_array_index (columns->real, guint, i)].re,
                              row[g_array_index (columns->imaginary, guint, i)].re };
    g_array_append_val (entries, entry);
  }
}

gboolean
gst_mc_text_open_matrices (GstMcMatrixFile *file, char *text, GError **error)
{
  g_auto (GstMcTextReader) reader = {};
  g_auto (Columns) columns = { FALSE, g_array_new (FALSE, FALSE, sizeof (guint)),
                               g_array_new (FALSE, FALSE, sizeof (guint)) };
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (McComplex));
  gsize rows = 0;

  if (!gst_mc_text_reader_open (&reader, text, error) || !read_header (&reader, &columns, error))
    return FALSE;
  for (; gst_mc_text_reader_next (&reader, error); rows++)
    append_row (entries, &columns, reader.numbers);
  if (!reader.has_ended)
    return FALSE;

  const gboolean has_parts = columns.imaginary->len > 0;
  const gsize width = has_parts ? columns.real->len : reader.width - columns.stacked;
  file->is_guessed = !file->is_vector && !has_parts && !reader.is_complex && width == 2 * rows;
  const gsize size = file->is_guessed ? rows : width;
  if (has_parts && reader.is_complex)
    return mc_fail (error, MC_ERROR_INPUT, "it has complex numbers in its columns of real and imaginary parts");
  if (file->is_vector && rows > 1 && width != 1)
    return mc_fail (error, MC_ERROR_INPUT,
                    "it has %zu columns, but a vector has one; name real and imaginary parts in a header such as re,im",
                    width);
  if (!file->is_vector && (size == 0 || (columns.stacked ? rows % size != 0 : rows != size)))
    return mc_fail (error, MC_ERROR_INPUT,
                    "line %d: it ends after %zu rows of %zu entries, but a matrix must be square", reader.line, rows,
                    size);

  const gboolean is_complex = has_parts || reader.is_complex;
  double *values = (double *) g_array_free (g_steal_pointer (&entries), FALSE);
  for (gsize i = 0; !is_complex && i < rows * width; i++)
    values[i] = values[2 * i];
  gst_mc_matrix_file_hold (file, is_complex || file->is_guessed ? MC_COMPLEX128 : MC_FLOAT64, values);
  if (file->is_vector)
    return gst_mc_matrix_file_set_shape (file, 2, (const guint64[]){ rows, width }, error);
  return gst_mc_matrix_file_set_shape (file, 3, (const guint64[]){ rows / size, size, size }, error);
}
