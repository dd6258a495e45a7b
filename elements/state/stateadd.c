/* stateadd: adds a second state, times a factor, to the first.
 *
 *   gst-launch-1.0 statesrc qubits=3 ! stateadd name=sum ! h5sink location=state.h5 \
 *     statesrc qubits=3 init=uniform ! sum.
 */
#include "elements/state/elements.h"
#include "elements/state/vector.h"

typedef struct {
  GstMcPair pair;
  const char *text;
  McComplex factor;
} Adder;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("factor", GST_MC_TEXT, Adder, text, "1", "Multiplies the second state, as in -1 or 0.6-0.8j"),
  {},
};

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Adder *self = element;
  McState shape;

  return gst_mc_state_expect_pair (&self->pair, schema, &shape, error)
         && gst_mc_state_number ("factor", self->text, shape.type, &self->factor, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Adder *self = element;
  g_autoptr (GstBuffer) other = gst_mc_pair_take (&self->pair, error);
  g_auto (GstMcStateView) second = {};
  McState state;

  return other != NULL && gst_mc_state_view (&second, other, &table->device, error)
         && gst_mc_state_edit (table, &state, error) && mc_state_add (&state, &second.state, self->factor, error);
}

const GstMcInfo gst_mc_stateadd = {
  .name = "stateadd",
  .summary = "Adds the state on its second pad, times a factor, to that on its first",
  .base = gst_mc_pair_get_type,
  .size = sizeof (Adder),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_PROBLEM,
  .settings = settings,
  .describe = describe,
  .prepare = gst_mc_state_await_pair,
  .process = process,
};
