#define MC_PART_BYTES 4
#include "kernels/state/tiles_cpu.h"

const McGateBackend MC_THIS_BACKEND (mc_gates_single) = MC_GATE_FUNCTIONS;
