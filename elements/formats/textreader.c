#include "elements/formats/textreader.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define BLANKS " \t"
/* As the separator: all of them at once, for lines that are written as lists, such as [1, 0] or |1,0>: 25. */
#define ANY '*'
#define SPREADSHEET_ERROR "^#(N/A|[A-Z/0]+[!?])"
/* A comment is a header only if it is written like one: with tabs or commas and no prose, or all in known names. */
#define HEADER_COMMENT "^ *([^ ,;\\t]+( *[,;\\t] *[^ ,;\\t]+)+|((re|im|real|imag|[mn]_?|mode_?|counts?)\\d* *)+) *$"

char *
gst_mc_read_text (const char *location, GError **error)
{
  g_autofree char *text = NULL;
  gsize size = 0;

  if (!g_file_get_contents (location, &text, &size, error))
    return NULL;
  if (strlen (text) == size)
    return g_steal_pointer (&text);
  g_set_error (error, MC_ERROR, MC_ERROR_INPUT,
               "it is not a .npy file, HDF5 or UTF-8 text; save spreadsheets and UTF-16 as CSV in UTF-8");
  return NULL;
}

/* NULL at the end. */
static char *
take_line (GstMcTextReader *reader)
{
  char *line = reader->next;
  char *end = line + strcspn (line, "\r\n");

  if (*line == '\0')
    return NULL;
  reader->next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
  reader->line++;
  *end = '\0';
  return line;
}

/* Replaces each `from` by something no longer. */
static void
replace (char *line, const char *from, char by)
{
  const gsize length = strlen (from);
  char *to = strstr (line, from);

  if (to == NULL)
    return;
  for (const char *next = to; *next != '\0'; to++) {
    const gboolean is_found = *next == *from && strncmp (next, from, length) == 0;
    *to = (char) (is_found ? by : *next);
    next += is_found ? length : 1;
  }
  *to = '\0';
}

static char
separator_of (const char *line)
{
  gboolean quoted = FALSE;
  char found = ' ';

  if (strpbrk (line, "[]|{}") != NULL)
    return ANY;
  line += strspn (line, " ");
  for (const char *c = line; *c != '\0'; c++) {
    quoted ^= *c == '"';
    if (!quoted
        && (*c == ';' || (*c == '\t' && found != ';' && c > line && c[-1] != ',') || (*c == ',' && found == ' ')))
      found = *c;
  }
  return found;
}

static char *
trim (char *cell)
{
  cell += strspn (cell, BLANKS "\"'(");
  for (char *end = cell + strlen (cell); end > cell && strchr (BLANKS "\"')", end[-1]) != NULL;)
    *--end = '\0';
  return cell;
}

/* A line of nothing but numbers and blanks needs none of the care below. */
static gboolean
split_plain (GstMcTextReader *reader, char *line)
{
  if (line[strspn (line, "0123456789 .e-")] != '\0')
    return FALSE;
  reader->separator = ' ';
  reader->cells->len = 0;
  for (char *c = line; *c != '\0'; c++) {
    if (*c == ' ')
      *c = '\0';
    else if (c == line || c[-1] == '\0')
      g_ptr_array_add (reader->cells, c);
  }
  return TRUE;
}

/* Empty cells count only between others, or in a header's corner. */
static void
split (GstMcTextReader *reader, char *line)
{
  GPtrArray *cells = reader->cells;

  if (split_plain (reader, line))
    return;
  replace (line, "\u2212", '-');
  replace (line, "\u00a0", ' ');
  replace (line, " + ", '+');
  if (strpbrk (line, "ij") != NULL)
    replace (line, " - ", '-');
  reader->separator = separator_of (line);
  const gboolean loose = reader->separator == ' ' || reader->separator == ANY;
  if (loose)
    g_strdelimit (line, reader->separator == ANY ? "[]{}|<>,;:\t\"" : "\t", ' ');
  cells->len = 0;
  for (char *cell = line; cell != NULL;) {
    char *end = cell;
    for (gboolean quoted = FALSE; *end != '\0' && (quoted || *end != (loose ? ' ' : reader->separator)); end++)
      quoted ^= *end == '"';
    char *after = *end != '\0' ? end + 1 : NULL;
    *end = '\0';
    /* Parentheses around anything but a complex number may mark a pair or a negative, and are left to be refused. */
    if (strchr (cell, '(') == NULL || strchr (cell, ')') == NULL || strpbrk (cell, "ijIJ") != NULL)
      cell = trim (cell);
    if (*cell != '\0' || !loose)
      g_ptr_array_add (cells, cell);
    cell = after;
  }
  while (cells->len > 0 && *(char *) cells->pdata[cells->len - 1] == '\0')
    cells->len--;
}

