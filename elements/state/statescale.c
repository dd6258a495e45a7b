/* statescale: multiplies every amplitude by a number.
 *
 *   gst-launch-1.0 statesrc qubits=3 init=uniform ! statescale factor=0.6+0.8j ! h5sink location=state.h5
 */
#include "elements/state/elements.h"
#include "elements/state/vector.h"

typedef struct {
  GstMcStage stage;
  const char *text;
  McComplex factor;
} Scaler;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("factor", GST_MC_TEXT, Scaler, text, NULL,
                  "A real or complex number, as in 0.5 or 0.6-0.8j; it must be set", .is_required = TRUE),
  {},
};

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Scaler *self = element;
  McState shape;

  return gst_mc_state_expect (schema, &shape, error)
         && gst_mc_state_number ("factor", self->text, shape.type, &self->factor, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  McState state;
  return gst_mc_state_edit (table, &state, error) && mc_state_scale (&state, ((Scaler *) element)->factor, error);
}

const GstMcInfo gst_mc_statescale = {
  .name = "statescale",
  .summary = "Multiplies every amplitude of a state by a number",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Scaler),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_PROBLEM,
  .settings = settings,
  .describe = describe,
  .process = process,
};
