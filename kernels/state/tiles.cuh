/* Tiles on a GPU: a block takes one through its shared memory, with a thread for each set of registers. */
#pragma once

#include "kernels/core/launch.cuh"

#define MC_REGISTER_QUBITS 4
#include "kernels/state/steps.h"

/* 64 kB, which every GPU has. */
constexpr int TILE_QUBITS = MC_PART_BYTES == 4 ? 13 : 12;
constexpr int LANE_QUBITS = 5;

/* Spreads the low bits of a number over the bits of a mask. Each thread of the warp places one. */
static __device__ __forceinline__ uint32_t
deposit_word (uint32_t number, uint32_t mask)
{
  const unsigned lane = threadIdx.x % MC_WARP;
  return __ballot_sync (~0U, number >> __popc (mask & ((1U << lane) - 1)) & 1) & mask;
}

/* The lane qubits are in no mask, which leaves a word enough for states of up to a terabyte. */
static __device__ __forceinline__ uint64_t
deposit (uint64_t number, uint64_t mask)
{
  return (uint64_t) deposit_word (number, mask >> LANE_QUBITS) << LANE_QUBITS;
}

static __global__ void __launch_bounds__ (1 << (TILE_QUBITS - MC_REGISTER_QUBITS), 2) tile_kernel (McPass pass)
{
  const unsigned lane = threadIdx.x % MC_WARP;
  const uint64_t origin = deposit (pass.first_tile + blockIdx.x, pass.outer) + lane;

  for (int round = 0; round < pass.round_count; round++) {
    const McPosition rest = pass.rounds[round].rest;
    const McPosition start = { origin + deposit (threadIdx.x / MC_WARP, rest.index),
                               lane + deposit_word (threadIdx.x / MC_WARP, rest.place) };
    if (round > 0)
      __syncthreads ();
    mc_run_round (&pass, round, (McAmplitudes *) mc_shared, start);
  }
}

static gboolean
run_tiles (const McDevice *device, const McPass *pass, gsize count, double /* cost */, GError **error)
{
  return mc_launch (device, tile_kernel, count, 1 << (pass->tile_qubits - MC_REGISTER_QUBITS),
                    sizeof (McAmplitudes) << pass->tile_qubits, error, *pass);
}

#define MC_GATE_FUNCTIONS { LANE_QUBITS, MC_WIDTH, MC_REGISTER_QUBITS, TILE_QUBITS, LANE_QUBITS, run_tiles }
