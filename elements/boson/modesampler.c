/* modesampler: draws the output mode of each photon as if it went through the unitary alone.
 *
 *   gst-launch-1.0 unitarysrc ! modesampler p=4 samples=10 ! h5sink location=modes.h5
 */
#include "elements/boson/elements.h"
#include "elements/boson/sampling.h"

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  GstMcSampler *self = element;

  gst_mc_creator_plan (element, self->samples, mc_bmcte_sample_cost ((int) self->emitter.photons.count));
  gst_mc_schema_set_count (schema, "drawn", TRUE);
  gst_mc_schema_set_text (schema, "weight", mc_weight_names[MC_WEIGHT_NONE]);
  return gst_mc_bmcte_describe (element, schema, error)
         && gst_mc_schema_add (schema, gst_mc_modes_column (self->emitter.photons.count), error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const McSamples samples = gst_mc_sampler_slice (element, MC_DRAW_MODES, table);
  const McCircuit *circuit = gst_mc_circuit_of (table, error);

  return circuit != NULL && mc_bmcte_sample (circuit, &samples, gst_mc_table_write (table, "modes"), error);
}

const GstMcInfo gst_mc_modesampler = {
  .name = "modesampler",
  .summary = "Draws where each photon leaves a unitary as if the photons were distinguishable, as the column modes",
  .base = gst_mc_creator_get_type,
  .size = sizeof (GstMcSampler),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_TABLE,
  .settings = gst_mc_bmcte_settings,
  .start = gst_mc_photons_start,
  .describe = describe,
  .prepare = gst_mc_photons_prepare,
  .process = process,
  .stop = gst_mc_photons_stop,
};
