/* One pass of gates over a state, as the kernels read it.
 *
 * The state is cut into tiles, each all the values of some qubits, which stay in a cache or in shared memory for the
 * whole pass. In each round, a few of those qubits number the registers, the lowest qubits number the lanes, and steps
 * act on these two kinds without touching memory. Any qubit can be a control. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/state/state.h"

#include <stdint.h>

G_BEGIN_DECLS

#define MC_MOST_REGISTER_QUBITS 4

typedef enum {
  MC_STEP_SHEAR,     /* the values are u */
  MC_STEP_SIGN,      /* there are none */
  MC_STEP_PHASE,     /* the values are a factor */
  MC_STEP_MIX,       /* the values are a matrix, row by row */
  MC_STEP_MIX_LANES, /* the same, with a target among the lanes */
} McStepKind;

typedef struct __attribute__ ((aligned (16))) {
  uint64_t controls; /* those that are not register qubits */
  /* MC_STEP_MIX: a bit for each register in which the controls and the first row's targets hold.
   * MC_STEP_PHASE: the number of steps, this one and the next, whose factors are applied as one. */
  uint32_t extent;
  /* The kind, above a pattern of register qubits: the targets or, for a sign or a phase, the controls. */
  uint16_t code;
  uint8_t lane_targets; /* among lane qubits */
  uint8_t first_lanes;  /* their values for the first row */
  union {
    float singles[8];
    double doubles[8];
  } values;
} McStep;

/* Qubits as bits of an amplitude's index, and as bits of its place in the tile. */
typedef struct {
  uint64_t index;
  uint32_t place;
} McPosition;

typedef struct {
  McPosition registers[MC_MOST_REGISTER_QUBITS];
  McPosition rest; /* the tile's qubits that number neither registers nor lanes */
  uint32_t first_step, end_step;
} McRound;

typedef struct {
  void *amplitudes;
  const McRound *rounds;
  const McStep *steps;
  int round_count, tile_qubits;
  uint64_t outer; /* the qubits that number the tiles */
  uint64_t first_tile;
} McPass;

typedef struct {
  int lane_qubits;
  uint32_t width; /* the amplitudes in a place of the tile */
  int register_qubits, tile_qubits;
  int low_qubits; /* in every tile, so that memory is read in long enough runs */
  MC_EACH (run_tiles, McPass);
} McGateBackend;

MC_DECLARE_BACKENDS (McGateBackend, mc_gates_single);
MC_DECLARE_BACKENDS (McGateBackend, mc_gates_double);

G_END_DECLS
