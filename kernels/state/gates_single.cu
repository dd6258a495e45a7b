#define MC_PART_BYTES 4
#include "kernels/state/tiles.cuh"

const McGateBackend mc_gates_single_cuda = MC_GATE_FUNCTIONS;
