/* The elements that draw. */
#pragma once

#include "elements/base/info.h"

extern const GstMcInfo gst_mc_histplot;
