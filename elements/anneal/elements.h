/* The annealing family. */
#pragma once

#include "elements/base/info.h"

extern const GstMcInfo gst_mc_isingsrc, gst_mc_annealer;
