#include "kernels/state/rounds.h"

#include <math.h>

#define HORIZON 256
#define MOST_GROWTH 0x1p20

typedef struct {
  guint64 controls;
  double complex factor;
} Phase;

void
mc_planner_init (McPlanner *planner, const McGateBackend *backend, McType type)
{
  *planner = (McPlanner){ .backend = backend,
                          .type = type,
                          .rounds = g_array_new (FALSE, FALSE, sizeof (McRound)),
                          .steps = g_array_new (FALSE, FALSE, sizeof (McStep)),
                          .phases = g_array_new (FALSE, FALSE, sizeof (Phase)),
                          .growth = 1 };
}

void
mc_planner_clear (McPlanner *planner)
{
  g_clear_pointer (&planner->rounds, g_array_unref);
  g_clear_pointer (&planner->steps, g_array_unref);
  g_clear_pointer (&planner->phases, g_array_unref);
}

/* Packs together the bits that lie under the mask. */
static uint32_t
extract (guint64 bits, guint64 mask)
{
  uint32_t packed = 0;

  for (uint32_t bit = 1; mask != 0; mask &= mask - 1, bit *= 2)
    packed |= bits & mask & -mask ? bit : 0;
  return packed;
}

static guint64
lanes_of (const McPlanner *planner)
{
  return (1U << planner->backend->lane_qubits) - 1;
}

/* It lasts until the next is added. */
static McStep *
add_step (McPlanner *planner, McStepKind kind, guint64 pattern, guint64 controls)
{
  const McStep step = { .controls = controls & ~planner->registers,
                        .extent = 1,
                        .code = kind << planner->backend->register_qubits | extract (pattern, planner->registers) };

  g_array_append_val (planner->steps, step);
  return &g_array_index (planner->steps, McStep, planner->steps->len - 1);
}

/* Gives the value as it was rounded. */
static double complex
set_value (const McPlanner *planner, McStep *step, gsize which, double complex value)
{
  if (planner->type == MC_COMPLEX128) {
    step->values.doubles[2 * which] = creal (value);
    step->values.doubles[2 * which + 1] = cimag (value);
    return value;
  }
  step->values.singles[2 * which] = (float) creal (value);
  step->values.singles[2 * which + 1] = (float) cimag (value);
  return step->values.singles[2 * which] + I * step->values.singles[2 * which + 1];
}

static void
put_off (McPlanner *planner, guint64 controls, double complex factor)
{
  for (guint i = 0; i < planner->phases->len; i++) {
    Phase *phase = &g_array_index (planner->phases, Phase, i);
    if (phase->controls == controls) {
      phase->factor *= factor;
      return;
    }
  }
  g_array_append_vals (planner->phases, &(Phase){ controls, factor }, 1);
}

/* Applies the phases with any of those controls, or all for 0. Those on the same registers are applied as one. */
static void
catch_up (McPlanner *planner, guint64 qubits)
{
  GArray *phases = planner->phases;
  guint leader = 0;
  guint64 pattern = 0;
  gboolean has_leader = FALSE;

  for (guint i = 0; i < phases->len || has_leader;) {
    if (i == phases->len) {
      has_leader = FALSE;
      i = 0;
      continue;
    }
    const Phase phase = g_array_index (phases, Phase, i);
    if ((qubits != 0 && (phase.controls & qubits) == 0)
        || (has_leader && (phase.controls & planner->registers) != pattern)) {
      i++;
      continue;
    }
    g_array_remove_index_fast (phases, i);
    if (!has_leader && phase.factor == -1) {
      add_step (planner, MC_STEP_SIGN, phase.controls, phase.controls);
      continue;
    }
    set_value (planner, add_step (planner, MC_STEP_PHASE, phase.controls, phase.controls), 0, phase.factor);
    if (has_leader)
      g_array_index (planner->steps, McStep, leader).extent++;
    else
      leader = planner->steps->len - 1;
    has_leader = TRUE;
    pattern = phase.controls & planner->registers;
  }
}

static void
add_shear (McPlanner *planner, const McGate *gate)
{
  if (planner->growth > MOST_GROWTH) {
    set_value (planner, add_step (planner, MC_STEP_PHASE, 0, 0), 0, 1 / MOST_GROWTH);
    planner->growth /= MOST_GROWTH;
  }
  McStep *step = add_step (planner, MC_STEP_SHEAR, gate->targets, 0);
  step->lane_targets = gate->targets & lanes_of (planner);
  planner->growth *= hypot (1, cabs (set_value (planner, step, 0, gate->matrix[0][1])));
}

static void
add_mix (McPlanner *planner, const McGate *gate)
{
  const guint64 lane_targets = gate->targets & lanes_of (planner);
  const guint64 lowest = gate->targets & -gate->targets;
  const uint32_t controls = extract (gate->controls, planner->registers);
  McStep *step = add_step (planner, lane_targets != 0 ? MC_STEP_MIX_LANES : MC_STEP_MIX, gate->targets, gate->controls);

  step->lane_targets = lane_targets;
  step->first_lanes = lowest != gate->targets ? lowest & lane_targets : 0;
  step->extent = 0;
  for (uint32_t r = 0; r < 1U << planner->backend->register_qubits; r++)
    step->extent |= (uint32_t) ((r & controls) == controls) << r;
  for (gsize which = 0; which < 4; which++)
    set_value (planner, step, which, gate->matrix[which / 2][which % 2]);
}

static void
add_gates (McPlanner *planner, McAgenda gates)
{
  for (const McEntry *entry = gates.entries; entry < gates.entries + gates.count; entry++) {
    const McGate *gate = &entry->gate->gate;

    if (gate->targets == 0) {
      put_off (planner, gate->controls, gate->matrix[0][0]);
      continue;
    }
    catch_up (planner, gate->targets);
    (entry->gate->is_shear ? add_shear : add_mix) (planner, gate);
  }
}

static McPosition
position_of (const McPlanner *planner, guint64 qubits, guint64 tile)
{
  return (McPosition){ qubits, extract (qubits, tile) / planner->backend->width };
}

static gboolean
has_targets (McAgenda gates)
{
  for (gsize i = 0; i < gates.count; i++)
    if (gates.entries[i].targets != 0)
      return TRUE;
  return FALSE;
}

void
mc_planner_plan (McPlanner *planner, McAgenda gates, guint64 tile, gsize effort, gboolean is_last)
{
  const guint64 lanes = lanes_of (planner);

  g_array_set_size (planner->rounds, 0);
  g_array_set_size (planner->steps, 0);
  gates.horizon = HORIZON;
  do {
    const guint64 qubits = mc_agenda_choose (&gates, lanes, tile, planner->backend->register_qubits, effort);
    McRound round = { .rest = position_of (planner, tile & ~qubits, tile), .first_step = planner->steps->len };
    McPosition *position = round.registers;

    planner->registers = qubits & ~lanes;
    for (guint64 rest = planner->registers; rest != 0; rest &= rest - 1)
      *position++ = position_of (planner, rest & -rest, tile);
    add_gates (planner, mc_agenda_take (&gates, qubits));
    if (!has_targets (gates)) {
      add_gates (planner, gates);
      gates.count = 0;
      if (is_last && planner->growth != 1)
        put_off (planner, 0, 1 / planner->growth);
      catch_up (planner, 0);
    }
    round.end_step = planner->steps->len;
    g_array_append_val (planner->rounds, round);
  } while (gates.count > 0);
}
