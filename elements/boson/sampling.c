#include "elements/boson/sampling.h"

const GstMcSetting gst_mc_sampler_settings[] = {
  GST_MC_PHOTON_SETTINGS (GstMcSampler, MC_BMCTE_MAX_PHOTONS),
  GST_MC_SETTING ("samples", GST_MC_COUNT, GstMcSampler, samples, "1e6", "Samples for each unitary", .least = 1,
                  .most = G_MAXINT64),
  GST_MC_SEED_SETTING (GstMcSampler),
  GST_MC_SETTINGS (GstMcSampler, creator, gst_mc_creator_settings),
  { 0 },
};

gboolean
gst_mc_sampler_start (gpointer element, GError **error)
{
  return gst_mc_photons_start (&((GstMcSampler *) element)->photons, element, MC_BMCTE_MAX_PHOTONS, error);
}

gboolean
gst_mc_sampler_prepare (gpointer element, GstBuffer *problem, GError **error)
{
  return gst_mc_photons_prepare (&((GstMcSampler *) element)->photons, element, problem, error);
}

void
gst_mc_sampler_stop (gpointer element)
{
  gst_mc_photons_stop (&((GstMcSampler *) element)->photons);
}

McSamples
gst_mc_sampler_slice (const GstMcSampler *sampler, const GstMcTable *table)
{
  return (
      McSamples){ { sampler->seed, MC_DRAW_MODES, gst_mc_table_problem_index (table) }, table->first, table->units };
}
