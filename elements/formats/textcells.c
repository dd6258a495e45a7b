/* Cuts text into lines, and lines into cells. */
#include "elements/formats/textreader.h"

#include <string.h>

#define BLANKS " \t"
/* As the separator: all of them at once, for lines that are written as lists, such as [1, 0] or |1,0>: 25. */
#define ANY '*'
/* With a separator these make 16, the most that strspn takes a vector at a time. */
#define NUMERIC "0123456789.eE+-"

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

void
gst_mc_text_reader_begin (GstMcTextReader *reader, char *text)
{
  *reader = (GstMcTextReader){ .next = text + (g_str_has_prefix (text, "\ufeff") ? 3 : 0),
                               .numbers = g_array_new (FALSE, FALSE, sizeof (McComplex)),
                               .cells = g_ptr_array_new () };
}

void
gst_mc_text_reader_clear (GstMcTextReader *reader)
{
  g_clear_pointer (&reader->numbers, g_array_unref);
  g_clear_pointer (&reader->cells, g_ptr_array_unref);
  g_clear_pointer (&reader->names, g_strfreev);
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
  for (const char *c = line; (c = strpbrk (c, "\";\t,")) != NULL; c++) {
    quoted ^= *c == '"';
    if (!quoted
        && (*c == ';' || (*c == '\t' && found != ';' && c > line && c[-1] != ',') || (*c == ',' && found == ' ')))
      found = *c;
  }
  return found;
}

char *
gst_mc_text_trim (char *cell)
{
  cell += strspn (cell, BLANKS "\"'(");
  for (char *end = cell + strlen (cell); end > cell && strchr (BLANKS "\"')", end[-1]) != NULL;)
    *--end = '\0';
  return cell;
}

/* That of a line with nothing else in it but real numbers, as in most large files; or 0. */
static char
plain_separator (const char *line)
{
  const char *rest = line + strspn (line, NUMERIC);

  if (*rest == ',' || (*rest == '\t' && rest > line))
    return (char) (rest[strspn (rest, *rest == ',' ? NUMERIC "," : NUMERIC "\t")] == '\0' ? *rest : 0);
  return rest[strspn (rest, NUMERIC " ")] == '\0' && strstr (rest, " + ") == NULL ? ' ' : 0;
}

/* Writes over the last line's cells where it can, since a call for each would take most of the time. */
static void
cut_plain (GPtrArray *cells, char *line, char separator)
{
  guint count = 0;

  for (gboolean is_last = FALSE; !is_last; line++) {
    char *cell = line;

    while (*line != separator && *line != '\0')
      line++;
    is_last = *line == '\0';
    *line = '\0';
    if (count == cells->len)
      g_ptr_array_add (cells, NULL);
    cells->pdata[count] = cell;
    count += line > cell || separator != ' ';
  }
  cells->len = count;
}

char *
gst_mc_text_blank (char *text, const char *characters)
{
  for (char *found = text; (found = strpbrk (found, characters)) != NULL;)
    *found++ = ' ';
  return text;
}

/* Gives the separator. */
static char
normalise (char *line)
{
  replace (line, "\u2212", '-');
  replace (line, "\u00a0", ' ');
  replace (line, " + ", '+');
  if (strpbrk (line, "ij") != NULL)
    replace (line, " - ", '-');
  const char separator = separator_of (line);

  if (separator != ' ' && separator != ANY)
    return separator;
  gst_mc_text_blank (line, separator == ANY ? "[]{}|<>,;:\t\"" : "\t");
  return ' ';
}

static char *
end_of_cell (char *cell, char separator)
{
  const char marks[] = { '"', separator, '\0' };
  char *end = cell + strcspn (cell, marks);

  for (gboolean quoted = FALSE; *end == '"'; end += strcspn (end, quoted ? "\"" : marks)) {
    quoted = !quoted;
    end++;
  }
  return end;
}

static void
cut_with_care (GPtrArray *cells, char *line, char separator)
{
  cells->len = 0;
  for (char *cell = line; cell != NULL;) {
    char *end = end_of_cell (cell, separator);
    char *after = *end != '\0' ? end + 1 : NULL;

    *end = '\0';
    /* Parentheses around anything but a complex number may mark a pair or a negative, and are left to be refused. */
    if (strchr (cell, '(') == NULL || strchr (cell, ')') == NULL || strpbrk (cell, "ijIJ") != NULL)
      cell = gst_mc_text_trim (cell);
    if (*cell != '\0' || separator != ' ')
      g_ptr_array_add (cells, cell);
    cell = after;
  }
}

/* Empty cells count only between others, or in a header's corner. */
void
gst_mc_text_reader_cut (GstMcTextReader *reader, char *line)
{
  GPtrArray *cells = reader->cells;

  reader->separator = plain_separator (line);
  if (reader->separator != 0) {
    cut_plain (cells, line, reader->separator);
  } else {
    reader->separator = normalise (line);
    cut_with_care (cells, line, reader->separator);
  }
  while (cells->len > 0 && *(char *) cells->pdata[cells->len - 1] == '\0')
    cells->len--;
}

/* What follows the # in #N/A, #DIV/0! or #NAME?, which must not pass for comments. */
static gboolean
is_spreadsheet_error (const char *text)
{
  const char *end = text + strspn (text, G_CSET_A_2_Z "/0");
  return g_str_has_prefix (text, "N/A") || (end > text && (*end == '!' || *end == '?'));
}

gboolean
gst_mc_text_reader_split (GstMcTextReader *reader)
{
  for (char *line = NULL; (line = take_line (reader)) != NULL;) {
    char *start = line + strspn (line, BLANKS);
    char *hash = strchr (line, '#');
    if (hash != NULL && is_spreadsheet_error (hash + 1))
      hash = NULL;
    const gboolean is_comment = start == hash || *start == '%';

    if (is_comment) {
      reader->comment = start + 1;
      continue;
    }
    if (hash != NULL)
      *hash = '\0';
    gst_mc_text_reader_cut (reader, line);
    if (reader->cells->len > 0)
      return TRUE;
  }
  return FALSE;
}
