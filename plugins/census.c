#include "elements/census/elements.h"
#include "plugins/plugin.h"

GST_MC_PLUGIN (mccensus, "The census of sets of points over GF(2)", &gst_mc_subsetsrc, &gst_mc_gf2classify,
               &gst_mc_census)
