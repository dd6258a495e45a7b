#define MC_PART_BYTES 8
#include "kernels/state/functions.h"

const McStateBackend MC_THIS_BACKEND (mc_state_double) = MC_STATE_FUNCTIONS;
