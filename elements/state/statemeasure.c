/* statemeasure: measures some qubits, reports the outcome, and gives the state that remains.
 *
 *   gst-launch-1.0 -m statesrc qubits=3 init=uniform ! statemeasure qubits=0,2 ! h5sink location=state.h5
 */
#include "elements/state/elements.h"
#include "elements/state/measurements.h"
#include "elements/state/selection.h"

typedef struct {
  GstMcStage stage;
  GstMcSelection selection;
  guint64 seed, mask;
} Meter;

static const GstMcSetting settings[] = {
  GST_MC_SETTINGS (Meter, selection, gst_mc_qubit_settings),
  GST_MC_SEED_SETTING (Meter),
  {},
};

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Meter *self = element;
  McState shape;

  if (!gst_mc_state_expect (schema, &shape, error)
      || !gst_mc_selection_mask (&self->selection, shape.qubits, &self->mask, error))
    return FALSE;
  if (self->mask == 0 && self->selection.mask != NULL)
    return mc_fail (error, MC_ERROR_SETTING, "mask=%s: names no qubit", self->selection.mask);
  self->mask = self->mask != 0 ? self->mask : ((guint64) 1 << shape.qubits) - 1;
  return gst_mc_measurements_describe (schema, 1, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Meter *self = element;
  return gst_mc_measure (&self->stage, table, self->seed, 0, self->mask, error);
}

const GstMcInfo gst_mc_statemeasure = {
  .name = "statemeasure",
  .summary = "Measures some qubits, or all if none are named, and gives the state that remains",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Meter),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_PROBLEM,
  .settings = settings,
  .describe = describe,
  .process = process,
};
