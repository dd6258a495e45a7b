#include "elements/state/selection.h"
#include "elements/base/spans.h"

const GstMcSetting gst_mc_qubit_settings[] = {
  GST_MC_SETTING ("qubits", GST_MC_TEXT, GstMcSelection, qubits, NULL, "A list of qubits, as in 0,3,5-7"),
  GST_MC_SETTING ("mask", GST_MC_TEXT, GstMcSelection, mask, NULL,
                  "In place of qubits: a number with bit q set for qubit q, as in 9, 0x9 or 0b1001"),
  {},
};

const GstMcSetting gst_mc_outcome_settings[] = {
  GST_MC_SETTINGS (GstMcSelection, qubits, gst_mc_qubit_settings),
  GST_MC_SETTING ("values", GST_MC_TEXT, GstMcSelection, values, NULL,
                  "A 0 or 1 for each of the qubits, in the order listed; without qubits, for all from qubit 0"),
  GST_MC_SETTING ("bits", GST_MC_TEXT, GstMcSelection, bits, NULL,
                  "With mask: the values of its bits, in their places"),
  {},
};

typedef struct {
  guint64 mask;
  int count, each[MC_MAX_QUBITS];
} List;

static gboolean
add_span (const char *text, int qubits, List *list, GError **error)
{
  guint64 first = 0;
  guint64 last = 0;

  if (!gst_mc_parse_span (text, &first, &last) || last >= (guint64) qubits)
    return mc_fail (error, MC_ERROR_SETTING, "'%s' is not a qubit from 0 to %d, or a span of them", text, qubits - 1);
  for (int qubit = (int) first; qubit <= (int) last; qubit++) {
    if (list->mask >> qubit & 1)
      return mc_fail (error, MC_ERROR_SETTING, "qubit %d is listed twice", qubit);
    list->mask |= (guint64) 1 << qubit;
    list->each[list->count++] = qubit;
  }
  return TRUE;
}

static gboolean
parse_list (const char *text, int qubits, List *list, GError **error)
{
  g_auto (GStrv) spans = gst_mc_split_list (text);

  if (spans[0] == NULL || strchr (text, ':') != NULL)
    return mc_fail (error, MC_ERROR_SETTING, "qubits=%s: must be a list such as 0,3,5-7", text);
  for (char **span = spans; *span != NULL; span++) {
    if (!add_span (*span, qubits, list, error)) {
      g_prefix_error (error, "qubits=%s: ", text);
      return FALSE;
    }
  }
  return TRUE;
}

/* A leading zero looks like a bitstring, and must not be read as decimal. */
static gboolean
parse_bits (const char *name, const char *text, guint64 within, guint64 *bits, GError **error)
{
  const char letter = g_ascii_tolower (text[text[0] == '0']);
  const guint base = text[0] != '0' || letter == '\0' ? 10 : (letter == 'x') * 16 + (letter == 'b') * 2;

  if (base == 0 || !g_ascii_string_to_unsigned (text + (base == 10 ? 0 : 2), base, 0, G_MAXUINT64, bits, NULL))
    return mc_fail (error, MC_ERROR_SETTING, "%s=%s: must be a whole number, as in 9, 0x9 or 0b1001", name, text);
  return (*bits & ~within) == 0
         || mc_fail (error, MC_ERROR_SETTING, "%s=%s: has bit %d set, which is not in the %s", name, text,
                     __builtin_ctzll (*bits & ~within), g_str_equal (name, "mask") ? "state" : "mask");
}

static gboolean
parse_qubits (const GstMcSelection *selection, int qubits, List *list, GError **error)
{
  if ((selection->qubits != NULL || selection->values != NULL) && (selection->mask != NULL || selection->bits != NULL))
    return mc_fail (error, MC_ERROR_SETTING,
                    "qubits and values are one way to choose, and mask and bits the other; use one");
  if (selection->mask != NULL)
    return parse_bits ("mask", selection->mask, ((guint64) 1 << qubits) - 1, &list->mask, error);
  if (selection->qubits == NULL && selection->values == NULL)
    return TRUE;
  g_autofree char *all = g_strdup_printf ("0-%d", qubits - 1);
  return parse_list (selection->qubits != NULL ? selection->qubits : all, qubits, list, error);
}

gboolean
gst_mc_selection_mask (const GstMcSelection *selection, int qubits, guint64 *mask, GError **error)
{
  List list = {};
  const gboolean parsed = parse_qubits (selection, qubits, &list, error);

  *mask = list.mask;
  return parsed;
}

static gboolean
parse_values (const char *text, const List *list, guint64 *bits, GError **error)
{
  g_auto (GStrv) items = gst_mc_split_list (text);
  g_autofree char *digits = g_strjoinv ("", items);

  if (strlen (digits) != (gsize) list->count || digits[strspn (digits, "01")] != '\0')
    return mc_fail (error, MC_ERROR_SETTING, "values=%s: must be a 0 or 1 for each of %d qubit%s", text, list->count,
                    list->count == 1 ? "" : "s");
  for (int i = 0; i < list->count; i++)
    *bits |= (guint64) (digits[i] - '0') << list->each[i];
  return TRUE;
}

gboolean
gst_mc_selection_outcome (const GstMcSelection *selection, int qubits, McOutcome *outcome, GError **error)
{
  List list = {};

  if (!parse_qubits (selection, qubits, &list, error))
    return FALSE;
  *outcome = (McOutcome){ list.mask, 0 };
  if (selection->values != NULL)
    return parse_values (selection->values, &list, &outcome->bits, error);
  if (selection->bits != NULL)
    return parse_bits ("bits", selection->bits, list.mask, &outcome->bits, error);
  return list.mask == 0
         || mc_fail (error, MC_ERROR_SETTING, "%s",
                     selection->mask != NULL ? "mask needs bits" : "qubits needs values");
}
