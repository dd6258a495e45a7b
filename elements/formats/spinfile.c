#include "elements/formats/spinfile.h"
#include "elements/formats/h5reader.h"
#include "elements/formats/h5result.h"
#include "elements/formats/textreader.h"

typedef struct {
  const GstMcColumn *column;
  gconstpointer labels;
  gsize variables;
  gboolean is_binary;
  GByteArray *bytes;
} Spins;

static gsize
next_row (const Spins *spins)
{
  return spins->bytes->len / spins->variables + 1;
}

/* Whether so many more rows of `count` values can be added. */
static gboolean
check_rows (const Spins *spins, gsize rows, gsize count, GError **error)
{
  if (count != spins->variables)
    return mc_fail (error, MC_ERROR_INPUT, "row %zu has %zu values, but the model has %zu variables", next_row (spins),
                    count, spins->variables);
  return spins->bytes->len + rows * count <= G_MAXINT32
         || mc_fail (error, MC_ERROR_INPUT, "it has more than the limit of %d values", G_MAXINT32);
}

static gboolean
add_row (const Spins *spins, const double *values, gsize count, gsize stride, GError **error)
{
  const gsize row = next_row (spins);

  if (!check_rows (spins, 1, count, error))
    return FALSE;
  for (const double *value = values; value < values + count * stride; value += stride) {
    const guint8 is_set = *value == (spins->is_binary ? 1 : -1);
    if (!is_set && *value != (spins->is_binary ? 0 : 1))
      return mc_fail (error, MC_ERROR_INPUT, "row %zu holds %g, but this model's variables are %s", row, *value,
                      spins->is_binary ? "0 or 1" : "1 or -1");
    g_byte_array_append (spins->bytes, &is_set, 1);
  }
  return TRUE;
}

/* The text of h5sink has other columns after the spins. */
static gsize
spin_columns (const GstMcTextReader *reader)
{
  gsize named = 0;

  while (reader->names_fit && reader->names[named] != NULL && g_str_has_prefix (reader->names[named], "spins_"))
    named++;
  return named > 0 ? named : reader->width;
}

static gboolean
refuse_labels (GError **error)
{
  return mc_fail (error, MC_ERROR_INPUT, "its variables are not the model's, or not in the same order");
}

/* The reader keeps only plain names as they were written, and those in lower case. */
static gboolean
check_names (const Spins *spins, const GstMcTextReader *reader, GError **error)
{
  const gboolean has_names = reader->names_fit && g_str_has_prefix (reader->names[0], "spins_")
                             && spin_columns (reader) == gst_mc_column_width (spins->column);

  for (gsize i = 0; has_names && i < spins->variables; i++) {
    g_autofree char *label = gst_mc_label_text (spins->column->type, spins->labels, i);
    if (label[strspn (label, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")] == '\0'
        && g_ascii_strcasecmp (label, reader->names[i] + strlen ("spins_")) != 0)
      return refuse_labels (error);
  }
  return TRUE;
}

static gboolean
check_labels (const Spins *spins, const char *location, GError **error)
{
  GstMcSchema table = {};
  GstMcSchema problem = {};
  GstMcH5Result *result = gst_mc_h5_result_open (location, GST_MC_TABLE, &table, &problem, NULL);
  const GstMcColumn *stored = result != NULL ? gst_mc_schema_find (&problem, "labels") : NULL;
  const gsize bytes = gst_mc_column_bytes (spins->column);
  g_autofree gpointer labels = g_malloc (bytes + 1);
  /* Equal texts are one interned string. */
  const gboolean agree = stored == NULL
                         || (stored->type == spins->column->type && gst_mc_column_bytes (stored) == bytes
                             && gst_mc_h5_result_read_input (result, stored, 0, labels, NULL)
                             && memcmp (labels, spins->labels, bytes) == 0);

  g_clear_pointer (&result, gst_mc_h5_result_free);
  gst_mc_schema_clear (&table);
  gst_mc_schema_clear (&problem);
  return agree || refuse_labels (error);
}

static gboolean
read_text (const Spins *spins, const char *location, GError **error)
{
  g_autofree char *text = gst_mc_read_text (location, error);
  g_auto (GstMcTextReader) reader = {};

  if (text == NULL || !gst_mc_text_reader_open (&reader, text, error) || !check_names (spins, &reader, error))
    return FALSE;
  /* A single column is one state. */
  g_autoptr (GArray) column = g_array_new (FALSE, FALSE, sizeof (double));
  const gboolean is_column = reader.width == 1 && spins->variables > 1;
  while (gst_mc_text_reader_next (&reader, error)) {
    if (is_column)
      g_array_append_vals (column, reader.numbers->data, 1);
    else if (!add_row (spins, (const double *) reader.numbers->data, spin_columns (&reader), 2, error))
      return FALSE;
  }
  if (!reader.has_ended)
    return FALSE;
  return !is_column || add_row (spins, (const double *) column->data, column->len, 1, error);
}

static gboolean
read_array (const Spins *spins, const GstMcMatrixFile *file, GError **error)
{
  if (file->count != 1 || file->rows == 0 || file->type != MC_FLOAT64)
    return mc_fail (error, MC_ERROR_INPUT, "it must be one real matrix, with a row for each state");
  if (!check_rows (spins, file->rows, file->columns, error)
      || !gst_mc_require_array_memory (file->rows * file->columns, error))
    return FALSE;
  g_autofree double *row = g_new (double, file->columns + 1);
  for (gsize i = 0; i < file->rows; i++)
    if (!gst_mc_matrix_file_read (file, i, 1, MC_FLOAT64, row, error) || !add_row (spins, row, file->columns, 1, error))
      return FALSE;
  return TRUE;
}

guint8 *
gst_mc_read_spins (const char *location, const GstMcColumn *column, gconstpointer labels, gboolean is_binary,
                   gsize *rows, GError **error)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  const Spins spins = { column, labels, MAX (gst_mc_column_width (column), 1), is_binary, bytes };
  const gboolean is_array = gst_mc_is_array_file (location);
  g_autoptr (GstMcMatrixFile) file =
      is_array ? gst_mc_matrix_file_open (location, gst_mc_is_hdf5 (location) ? "/table/spins" : NULL, error) : NULL;

  if (is_array && file == NULL)
    return NULL;
  if (!(is_array
            ? read_array (&spins, file, error) && (!gst_mc_is_hdf5 (location) || check_labels (&spins, location, error))
            : read_text (&spins, location, error))) {
    g_prefix_error (error, "cannot start from %s: ", location);
    return NULL;
  }
  *rows = bytes->len / spins.variables;
  return g_byte_array_free (g_steal_pointer (&bytes), FALSE);
}
