/* What the elements that draw samples share. */
#pragma once

#include "elements/boson/photons.h"
#include "kernels/boson/bmcte.h"

G_BEGIN_DECLS

/* The beginning of their structs. */
typedef struct {
  GstMcEmitter emitter;
  guint64 samples, seed;
} GstMcSampler;

/* samples, seed and those of a creator. For BMCTE, also p and input. */
extern const GstMcSetting gst_mc_sampler_settings[], gst_mc_bmcte_settings[];

#define GST_MC_WEIGHT_SETTING(type)                                                                                    \
  GST_MC_SETTING (                                                                                                     \
      "weight", GST_MC_CHOICE, type, weight, "unbiased",                                                               \
      "unbiased gives bosons and none distinguishable photons; raw is |permanent|^2/p!, which gives neither",          \
      .choices = mc_weight_names)

/* As gst_mc_photons_describe, and refuses a lossy matrix. */
gboolean gst_mc_bmcte_describe (gpointer element, GstMcSchema *schema, GError **error);

/* Which samples a slice stands for. */
McSamples gst_mc_sampler_slice (const GstMcSampler *sampler, McPurpose purpose, const GstMcTable *table);

G_END_DECLS
