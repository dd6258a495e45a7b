/* bmctefused's struct and settings, which bmctebin has too. */
#pragma once

#include "elements/boson/sampling.h"

G_BEGIN_DECLS

typedef struct {
  GstMcSampler sampler;
  int weight;
  GstMcBins bins;
} GstMcFused;

extern const GstMcSetting gst_mc_fused_settings[];

G_END_DECLS
