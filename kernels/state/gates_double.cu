#define MC_PART_BYTES 8
#include "kernels/state/tiles.cuh"

const McGateBackend mc_gates_double_cuda = MC_GATE_FUNCTIONS;
