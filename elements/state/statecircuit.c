/* statecircuit: runs a circuit in qsim's format on a state.
 *
 *   gst-launch-1.0 statesrc qubits=24 ! statecircuit location=circuit_q24 depth=20 ! statesampler \
 *     ! h5sink location=shots.h5
 */
#include "elements/formats/circuitfile.h"
#include "elements/state/elements.h"
#include "elements/state/measurements.h"

typedef struct {
  GstMcStage stage;
  const char *location;
  guint64 depth, seed;
  GstMcCircuit circuit;
} Runner;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("location", GST_MC_TEXT, Runner, location, NULL,
                  "A file with a circuit in qsim's text format; it must be set", .names_file = TRUE,
                  .is_required = TRUE),
  GST_MC_SETTING ("depth", GST_MC_COUNT, Runner, depth, "9223372036854775807",
                  "The last time whose gates are applied; unset, all are", .most = G_MAXINT64),
  GST_MC_SEED_SETTING (Runner),
  {},
};

static gboolean
start (gpointer element, GError **error)
{
  Runner *self = element;

  return gst_mc_circuit_read (&self->circuit, self->location, self->depth, error);
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  const Runner *self = element;
  McState shape;

  if (!gst_mc_state_expect (schema, &shape, error))
    return FALSE;
  if (shape.qubits != self->circuit.qubits)
    return mc_fail (error, MC_ERROR_INPUT, "%s is for %d qubits, but the state has %d", self->location,
                    self->circuit.qubits, shape.qubits);
  gst_mc_schema_set_count (schema, "gates", gst_mc_schema_count (schema, "gates") + self->circuit.operations);
  return gst_mc_measurements_describe (schema, self->circuit.measurements->len, error);
}

static gboolean
run (Runner *self, GstMcTable *table, GError **error)
{
  const GArray *measurements = self->circuit.measurements;
  const McGate *gates = (const McGate *) self->circuit.gates->data;
  const double all = MAX (1, self->circuit.gates->len);
  guint64 excited = table->is_ground ? 0 : G_MAXUINT64;
  McState state;

  if (!gst_mc_state_edit (table, &state, error))
    return FALSE;
  for (guint i = 0, done = 0; i <= measurements->len; i++) {
    const GstMcCircuitMeasurement *next =
        i < measurements->len ? &g_array_index (measurements, GstMcCircuitMeasurement, i) : NULL;
    const guint end = next != NULL ? next->gates_before : self->circuit.gates->len;

    const McStop stop = gst_mc_stage_watch (&self->stage, 0, (double) table->first + done / all, (end - done) / all);

    if ((end > done && !mc_state_apply (&state, gates + done, end - done, &excited, &stop, error))
        || (next != NULL && !gst_mc_measure (&self->stage, table, self->seed, i, next->qubits, error)))
      return FALSE;
    done = end;
  }
  return TRUE;
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  if (!mc_device_finish (&table->device, error))
    return FALSE;
  const gint64 began = g_get_monotonic_time ();
  return run (element, table, error) && gst_mc_state_note_time (table, "circuit_seconds", began, error);
}

static void
stop (gpointer element)
{
  gst_mc_circuit_clear (&((Runner *) element)->circuit);
}

const GstMcInfo gst_mc_statecircuit = {
  .name = "statecircuit",
  .summary = "Runs a circuit in qsim's format on a state",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Runner),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_PROBLEM,
  .settings = settings,
  .start = start,
  .describe = describe,
  .process = process,
  .stop = stop,
};
