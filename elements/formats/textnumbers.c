/* Reads cells as numbers. */
#include "elements/formats/decimal.h"
#include "elements/formats/textreader.h"

#include <float.h>
#include <math.h>
#include <string.h>

static gboolean
is_unit (const char *text)
{
  return *text != '\0' && strchr ("ijIJ", *text) != NULL && (text[1] == '\0' || g_str_equal (text, "im"));
}

/* Most cells of most large files. */
static inline gboolean
parse_digits (const char *cell, McComplex *number)
{
  const char *digits = cell + (*cell == '-');
  gint64 whole = 0;
  int count = 0;

  for (; count < DBL_DIG && g_ascii_isdigit (digits[count]); count++)
    whole = 10 * whole + digits[count] - '0';
  *number = (McComplex){ digits == cell ? (double) whole : -(double) whole, 0 };
  return count > 0 && digits[count] == '\0';
}

static gboolean
parse_cell (const char *cell, McComplex *number, gboolean *is_complex)
{
  const char *end = NULL;
  const double first = gst_mc_decimal_read (cell, &end);

  if (end == cell)
    return FALSE;
  *number = is_unit (end) ? (McComplex){ 0, first } : (McComplex){ first, 0 };
  if (*end == '\0' || is_unit (end)) {
    *is_complex |= *end != '\0';
    return TRUE;
  }
  const char *sign = end + strspn (end, " ");
  if (*sign != '+' && *sign != '-')
    return FALSE;
  number->im = (*sign == '-' ? -1 : 1) * gst_mc_decimal_read (sign + 1, &end);
  *is_complex |= is_unit (end);
  return end != sign + 1 && is_unit (end);
}

gboolean
gst_mc_parse_complex (const char *text, McComplex *number)
{
  g_autofree char *copy = g_strdup (text);
  return parse_cell (gst_mc_text_trim (copy), number, &(gboolean){ FALSE });
}

/* As 1,234 or -12.345. */
static gboolean
may_be_thousands (const char *cell)
{
  const char *digits = cell + (*cell == '-' || *cell == '+');
  const gsize before = strspn (digits, G_CSET_DIGITS);
  const char *mark = digits + before;

  return before >= 1 && before <= 3 && *digits != '0' && (*mark == ',' || *mark == '.')
         && strspn (mark + 1, G_CSET_DIGITS) == 3 && mark[4] == '\0';
}

/* A comma that has not separated cells is a decimal comma. Between semicolons, a point is in the same doubt. */
static gboolean
parse_number (GstMcTextReader *reader, const char *cell, McComplex *number)
{
  if (strpbrk (cell, reader->separator == ';' ? ",." : ",") == NULL)
    return parse_cell (cell, number, &reader->is_complex);

  g_autofree char *pointed = g_strdelimit (g_strdup (cell), ",", '.');
  if (!parse_cell (pointed, number, &reader->is_complex))
    return FALSE;
  int *doubt = &reader->doubtful_lines[strchr (cell, ',') != NULL];
  if (*doubt >= 0 && !may_be_thousands (cell))
    *doubt = -1;
  else if (*doubt == 0)
    *doubt = reader->line;
  return TRUE;
}

gboolean
gst_mc_text_is_number (const char *cell)
{
  GstMcTextReader scratch = {};
  return parse_number (&scratch, cell, &(McComplex){});
}

static inline gboolean
read_cell (GstMcTextReader *reader, const char *cell, McComplex *number, GError **error)
{
  return parse_digits (cell, number)
         || (parse_number (reader, cell, number) && isfinite (number->re) && isfinite (number->im))
         || mc_fail (error, MC_ERROR_INPUT, "line %d: '%.40s' is not a finite number", reader->line, cell);
}

gboolean
gst_mc_text_reader_real (GstMcTextReader *reader, guint place, double *real, GError **error)
{
  const char *cell = reader->cells->pdata[reader->labelled + place];
  McComplex number = {};

  if (!read_cell (reader, cell, &number, error))
    return FALSE;
  *real = number.re;
  return number.im == 0 || mc_fail (error, MC_ERROR_INPUT, "line %d: '%.40s' is not a real number", reader->line, cell);
}

gboolean
gst_mc_text_reader_whole (GstMcTextReader *reader, guint place, double least, double most, gint64 *whole,
                          GError **error)
{
  double number = 0;

  if (!gst_mc_text_reader_real (reader, place, &number, NULL) || number < least || number > most
      || (double) (gint64) number != number)
    return mc_fail (error, MC_ERROR_INPUT, "line %d: '%.40s' must be a whole number from %.0f to %.0f", reader->line,
                    (const char *) reader->cells->pdata[reader->labelled + place], least, most);
  *whole = (gint64) number;
  return TRUE;
}

gboolean
gst_mc_text_reader_numbers (GstMcTextReader *reader, GError **error)
{
  const guint count = reader->cells->len - reader->labelled;

  if (reader->numbers->len != count)
    g_array_set_size (reader->numbers, count);
  for (guint i = 0; i < count; i++)
    if (!read_cell (reader, reader->cells->pdata[reader->labelled + i], &g_array_index (reader->numbers, McComplex, i),
                    error))
      return FALSE;
  return TRUE;
}

gboolean
gst_mc_text_reader_check_marks (const GstMcTextReader *reader, GError **error)
{
  const int doubtful_line = MAX (reader->doubtful_lines[0], reader->doubtful_lines[1]);

  return doubtful_line <= 0
         || mc_fail (error, MC_ERROR_INPUT,
                     "line %d: a comma or point there may mark decimals or thousands; write the number without it",
                     doubtful_line);
}
