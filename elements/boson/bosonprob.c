/* bosonprob: adds each pattern's probability, and the logarithm of how much likelier it is for bosons than for
 * distinguishable photons.
 *
 *   gst-launch-1.0 unitarysrc modes=4 ! patternsrc output=2,0,0,1 ! bosonprob ! h5sink location=p.csv
 */
#include "elements/boson/elements.h"
#include "elements/boson/photons.h"
#include "kernels/boson/probability.h"

typedef struct {
  GstMcStage stage;
  double visibility;
} Scorer;

static const GstMcSetting settings[] = { GST_MC_VISIBILITY_SETTING (Scorer, visibility), {} };

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Scorer *self = element;
  const int photons = (int) gst_mc_schema_count (schema, "photons");

  if (gst_mc_require_whole_patterns (schema, error) == NULL)
    return FALSE;
  if (self->visibility > 0 && self->visibility < 1 && photons > MC_PARTLY_DISTINGUISHABLE_MAX_PHOTONS)
    return mc_fail (error, MC_ERROR_SETTING,
                    "indistinguishability=%g: between 0 and 1 it takes at most %d photons, not %d", self->visibility,
                    MC_PARTLY_DISTINGUISHABLE_MAX_PHOTONS, photons);
  if (gst_mc_schema_find (schema, "log_ratio") != NULL)
    return mc_fail (error, MC_ERROR_INPUT,
                    "the rows already have probabilities; pass them through h5sink columns=modes first");
  self->stage.cost = mc_probability_cost (photons, self->visibility);
  return gst_mc_schema_add (schema, (GstMcColumn){ .name = "probability", .type = MC_FLOAT64 }, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ .name = "log_ratio", .type = MC_FLOAT64 }, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Scorer *self = element;
  const McCircuit *circuit = gst_mc_circuit_of (table, error);
  const McPatterns patterns = { table->rows, gst_mc_table_read (table, "modes"), gst_mc_table_read (table, "count"),
                                gst_mc_table_write (table, "probability"), gst_mc_table_write (table, "log_ratio") };
  McEvidence evidence;

  if (circuit != NULL && self->visibility > 0 && self->visibility < 1 && circuit->input_factorials > 1)
    return mc_fail (error, MC_ERROR_SETTING,
                    "indistinguishability=%g: between 0 and 1 it takes at most one photon in each input mode",
                    self->visibility);
  if (circuit == NULL
      || !mc_pattern_probabilities (circuit, self->visibility, &patterns, &evidence, &self->stage.stop, error))
    return FALSE;
  gst_mc_counters_add (&table->counters,
                       (GstMcCounter){ .name = "allowed", .value = evidence.allowed, .is_whole = TRUE });
  gst_mc_counters_add (&table->counters,
                       (GstMcCounter){ .name = "forbidden", .value = evidence.forbidden, .is_whole = TRUE });
  gst_mc_counters_add (&table->counters,
                       (GstMcCounter){ .name = "log_ratio_sum", .value = evidence.log_ratio, .is_whole = FALSE });
  return TRUE;
}

const GstMcInfo gst_mc_bosonprob = {
  .name = "bosonprob",
  .summary = "Adds to rows of modes their probability, and log_ratio: ln of that over distinguishable photons'",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Scorer),
  .takes = GST_MC_TABLE,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .describe = describe,
  .process = process,
};
