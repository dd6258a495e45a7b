/* Lines of `i j value`: under an `n m` header (G-set, Biq Mac), under qbsolv's `p qubo` line, or bare (dimod's COO). */
#include "elements/formats/modelfile.h"
#include "elements/formats/textreader.h"

#include <string.h>

#define MOST_LABEL 0x1p53
/* Such a line must come before the terms, and so within about this many bytes. */
#define PREAMBLE_BYTES (1 << 20)
/* Only a line's first # begins a search, or a row of them would take quadratic time. */
#define VARTYPE "(?m)^[^#\\v]*+#.*vartype\\W+"

typedef enum { UNKNOWN, BARE, COUNTED, QBSOLV } Layout;

typedef struct {
  GstMcModelFile *file;
  GstMcTextReader reader;
  Layout layout;
  int declared;
  gint64 variables, terms;  /* as announced */
  int zero_line, last_line; /* the first that name variable 0, and variable n */
  /* One more than the variable of each label met in a bare file. Most are small, and an array is far quicker. */
  gint32 *small_places;
  gsize small_labels;
  GHashTable *places;
} Triples;

static void
triples_clear (Triples *triples)
{
  gst_mc_text_reader_clear (&triples->reader);
  g_free (triples->small_places);
  g_hash_table_unref (triples->places);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Triples, triples_clear)

