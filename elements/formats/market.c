#include "elements/formats/market.h"
#include "elements/formats/textreader.h"

#include <string.h>

#define BANNER "%%matrixmarket"
/* The matrix is held with all its zeros. */
#define MOST_LINES 16384

typedef struct {
  gboolean listed; /* coordinate, as against array */
  int parts;       /* of a value: 0 for a pattern, −1 until known */
  double mirror;   /* what the entry across the diagonal is multiplied by, or 0 */
  gboolean conjugated;
  gint64 rows, columns, entries;
  gint64 row, column; /* of an array's next entry */
  const GstMcMarketTaker *taker;
} Market;

static const char *
find_banner (const char *text)
{
  text += strspn (text, "\ufeff \t\r\n");
  return g_ascii_strncasecmp (text, BANNER, strlen (BANNER)) == 0 ? text : NULL;
}

gboolean
gst_mc_is_market (const char *location, const char *text)
{
  return find_banner (text) != NULL || g_regex_match_simple ("\\.mtx$", location, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean
read_banner (Market *market, const char *text, GError **error)
{
  const char *start = find_banner (text);

  if (start == NULL)
    return TRUE;
  g_autofree char *banner = g_ascii_strdown (start, (gssize) strcspn (start, "\r\n"));
  if (!g_regex_match_simple ("^\\S+\\s+matrix\\s+(coordinate|array)\\s+(real|double|integer|complex|pattern)\\s+"
                             "(general|symmetric|skew-symmetric|hermitian)\\s*$",
                             banner, G_REGEX_RAW, 0))
    return mc_fail (error, MC_ERROR_INPUT, "line 1: '%.80s' is not a MatrixMarket banner", banner);
  market->listed = strstr (banner, "coordinate") != NULL;
  market->parts = strstr (banner, "complex") != NULL ? 2 : strstr (banner, "pattern") == NULL;
  market->mirror = strstr (banner, "skew") != NULL ? -1 : strstr (banner, "general") == NULL;
  market->conjugated = strstr (banner, "hermitian") != NULL;
  return TRUE;
}

static gboolean
read_sizes (Market *market, GstMcTextReader *reader, GError **error)
{
  if (!gst_mc_text_reader_next (reader, error))
    return FALSE;
  if (reader->width != 2U + market->listed)
    return mc_fail (error, MC_ERROR_INPUT, "line %d must give the rows and columns%s", reader->line,
                    market->listed ? ", and the entries" : "");
  if (!gst_mc_text_reader_whole (reader, 0, 0, (double) market->taker->most_lines, &market->rows, error)
      || !gst_mc_text_reader_whole (reader, 1, 0, (double) market->taker->most_lines, &market->columns, error))
    return FALSE;
  if (market->mirror != 0 && market->rows != market->columns)
    return mc_fail (error, MC_ERROR_INPUT, "line %d: a symmetric matrix must be square", reader->line);
  reader->width = 0;
  market->row = market->mirror < 0;
  market->entries =
      market->mirror == 0 ? market->rows * market->columns : market->rows * (market->rows + 1 - 2 * market->row) / 2;
  return !market->listed || gst_mc_text_reader_whole (reader, 2, 0, 0x1p53, &market->entries, error);
}

/* Without a banner, the first entry shows whether the matrix is complex. */
static gboolean
begin (const Market *market, GError **error)
{
  return market->taker->begin (market->taker->data, market->rows, market->columns, market->parts == 2, error);
}

/* An array goes down each column in turn, from the diagonal if it is mirrored. */
static gboolean
read_entry (Market *market, GstMcTextReader *reader, gboolean is_first, GError **error)
{
  const int places = market->listed ? 2 : 0;
  const McComplex *numbers = (const McComplex *) reader->numbers->data + places;
  gint64 row = market->row + 1;
  gint64 column = market->column + 1;

  if (market->parts < 0)
    market->parts = CLAMP ((int) reader->numbers->len - places, 0, 2);
  if ((int) reader->numbers->len != places + market->parts || reader->is_complex)
    return mc_fail (error, MC_ERROR_INPUT, "line %d must have %d real numbers", reader->line, places + market->parts);
  if (market->listed
      && !(gst_mc_text_reader_whole (reader, 0, 1, (double) market->rows, &row, error)
           && gst_mc_text_reader_whole (reader, 1, 1, (double) market->columns, &column, error)))
    return FALSE;

  const McComplex value = { market->parts > 0 ? numbers[0].re : 1, market->parts > 1 ? numbers[1].re : 0 };
  const McComplex image = { market->mirror * value.re, (market->conjugated ? -1 : market->mirror) * value.im };
  const GstMcMarketTaker *taker = market->taker;
  if ((is_first && !begin (market, error)) || !taker->add (taker->data, row - 1, column - 1, value, error)
      || (row != column && market->mirror != 0 && !taker->add (taker->data, column - 1, row - 1, image, error)))
    return FALSE;
  if (++market->row == market->rows) {
    market->column++;
    market->row = market->mirror == 0 ? 0 : market->column + (market->mirror < 0);
  }
  return TRUE;
}

static gboolean
read_entries (Market *market, GstMcTextReader *reader, GError **error)
{
  gint64 found = 0;

  for (; gst_mc_text_reader_next (reader, error); found++) {
    if (found == market->entries)
      return mc_fail (error, MC_ERROR_INPUT, "line %d: there are more than the %" G_GINT64_FORMAT " entries announced",
                      reader->line, market->entries);
    if (!read_entry (market, reader, found == 0, error))
      return FALSE;
  }
  if (!reader->has_ended)
    return FALSE;
  if (market->entries == 0)
    return begin (market, error);
  return found == market->entries
         || mc_fail (error, MC_ERROR_INPUT,
                     "line %d: it is cut short after %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " entries",
                     reader->line, found, market->entries);
}

gboolean
gst_mc_market_read (char *text, const GstMcMarketTaker *taker, GError **error)
{
  g_auto (GstMcTextReader) reader = {};
  Market market = { .listed = TRUE, .parts = -1, .taker = taker };

  return read_banner (&market, text, error) && gst_mc_text_reader_open (&reader, text, error)
         && read_sizes (&market, &reader, error) && read_entries (&market, &reader, error);
}

static gboolean
begin_matrix (gpointer file, gsize rows, gsize columns, gboolean is_complex, GError **error)
{
  double *values = g_try_new0 (double, (is_complex ? 2 : 1) * rows * columns + 1);

  if (values == NULL)
    return mc_fail (error, MC_ERROR_DEVICE, "out of memory for a %zu×%zu matrix", rows, columns);
  gst_mc_matrix_file_hold (file, is_complex ? MC_COMPLEX128 : MC_FLOAT64, values);
  return gst_mc_matrix_file_set_shape (file, 2, (const guint64[]){ rows, columns }, error);
}

static gboolean
add_to_matrix (gpointer data, gsize row, gsize column, McComplex value, GError **error G_GNUC_UNUSED)
{
  const GstMcMatrixFile *file = data;
  const gboolean is_complex = file->type == MC_COMPLEX128;
  double *entry = (double *) file->source + (row * file->columns + column) * (is_complex ? 2 : 1);

  entry[0] += value.re;
  entry[is_complex] += value.im;
  return TRUE;
}

gboolean
gst_mc_market_open_matrices (GstMcMatrixFile *file, char *text, GError **error)
{
  return gst_mc_market_read (text, &(GstMcMarketTaker){ MOST_LINES, begin_matrix, add_to_matrix, file }, error);
}
