#include "elements/formats/patternfile.h"
#include "elements/base/settings.h"
#include "elements/formats/matrixfile.h"
#include "elements/formats/textreader.h"

#include <stdlib.h>

#define BLOCK_ENTRIES (1 << 16)

/* Where a row has its pattern and its count. */
typedef struct {
  gsize first, length;
  gssize count; /* −1 for none */
} Layout;

void
gst_mc_patterns_clear (GstMcPatterns *patterns)
{
  g_clear_pointer (&patterns->patterns, g_array_unref);
  g_clear_pointer (&patterns->counts, g_array_unref);
}

static void
begin (GstMcPatterns *patterns)
{
  gst_mc_patterns_clear (patterns);
  patterns->patterns = g_array_new (FALSE, FALSE, sizeof (gint32));
  patterns->counts = g_array_new (FALSE, FALSE, sizeof (gint64));
}

static gboolean
check_whole (McComplex number, double most, const char *what, GError **error)
{
  return (number.im == 0 && number.re >= 0 && number.re <= most && number.re == (double) (gint64) number.re)
         || mc_fail (error, MC_ERROR_INPUT, "%g is not %s", number.re, what);
}

static int
compare_modes (const void *left, const void *right)
{
  return *(const gint32 *) left - *(const gint32 *) right;
}

static gboolean
check_photons (GstMcPatterns *patterns, gsize photons, GError **error)
{
  if (patterns->photons == 0 && (photons < 1 || photons > patterns->most_photons))
    return mc_fail (error, MC_ERROR_INPUT, "the pattern has %zu photons, but must have from 1 to %zu", photons,
                    patterns->most_photons);
  if (patterns->photons == 0)
    patterns->photons = photons;
  if (photons != patterns->photons)
    return mc_fail (error, MC_ERROR_INPUT,
                    "the pattern has %zu photons where %zu enter; lost and extra photons are not modelled", photons,
                    patterns->photons);
  return patterns->patterns->len <= G_MAXUINT - photons
         || mc_fail (error, MC_ERROR_INPUT, "the file has more than %u photons", G_MAXUINT);
}

static gboolean
add_row (GstMcPatterns *patterns, const Layout *layout, const McComplex *row, GError **error)
{
  const McComplex *numbers = row + layout->first;
  const guint start = patterns->patterns->len;
  gsize photons = 0;

  for (gsize i = 0; i < layout->length; i++) {
    if (patterns->lists_modes ? !check_whole (numbers[i], (double) patterns->modes - 1,
                                              "one of the unitary's modes, which begin at 0", error)
                              : !check_whole (numbers[i], G_MAXINT32, "a number of photons", error))
      return FALSE;
    photons += patterns->lists_modes ? 1 : (gint32) numbers[i].re;
  }
  if (!check_photons (patterns, photons, error)
      || (layout->count >= 0 && !check_whole (row[layout->count], 0x1p53, "a count", error)))
    return FALSE;

  gint32 *modes = &g_array_index (g_array_set_size (patterns->patterns, start + photons), gint32, start);
  for (gsize i = 0, listed = 0; listed < photons; i++)
    for (int left = patterns->lists_modes ? 1 : (int) numbers[i].re; left > 0; left--)
      modes[listed++] = patterns->lists_modes ? (gint32) numbers[i].re : (gint32) i;
  if (patterns->lists_modes)
    qsort (modes, photons, sizeof *modes, compare_modes);
  if (layout->count >= 0)
    g_array_append_vals (patterns->counts, &(gint64){ (gint64) row[layout->count].re }, 1);
  return TRUE;
}

static gboolean
is_count (const char *name)
{
  return g_regex_match_simple ("^(n_?|num_?)?(counts?|shots|hits|occurrences|frequency|events|coincidences)$", name,
                               G_REGEX_RAW, 0);
}

/* A header that does not fit has one name over a whole pattern, or is a title. Our own files name the pattern's columns
 * n_0 onwards, and may have others. */
static gboolean
read_names (Layout *layout, const GstMcTextReader *reader, gboolean lists_modes, GError **error)
{
  GStrv names = reader->names;
  const gsize last = g_strv_length (names) - 1;

  for (gsize i = 0; i <= last && (reader->names_fit || last == 1); i++)
    if (is_count (names[i]))
      layout->count = (gssize) (i == last ? reader->width - 1 : i);
  layout->first = layout->count == 0;
  layout->length -= layout->count >= 0;
  if (!reader->names_fit)
    return TRUE;
  if (g_str_equal (names[0], "problem"))
    return mc_fail (error, MC_ERROR_INPUT, "it holds the rows of several problems; read those with h5src");
  for (gsize i = 0; i <= last; i++) {
    if (!g_str_equal (names[i], "n_0"))
      continue;
    if (lists_modes)
      return mc_fail (error, MC_ERROR_INPUT, "its columns n_0 onwards are occupation numbers, but layout=modes is set");
    layout->first = i;
    for (layout->length = 0;
         i + layout->length <= last && g_regex_match_simple ("^n_\\d+$", names[i + layout->length], G_REGEX_RAW, 0);)
      layout->length++;
  }
  return TRUE;
}

