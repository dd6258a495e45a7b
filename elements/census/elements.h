/* The family of the GF(2) census. */
#pragma once

#include "elements/base/info.h"

extern const GstMcInfo gst_mc_subsetsrc, gst_mc_gf2classify, gst_mc_census;
