#include "elements/plot/elements.h"
#include "plugins/plugin.h"

GST_MC_PLUGIN (mcplot, "Pictures of histograms", &gst_mc_histplot)
