#include "elements/formats/circuitfile.h"
#include "elements/formats/textreader.h"
#include "kernels/state/catalogue.h"

typedef struct {
  GstMcTextReader reader;
  guint next;         /* the cell to read */
  guint64 time, used; /* of this line; its qubits so far */
  guint64 times[MC_MAX_QUBITS];
  guint64 depth;
  GstMcCircuit *circuit;
} Parser;

/* "" at the end of the line. */
static const char *
peek (const Parser *parser)
{
  return parser->next < parser->reader.cells->len ? parser->reader.cells->pdata[parser->next] : "";
}

static gboolean
take_whole (Parser *parser, guint64 least, guint64 most, guint64 *number)
{
  const gboolean is_whole = g_ascii_string_to_unsigned (peek (parser), 10, least, most, number, NULL);

  parser->next += is_whole;
  return is_whole;
}

static gboolean
take_qubit (Parser *parser, guint64 *mask, GError **error)
{
  const int line = parser->reader.line;
  guint64 qubit = 0;

  if (!take_whole (parser, 0, parser->circuit->qubits - 1, &qubit))
    return mc_fail (error, MC_ERROR_INPUT, "line %d: '%.40s' is not a qubit from 0 to %d", line, peek (parser),
                    parser->circuit->qubits - 1);
  if (parser->used >> qubit & 1)
    return mc_fail (error, MC_ERROR_INPUT, "line %d: qubit %d is named twice", line, (int) qubit);
  if (parser->time < parser->times[qubit])
    return mc_fail (error, MC_ERROR_INPUT,
                    "line %d: its time is %" G_GUINT64_FORMAT ", but qubit %d already has a gate at %" G_GUINT64_FORMAT,
                    line, parser->time, (int) qubit, parser->times[qubit]);
  parser->times[qubit] = parser->time;
  *mask = (guint64) 1 << qubit;
  parser->used |= *mask;
  return TRUE;
}

/* Those of one time are made as one. */
static gboolean
parse_measurement (Parser *parser, GError **error)
{
  GArray *all = parser->circuit->measurements;
  GstMcCircuitMeasurement *last = all->len > 0 ? &g_array_index (all, GstMcCircuitMeasurement, all->len - 1) : NULL;
  guint64 qubit = 0;

  if (parser->used != 0)
    return mc_fail (error, MC_ERROR_INPUT, "line %d: a measurement cannot be controlled", parser->reader.line);
  do {
    if (!take_qubit (parser, &qubit, error))
      return FALSE;
  } while (parser->next < parser->reader.cells->len);
  if (parser->time > parser->depth)
    return TRUE;
  if (last != NULL && last->time == parser->time && last->gates_before == parser->circuit->gates->len)
    last->qubits |= parser->used;
  else
    g_array_append_vals (all, &(GstMcCircuitMeasurement){ parser->used, parser->time, parser->circuit->gates->len }, 1);
  return TRUE;
}

static gboolean
parse_gate (Parser *parser, const char *name, GError **error)
{
  const McGateType *type = mc_gate_type_find (name);
  const guint64 controls = parser->used;
  const int given = (int) parser->reader.cells->len - (int) parser->next;
  guint64 qubits[MC_MOST_GATE_QUBITS] = {};
  double angles[MC_MOST_GATE_ANGLES] = {};

  if (type == NULL)
    return mc_fail (error, MC_ERROR_INPUT, "line %d: '%.40s' is not a gate", parser->reader.line, name);
  if (given != type->qubits + type->angles)
    return mc_fail (error, MC_ERROR_INPUT, "line %d: %s takes %d qubit%s and %d angle%s, but is given %d value%s",
                    parser->reader.line, type->name, type->qubits, type->qubits == 1 ? "" : "s", type->angles,
                    type->angles == 1 ? "" : "s", given, given == 1 ? "" : "s");
  for (int i = 0; i < type->qubits; i++)
    if (!take_qubit (parser, &qubits[i], error))
      return FALSE;
  for (int i = 0; i < type->angles; i++)
    if (!gst_mc_text_reader_real (&parser->reader, parser->next++, &angles[i], error))
      return FALSE;
  if (parser->time <= parser->depth)
    mc_gates_append (parser->circuit->gates, type, qubits, angles, controls);
  return TRUE;
}