/* Without names, a column of counts is one too many, at the end. `reader` is NULL for an array. */
static gboolean
find_layout (const GstMcPatterns *patterns, gsize width, const GstMcTextReader *reader, Layout *layout, GError **error)
{
  const gsize wanted = patterns->lists_modes ? patterns->photons : patterns->modes;

  *layout = (Layout){ 0, width, -1 };
  if (reader != NULL && reader->names != NULL && !read_names (layout, reader, patterns->lists_modes, error))
    return FALSE;
  if (layout->count < 0 && layout->length == width && wanted > 0 && width == wanted + 1) {
    if (reader != NULL && reader->names != NULL && reader->names_fit)
      return mc_fail (error, MC_ERROR_INPUT, "it has a column too many; if '%s' holds counts, name it count",
                      reader->names[wanted]);
    *layout = (Layout){ 0, wanted, (gssize) wanted };
  }
  if (layout->count > (gssize) layout->first && layout->count < (gssize) (layout->first + layout->length))
    return mc_fail (error, MC_ERROR_INPUT, "the counts must come before or after the pattern's columns");
  if (patterns->lists_modes || layout->length == wanted)
    return TRUE;
  return mc_fail (
      error, MC_ERROR_INPUT,
      "a row has %zu numbers, but the unitary has %zu modes; if they are the photons' modes, set layout=modes",
      layout->length, wanted);
}

static gboolean
read_text (GstMcPatterns *patterns, const char *location, GError **error)
{
  g_autofree char *text = gst_mc_read_text (location, error);
  g_auto (GstMcTextReader) reader = {};
  Layout layout;

  if (text == NULL || !gst_mc_text_reader_open (&reader, text, error)
      || !find_layout (patterns, reader.width, &reader, &layout, error))
    return FALSE;
  while (gst_mc_text_reader_next (&reader, error)) {
    if (!add_row (patterns, &layout, (const McComplex *) reader.numbers->data, error)) {
      g_prefix_error (error, "line %d: ", reader.line);
      return FALSE;
    }
  }
  return reader.has_ended;
}

/* Once the first row has settled the number of photons. */
static gboolean
check_size (const GstMcPatterns *patterns, const Layout *layout, gsize rows, GError **error)
{
  if (rows > G_MAXUINT / patterns->photons)
    return mc_fail (error, MC_ERROR_INPUT, "the file has more than %u photons", G_MAXUINT);
  return gst_mc_require_array_memory (
      rows * (patterns->photons * sizeof (gint32) + (layout->count >= 0) * sizeof (gint64)), error);
}

static gboolean
read_array (GstMcPatterns *patterns, const GstMcMatrixFile *file, GError **error)
{
  const gsize most = BLOCK_ENTRIES / MAX (1, file->columns) + 1;
  Layout layout;

  if (file->count != 1 || file->rows == 0 || file->columns == 0)
    return mc_fail (error, MC_ERROR_INPUT, "the array must have two axes, with a row for each pattern");
  if (!find_layout (patterns, file->columns, NULL, &layout, error)
      || (patterns->lists_modes && !check_photons (patterns, layout.length, error)))
    return FALSE;
  g_autofree McComplex *block = g_new (McComplex, most * file->columns);
  for (gsize row = 0; row < file->rows; row++) {
    if (row % most == 0
        && !gst_mc_matrix_file_read (file, row, MIN (most, file->rows - row), MC_COMPLEX128, block, error))
      return FALSE;
    if (!add_row (patterns, &layout, block + row % most * file->columns, error)) {
      g_prefix_error (error, "row %zu: ", row);
      return FALSE;
    }
    if (row == 0 && !check_size (patterns, &layout, file->rows, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_mc_patterns_read (GstMcPatterns *patterns, const char *location, GError **error)
{
  const gboolean is_array = gst_mc_is_array_file (location);
  g_autoptr (GstMcMatrixFile) file = is_array ? gst_mc_matrix_file_open (location, NULL, error) : NULL;

  begin (patterns);
  if (is_array && file == NULL)
    return FALSE;
  if (is_array ? read_array (patterns, file, error) : read_text (patterns, location, error))
    return TRUE;
  g_prefix_error (error, "%s: ", location);
  return FALSE;
}

gboolean
gst_mc_patterns_parse (GstMcPatterns *patterns, const char *text, GError **error)
{
  g_auto (GStrv) items = gst_mc_split_list (text);
  const Layout layout = { 0, g_strv_length (items), -1 };
  g_autofree McComplex *row = g_new0 (McComplex, layout.length + 1);

  begin (patterns);
  for (gsize i = 0; i < layout.length; i++)
    if (!gst_mc_parse_real (items[i], &row[i].re))
      return mc_fail (error, MC_ERROR_SETTING, "'%s' is not a number of photons", items[i]);
  if (layout.length != patterns->modes)
    return mc_fail (error, MC_ERROR_SETTING, "lists %zu modes, but the unitary has %zu", layout.length,
                    patterns->modes);
  return add_row (patterns, &layout, row, error);
}
