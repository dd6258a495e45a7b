#include "elements/boson/sampling.h"

const GstMcSetting gst_mc_sampler_settings[] = {
  GST_MC_SETTING ("samples", GST_MC_COUNT, GstMcSampler, samples, "1e6",
                  "Samples for each unitary; inf runs until Ctrl-C", .least = 1, .most = G_MAXINT64,
                  .may_be_endless = TRUE),
  GST_MC_SEED_SETTING (GstMcSampler),
  GST_MC_SETTINGS (GstMcEmitter, creator, gst_mc_creator_settings),
  {},
};

const GstMcSetting gst_mc_bmcte_settings[] = {
  GST_MC_PHOTON_SETTINGS (MC_BMCTE_MAX_PHOTONS),
  GST_MC_SETTINGS (GstMcSampler, emitter, gst_mc_sampler_settings),
  {},
};

gboolean
gst_mc_bmcte_describe (gpointer element, GstMcSchema *schema, GError **error)
{
  if (gst_mc_schema_count (schema, "lossy"))
    return mc_fail (error, MC_ERROR_INPUT,
                    "the matrix is lossy, and BMCTE would silently assume that no photon is lost; use bosonsampler");
  return gst_mc_photons_describe (element, schema, error);
}

McSamples
gst_mc_sampler_slice (const GstMcSampler *sampler, McPurpose purpose, const GstMcTable *table)
{
  return (McSamples){ { sampler->seed, purpose, gst_mc_table_problem_index (table) }, table->first, table->units };
}
