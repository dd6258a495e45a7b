/* Sets up a solver: its layout, and whatever of its schedule is automatic. */
#include "kernels/anneal/wave.h"

#include <float.h>
#include <math.h>

/* The trial quench looks at about so many flips, unless the terms are too many. */
#define TRIAL_GAPS 2048
#define TRIAL_TERMS 4'000'000
#define TRIAL_SWEEPS 8
#define SWEEP_COST 1000
#define WAVE_BYTES (512 << 20)
/* Places along the cooling curve. A run from given states starts where they will not melt. */
#define WARM_START 0.5
#define SLICE_PROGRESS 0.65
#define GAMMA_OVER_HOT 0.8
#define LEAST_TEMPERATURES 4
#define MOST_AUTOMATIC_TEMPERATURES 64
#define USUAL_TEMPERATURES 16
#define STEADY_THREADS 16
#define MOST_TEMPERED_DEGREE 6
/* Measuring, exchanging and growing clusters take about as long again as the sweeps. */
#define TEMPERING_OVERHEAD 2

gboolean
mc_is_search (const McSolverOptions *options)
{
  return options->beta.count + options->gamma.count + options->s.count == 0 && !options->gives_sample;
}

static gboolean
fit_cooling (McSolver *solver, const McModel *model, const McSurvey *survey, const McStop *stop, GError **error)
{
  const gsize count = CLAMP (MIN (TRIAL_GAPS / (model->variables + 1), TRIAL_TERMS / (model->terms + 1)), 1, MC_GROUP);
  g_autofree guint32 *minima =
      mc_wave_find_minima (solver, count, model->terms > TRIAL_TERMS ? TRIAL_SWEEPS / 2 : TRIAL_SWEEPS, stop, error);

  if (minima != NULL)
    mc_cooling_fit (&solver->cooling, model, survey, minima, solver->engine.site_of, (int) count);
  return minima != NULL;
}

static void
complete_curves (McSolver *solver)
{
  static const double whole_way[] = { 0, 1 };
  McSolverOptions *options = &solver->options;
  const McCurve cooling = { MC_COOLING_POINTS, solver->cooling.betas, FALSE };

  if (options->temperatures == 0 && options->beta.count > 0)
    options->temperatures =
        options->beta.count == 2 ? USUAL_TEMPERATURES : MIN (options->beta.count, MC_MAX_TEMPERATURES);
  if (options->temperatures == 0)
    options->temperatures = (guint32) CLAMP (solver->cooling.length, LEAST_TEMPERATURES, MOST_AUTOMATIC_TEMPERATURES);
  solver->automatic_beta = mc_curve_at (cooling, SLICE_PROGRESS) * solver->engine.slices;
  solver->automatic_gamma = GAMMA_OVER_HOT / cooling.values[0];
  if (options->beta.count == 0)
    options->beta = options->method == MC_SQA ? (McCurve){ 1, &solver->automatic_beta, FALSE } : cooling;
  if (options->gamma.count == 0)
    options->gamma = (McCurve){ 1, &solver->automatic_gamma, FALSE };
  if (options->s.count == 0)
    options->s = (McCurve){ G_N_ELEMENTS (whole_way), whole_way, FALSE };
}

/* Its gain is from cluster moves, which fail where clusters percolate, and from temperatures close enough to mix. */
static gboolean
tempering_pays (const McSolver *solver, const McSurvey *survey)
{
  return !solver->engine.is_dense && survey->degree <= MOST_TEMPERED_DEGREE
         && solver->cooling.length <= 2 * MOST_AUTOMATIC_TEMPERATURES;
}

