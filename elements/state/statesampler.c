/* statesampler: draws bitstrings with probability |amplitude|², as indices, and leaves the state as it is.
 *
 *   gst-launch-1.0 statesrc qubits=3 init=uniform ! statesampler samples=1e6 ! histreduce ! histsink location=counts.h5
 */
#include "elements/state/elements.h"
#include "elements/state/vector.h"
#include "kernels/state/shots.h"

typedef struct {
  GstMcCreator creator;
  guint64 samples, seed;
  GstMcStateView view;
  McShots *shots;
  double norm; /* 0 until it has been weighed */
} Sampler;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("samples", GST_MC_COUNT, Sampler, samples, "1e6", "How many bitstrings", .least = 1,
                  .most = G_MAXINT64, .may_be_endless = TRUE),
  GST_MC_SEED_SETTING (Sampler),
  GST_MC_SETTINGS (Sampler, creator, gst_mc_creator_settings),
  {},
};

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Sampler *self = element;
  McState shape;

  gst_mc_creator_plan (&self->creator, self->samples, MC_SHOT_COST);
  return gst_mc_state_expect (&self->creator.stage.input, &shape, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ .name = "bits", .type = MC_UINT64 }, error);
}

static void
stop (gpointer element)
{
  Sampler *self = element;

  g_clear_pointer (&self->shots, mc_shots_free);
  gst_mc_state_view_clear (&self->view);
}

static gboolean
prepare (gpointer element, GstBuffer *problem, GError **error)
{
  Sampler *self = element;

  stop (self);
  self->norm = 0;
  if (!gst_mc_state_view (&self->view, problem, &self->creator.device, error))
    return FALSE;
  self->shots = mc_shots_new (&self->view.state, error);
  mc_shots_warm_up (&self->view.state);
  return self->shots != NULL;
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Sampler *self = element;
  const McSamples samples = { { self->seed, MC_DRAW_BITS, 0 }, table->first, table->rows };

  return (self->norm > 0 || mc_shots_weigh (self->shots, &self->norm, error))
         && mc_shots_draw (self->shots, samples, NULL, gst_mc_table_write (table, "bits"), error);
}

const GstMcInfo gst_mc_statesampler = {
  .name = "statesampler",
  .summary = "Draws bitstrings from a state, as the column bits: an integer in which qubit q is bit q",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Sampler),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = gst_mc_creator_follow,
  .describe = describe,
  .prepare = prepare,
  .process = process,
  .stop = stop,
};
