#define MC_PART_BYTES 8
#include "kernels/state/tiles_cpu.h"

const McGateBackend MC_THIS_BACKEND (mc_gates_double) = MC_GATE_FUNCTIONS;