static gboolean
parse_line (Parser *parser, GError **error)
{
  guint64 control = 0;

  parser->used = 0;
  if (!take_whole (parser, 0, G_MAXUINT64, &parser->time))
    return mc_fail (error, MC_ERROR_INPUT, "line %d: '%.40s' is not a time; a line is `time gate qubits angles`",
                    parser->reader.line, peek (parser));
  parser->circuit->operations += parser->time <= parser->depth;
  if (g_ascii_strcasecmp (peek (parser), "c") == 0) {
    parser->next++;
    do {
      if (!take_qubit (parser, &control, error))
        return FALSE;
    } while (g_ascii_isdigit (*peek (parser)));
  }
  const char *name = peek (parser);
  parser->next++;
  return g_ascii_strcasecmp (name, "m") == 0 ? parse_measurement (parser, error) : parse_gate (parser, name, error);
}

static gboolean
next_line (Parser *parser)
{
  parser->next = 0;
  return gst_mc_text_reader_split (&parser->reader);
}

/* One may begin with a number, as in "53 qubits", but then it has a word that no line of gates has. */
static gboolean
is_title (const GPtrArray *cells)
{
  gboolean has_other_word = !gst_mc_text_is_number (cells->pdata[0]);

  for (guint i = 1; i < cells->len; i++) {
    const char *cell = cells->pdata[i];
    has_other_word |= !gst_mc_text_is_number (cell) && mc_gate_type_find (cell) == NULL
                      && g_ascii_strcasecmp (cell, "c") != 0 && g_ascii_strcasecmp (cell, "m") != 0;
  }
  return has_other_word;
}

static gboolean
parse (Parser *parser, GError **error)
{
  guint64 qubits = 0;

  do {
    if (!next_line (parser))
      return mc_fail (error, MC_ERROR_INPUT, "it is not in qsim's format, which begins with the number of qubits");
  } while (is_title (parser->reader.cells));
  if (parser->reader.cells->len > 1 || !take_whole (parser, 1, MC_MAX_QUBITS, &qubits))
    return mc_fail (error, MC_ERROR_INPUT, "line %d must hold only the number of qubits, from 1 to %d",
                    parser->reader.line, MC_MAX_QUBITS);
  parser->circuit->qubits = (int) qubits;
  while (next_line (parser))
    if (!parse_line (parser, error))
      return FALSE;
  return gst_mc_text_reader_check_marks (&parser->reader, error);
}

gboolean
gst_mc_circuit_read (GstMcCircuit *circuit, const char *location, guint64 depth, GError **error)
{
  g_autofree char *text = gst_mc_read_text (location, error);
  Parser parser = { .depth = depth, .circuit = circuit };

  *circuit = (GstMcCircuit){ .gates = g_array_new (FALSE, FALSE, sizeof (McGate)),
                             .measurements = g_array_new (FALSE, FALSE, sizeof (GstMcCircuitMeasurement)) };
  if (text != NULL)
    gst_mc_text_reader_begin (&parser.reader, gst_mc_text_blank (text, "\t"));
  const gboolean is_read = text != NULL && parse (&parser, error);
  gst_mc_text_reader_clear (&parser.reader);
  if (!is_read)
    g_prefix_error (error, "cannot read %s: ", location);
  return is_read;
}

void
gst_mc_circuit_clear (GstMcCircuit *circuit)
{
  g_clear_pointer (&circuit->gates, g_array_unref);
  g_clear_pointer (&circuit->measurements, g_array_unref);
}
