#include "kernels/state/backend.h"
#include "kernels/state/rounds.h"

#define HORIZON 2048
/* Operations for one amplitude, as memory and the choice of steps let them go. */
#define PASS_COST 40
#define STEP_COST 2
/* Reading an entry of the agenda, and the share of a pass's time that choosing its qubits may take. */
#define ENTRY_SECONDS 2e-9
#define PLANNING_SHARE 0.1
/* A round's share of that. */
#define ROUNDS_PER_PASS 8

static const McGateBackend *
backend_for (const McState *state)
{
  return state->type == MC_COMPLEX64 ? MC_BACKEND (mc_gates_single, &state->device)
                                     : MC_BACKEND (mc_gates_double, &state->device);
}

/* It does not depend on the threads, since the order of gates decides the rounding. */
static gsize
effort_for (const McState *state)
{
  const double speed = state->device.is_gpu ? 1e13 : 1e11;
  return (gsize) (PLANNING_SHARE * PASS_COST * (double) ((guint64) 1 << state->qubits) / speed / ENTRY_SECONDS);
}

static gboolean
upload (McScratch *scratch, const McDevice *device, GArray *array, GError **error)
{
  *scratch = (McScratch){ device, mc_device_alloc_copy (device, array->data,
                                                        (gsize) array->len * g_array_get_element_size (array), error) };
  return scratch->data != NULL;
}

static gboolean
run_pass (const McState *state, const McPlanner *planner, McPass pass, const McStop *stop, GError **error)
{
  const McDevice *device = &state->device;
  const guint64 tiles = (guint64) 1 << __builtin_popcountll (pass.outer);
  const double cost = (PASS_COST + (double) STEP_COST * planner->steps->len) * (1 << pass.tile_qubits);
  const guint64 at_once =
      (guint64) CLAMP (MC_LAUNCH_SECONDS * mc_device_speed (device) / cost, device->threads, 1 << 30);
  g_auto (McScratch) rounds = {};
  g_auto (McScratch) steps = {};

  if (!upload (&rounds, device, planner->rounds, error) || !upload (&steps, device, planner->steps, error))
    return FALSE;
  pass.rounds = rounds.data;
  pass.steps = steps.data;
  pass.round_count = (int) planner->rounds->len;
  for (; pass.first_tile < tiles; pass.first_tile += at_once)
    if (!mc_may_continue (stop, error)
        || !planner->backend->run_tiles (device, &pass, MIN (at_once, tiles - pass.first_tile), cost, error)
        || !mc_device_keep_pace (device, error))
      return FALSE;
  return TRUE;
}

static gboolean
run_passes (const McState *state, McAgenda agenda, guint64 *excited, const McStop *stop, GError **error)
{
  const McGateBackend *backend = backend_for (state);
  const guint64 all = ((guint64) 1 << state->qubits) - 1;
  const int tile_qubits = MIN (backend->tile_qubits, state->qubits);
  const gsize effort = effort_for (state);
  const double all_gates = (double) agenda.count;
  g_auto (McPlanner) planner = {};

  mc_planner_init (&planner, backend, state->type);
  while (agenda.count > 0) {
    const guint64 tile =
        mc_agenda_choose (&agenda, (1U << backend->low_qubits) - 1, all, tile_qubits - backend->low_qubits, effort);
    const McAgenda gates = mc_agenda_take (&agenda, tile);
    const McPass pass = { .amplitudes = state->amplitudes,
                          .tile_qubits = tile_qubits,
                          .outer = *excited & all & ~tile };

    for (gsize i = 0; i < gates.count; i++)
      *excited |= gates.entries[i].targets;
    mc_planner_plan (&planner, gates, tile, effort / ROUNDS_PER_PASS, agenda.count == 0);
    if (!run_pass (state, &planner, pass, stop, error))
      return FALSE;
    mc_note_share (stop, 1 - (double) agenda.count / all_gates);
  }
  return TRUE;
}

gboolean
mc_state_apply (const McState *state, const McGate *gates, gsize count, guint64 *excited, const McStop *stop,
                GError **error)
{
  g_autoptr (GArray) simple = mc_gates_simplify (gates, count);
  g_autofree McEntry *entries = g_new (McEntry, simple->len + 1);
  g_auto (McPadded) padded = {};

  for (guint i = 0; i < simple->len; i++) {
    const McSimpleGate *gate = &g_array_index (simple, McSimpleGate, i);
    entries[i] = (McEntry){ gate->gate.targets, gate->gate.controls, gate };
  }
  *excited &= ((guint64) 1 << state->qubits) - 1;
  return mc_padded_open (&padded, state, MC_KEEP_AMPLITUDES, error)
         && run_passes (&padded.state, (McAgenda){ entries, simple->len, HORIZON }, excited, stop, error)
         && mc_padded_write_back (&padded, state, error);
}
