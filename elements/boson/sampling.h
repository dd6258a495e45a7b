/* What the elements of BMCTE share: modesampler and bmctefused draw alike, and bmcteweight and bmctefused weigh alike.
 */
#pragma once

#include "elements/boson/photons.h"
#include "kernels/boson/bmcte.h"

G_BEGIN_DECLS

/* The beginning of both creators' structs. */
typedef struct {
  GstMcCreator creator;
  GstMcPhotons photons;
  guint64 samples, seed;
} GstMcSampler;

extern const GstMcSetting gst_mc_sampler_settings[];

#define GST_MC_WEIGHT_SETTING(type)                                                                                    \
  GST_MC_SETTING (                                                                                                     \
      "weight", GST_MC_CHOICE, type, weight, "unbiased",                                                               \
      "unbiased gives bosons and none distinguishable photons; raw is |permanent|^2/p!, which gives neither",          \
      .choices = mc_weight_names)

/* Hooks for a struct that begins with a GstMcSampler. */
gboolean gst_mc_sampler_start (gpointer element, GError **error);
gboolean gst_mc_sampler_prepare (gpointer element, GstBuffer *problem, GError **error);
void gst_mc_sampler_stop (gpointer element);

/* Which samples a slice stands for. */
McSamples gst_mc_sampler_slice (const GstMcSampler *sampler, const GstMcTable *table);

G_END_DECLS
