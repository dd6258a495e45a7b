/* What a team does in a round: loads its amplitudes, runs the steps on them, and stores them. The including file sets
 * MC_REGISTER_QUBITS. Each pattern is a constant in its own copy of a step, so the amplitudes stay in registers. */
#pragma once

#include "kernels/state/amplitudes.h"
#include "kernels/state/pass.h"

#define MC_REGISTERS (1 << MC_REGISTER_QUBITS)

MC_INLINE McAmplitudes
mc_step_value (const McStep *step, size_t which)
{
  const McPart *parts = (const McPart *) &step->values;
  return mc_amplitudes_splat (parts[2 * which], parts[2 * which + 1]);
}

/* `value` in the lanes where the controls hold and the lane targets have those values, and `otherwise` in the rest. */
MC_INLINE McAmplitudes
mc_step_choose (const McStep *step, uint64_t index, uint64_t lanes, McAmplitudes value, McAmplitudes otherwise)
{
  return mc_amplitudes_choose (mc_where (index, step->controls | step->lane_targets, step->controls | lanes), value,
                               otherwise);
}

MC_INLINE void
mc_shear (int pattern, McAmplitudes *x, const McStep *step, uint64_t index)
{
  const McAmplitudes upper = mc_step_value (step, 0);
  const McAmplitudes lower = { -upper.re, upper.im };
  const McAmplitudes by_lane = { MC_CHOOSE (mc_where (index, step->lane_targets, 0), upper.re, lower.re), upper.im };

  MC_UNROLL
  for (int r = 0; r < MC_REGISTERS; r++) {
    const McAmplitudes old = x[r];
    if (pattern == 0) {
      x[r] = mc_amplitudes_add_product (old, by_lane, mc_amplitudes_across (old, step->lane_targets));
    } else if ((r & pattern) == 0) {
      x[r] = mc_amplitudes_add_product (old, upper, x[r | pattern]);
      x[r | pattern] = mc_amplitudes_add_product (x[r | pattern], lower, old);
    }
  }
}

MC_INLINE void
mc_change_sign (int pattern, McAmplitudes *x, const McStep *step, uint64_t index)
{
  const McWhere where = mc_where (index, step->controls, step->controls);

  MC_UNROLL
  for (int r = 0; r < MC_REGISTERS; r++) {
    if ((r & pattern) == pattern) {
      x[r].re = mc_parts_negate (where, x[r].re);
      x[r].im = mc_parts_negate (where, x[r].im);
    }
  }
}

MC_INLINE McAmplitudes
mc_gather_phases (const McStep *step, uint64_t index)
{
  const McAmplitudes one = mc_amplitudes_splat (1, 0);
  McAmplitudes factor = mc_step_choose (step, index, 0, mc_step_value (step, 0), one);

  MC_KEEP_LOOP
  for (const McStep *next = step + 1; next < step + step->extent; next++)
    factor = mc_amplitudes_times (factor, mc_step_choose (next, index, 0, mc_step_value (next, 0), one));
  return factor;
}

MC_INLINE void
mc_turn (int pattern, McAmplitudes *x, McAmplitudes factor)
{
  MC_UNROLL
  for (int r = 0; r < MC_REGISTERS; r++)
    if ((r & pattern) == pattern)
      x[r] = mc_amplitudes_times (factor, x[r]);
}

/* An amplitude becomes so much of itself and so much of its partner. */
typedef struct {
  McAmplitudes own, partner;
} McRow;

MC_INLINE McRow
mc_row_where (int row, const McStep *step, uint64_t index, McRow otherwise)
{
  const uint64_t lanes = step->first_lanes ^ (row == 0 ? 0 : step->lane_targets);
  const McRow chosen = { mc_step_choose (step, index, lanes, mc_step_value (step, row == 0 ? 0 : 3), otherwise.own),
                         mc_step_choose (step, index, lanes, mc_step_value (step, 1 + row), otherwise.partner) };
  return chosen;
}

MC_INLINE McAmplitudes
mc_apply_row (bool has_lanes, McRow row, McAmplitudes own, McAmplitudes partner, const McStep *step)
{
  return mc_amplitudes_add_product (mc_amplitudes_times (row.own, own), row.partner,
                                    has_lanes ? mc_amplitudes_across (partner, step->lane_targets) : partner);
}