static gboolean
begins_with (const char *text, const char *pattern)
{
  g_autofree char *start = g_strndup (text, strnlen (text, PREAMBLE_BYTES));
  return g_regex_match_simple (pattern, start, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* dimod's comment, such as `# vartype=SPIN`. */
static int
declared_kind (const char *text)
{
  if (begins_with (text, VARTYPE "spin"))
    return MC_ISING;
  return begins_with (text, VARTYPE "binary") ? MC_QUBO : -1;
}

static const char *
cell (const Triples *triples, guint place)
{
  return triples->reader.cells->pdata[place];
}

static gboolean
read_counts (Triples *triples, GError **error)
{
  triples->layout = COUNTED;
  return gst_mc_text_reader_whole (&triples->reader, 0, 0, MC_MAX_VARIABLES, &triples->variables, error)
         && gst_mc_text_reader_whole (&triples->reader, 1, 0, MC_MAX_TERMS, &triples->terms, error);
}

static gboolean
read_program_line (Triples *triples, GError **error)
{
  gint64 diagonal = 0;

  triples->layout = QBSOLV;
  triples->declared = MC_QUBO;
  if (triples->reader.cells->len != 6 || g_ascii_strcasecmp (cell (triples, 1), "qubo") != 0)
    return mc_fail (error, MC_ERROR_INPUT, "line %d must be: p qubo TOPOLOGY VARIABLES DIAGONAL COUPLERS",
                    triples->reader.line);
  if (!gst_mc_text_reader_whole (&triples->reader, 3, 0, MC_MAX_VARIABLES, &triples->variables, error)
      || !gst_mc_text_reader_whole (&triples->reader, 4, 0, MC_MAX_TERMS, &diagonal, error)
      || !gst_mc_text_reader_whole (&triples->reader, 5, 0, MC_MAX_TERMS, &triples->terms, error))
    return FALSE;
  triples->terms += diagonal;
  return TRUE;
}

/* Leaves the layout unknown for a title. A line that could be a term, with names or a mistake, is not a title, and a
 * header may have a stray word but no stray digit. */
static gboolean
find_layout (Triples *triples, GError **error)
{
  const guint cells = triples->reader.cells->len;
  const char *first = cell (triples, 0);
  guint numbers = 0;
  gboolean has_more_digits = FALSE;

  for (guint i = 0; i < cells; i++) {
    numbers += gst_mc_text_is_number (cell (triples, i));
    has_more_digits |= i >= 2 && strpbrk (cell (triples, i), "0123456789") != NULL;
  }
  if (g_ascii_strcasecmp (first, "p") == 0 && numbers > 0)
    return read_program_line (triples, error);
  if (numbers == 2 && !has_more_digits && gst_mc_text_is_number (first) && gst_mc_text_is_number (cell (triples, 1)))
    return read_counts (triples, error);
  if (g_ascii_isdigit (first[strspn (first, "+-.")])
      || (cells == 3 && (numbers == 2 || gst_mc_text_is_number (cell (triples, 2)))))
    triples->layout = BARE;
  return TRUE;
}

static gboolean
read_number (Triples *triples, guint place, gint32 *variable, GError **error)
{
  gint64 label = 0;

  if (!gst_mc_text_reader_whole (&triples->reader, place, 0, (double) triples->variables - (triples->layout == QBSOLV),
                                 &label, error))
    return FALSE;
  int *line = label == 0 ? &triples->zero_line : &triples->last_line;
  if (*line == 0 && (label == 0 || label == triples->variables))
    *line = triples->reader.line;
  *variable = (gint32) label;
  return TRUE;
}

static gboolean
read_variable (Triples *triples, guint place, gint32 *variable, GError **error)
{
  GArray *labels = triples->file->labels;
  gint64 label = 0;

  if (triples->layout != BARE)
    return read_number (triples, place, variable, error);
  if (!gst_mc_text_reader_whole (&triples->reader, place, 1 - MOST_LABEL, MOST_LABEL - 1, &label, error))
    return FALSE;
  const gboolean is_small = (guint64) label < triples->small_labels;
  *variable = (is_small ? triples->small_places[label]
                        : GPOINTER_TO_INT (g_hash_table_lookup (triples->places, (gpointer) label)))
              - 1;
  if (*variable >= 0)
    return TRUE;
  if (labels->len == MC_MAX_VARIABLES)
    return mc_fail (error, MC_ERROR_INPUT, "it has more than the limit of %d variables", MC_MAX_VARIABLES);
  *variable = (gint32) labels->len;
  g_array_append_val (labels, label);
  if (is_small)
    triples->small_places[label] = *variable + 1;
  else
    g_hash_table_insert (triples->places, (gpointer) label, GINT_TO_POINTER (*variable + 1));
  return TRUE;
}

static gboolean
read_term (Triples *triples, GError **error)
{
  GstMcTextReader *reader = &triples->reader;
  GstMcModelFile *file = triples->file;
  gint32 row = 0;
  gint32 column = 0;
  double value = 0;

  if (reader->cells->len != 3)
    return mc_fail (error, MC_ERROR_INPUT, "line %d has %u %s, but a term is two variables and a value", reader->line,
                    reader->cells->len, reader->cells->len == 1 ? "entry" : "entries");
  if (triples->layout != BARE && file->value->len == triples->terms)
    return mc_fail (error, MC_ERROR_INPUT, "line %d: there are more than the %" G_GINT64_FORMAT " terms announced",
                    reader->line, triples->terms);
  return read_variable (triples, 0, &row, error) && read_variable (triples, 1, &column, error)
         && gst_mc_text_reader_real (reader, 2, &value, error)
         && gst_mc_model_file_add (file, row, column, value, error);
}

/* Variables under an `n m` header count from 1, unless one is 0. Such a QUBO is the upper half of a symmetric Q. */
static gboolean
finish_counted (Triples *triples, GError **error)
{
  GstMcModelFile *file = triples->file;
  const gint32 first = triples->layout == COUNTED && triples->zero_line == 0;

  if (triples->zero_line > 0 && (triples->last_line > 0 || triples->variables == 0))
    return mc_fail (error, MC_ERROR_INPUT,
                    "line %d names variable 0 and line %d variable %" G_GINT64_FORMAT ", which is one too many",
                    triples->zero_line, MAX (triples->last_line, 1), triples->variables);
  gst_mc_model_file_number (file, first, triples->variables);
  for (guint term = 0; term < file->value->len; term++) {
    const gint32 row = g_array_index (file->row, gint32, term) -= first;
    const gint32 column = g_array_index (file->column, gint32, term) -= first;
    if (triples->layout == COUNTED && file->kind == MC_QUBO && row != column)
      g_array_index (file->value, double, term) *= 2;
  }
  return TRUE;
}

static gboolean
finish (Triples *triples, GError **error)
{
  GstMcModelFile *file = triples->file;

  if (triples->layout == UNKNOWN && triples->declared < 0)
    return mc_fail (error, MC_ERROR_INPUT, "it has no line of two variables and a value");
  if (triples->layout > BARE && file->value->len < triples->terms)
    return mc_fail (error, MC_ERROR_INPUT, "line %d: it is cut short after %u of %" G_GINT64_FORMAT " terms",
                    triples->reader.line, file->value->len, triples->terms);
  if (!gst_mc_text_reader_check_marks (&triples->reader, error)
      || !gst_mc_model_file_declare (file, triples->declared, error))
    return FALSE;
  if (triples->layout > BARE)
    return finish_counted (triples, error);
  gst_mc_model_file_sort_labels (file);
  return TRUE;
}

static gboolean
is_qbsolv_comment (const Triples *triples)
{
  const char *first = cell (triples, 0);
  return g_ascii_tolower (first[0]) == 'c' && triples->layout != BARE
         && (first[1] == '\0' || first[1] == ' ' || triples->layout == QBSOLV);
}

gboolean
gst_mc_read_triples (GstMcModelFile *file, char *text, GError **error)
{
  const gsize small_labels = strnlen (text, MC_MAX_VARIABLES * sizeof (gint32)) / sizeof (gint32);
  g_auto (Triples) triples = { .file = file,
                               .small_places = g_new0 (gint32, small_labels),
                               .small_labels = small_labels,
                               .declared = declared_kind (text),
                               .places = g_hash_table_new (NULL, NULL) };

  /* Its line of sizes would pass for a term. */
  if (begins_with (text, "% *MatrixMarket +matrix"))
    return mc_fail (error, MC_ERROR_INPUT, "line 1 of a MatrixMarket file must begin with %%%%MatrixMarket");
  gst_mc_text_reader_begin (&triples.reader, text);
  while (gst_mc_text_reader_split (&triples.reader)) {
    const gboolean is_heading = triples.layout == UNKNOWN;

    if (is_qbsolv_comment (&triples))
      continue;
    if (is_heading && !find_layout (&triples, error))
      return FALSE;
    if ((!is_heading || triples.layout == BARE) && !read_term (&triples, error))
      return FALSE;
  }
  return finish (&triples, error);
}
