/* The family of random streams and integration. */
#pragma once

#include "elements/base/info.h"

extern const GstMcInfo gst_mc_rngsrc, gst_mc_uniformtest, gst_mc_mcintegrate, gst_mc_integratefused;
