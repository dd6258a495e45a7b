/* statecollapse: keeps the part of a state in which some qubits have given values, scaled to norm 1.
 *
 *   gst-launch-1.0 statesrc qubits=3 init=uniform ! statecollapse qubits=2 values=1 ! h5sink location=state.h5
 */
#include "elements/state/elements.h"
#include "elements/state/selection.h"
#include "elements/state/vector.h"

typedef struct {
  GstMcStage stage;
  GstMcSelection selection;
  McOutcome outcome;
} Collapser;

static const GstMcSetting settings[] = { GST_MC_SETTINGS (Collapser, selection, gst_mc_outcome_settings), {} };

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Collapser *self = element;
  McState shape;

  return gst_mc_state_expect (schema, &shape, error)
         && gst_mc_selection_outcome (&self->selection, shape.qubits, &self->outcome, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const Collapser *self = element;
  McState state;
  double norm = 0;

  if (!gst_mc_state_edit (table, &state, error)
      || !mc_state_collapse (&state, self->outcome, gst_mc_schema_count (&self->stage.input, "gates"), &norm, error))
    return FALSE;
  gst_mc_counters_set_real (&table->counters, "collapsed_norm", norm);
  return TRUE;
}

const GstMcInfo gst_mc_statecollapse = {
  .name = "statecollapse",
  .summary = "Keeps the part of a state in which some qubits have given values, scaled to norm 1",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Collapser),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_PROBLEM,
  .settings = settings,
  .describe = describe,
  .process = process,
};
