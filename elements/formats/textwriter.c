#include "elements/formats/textwriter.h"
#include "elements/formats/decimal.h"

#include <errno.h>
#include <float.h>
#include <stdio.h>
#include <xxhash.h>

#define BUFFER_BYTES (1 << 16)

struct GstMcTextWriter {
  FILE *file;
  char separator;
  gboolean has_header;
  GString *text; /* not yet written */
  guint64 written;
  XXH3_state_t *hash; /* of that */
  GstMcColumn labelled;
  gconstpointer labels;
};

static gboolean
check (gboolean succeeded, GError **error)
{
  return succeeded || mc_fail (error, MC_ERROR_OUTPUT, "%s", g_strerror (errno));
}

GstMcTextWriter *
gst_mc_text_writer_new (const char *path, gboolean csv, GError **error)
{
  FILE *file = fopen (path, "we");

  if (!check (file != NULL, error))
    return NULL;
  const GstMcTextWriter writer = {
    .file = file, .separator = csv ? ',' : '\t', .text = g_string_new (csv ? "" : "# "), .hash = XXH3_createState ()
  };
  XXH3_64bits_reset (writer.hash);
  return g_memdup2 (&writer, sizeof writer);
}

void
gst_mc_text_writer_free (GstMcTextWriter *writer)
{
  if (writer->file != NULL)
    (void) fclose (writer->file);
  g_string_free (writer->text, TRUE);
  XXH3_freeState (writer->hash);
  g_free (writer);
}

static void
add_name (GstMcTextWriter *writer, const GstMcColumn *column, gsize index, const char *part)
{
  gsize stride = gst_mc_column_width (column);

  g_string_append (writer->text, column->name);
  for (int axis = 0; axis < gst_mc_column_rank (column); axis++) {
    stride /= column->axes[axis].length;
    g_string_append_printf (writer->text, "_%zu", index / stride % column->axes[axis].length);
  }
  g_string_append_printf (writer->text, "%s%c", part, writer->separator);
}

void
gst_mc_text_writer_label (GstMcTextWriter *writer, const GstMcColumn *column, gconstpointer labels)
{
  writer->labelled = *column;
  writer->labels = labels;
}

/* A label is the user's text. It stays on one line and in one cell, and the column's name keeps it from being a
 * formula. */
static void
add_labelled_name (GstMcTextWriter *writer, const GstMcColumn *column, gsize index)
{
  g_autofree char *label = gst_mc_label_text (writer->labelled.type, writer->labels, index);
  g_auto (GStrv) parts = g_strsplit (g_strdelimit (label, "\t\r\n", ' '), "\"", -1);
  g_autofree char *doubled = g_strjoinv ("\"\"", parts);
  const char *quote = strpbrk (label, "\",; ") != NULL ? "\"" : "";

  g_string_append_printf (writer->text, "%s%s_%s%s%c", quote, column->name, doubled, quote, writer->separator);
}

static void
add_names (GstMcTextWriter *writer, const GstMcColumn *column)
{
  const gboolean has_labels = writer->labels != NULL && gst_mc_column_rank (column) == 1
                              && g_strcmp0 (column->axes[0].name, writer->labelled.axes[0].name) == 0
                              && column->axes[0].length == writer->labelled.axes[0].length;

  for (gsize index = 0; index < gst_mc_column_width (column); index++) {
    if (has_labels)
      add_labelled_name (writer, column, index);
    else
      add_name (writer, column, index, mc_type_is_complex (column->type) ? "_re" : "");
    if (mc_type_is_complex (column->type))
      add_name (writer, column, index, "_im");
  }
}

/* Most of a table of patterns is single digits. These give the end of what they put. */
static inline char *
put_digits (char *text, guint64 value)
{
  char *end = text + 1;

  for (guint64 rest = value; rest >= 10; rest /= 10)
    end++;
  for (char *digit = end; digit > text; value /= 10)
    *--digit = (char) ('0' + value % 10);
  return end;
}

static inline char *
put_signed (char *text, gint64 value)
{
  *text = '-';
  return put_digits (text + (value < 0), value < 0 ? -(guint64) value : (guint64) value);
}

