/* statedot: gives the inner product of two states, with the first conjugated.
 *
 *   gst-launch-1.0 statesrc qubits=3 ! statedot name=dot ! h5sink location=dot.csv \
 *     statesrc qubits=3 init=uniform ! dot.
 */
#include "elements/state/elements.h"
#include "elements/state/vector.h"

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  McState shape;

  return gst_mc_state_expect_pair (element, schema, &shape, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ .name = "dot", .type = MC_COMPLEX128 }, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const McState first = gst_mc_state_of (gst_mc_table_of (table->problem));
  g_autoptr (GstBuffer) other = gst_mc_pair_take (element, error);
  g_auto (GstMcStateView) second = {};
  McComplex product;

  return other != NULL && gst_mc_state_view (&second, other, &table->device, error)
         && mc_state_dot (&first, &second.state, &product, error)
         && gst_mc_table_upload (table, "dot", &product, error);
}

const GstMcInfo gst_mc_statedot = {
  .name = "statedot",
  .summary = "Gives the inner product of the states on its two pads, with the first conjugated, as the column dot",
  .base = gst_mc_pair_get_type,
  .size = sizeof (GstMcPair),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_TABLE,
  .describe = describe,
  .prepare = gst_mc_state_await_pair,
  .process = process,
};
