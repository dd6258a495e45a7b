/* The elements that every family ends in. */
#pragma once

#include "elements/base/info.h"

extern const GstMcInfo gst_mc_histestimate, gst_mc_histmerge, gst_mc_histreduce, gst_mc_histsink, gst_mc_h5sink,
    gst_mc_h5src;