MC_INLINE void
mc_mix (bool has_lanes, int pattern, McAmplitudes *x, const McStep *step, uint64_t index)
{
  const McRow same = { mc_amplitudes_splat (1, 0), mc_amplitudes_splat (0, 0) };
  const McRow second = mc_row_where (1, step, index, same);
  const McRow first = mc_row_where (0, step, index, pattern == 0 ? second : same);
  const int lowest = pattern & -pattern;
  const uint32_t active = step->extent;

  MC_UNROLL
  for (int r = 0; r < MC_REGISTERS; r++) {
    if ((r & pattern) == (pattern == lowest ? 0 : lowest) && active >> r & 1) {
      const McAmplitudes old = x[r];
      x[r] = mc_apply_row (has_lanes, first, old, x[r ^ pattern], step);
      if (pattern != 0)
        x[r ^ pattern] = mc_apply_row (has_lanes, second, x[r ^ pattern], old, step);
    }
  }
}

/* `kind` and `pattern` are constants. Those that never occur together leave no code. */
MC_INLINE const McStep *
mc_run_step (McStepKind kind, int pattern, McAmplitudes *x, const McStep *step, uint64_t index)
{
  const int others = pattern & (pattern - 1);

  if (kind == MC_STEP_SHEAR && others == 0)
    mc_shear (pattern, x, step, index);
  if (kind == MC_STEP_SIGN)
    mc_change_sign (pattern, x, step, index);
  if (kind == MC_STEP_PHASE)
    mc_turn (pattern, x, mc_gather_phases (step, index));
  if (kind == MC_STEP_MIX && pattern != 0 && (others & (others - 1)) == 0 && mc_team_has (index, step->controls))
    mc_mix (false, pattern, x, step, index);
  if (kind == MC_STEP_MIX_LANES && others == 0 && mc_team_has (index, step->controls))
    mc_mix (true, pattern, x, step, index);
  return step + (kind == MC_STEP_PHASE ? step->extent : 1);
}

#define MC_STEP_CASE(kind, pattern)                                                                                    \
  case (kind) * MC_REGISTERS + (pattern):                                                                              \
    step = mc_run_step (kind, pattern, x, step, index);                                                                \
    break;
#define MC_STEP_QUARTET(kind, from)                                                                                    \
  MC_STEP_CASE (kind, from)                                                                                            \
  MC_STEP_CASE (kind, (from) + 1) MC_STEP_CASE (kind, (from) + 2) MC_STEP_CASE (kind, (from) + 3)
#define MC_STEP_CASES_3(kind, from) MC_STEP_QUARTET (kind, from) MC_STEP_QUARTET (kind, (from) + 4)
#define MC_STEP_CASES_4(kind, from) MC_STEP_CASES_3 (kind, from) MC_STEP_CASES_3 (kind, (from) + 8)
#define MC_STEP_CASES(kind) G_PASTE (MC_STEP_CASES_, MC_REGISTER_QUBITS) (kind, 0)

MC_INLINE void
mc_run_steps (McAmplitudes *x, const McStep *step, const McStep *end, uint64_t index)
{
  while (step < end) {
    switch (step->code) {
      MC_STEP_CASES (MC_STEP_SHEAR)
      MC_STEP_CASES (MC_STEP_SIGN)
      MC_STEP_CASES (MC_STEP_PHASE)
      MC_STEP_CASES (MC_STEP_MIX)
      MC_STEP_CASES (MC_STEP_MIX_LANES)
    default:
      __builtin_unreachable ();
    }
  }
}

MC_INLINE McPosition
mc_register_position (const McRound *round, McPosition position, int r)
{
  MC_UNROLL
  for (int qubit = 0; qubit < MC_REGISTER_QUBITS; qubit++) {
    position.index += r >> qubit & 1 ? round->registers[qubit].index : 0;
    position.place += r >> qubit & 1 ? round->registers[qubit].place : 0;
  }
  return position;
}

/* The first round reads the state and the last writes it. The others use only the tile. */
MC_INLINE void
mc_run_round (const McPass *pass, int number, McAmplitudes *tile, McPosition start)
{
  const McRound round = pass->rounds[number];
  McAmplitudes x[MC_REGISTERS];

  if (number == 0) {
    MC_UNROLL
    for (int r = 0; r < MC_REGISTERS; r++)
      x[r] = mc_amplitudes_load (pass->amplitudes, mc_register_position (&round, start, r).index);
  } else {
    MC_UNROLL
    for (int r = 0; r < MC_REGISTERS; r++)
      x[r] = tile[mc_register_position (&round, start, r).place];
  }
  mc_run_steps (x, pass->steps + round.first_step, pass->steps + round.end_step, start.index);
  if (number == pass->round_count - 1) {
    MC_UNROLL
    for (int r = 0; r < MC_REGISTERS; r++)
      mc_amplitudes_store (pass->amplitudes, mc_register_position (&round, start, r).index, x[r]);
  } else {
    MC_UNROLL
    for (int r = 0; r < MC_REGISTERS; r++)
      tile[mc_register_position (&round, start, r).place] = x[r];
  }
}
