/* Tells rows of numbers from titles, a header and labels. */
#include "elements/formats/textreader.h"

#include <string.h>

/* A comment is a header only if it is written like one: with tabs or commas and no prose, or all in known names. */
#define HEADER_COMMENT "^ *([^ ,;\\t]+( *[,;\\t] *[^ ,;\\t]+)+|((re|im|real|imag|[mn]_?|mode_?|counts?)\\d* *)+) *$"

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
    if (gst_mc_text_reader_split (&ahead)) {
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

gboolean
gst_mc_text_reader_open (GstMcTextReader *reader, char *text, GError **error)
{
  gst_mc_text_reader_begin (reader, text);
  while (!reader->waiting && gst_mc_text_reader_split (reader)) {
    reader->waiting = is_first_row (reader);
    if (reader->waiting)
      break;
    g_strfreev (reader->names);
    reader->names = lower_names (reader->cells);
  }
  if (!reader->waiting)
    return mc_fail (error, MC_ERROR_INPUT, "it has no line of numbers; the last begins with '%.40s'",
                    reader->names != NULL ? reader->names[0] : "");

  if (reader->names == NULL && reader->comment != NULL
      && g_regex_match_simple (HEADER_COMMENT, reader->comment, G_REGEX_RAW | G_REGEX_CASELESS, 0)) {
    g_auto (GstMcTextReader) header = { .cells = g_ptr_array_new () };
    gst_mc_text_reader_cut (&header, reader->comment);
    reader->names = lower_names (header.cells);
  }
  if (reader->names != NULL)
    fit_header (reader);
  reader->width = reader->cells->len - reader->labelled;
  return TRUE;
}

gboolean
gst_mc_text_reader_next (GstMcTextReader *reader, GError **error)
{
  if (!reader->waiting && !gst_mc_text_reader_split (reader)) {
    reader->has_ended = gst_mc_text_reader_check_marks (reader, error);
    return FALSE;
  }
  reader->waiting = FALSE;
  return gst_mc_text_reader_numbers (reader, error)
         && (reader->width == 0 || reader->numbers->len == reader->width
             || mc_fail (error, MC_ERROR_INPUT, "line %d has %u numbers, but the first row has %zu", reader->line,
                         reader->numbers->len, reader->width));
}