/* Splits the next line that has cells, and gives it. `comment`, unless NULL, receives the last comment passed. */
static gboolean
take_cells (GstMcTextReader *reader, char **comment)
{
  for (char *line = NULL; (line = take_line (reader)) != NULL;) {
    char *start = line + strspn (line, BLANKS);
    char *hash = strchr (line, '#');
    if (hash != NULL && g_regex_match_simple (SPREADSHEET_ERROR, hash, G_REGEX_RAW, 0))
      hash = NULL;
    const gboolean is_comment = start == hash || *start == '%';

    if (is_comment && comment != NULL)
      *comment = start + 1;
    if (is_comment)
      continue;
    if (hash != NULL)
      *hash = '\0';
    split (reader, line);
    if (reader->cells->len > 0)
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_unit (const char *text)
{
  return *text != '\0' && strchr ("ijIJ", *text) != NULL && (text[1] == '\0' || g_str_equal (text, "im"));
}

/* Most cells of most large files, and far quicker than strtod. */
static gboolean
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
  char *end = NULL;

  if (parse_digits (cell, number))
    return TRUE;
  const double first = g_ascii_strtod (cell, &end);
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
  number->im = (*sign == '-' ? -1 : 1) * g_ascii_strtod (sign + 1, &end);
  *is_complex |= is_unit (end);
  return end != sign + 1 && is_unit (end);
}

gboolean
gst_mc_parse_complex (const char *text, McComplex *number)
{
  g_autofree char *copy = g_strdup (text);
  return parse_cell (trim (copy), number, &(gboolean){ FALSE });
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
  if (!g_regex_match_simple ("^[-+]?[1-9]\\d{0,2}[,.]\\d{3}$", cell, G_REGEX_RAW, 0))
    *doubt = -1;
  else if (*doubt == 0)
    *doubt = reader->line;
  return TRUE;
}

gboolean
gst_mc_text_is_number (const char *cell)
{
  GstMcTextReader scratch = { 0 };
  return parse_number (&scratch, cell, &(McComplex){ 0 });
}

static guint
count_numbers (const GPtrArray *cells)
{
  guint numbers = 0;

  for (guint i = 0; i < cells->len; i++)
    numbers += gst_mc_text_is_number (cells->pdata[i]);
  return numbers;
}

/* How many cells the next line has, and whether it begins with a number. 0 at the end. */
static guint
look_ahead (const GstMcTextReader *reader, gboolean *starts_with_number, guint *numbers)
{
  g_auto (GstMcTextReader) ahead = { .cells = g_ptr_array_new () };

  for (const char *line = reader->next; *line != '\0'; line += strspn (line, "\r\n")) {
    const gsize length = strcspn (line, "\r\n");
    g_autofree char *copy = g_strndup (line, length);

    ahead.next = copy;
    if (take_cells (&ahead, NULL)) {
      *starts_with_number = gst_mc_text_is_number (ahead.cells->pdata[0]);
      *numbers = count_numbers (ahead.cells);
      return ahead.cells->len;
    }
    line += length;
  }
  return 0;
}

/* A header that numbers its columns from 0 or 1, beside an empty corner or before a name. */
static gboolean
counts_columns (const GPtrArray *cells, guint numbers)
{
  const guint first = *(char *) cells->pdata[0] == '\0';
  const guint start = first > 0 && g_str_equal (cells->pdata[first], "1");

  for (guint i = 0; i < numbers; i++)
    if (!g_ascii_string_to_unsigned (cells->pdata[first + i], 10, start + i, start + i, NULL, NULL))
      return FALSE;
  return numbers < cells->len;
}

/* A line with some words in it is a title, unless it has the shape of the row after it: then it has a label, or a
 * mistake that must not pass for a title.  */
static gboolean
is_first_row (GstMcTextReader *reader)
{
  const GPtrArray *cells = reader->cells;
  const guint numbers = count_numbers (cells);

  gboolean next_starts_with_number = FALSE;
  guint next_numbers = 0;

  if (numbers == 0 || counts_columns (cells, numbers))
    return FALSE;
  if (numbers == cells->len || (gst_mc_text_is_number (cells->pdata[0]) && 2 * numbers > cells->len))
    return TRUE;
  const guint next_cells = look_ahead (reader, &next_starts_with_number, &next_numbers);
  if (next_cells > 0 && (next_cells != cells->len || next_numbers == 0))
    return FALSE;
  reader->labelled = !gst_mc_text_is_number (cells->pdata[0]) && !next_starts_with_number;
  return TRUE;
}

static GStrv
lower_names (const GPtrArray *cells)
{
  GStrv names = g_new0 (char *, cells->len + 1);

  for (guint i = 0; i < cells->len; i++)
    names[i] = g_ascii_strdown (cells->pdata[i], -1);
  return names;
}

/* A header may have a cell over the labels or not. An empty or index-like one says that numbers there are labels too.
 */
static void
fit_header (GstMcTextReader *reader)
{
  const guint names = g_strv_length (reader->names);

  if (names == reader->cells->len && names > 1)
    reader->labelled |= g_regex_match_simple ("^(|unnamed.*|index|row|id)$", reader->names[0], G_REGEX_RAW, 0);
  if (reader->labelled && names == reader->cells->len) {
    g_free (reader->names[0]);
    memmove (reader->names, reader->names + 1, names * sizeof *reader->names);
  }
  reader->names_fit = g_strv_length (reader->names) == reader->cells->len - reader->labelled;
}

void
gst_mc_text_reader_begin (GstMcTextReader *reader, char *text)
{
  *reader = (GstMcTextReader){ .next = text + (g_str_has_prefix (text, "\ufeff") ? 3 : 0),
                               .numbers = g_array_new (FALSE, FALSE, sizeof (McComplex)),
                               .cells = g_ptr_array_new () };
}

gboolean
gst_mc_text_reader_split (GstMcTextReader *reader)
{
  return take_cells (reader, NULL);
}

gboolean
gst_mc_text_reader_open (GstMcTextReader *reader, char *text, GError **error)
{
  char *comment = NULL;

  gst_mc_text_reader_begin (reader, text);
  while (!reader->waiting && take_cells (reader, &comment)) {
    reader->waiting = is_first_row (reader);
    if (reader->waiting)
      break;
    g_strfreev (reader->names);
    reader->names = lower_names (reader->cells);
  }
  if (!reader->waiting)
    return mc_fail (error, MC_ERROR_INPUT, "it has no line of numbers; the last begins with '%.40s'",
                    reader->names != NULL ? reader->names[0] : "");

  if (reader->names == NULL && comment != NULL
      && g_regex_match_simple (HEADER_COMMENT, comment, G_REGEX_RAW | G_REGEX_CASELESS, 0)) {
    g_auto (GstMcTextReader) header = { .cells = g_ptr_array_new () };
    split (&header, comment);
    reader->names = lower_names (header.cells);
  }
  if (reader->names != NULL)
    fit_header (reader);
  reader->width = reader->cells->len - reader->labelled;
  return TRUE;
}

void
gst_mc_text_reader_clear (GstMcTextReader *reader)
{
  g_clear_pointer (&reader->numbers, g_array_unref);
  g_clear_pointer (&reader->cells, g_ptr_array_unref);
  g_clear_pointer (&reader->names, g_strfreev);
}

static gboolean
read_cell (GstMcTextReader *reader, guint place, McComplex *number, GError **error)
{
  const char *cell = reader->cells->pdata[place];

  return (parse_number (reader, cell, number) && isfinite (number->re) && isfinite (number->im))
         || mc_fail (error, MC_ERROR_INPUT, "line %d: '%.40s' is not a finite number", reader->line, cell);
}

gboolean
gst_mc_text_reader_real (GstMcTextReader *reader, guint place, double *real, GError **error)
{
  McComplex number = { 0 };

  if (!read_cell (reader, place, &number, error))
    return FALSE;
  *real = number.re;
  return number.im == 0
         || mc_fail (error, MC_ERROR_INPUT, "line %d: '%.40s' is not a real number", reader->line,
                     (const char *) reader->cells->pdata[place]);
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

gboolean
gst_mc_text_reader_next (GstMcTextReader *reader, GError **error)
{
  if (!reader->waiting && !take_cells (reader, NULL)) {
    gst_mc_text_reader_check_marks (reader, error);
    return FALSE;
  }
  reader->waiting = FALSE;

  const guint count = reader->cells->len - reader->labelled;
  g_array_set_size (reader->numbers, count);
  for (guint i = 0; i < count; i++)
    if (!read_cell (reader, reader->labelled + i, &g_array_index (reader->numbers, McComplex, i), error))
      return FALSE;
  if (reader->width > 0 && count != reader->width)
    return mc_fail (error, MC_ERROR_INPUT, "line %d has %u numbers, but the first row has %zu", reader->line, count,
                    reader->width);
  return TRUE;
}
