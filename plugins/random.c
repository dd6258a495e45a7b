#include "elements/random/elements.h"
#include "plugins/plugin.h"

GST_MC_PLUGIN (mcrandom, "Random streams, uniformity tests and integration", &gst_mc_rngsrc, &gst_mc_uniformtest,
               &gst_mc_mcintegrate, &gst_mc_integratefused)
