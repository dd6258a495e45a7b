#define MC_PART_BYTES 4
#include "kernels/state/functions.h"

const McStateBackend MC_THIS_BACKEND (mc_state_single) = MC_STATE_FUNCTIONS;
