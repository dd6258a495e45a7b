/* bmctefused: the chain from modesampler to histreduce in one element, which writes no matrix to memory.
 *
 *   gst-launch-1.0 unitarysrc ! bmctefused p=6 ! histsink location=out.h5
 */
#include "elements/boson/bmctefused.h"
#include "elements/boson/elements.h"

const GstMcSetting gst_mc_fused_settings[] = {
  GST_MC_SETTINGS (GstMcFused, sampler, gst_mc_bmcte_settings),
  GST_MC_WEIGHT_SETTING (GstMcFused),
  GST_MC_SETTINGS (GstMcFused, bins, gst_mc_bins_settings),
  {},
};

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  GstMcFused *self = element;
  const GstMcPhotons *photons = &self->sampler.emitter.photons;
  const GstMcSchema rows = { GST_MC_TABLE, 1, { gst_mc_modes_column (photons->count) }, schema->facts };

  if (self->bins.column != NULL && !g_str_equal (self->bins.column, "modes"))
    return mc_fail (error, MC_ERROR_SETTING,
                    "column=%s: only modes is kept here; bmctebin and the staged chain count any column",
                    self->bins.column);
  gst_mc_creator_plan (element, self->sampler.samples, mc_bmcte_fused_cost (self->weight, (int) photons->count));
  gst_mc_schema_set_text (schema, "weight", mc_weight_names[self->weight]);
  return gst_mc_bmcte_describe (element, schema, error) && gst_mc_stage_reduce (element, &self->bins, &rows, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const GstMcFused *self = element;
  const McSamples samples = gst_mc_sampler_slice (&self->sampler, MC_DRAW_MODES, table);
  const McCircuit *circuit = gst_mc_circuit_of (table, error);

  return circuit != NULL
         && mc_bmcte_fused (circuit, self->weight, &samples, self->sampler.emitter.creator.stage.reducer->tally, error);
}

const GstMcInfo gst_mc_bmctefused = {
  .name = "bmctefused",
  .summary =
      "Estimates boson-sampling averages of each unitary, as the chain from modesampler to histreduce would but faster",
  .base = gst_mc_creator_get_type,
  .size = sizeof (GstMcFused),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_HISTOGRAM,
  .settings = gst_mc_fused_settings,
  .start = gst_mc_photons_start,
  .describe = describe,
  .prepare = gst_mc_photons_prepare,
  .process = process,
  .stop = gst_mc_photons_stop,
};