static gboolean
set_up (McSolver *solver, const McDevice *device, const McModel *model, McSurvey *survey, const McStop *stop,
        GError **error)
{
  const McSolverOptions *options = &solver->options;
  const McEngineRequest request = { options->precision, options->method == MC_SQA ? options->slices : 1,
                                    mc_is_search (options), options->method == MC_SA ? options->reads : 0, stop };
  McEngine *engine = &solver->engine;

  if (!mc_model_survey (model, survey, error) || !mc_may_continue (stop, error)
      || !mc_engine_init (engine, device, model, survey, request, error)
      || !mc_measure_init (&solver->measure, engine, model, survey, error)
      || !mc_scratch_alloc (&solver->steps, &engine->device, MC_MOST_STEPS * sizeof (McStep), error))
    return FALSE;
  solver->ends_in_quench = request.is_search;
  solver->first_progress = options->beta.count + options->s.count == 0 && options->initial != NULL ? WARM_START : 0;
  solver->tolerance = 4 * DBL_EPSILON * (survey->total + fabs (model->offset));
  if (!fit_cooling (solver, model, survey, stop, error))
    return FALSE;
  complete_curves (solver);
  if (options->initial != NULL) {
    solver->initial = mc_engine_copy (engine, options->initial, options->initial_rows * model->variables, error);
    if (solver->initial == NULL)
      return FALSE;
  }
  if (options->method != MC_PT && !(options->method == MC_METHOD_AUTO && tempering_pays (solver, survey)))
    return TRUE;
  if (2 * (guint64) options->temperatures * engine->words > G_MAXUINT32)
    return mc_fail (error, MC_ERROR_SETTING, "%u temperatures of %u spins are more than the limit of %u in all",
                    options->temperatures, engine->sites, G_MAXUINT32 / 2);
  return mc_tempering_init (&solver->tempering, engine, options->beta, options->temperatures, options->moves_clusters,
                            error);
}

/* A GPU loads each kernel when it is first launched, which belongs to setting up. */
static gboolean
warm_up (McSolver *solver, const McStop *stop, GError **error)
{
  const gboolean tempers = solver->options.method == MC_PT;
  McWave wave = { .reads = 1, .method = tempers ? MC_PT : MC_SA, .sweeps = tempers ? 2 * MC_EXCHANGE_PERIOD : 0 };
  g_auto (McScratch) spins = {};
  double energy = 0;

  return !solver->engine.device.is_gpu
         || (mc_scratch_alloc (&spins, &solver->engine.device, solver->engine.words, error)
             && mc_solver_run (solver, &wave, &energy, stop, error)
             && mc_solver_spins (solver, 0, 1, spins.data, error));
}

McSolver *
mc_solver_new (const McDevice *device, const McModel *model, const McSolverOptions *options, const McStop *stop,
               GError **error)
{
  g_autoptr (McSolver) solver = g_new0 (McSolver, 1);
  McSurvey survey = {};

  solver->options = *options;
  const gboolean ready = set_up (solver, device, model, &survey, stop, error) && warm_up (solver, stop, error);
  mc_survey_clear (&survey);
  return ready ? g_steal_pointer (&solver) : NULL;
}

void
mc_solver_free (McSolver *solver)
{
  for (int i = 0; i < MC_WAVE_ARRAYS; i++)
    mc_scratch_clear (&solver->arrays[i]);
  mc_scratch_clear (&solver->steps);
  mc_engine_clear (&solver->engine);
  g_free (solver);
}

McSolverFacts
mc_solver_facts (const McSolver *solver, McMethod method)
{
  const guint32 per_group = mc_chains_per_group (solver, method);
  const gsize most = MAX (1, WAVE_BYTES / mc_wave_bytes (solver, method));
  const gsize at_once = CLAMP (solver->engine.chains_at_once / per_group, 1, most);

  const gsize steady_chains = solver->engine.is_dense ? 1 : STEADY_THREADS;

  return (McSolverFacts){
    .precision = solver->engine.precision,
    .first_beta = mc_curve_at (solver->options.beta, solver->first_progress),
    .last_beta = mc_curve_at (solver->options.beta, 1),
    .first_gamma = mc_curve_at (solver->options.gamma, 0),
    .temperatures = solver->tempering.chains / 2,
    .reads_at_once = at_once * MC_GROUP,
    .most_reads = most * MC_GROUP,
    .steady_reads = MC_GROUP * (solver->engine.device.is_gpu ? at_once : CLAMP (steady_chains / per_group, 1, most)),
    .update_cost = (solver->engine.cost + 1) / (solver->engine.sites + 1),
    .tolerance = solver->tolerance
  };
}

double
mc_solver_seconds (const McSolver *solver, const McWave *wave)
{
  const double chains = ceil ((double) wave->reads / MC_GROUP) * mc_chains_per_group (solver, wave->method);
  return (wave->method == MC_PT ? TEMPERING_OVERHEAD : 1) * (solver->engine.cost + SWEEP_COST)
         * MAX (chains, solver->engine.chains_at_once) / mc_device_speed (&solver->engine.device);
}

double
mc_solver_objective (const McSolver *solver, double energy)
{
  return mc_measure_objective (&solver->measure, energy);
}
