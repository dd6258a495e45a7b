/* statenorm: gives Σ|amplitude|², over the whole state or where some qubits have given values.
 *
 *   gst-launch-1.0 statesrc qubits=3 init=uniform ! statenorm qubits=2 values=1 ! h5sink location=norm.csv
 */
#include "elements/state/elements.h"
#include "elements/state/selection.h"
#include "elements/state/vector.h"

typedef struct {
  GstMcCreator creator;
  GstMcSelection selection;
  McOutcome outcome;
} Summer;

static const GstMcSetting settings[] = { GST_MC_SETTINGS (Summer, selection, gst_mc_outcome_settings), {} };

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Summer *self = element;
  McState shape;

  gst_mc_creator_plan (&self->creator, 1, 0);
  return gst_mc_state_expect (&self->creator.stage.input, &shape, error)
         && gst_mc_selection_outcome (&self->selection, shape.qubits, &self->outcome, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ .name = "norm", .type = MC_FLOAT64 }, error);
}

static gboolean
prepare (gpointer element, GstBuffer *problem G_GNUC_UNUSED, GError **error)
{
  return mc_device_finish (&((GstMcCreator *) element)->device, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const McState state = gst_mc_state_of (gst_mc_table_of (table->problem));
  double norm = 0;

  return mc_state_norm (&state, ((Summer *) element)->outcome, &norm, error)
         && (norm < 1 || mc_state_check_norm (norm, error)) && gst_mc_table_upload (table, "norm", &norm, error);
}

const GstMcInfo gst_mc_statenorm = {
  .name = "statenorm",
  .summary = "Gives the sum of squared magnitudes, over a whole state or where some qubits have given values",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Summer),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .describe = describe,
  .prepare = prepare,
  .process = process,
};
