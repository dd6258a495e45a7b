#include "elements/state/measurements.h"
#include "kernels/state/shots.h"

/* Each has eight bytes for a measurement. */
enum { MASK, BITS, PROBABILITY, COLUMNS };
static const GstMcColumn columns[COLUMNS] = {
  { "measured", MC_UINT64, { { "measurement", 0 } } },
  { "outcome", MC_UINT64, { { "measurement", 0 } } },
  { "outcome_probability", MC_FLOAT64, { { "measurement", 0 } } },
};

gboolean
gst_mc_measurements_describe (GstMcSchema *schema, gsize count, GError **error)
{
  for (const GstMcColumn *column = columns; count > 0 && column < columns + COLUMNS; column++) {
    if (gst_mc_schema_find (schema, column->name) == NULL && !gst_mc_schema_add (schema, *column, error))
      return FALSE;
    schema->columns[gst_mc_columns_find (schema->columns, schema->count, column->name)].axes[0].length += count;
  }
  return TRUE;
}

/* Gives a column that earlier elements began its new length. */
static gboolean
lengthen (GstMcTable *problem, const GstMcColumn *column, GError **error)
{
  const gsize bytes = gst_mc_column_bytes (gst_mc_table_column (problem, column->name));

  if (bytes == gst_mc_column_bytes (column))
    return TRUE;
  gpointer longer = mc_device_alloc (&problem->device, gst_mc_column_bytes (column), error);
  if (longer == NULL)
    return FALSE;
  const gboolean copied =
      mc_device_copy (&problem->device, longer, gst_mc_table_read (problem, column->name), bytes, error);
  gst_mc_table_replace (problem, column, longer);
  return copied;
}

static void
announce (GstMcStage *stage, GstMcTable *problem, gsize place, McOutcome outcome, double probability)
{
  g_autoptr (GString) qubits = g_string_new (NULL);
  g_autoptr (GString) values = g_string_new (NULL);

  for (guint64 rest = outcome.mask; rest != 0; rest &= rest - 1) {
    g_string_append_printf (qubits, "%s%d", qubits->len > 0 ? "," : "", __builtin_ctzll (rest));
    g_string_append_c (values, outcome.bits & rest & -rest ? '1' : '0');
  }
  gst_mc_counters_set_count (&problem->counters, "measured", outcome.mask);
  gst_mc_counters_set_count (&problem->counters, "outcome", outcome.bits);
  GstStructure *news =
      gst_structure_new ("mc-measurement", "measurement", G_TYPE_UINT64, (guint64) place, "qubits", G_TYPE_STRING,
                         qubits->str, "values", G_TYPE_STRING, values->str, "mask", G_TYPE_UINT64, outcome.mask, "bits",
                         G_TYPE_UINT64, outcome.bits, "probability", G_TYPE_DOUBLE, probability, NULL);
  gst_element_post_message (&stage->element, gst_message_new_element (GST_OBJECT (stage), news));
}

gboolean
gst_mc_measure (GstMcStage *stage, GstMcTable *problem, guint64 seed, gsize number, guint64 qubits, GError **error)
{
  const GstMcColumn *earlier = gst_mc_schema_find (&stage->input, columns[MASK].name);
  /* Its place in the whole history numbers the draw, so elements with one seed are independent. */
  const gsize place = (earlier != NULL ? earlier->axes[0].length : 0) + number;
  McOutcome outcome = { qubits, 0 };
  double probability = 0;
  const gconstpointer values[COLUMNS] = { &outcome.mask, &outcome.bits, &probability };
  McState state;

  if (!mc_may_continue (&stage->stop, error) || !gst_mc_state_edit (problem, &state, error)
      || !mc_state_measure (&state, (McStream){ seed, MC_DRAW_MEASUREMENT, 0 }, place, &outcome, &probability, error))
    return FALSE;
  for (int i = 0; i < COLUMNS; i++)
    if (!lengthen (problem, gst_mc_schema_find (&stage->output, columns[i].name), error)
        || !mc_device_upload (&problem->device, (guint64 *) gst_mc_table_write (problem, columns[i].name) + place,
                              values[i], sizeof (guint64), error))
      return FALSE;
  announce (stage, problem, place, outcome, probability);
  return TRUE;
}
