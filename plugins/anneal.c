#include "elements/anneal/elements.h"
#include "plugins/plugin.h"

GST_MC_PLUGIN (mcanneal, "Annealing of Ising, QUBO and Max-Cut models", &gst_mc_isingsrc, &gst_mc_annealer)
