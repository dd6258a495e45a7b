#include "elements/results/elements.h"
#include "plugins/plugin.h"

GST_MC_PLUGIN (mcresults, "Histograms and result files", &gst_mc_histestimate, &gst_mc_histmerge, &gst_mc_histreduce,
               &gst_mc_histsink, &gst_mc_h5sink, &gst_mc_h5src)
