/* stateset: sets the amplitudes in which some qubits have given values, or all the others.
 *
 *   gst-launch-1.0 statesrc qubits=3 ! stateset qubits=0,2 values=1,0 amplitude=0.5 ! h5sink location=state.h5
 */
#include "elements/state/elements.h"
#include "elements/state/selection.h"
#include "elements/state/vector.h"

typedef struct {
  GstMcStage stage;
  GstMcSelection selection;
  const char *text;
  gboolean exclude;
  McOutcome outcome;
  McComplex amplitude;
} Setter;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("amplitude", GST_MC_TEXT, Setter, text, NULL,
                  "A real or complex number, as in 0.5 or 0.6-0.8j; it must be set", .is_required = TRUE),
  GST_MC_SETTINGS (Setter, selection, gst_mc_outcome_settings),
  GST_MC_SETTING ("exclude", GST_MC_FLAG, Setter, exclude, "false", "Sets the amplitudes that do not match instead"),
  {},
};

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Setter *self = element;
  McState shape;

  return gst_mc_state_expect (schema, &shape, error)
         && gst_mc_selection_outcome (&self->selection, shape.qubits, &self->outcome, error)
         && gst_mc_state_number ("amplitude", self->text, shape.type, &self->amplitude, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const Setter *self = element;
  McState state;

  return gst_mc_state_edit (table, &state, error)
         && mc_state_set (&state, self->outcome, self->exclude, self->amplitude, error);
}

const GstMcInfo gst_mc_stateset = {
  .name = "stateset",
  .summary = "Sets the amplitudes in which some qubits have given values, or all the others",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Setter),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_PROBLEM,
  .settings = settings,
  .describe = describe,
  .process = process,
};
