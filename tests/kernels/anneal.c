/* What no pipeline can reach: shared draws at a fixed temperature, and the colouring itself. */
#include "kernels/anneal/engine.h"
#include "kernels/anneal/graph.h"
#include "tests/support/devices.h"

#include <math.h>

/* Copies of a chain of three spins, the first in a field. */
#define COPIES 100
#define TERMS (3 * COPIES)
#define GROUPS 40
#define SWEEPS 30
#define BETA 0.35

static double
motif_energy (int state)
{
  const int s[3] = { state & 1 ? -1 : 1, state & 2 ? -1 : 1, state & 4 ? -1 : 1 };
  return s[0] + 2 * s[0] * s[1] - s[1] * s[2];
}

static double
chi_squared (const double counts[8], double beta)
{
  double weight = 0;
  double sum = 0;

  for (int state = 0; state < 8; state++)
    weight += exp (-beta * motif_energy (state));
  for (int state = 0; state < 8; state++) {
    const double expected = COPIES * GROUPS * exp (-beta * motif_energy (state)) / weight;
    sum += pow (counts[state] - expected, 2) / expected;
  }
  return sum;
}

static guint32 *
sweep_motifs (const McDevice *device, McEngine *engine)
{
  gint32 rows[TERMS];
  gint32 columns[TERMS];
  double values[TERMS];
  McStep steps[SWEEPS];
  McSurvey survey;
  g_auto (McScratch) spins = {};
  g_auto (McScratch) pools = {};
  g_auto (McScratch) device_steps = {};

  for (int term = 0; term < TERMS; term++) {
    rows[term] = term - (term % 3 > 0);
    columns[term] = term;
    values[term] = (const double[]){ 1, 2, -1 }[term % 3];
  }
  for (int sweep = 0; sweep < SWEEPS; sweep++)
    steps[sweep] = (McStep){ BETA, 0 };
  const McModel model = { .variables = TERMS, .terms = TERMS, .row = rows, .column = columns, .value = values };
  assert_succeeds (mc_model_survey, &model, &survey);
  assert_succeeds (mc_engine_init, engine, device, &model, &survey,
                   ((McEngineRequest){ .precision = MC_PACKED, .slices = 1, .is_search = TRUE }));
  mc_survey_clear (&survey);
  g_assert_true (engine->shares_draws);

  const gsize bytes = (gsize) GROUPS * engine->words * sizeof (guint32);
  allocate (&spins, device, bytes);
  allocate (&pools, device, GROUPS * engine->workspace);
  upload (&device_steps, device, steps, sizeof steps);
  assert_succeeds (mc_device_zero, device, spins.data, bytes);
  const McSweeps sweeps = { .chains = { .groups = GROUPS,
                                        .per_group = 1,
                                        .slices = 1,
                                        .words = engine->words,
                                        .sites = TERMS,
                                        .spins = spins.data },
                            .steps = device_steps.data,
                            .count = SWEEPS,
                            .shares_draws = true,
                            .workspace = pools.data };
  assert_succeeds (mc_engine_sweep, engine, &sweeps, NULL);
  return download (&spins, bytes);
}

/* One read meets each draw once, so its copies are independent samples. */
static void
test_shared_draws (const McDevice *device)
{
  McEngine engine;
  g_autofree guint32 *spins = sweep_motifs (device, &engine);

  for (int bit = 0; bit < MC_GROUP; bit += 5) {
    double counts[8] = {};
    for (gsize copy = 0; copy < (gsize) COPIES * GROUPS; copy++) {
      int state = 0;
      for (int k = 0; k < 3; k++)
        state |= (int) (spins[copy / COPIES * engine.words + engine.site_of[copy % COPIES * 3 + k]] >> bit & 1) << k;
      counts[state]++;
    }
    g_assert_cmpfloat (chi_squared (counts, BETA), <, 28);
    g_assert_cmpfloat (chi_squared (counts, 1.3 * BETA), >, 28);
  }
  mc_engine_clear (&engine);
}

static void
test_colouring (void)
{
  enum { VARIABLES = 60, MOST_TERMS = 600 };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int trial = 0; trial < 200; trial++) {
    const gboolean is_bipartite = trial % 2;
    gint32 rows[MOST_TERMS];
    gint32 columns[MOST_TERMS];
    double values[MOST_TERMS];
    guint32 work[VARIABLES] = {};
    guint32 order[VARIABLES];
    guint colour_of[VARIABLES] = {};
    const McModel model = {
      .variables = VARIABLES, .terms = 3 * (gsize) trial, .row = rows, .column = columns, .value = values
    };
    g_auto (McGraph) graph;

    for (gsize term = 0; term < model.terms; term++) {
      rows[term] = g_rand_int_range (random, 0, VARIABLES) | is_bipartite;
      columns[term] = g_rand_int_range (random, 0, VARIABLES) & ~is_bipartite;
      values[term] = 1;
      work[rows[term]]++;
    }
    mc_graph_init (&graph, &model);
    g_autoptr (GArray) starts = mc_graph_colour (&graph, work, order);
    for (guint colour = 1; colour < starts->len; colour++)
      for (guint32 site = g_array_index (starts, guint32, colour - 1); site < g_array_index (starts, guint32, colour);
           site++)
        colour_of[order[site]] = colour;
    for (int variable = 0; variable < VARIABLES; variable++)
      g_assert_cmpuint (colour_of[variable], >, 0);
    for (gsize term = 0; term < model.terms; term++)
      g_assert_true (rows[term] == columns[term] || colour_of[rows[term]] != colour_of[columns[term]]);
    g_assert_true (!is_bipartite || starts->len == 3);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_device_test ("/anneal/shared-draws", test_shared_draws);
  g_test_add_func ("/anneal/colouring", test_colouring);
  return g_test_run ();
}
