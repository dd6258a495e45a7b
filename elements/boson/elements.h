/* The boson family. */
#pragma once

#include "elements/base/info.h"

extern const GstMcInfo gst_mc_unitarysrc, gst_mc_modesampler, gst_mc_gather, gst_mc_ryser, gst_mc_bmcteweight,
    gst_mc_bmctefused, gst_mc_bmctebin, gst_mc_matrixsrc, gst_mc_bosonsampler, gst_mc_fockenum, gst_mc_patternsrc,
    gst_mc_bosonprob;
