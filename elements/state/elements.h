/* The family of state vectors. */
#pragma once

#include "elements/base/info.h"

extern const GstMcInfo gst_mc_statesrc, gst_mc_statecircuit, gst_mc_statescale, gst_mc_stateset, gst_mc_stateadd,
    gst_mc_statecollapse, gst_mc_statemeasure, gst_mc_statenorm, gst_mc_statedot, gst_mc_statesampler, gst_mc_stateprob;
