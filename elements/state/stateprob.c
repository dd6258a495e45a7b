/* stateprob: gives the amplitudes and probabilities of the bitstrings in a file, and their linear cross-entropy score.
 *
 *   gst-launch-1.0 statesrc qubits=24 ! statecircuit location=circuit_q24 ! stateprob location=bitstrings \
 *     ! h5sink location=p.h5
 */
#include "elements/formats/bitstrings.h"
#include "elements/formats/matrixfile.h"
#include "elements/formats/shotfile.h"
#include "elements/state/elements.h"
#include "elements/state/vector.h"
#include "kernels/histogram/estimate.h"

#include <math.h>

#define LOOK_UP_COST 500

typedef struct {
  GstMcCreator creator;
  const char *location;
  GArray *indices;
  GstMcStateView view;
  double norm;
  McMoments scores;
} Scorer;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("location", GST_MC_TEXT, Scorer, location, NULL,
                  "A text file with a bitstring on each line, qubit 0 first; or statesampler's shots in HDF5",
                  .names_file = TRUE, .is_required = TRUE),
  GST_MC_SETTINGS (Scorer, creator, gst_mc_creator_settings),
  {},
};

static void
stop (gpointer element)
{
  Scorer *self = element;

  g_clear_pointer (&self->indices, g_array_unref);
  gst_mc_state_view_clear (&self->view);
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Scorer *self = element;
  McState shape;

  stop (self);
  if (!gst_mc_state_expect (&self->creator.stage.input, &shape, error))
    return FALSE;
  self->indices = (gst_mc_is_array_file (self->location) ? gst_mc_shots_read : gst_mc_bitstrings_read) (
      self->location, shape.qubits, error);
  if (self->indices == NULL)
    return FALSE;
  gst_mc_creator_plan (&self->creator, self->indices->len, LOOK_UP_COST);
  return gst_mc_stage_keep_order (schema, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ .name = "bits", .type = MC_UINT64 }, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ .name = "amplitude", .type = shape.type }, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ .name = "probability", .type = MC_FLOAT64 }, error);
}

static gboolean
prepare (gpointer element, GstBuffer *problem, GError **error)
{
  Scorer *self = element;

  self->scores = (McMoments){};
  return gst_mc_state_view (&self->view, problem, &self->creator.device, error)
         && mc_state_norm (&self->view.state, (McOutcome){}, &self->norm, error)
         && mc_state_check_norm (self->norm, error);
}

/* The mean of 2ⁿp − 1 (Arute et al., Nature 574, 505), with p from the normalised state. */
static void
score (Scorer *self, GstMcTable *table, const double *probabilities)
{
  const guint64 seen = table->first + table->rows;
  const double size = ldexp (1, self->view.state.qubits);

  for (gsize row = 0; row < table->rows; row++) {
    const double x = probabilities[row] / self->norm * size - 1;
    self->scores = (McMoments){ self->scores.wx + x, self->scores.wwx + x, self->scores.wwxx + x * x };
  }
  const McEstimator estimator =
      mc_estimator (MC_BINS_MEAN, &(McTotals){ (double) seen, (double) seen, 1, seen }, FALSE);
  const McEstimate xeb = mc_estimate (&estimator, self->scores);
  gst_mc_counters_set_real (&table->counters, "xeb", xeb.value);
  gst_mc_counters_set_real (&table->counters, "xeb_error", xeb.error);
  if (seen == self->indices->len)
    gst_mc_stage_post_findings (&self->creator.stage, "mc-xeb", table);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Scorer *self = element;

  if (!gst_mc_table_upload (table, "bits", &g_array_index (self->indices, guint64, table->first), error)
      || !mc_state_look_up (&self->view.state, gst_mc_table_read (table, "bits"), table->rows,
                            gst_mc_table_write (table, "amplitude"), gst_mc_table_write (table, "probability"), error))
    return FALSE;
  const double *probabilities = gst_mc_table_fetch (table, "probability", error);
  if (probabilities != NULL)
    score (self, table, probabilities);
  return probabilities != NULL;
}

const GstMcInfo gst_mc_stateprob = {
  .name = "stateprob",
  .summary = "Gives the amplitudes and probabilities of given bitstrings, and their linear cross-entropy score",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Scorer),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = gst_mc_creator_follow,
  .describe = describe,
  .prepare = prepare,
  .process = process,
  .stop = stop,
};