static char *
put_value (char *text, McType type, gconstpointer values, gsize index)
{
  switch (type) {
  case MC_INT8:
    return put_signed (text, ((const gint8 *) values)[index]);
  case MC_INT16:
    return put_signed (text, ((const gint16 *) values)[index]);
  case MC_INT32:
    return put_signed (text, ((const gint32 *) values)[index]);
  case MC_INT64:
    return put_signed (text, ((const gint64 *) values)[index]);
  case MC_UINT32:
    return put_digits (text, ((const guint32 *) values)[index]);
  case MC_UINT64:
    return put_digits (text, ((const guint64 *) values)[index]);
  case MC_FLOAT32:
  case MC_COMPLEX64:
    return gst_mc_decimal_write (text, ((const float *) values)[index], FLT_DECIMAL_DIG);
  default:
    return gst_mc_decimal_write (text, ((const double *) values)[index], DBL_DECIMAL_DIG);
  }
}

static void
add_row (GstMcTextWriter *writer, const GstMcColumn *column, gconstpointer values, gsize row)
{
  const gsize numbers = gst_mc_column_width (column) * (mc_type_is_complex (column->type) ? 2 : 1);
  const gsize length = writer->text->len;
  char *end = g_string_set_size (writer->text, length + numbers * G_ASCII_DTOSTR_BUF_SIZE)->str + length;

  for (gsize index = row * numbers; index < (row + 1) * numbers; index++) {
    end = put_value (end, column->type, values, index);
    *end++ = writer->separator;
  }
  g_string_truncate (writer->text, end - writer->text->str);
}

static void
end_line (GString *text)
{
  if (text->len > 0)
    text->str[text->len - 1] = '\n';
}

static gboolean
write_text (GstMcTextWriter *writer, GError **error)
{
  const gboolean written =
      check (fwrite (writer->text->str, 1, writer->text->len, writer->file) == writer->text->len, error);

  XXH3_64bits_update (writer->hash, writer->text->str, writer->text->len);
  writer->written += writer->text->len;
  g_string_truncate (writer->text, 0);
  return written;
}

gboolean
gst_mc_text_writer_append (GstMcTextWriter *writer, int count, const GstMcColumn *columns, const gconstpointer *values,
                           gsize rows, GError **error)
{
  for (int i = 0; i < count && !writer->has_header; i++)
    add_names (writer, &columns[i]);
  end_line (writer->text);
  writer->has_header = TRUE;

  for (gsize row = 0; row < rows; row++) {
    for (int i = 0; i < count; i++)
      add_row (writer, &columns[i], values[i], row);
    end_line (writer->text);
    if (writer->text->len >= BUFFER_BYTES && !write_text (writer, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_mc_text_writer_is_csv (const GstMcTextWriter *writer)
{
  return writer->separator == ',';
}

gboolean
gst_mc_text_writer_put (GstMcTextWriter *writer, const char *text, GError **error)
{
  g_string_assign (writer->text, text);
  return write_text (writer, error);
}

GVariant *
gst_mc_text_writer_save (GstMcTextWriter *writer, GError **error)
{
  if (writer->has_header && !(write_text (writer, error) && check (fflush (writer->file) == 0, error)))
    return NULL;
  return g_variant_ref_sink (g_variant_new ("(tt)", writer->written, (guint64) XXH3_64bits_digest (writer->hash)));
}

gboolean
gst_mc_text_writer_restore (GstMcTextWriter *writer, GVariant *saved, const char *path, const McStop *stop,
                            GError **error)
{
  guint64 length = 0;
  guint64 hash = 0;
  gboolean copied = TRUE;

  g_variant_get (saved, "(tt)", &length, &hash);
  FILE *file = length > 0 ? fopen (path, "re") : NULL;
  for (gsize some = BUFFER_BYTES; file != NULL && copied && some == BUFFER_BYTES;) {
    g_string_set_size (writer->text, BUFFER_BYTES);
    some = fread (writer->text->str, 1, MIN (BUFFER_BYTES, length - writer->written), file);
    g_string_truncate (writer->text, some);
    copied = mc_may_continue (stop, error) && write_text (writer, error);
  }
  if (file != NULL)
    (void) fclose (file);
  writer->has_header = length > 0;
  return copied
         && ((writer->written == length && XXH3_64bits_digest (writer->hash) == hash)
             || mc_fail (error, MC_ERROR_INPUT, "%s is missing or changed", path));
}

gboolean
gst_mc_text_writer_close (GstMcTextWriter *writer, GError **error)
{
  return write_text (writer, error) && check (fclose (g_steal_pointer (&writer->file)) == 0, error);
}
