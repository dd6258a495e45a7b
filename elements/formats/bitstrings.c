#include "elements/formats/bitstrings.h"
#include "elements/formats/textreader.h"

#include <string.h>

/* A line of mostly bits is a bitstring with a mistake, which must not pass for a title. */
static gboolean
is_title (const GPtrArray *cells)
{
  const char *first = cells->pdata[0];
  gssize excess = 0;

  for (guint i = 0; i < cells->len; i++)
    for (const char *c = cells->pdata[i]; *c != '\0'; c++)
      excess += *c == '0' || *c == '1' ? 1 : -1;
  return !g_ascii_isdigit (*first) && excess <= 0;
}

/* The bits are all in one cell, or each in its own. */
static gboolean
parse_line (const GstMcTextReader *reader, int qubits, guint64 *index, GError **error)
{
  int length = 0;

  *index = 0;
  for (guint i = 0; i < reader->cells->len; i++) {
    const char *cell = reader->cells->pdata[i];

    if (reader->cells->len > 1 && strlen (cell) != 1)
      return mc_fail (error, MC_ERROR_INPUT, "line %d has %u cells, but must hold one bitstring and nothing else",
                      reader->line, reader->cells->len);
    if (cell[strspn (cell, "01")] != '\0')
      return mc_fail (error, MC_ERROR_INPUT, "line %d: '%.60s' is not made of 0 and 1", reader->line, cell);
    for (; *cell != '\0'; cell++, length++)
      *index |= length < qubits ? (guint64) (*cell - '0') << length : 0;
  }
  return length == qubits
         || mc_fail (error, MC_ERROR_INPUT, "line %d has %d bits, but the state has %d qubits", reader->line, length,
                     qubits);
}

static gboolean
parse (char *text, int qubits, GArray *indices, GError **error)
{
  g_auto (GstMcTextReader) reader = {};

  gst_mc_text_reader_begin (&reader, gst_mc_text_blank (text, "\t"));
  while (gst_mc_text_reader_split (&reader)) {
    guint64 index = 0;

    if (indices->len == 0 && is_title (reader.cells))
      continue;
    if (!parse_line (&reader, qubits, &index, error))
      return FALSE;
    g_array_append_val (indices, index);
  }
  return indices->len > 0 || mc_fail (error, MC_ERROR_INPUT, "it holds no bitstrings");
}

GArray *
gst_mc_bitstrings_read (const char *location, int qubits, GError **error)
{
  g_autofree char *text = gst_mc_read_text (location, error);
  g_autoptr (GArray) indices = g_array_new (FALSE, FALSE, sizeof (guint64));

  if (text != NULL && parse (text, qubits, indices, error))
    return g_steal_pointer (&indices);
  g_prefix_error (error, "cannot read %s: ", location);
  return NULL;
}
