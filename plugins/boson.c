#include "elements/boson/elements.h"
#include "plugins/plugin.h"

GST_MC_PLUGIN (mcboson, "Boson sampling and permanents", &gst_mc_unitarysrc, &gst_mc_modesampler, &gst_mc_gather,
               &gst_mc_ryser, &gst_mc_bmcteweight, &gst_mc_bmctefused, &gst_mc_bmctebin, &gst_mc_matrixsrc,
               &gst_mc_bosonsampler, &gst_mc_fockenum, &gst_mc_patternsrc, &gst_mc_bosonprob)
