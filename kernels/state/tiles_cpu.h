/* Tiles on the CPU: each thread takes one at a time through a buffer that stays in its second-level cache. */
#pragma once

#include "kernels/core/parallel.h"

#define MC_REGISTER_QUBITS 3
#include "kernels/state/steps.h"

#define MC_TILE_BYTES (256 << 10)
#define MC_RUN_BYTES 1024
#define MC_QUBITS_IN(bytes) __builtin_ctz ((bytes) / (2 * MC_PART_BYTES))

/* Spreads the low bits of a number over the bits of a mask. */
MC_INLINE uint64_t
deposit (uint64_t number, uint64_t mask)
{
  uint64_t spread = 0;

  for (; number != 0; number /= 2, mask &= mask - 1)
    spread |= number % 2 ? mask & -mask : 0;
  return spread;
}

typedef struct {
  McPass pass;
  char *tiles; /* one for each thread */
} McTiling;

static void
run_some_tiles (const void *data, gsize begin, gsize end, int thread)
{
  const McTiling *tiling = data;
  const McPass pass = tiling->pass;
  McAmplitudes *tile = (McAmplitudes *) (tiling->tiles + (2 * sizeof (McPart) << pass.tile_qubits) * thread);

  for (gsize number = begin; number < end; number++) {
    const uint64_t origin = deposit (pass.first_tile + number, pass.outer);

    for (int round = 0; round < pass.round_count; round++) {
      const McPosition rest = pass.rounds[round].rest;
      McPosition at = {};
      do {
        mc_run_round (&pass, round, tile, (McPosition) { origin | at.index, at.place });
        at = (McPosition) { (at.index - rest.index) & rest.index, (at.place - rest.place) & rest.place };
      } while (at.place != 0);
    }
  }
}

static gboolean
run_tiles (const McDevice *device, const McPass *pass, gsize count, double cost, GError **error)
{
  g_auto (McScratch) tiles = {};

  if (!mc_scratch_alloc (&tiles, device, (2 * sizeof (McPart) << pass->tile_qubits) * device->threads, error))
    return FALSE;
  mc_parallel_for (device, count, 1, cost, run_some_tiles, &(McTiling) { *pass, tiles.data });
  return TRUE;
}

#define MC_GATE_FUNCTIONS                                                                                              \
  { __builtin_ctz (MC_WIDTH),    MC_WIDTH, MC_REGISTER_QUBITS, MC_QUBITS_IN (MC_TILE_BYTES),                           \
    MC_QUBITS_IN (MC_RUN_BYTES), run_tiles }
