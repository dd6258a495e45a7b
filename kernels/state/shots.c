#include "kernels/state/shots.h"
#include "kernels/random/philox.h"
#include "kernels/state/backend.h"

#define WEIGHING_COST 16.0

struct McShots {
  McPadded padded;
  McScratch memory;
  McTree tree;
  gsize nodes[MC_MOST_LEVELS];
};

McShots *
mc_shots_new (const McState *state, GError **error)
{
  g_autoptr (McShots) shots = g_new0 (McShots, 1);
  McTree *tree = &shots->tree;
  gsize sums = 1;

  if (!mc_padded_open (&shots->padded, state, MC_KEEP_AMPLITUDES, error))
    return NULL;
  for (gsize below = ((gsize) 1 << shots->padded.state.qubits) / MC_LEAF; below > 1; tree->height++) {
    below = shots->nodes[tree->height] = (below + MC_BRANCHES - 1) / MC_BRANCHES;
    sums += below * MC_BRANCHES;
  }
  if (!mc_scratch_alloc (&shots->memory, &shots->padded.state.device, sums * sizeof (double), error))
    return NULL;
  tree->amplitudes = shots->padded.state.amplitudes;
  tree->levels[0] = shots->memory.data;
  for (int level = 0; level < tree->height; level++)
    tree->levels[level + 1] = tree->levels[level] + shots->nodes[level] * MC_BRANCHES;
  return g_steal_pointer (&shots);
}

void
mc_shots_free (McShots *shots)
{
  mc_scratch_clear (&shots->memory);
  mc_padded_clear (&shots->padded);
  g_free (shots);
}

gboolean
mc_shots_weigh (McShots *shots, double *norm, GError **error)
{
  const McDevice *device = &shots->padded.state.device;
  const McStateBackend *backend = mc_state_backend (&shots->padded.state);
  const gsize leaves = shots->nodes[0] * MC_BRANCHES;
  McTree tree = shots->tree;

  /* The root may have fewer branches than the others. */
  if (!mc_device_zero (device, tree.levels[tree.height - 1], MC_BRANCHES * sizeof (double), error)
      || !backend->weigh_leaves (device, &tree, leaves * backend->leaf_team, WEIGHING_COST * MC_LEAF, error))
    return FALSE;
  for (tree.height = 0; tree.height < shots->tree.height; tree.height++)
    if (!backend->weigh_nodes (device, &tree, shots->nodes[tree.height], WEIGHING_COST * MC_BRANCHES, error))
      return FALSE;
  return mc_device_download (device, norm, tree.levels[tree.height], sizeof *norm, error)
         && mc_state_check_norm (*norm, error);
}

gboolean
mc_shots_draw (const McShots *shots, McSamples samples, const double *draws, guint64 *indices, GError **error)
{
  const McStateBackend *backend = mc_state_backend (&shots->padded.state);
  const gsize each = backend->samples_per_item;
  McTree tree = shots->tree;

  tree.samples = samples;
  tree.draws = draws;
  tree.indices = indices;
  return backend->descend (&shots->padded.state.device, &tree, (samples.count + each - 1) / each,
                           MC_SHOT_COST * (double) each, error);
}

static gboolean
draw_one (const McState *state, McSamples sample, guint64 *index, double *norm, GError **error)
{
  g_autoptr (McShots) shots = mc_shots_new (state, error);
  g_auto (McScratch) drawn = {};

  return shots != NULL && mc_shots_weigh (shots, norm, error)
         && mc_scratch_alloc (&drawn, &state->device, sizeof *index, error)
         && mc_shots_draw (shots, sample, NULL, drawn.data, error)
         && mc_device_download (&state->device, index, drawn.data, sizeof *index, error);
}

void
mc_shots_warm_up (const McState *state)
{
  const float ones[] = { 1, 1, 1, 1, 1, 1, 1, 1 };
  g_auto (McScratch) memory = { &state->device, mc_device_alloc_copy (&state->device, ones, sizeof ones, NULL) };

  if (memory.data != NULL)
    draw_one (&(McState){ state->device, state->type, 1, memory.data }, (McSamples){ .count = 1 }, &(guint64){},
              &(double){}, NULL);
}

static gboolean
choose_any (const McState *state, McSamples sample, McOutcome *outcome, double *own, double *whole, GError **error)
{
  if (!draw_one (state, sample, &outcome->bits, whole, error))
    return FALSE;
  outcome->bits &= outcome->mask;
  return mc_state_norm (state, *outcome, own, error);
}

/* The norms of the two halves decide, which saves a pass. */
static gboolean
choose_half (const McState *state, McSamples sample, McOutcome *outcome, double *own, double *whole, GError **error)
{
  const McPhilox drawn = mc_draw (sample.stream, sample.first, 0);
  double zero = 0;
  double one = 0;

  if (!mc_state_norm (state, (McOutcome){ outcome->mask, 0 }, &zero, error)
      || !mc_state_norm (state, (McOutcome){ outcome->mask, outcome->mask }, &one, error)
      || !mc_state_check_norm (zero + one, error))
    return FALSE;
  const gboolean is_one =
      mc_uniform (mc_word_of (drawn.word[0], 0), mc_word_of (drawn.word[1], 0)) >= zero / (zero + one);
  outcome->bits = is_one ? outcome->mask : 0;
  *own = is_one ? one : zero;
  *whole = zero + one;
  return TRUE;
}

gboolean
mc_state_measure (const McState *state, McStream stream, guint64 number, McOutcome *outcome, double *probability,
                  GError **error)
{
  const gboolean is_one_qubit = (outcome->mask & (outcome->mask - 1)) == 0;
  double own = 0;
  double whole = 0;

  if (!(is_one_qubit ? choose_half : choose_any) (state, (McSamples){ stream, number, 1 }, outcome, &own, &whole,
                                                  error))
    return FALSE;
  *probability = MIN (1, own / whole);
  return mc_state_project (state, *outcome, own, error);
}
