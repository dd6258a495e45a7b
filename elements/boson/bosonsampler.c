/* bosonsampler: draws exact samples, from an ideal device or one with losses, an imperfect source and real detectors.
 *
 *   gst-launch-1.0 unitarysrc modes=8 ! bosonsampler p=4 transmission=0.8 samples=1000 ! h5sink location=shots.csv
 */
#include "elements/boson/elements.h"
#include "elements/boson/sampling.h"
#include "kernels/boson/sampler.h"

static const char *const detector_names[] = { "pnr", "threshold", NULL };

typedef struct {
  GstMcSampler sampler;
  McExperiment experiment;
  const char *postselect;
  guint64 min_detected, max_attempts;
  McScratch rule;
  McOdds odds;
} Sampler;

static const GstMcSetting settings[] = {
  GST_MC_PHOTON_SETTINGS (MC_SAMPLER_MAX_PHOTONS),
  GST_MC_SETTINGS (Sampler, sampler, gst_mc_sampler_settings),
  GST_MC_SETTING ("transmission", GST_MC_REAL, Sampler, experiment.transmission, "1",
                  "The chance that a photon is not lost", .high = 1),
  GST_MC_VISIBILITY_SETTING (Sampler, experiment.indistinguishability),
  GST_MC_SETTING ("g2", GST_MC_REAL, Sampler, experiment.g2, "0",
                  "The source's g2(0); extra photons are distinguishable", .high = 0.5),
  GST_MC_SETTING ("detector", GST_MC_CHOICE, Sampler, experiment.threshold, "pnr",
                  "pnr resolves photon numbers; threshold clicks once for any", .choices = detector_names),
  GST_MC_SETTING ("postselect", GST_MC_TEXT, Sampler, postselect, NULL,
                  "Keeps shots whose detections satisfy it, as in [0,1]==1 & [2,3]==1"),
  GST_MC_SETTING ("min-detected", GST_MC_COUNT, Sampler, min_detected, "0",
                  "Keeps shots with at least so many detections", .most = 2 * MC_SAMPLER_MAX_PHOTONS),
  GST_MC_SETTING ("max-attempts", GST_MC_COUNT, Sampler, max_attempts, "1e7",
                  "It is an error if postselect and min-detected keep none of the first so many shots", .least = 1,
                  .most = G_MAXINT64),
  {},
};

static gboolean
load_rule (Sampler *self, int modes, int most_detected, GError **error)
{
  g_autofree McRule *rule = mc_rule_parse (self->postselect, modes, error);
  const McDevice *device = &self->sampler.emitter.creator.device;

  if (rule == NULL) {
    g_prefix_error (error, "postselect=%s: ", self->postselect);
    return FALSE;
  }
  if (mc_rule_least_photons (rule) > most_detected)
    return mc_fail (error, MC_ERROR_SETTING, "postselect=%s: needs %d photons, but at most %d can be detected",
                    self->postselect, mc_rule_least_photons (rule), most_detected);
  self->rule = (McScratch){ device, mc_device_alloc_copy (device, rule, mc_rule_bytes (modes), error) };
  self->experiment.rule = self->rule.data;
  return self->rule.data != NULL;
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Sampler *self = element;
  McExperiment *experiment = &self->experiment;
  const int modes = (int) gst_mc_schema_count (schema, "modes");
  const int width = mc_sampler_width (experiment, (int) self->sampler.emitter.photons.count);
  const int most_detected = experiment->threshold ? MIN (width, modes) : width;

  mc_scratch_clear (&self->rule);
  experiment->rule = NULL;
  experiment->min_detected = (int) self->min_detected;
  if (!gst_mc_photons_describe (element, schema, error)
      || (self->postselect != NULL && !load_rule (self, modes, most_detected, error)))
    return FALSE;
  if (experiment->min_detected > most_detected)
    return mc_fail (error, MC_ERROR_SETTING, "min-detected=%d: at most %d can be detected", experiment->min_detected,
                    most_detected);
  gst_mc_schema_set_count (schema, "drawn", TRUE);
  if (self->postselect != NULL)
    gst_mc_schema_set_text (schema, "imperfect", "postselect");
  if (experiment->transmission < 1 || experiment->g2 > 0 || experiment->threshold)
    gst_mc_schema_set_text (schema, "imperfect",
                            experiment->threshold ? "threshold detectors"
                            : experiment->g2 > 0  ? "g2"
                                                  : "transmission below 1");
  gst_mc_creator_plan (element, self->sampler.samples, 0);
  return gst_mc_schema_add (schema, gst_mc_modes_column (width), error);
}

static gboolean
draw (Sampler *self, const McCircuit *circuit, McSamples samples, gint32 *modes, GError **error)
{
  GstMcStage *stage = &self->sampler.emitter.creator.stage;

  if (!mc_sampler_draw (circuit, &self->experiment, &samples, self->max_attempts, modes, &self->odds, &stage->stop,
                        error)) {
    if (g_error_matches (*error, MC_ERROR, MC_ERROR_INPUT))
      g_prefix_error (error, "raise max-attempts if postselect and min-detected can be met: ");
    return FALSE;
  }
  stage->cost =
      mc_sampler_cost (&self->experiment, circuit->photons, circuit->modes) * self->odds.attempts / self->odds.accepted;
  return TRUE;
}

/* A selection's cost is unknown until something has passed, so its first slice is one sample. */
static gboolean
prepare (gpointer element, GstBuffer *problem, GError **error)
{
  Sampler *self = element;
  const int modes = (int) gst_mc_schema_count (&self->sampler.emitter.creator.stage.input, "modes");

  self->odds = (McOdds){};
  self->sampler.emitter.creator.stage.cost =
      mc_sampler_selects (&self->experiment)
          ? G_MAXDOUBLE
          : mc_sampler_cost (&self->experiment, (int) self->sampler.emitter.photons.count, modes);
  return gst_mc_photons_prepare (element, problem, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Sampler *self = element;
  const McCircuit *circuit = gst_mc_circuit_of (table, error);
  const double attempts_before = self->odds.attempts;

  if (circuit == NULL
      || !draw (self, circuit, gst_mc_sampler_slice (element, MC_DRAW_SHOT, table), gst_mc_table_write (table, "modes"),
                error))
    return FALSE;
  gst_mc_counters_add (
      &table->counters,
      (GstMcCounter){ .name = "attempts", .value = self->odds.attempts - attempts_before, .is_whole = TRUE });
  return TRUE;
}

static void
stop (gpointer element)
{
  mc_scratch_clear (&((Sampler *) element)->rule);
  gst_mc_photons_stop (element);
}

const GstMcInfo gst_mc_bosonsampler = {
  .name = "bosonsampler",
  .summary = "Draws exact samples of ideal or noisy photons through each unitary, as the column modes",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Sampler),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = gst_mc_photons_start,
  .describe = describe,
  .prepare = prepare,
  .process = process,
  .stop = stop,
};
