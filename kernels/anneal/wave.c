#include "kernels/anneal/wave.h"

#include <math.h>

#define LAUNCH_SECONDS 0.025
/* As a deadline nears, the pace is checked at least so many times in the time that is left. */
#define CHECKS_BEFORE_A_DEADLINE 8
#define MOST_QUENCH_SWEEPS 8
/* At s = 1 the bond is infinite. This one is broken only for a gain of 200 in the action. */
#define STRONGEST_BOND 50

/* Sweeps from `anchor` to the quench go evenly from `progress` to 1. */
typedef struct {
  guint32 done, total, quench, anchor;
  double progress;
} Course;

static void
array_bytes (const McSolver *solver, McMethod method, gsize bytes[MC_WAVE_ARRAYS])
{
  const McEngine *engine = &solver->engine;
  const gsize layers = (gsize) mc_chains_per_group (solver, method) * engine->slices;

  bytes[MC_WAVE_SPINS] = layers * engine->words * sizeof (guint32);
  bytes[MC_WAVE_WORKSPACE] = mc_chains_per_group (solver, method) * engine->workspace;
  bytes[MC_WAVE_SUMS] = layers * mc_measure_bytes (&solver->measure);
  bytes[MC_WAVE_ENERGIES] = layers * MC_GROUP * sizeof (double);
  bytes[MC_WAVE_KEPT] = layers > 1 ? engine->words * sizeof (guint32) : 0;
  bytes[MC_WAVE_LOWEST] = MC_GROUP * sizeof (double);
  bytes[MC_WAVE_SOURCES] = MC_GROUP * sizeof (gint32);
  bytes[MC_WAVE_MIXING] = method == MC_PT ? mc_tempering_bytes (&solver->tempering, engine) : 0;
}

gsize
mc_wave_bytes (const McSolver *solver, McMethod method)
{
  gsize bytes[MC_WAVE_ARRAYS];
  gsize sum = 0;

  array_bytes (solver, method, bytes);
  for (int i = 0; i < MC_WAVE_ARRAYS; i++)
    sum += bytes[i];
  return sum;
}

gboolean
mc_solver_reserve (McSolver *solver, const McWave *wave, GError **error)
{
  const gsize groups = (wave->reads + MC_GROUP - 1) / MC_GROUP;
  gsize bytes[MC_WAVE_ARRAYS];

  array_bytes (solver, wave->method, bytes);
  for (int i = 0; i < MC_WAVE_ARRAYS; i++) {
    const gsize needed = MAX (1, groups * bytes[i]);
    if (needed <= solver->room[i])
      continue;
    mc_scratch_clear (&solver->arrays[i]);
    solver->room[i] = 0;
    if (!mc_scratch_alloc (&solver->arrays[i], &solver->engine.device, needed, error))
      return FALSE;
    solver->room[i] = needed;
  }
  return TRUE;
}

static gboolean
start (McSolver *solver, const McWave *wave, const guint8 *initial, GError **error)
{
  const McEngine *engine = &solver->engine;
  McChains *chains = &solver->chains;
  gsize bytes[MC_WAVE_ARRAYS];

  if (!mc_solver_reserve (solver, wave, error))
    return FALSE;
  array_bytes (solver, wave->method, bytes);
  *chains = (McChains){ .seed = solver->options.seed,
                        .first_group = wave->first / MC_GROUP,
                        .groups = (wave->reads + MC_GROUP - 1) / MC_GROUP,
                        .per_group = mc_chains_per_group (solver, wave->method),
                        .slices = engine->slices,
                        .words = engine->words,
                        .sites = engine->sites,
                        .reads = wave->reads,
                        .spins = solver->arrays[MC_WAVE_SPINS].data };
  const McStartJob job = { *chains, engine->device_site_of, initial, solver->options.initial_rows };
  return mc_device_zero (&engine->device, chains->spins, chains->groups * bytes[MC_WAVE_SPINS], error)
         && (engine->workspace == 0
             || mc_device_zero (&engine->device, solver->arrays[MC_WAVE_WORKSPACE].data,
                                chains->groups * bytes[MC_WAVE_WORKSPACE], error))
         && MC_BACKEND (mc_chains, &engine->device)
                ->start (&engine->device, &job, (gsize) chains->groups * chains->sites,
                         400. * chains->per_group * chains->slices, error);
}

static gboolean
measure (McSolver *solver, const guint32 *layers, gsize per_group, gboolean exactly, GError **error)
{
  return mc_measure_layers (&solver->measure, layers, solver->chains.groups * per_group, exactly,
                            solver->arrays[MC_WAVE_SUMS].data, solver->arrays[MC_WAVE_ENERGIES].data, error);
}

/* Measures every layer, and keeps each read's lowest so far, or its first. */
static gboolean
keep (McSolver *solver, GError **error)
{
  const McDevice *device = &solver->engine.device;
  const McChains *chains = &solver->chains;
  const guint32 layers = chains->per_group * chains->slices;
  const McKeepJob job = { *chains,
                          solver->options.gives_sample ? 1 : layers,
                          solver->options.gives_sample || solver->results == NULL,
                          solver->arrays[MC_WAVE_ENERGIES].data,
                          solver->arrays[MC_WAVE_LOWEST].data,
                          solver->arrays[MC_WAVE_SOURCES].data,
                          solver->arrays[MC_WAVE_KEPT].data };

  solver->results = job.kept;
  return measure (solver, chains->spins, layers, FALSE, error)
         && MC_BACKEND (mc_chains, device)->find_lowest (device, &job, (gsize) chains->groups * MC_GROUP, layers, error)
         && MC_BACKEND (mc_chains, device)
                ->keep_lowest (device, &job, (gsize) chains->groups * chains->words, 200, error);
}

static double
progress_at (const Course *course, guint32 sweep)
{
  const guint32 last = course->total - course->quench - 1;
  return sweep >= last ? 1
                       : course->progress + (1 - course->progress) * (sweep - course->anchor) / (last - course->anchor);
}

/* With M slices the action is (β·s/M)·Σ E − bond·Σ s·s', where bond = −½·ln tanh(β·Γ·(1 − s)/M). */
static McStep
step_at (const McSolver *solver, const Course *course, guint32 sweep)
{
  const McSolverOptions *options = &solver->options;

  if (sweep >= course->total - course->quench)
    return (McStep){ MC_QUENCH, 0 };
  const double progress = progress_at (course, sweep);
  const double beta = mc_curve_at (options->beta, progress) / solver->engine.slices;
  if (options->method != MC_SQA)
    return (McStep){ mc_step_beta (beta * solver->engine.scale), 0 };
  const double s = mc_curve_at (options->s, progress);
  const double bond = -log (tanh (beta * mc_curve_at (options->gamma, progress) * (1 - s))) / 2;
  return (McStep){ mc_step_beta (beta * s * solver->engine.scale), (float) MIN (bond, STRONGEST_BOND) };
}

/* It waits for the device, so that the caller can time it. */
static gboolean
advance (McSolver *solver, Course *course, guint32 count, const McStop *stop, GError **error)
{
  const McEngine *engine = &solver->engine;
  g_autofree McStep *steps = g_new (McStep, count);
  const guint32 end = course->done + count;
  McSweeps sweeps = { .chains = solver->chains,
                      .steps = solver->steps.data,
                      .first = course->done,
                      .betas = solver->chains.per_group > 1 ? solver->tempering.betas : NULL,
                      .shares_draws = engine->shares_draws,
                      .workspace = solver->arrays[MC_WAVE_WORKSPACE].data };

  for (guint32 i = 0; i < count; i++)
    steps[i] = step_at (solver, course, course->done + i);
  if (!mc_may_continue (stop, error)
      || !mc_device_upload (&engine->device, solver->steps.data, steps, count * sizeof *steps, error))
    return FALSE;
  for (; sweeps.first < end; sweeps.first += sweeps.count, sweeps.steps += sweeps.count) {
    const guint32 exchange = (sweeps.first / MC_EXCHANGE_PERIOD + 1) * MC_EXCHANGE_PERIOD;
    const gboolean mixes = sweeps.betas != NULL && exchange <= MIN (end, course->total - course->quench);

    sweeps.count = (mixes ? exchange : end) - sweeps.first;
    if (!mc_engine_sweep (engine, &sweeps, stop, error)
        || (mixes
            && !(keep (solver, error)
                 && mc_tempering_mix (&solver->tempering, engine, &solver->chains, exchange,
                                      solver->arrays[MC_WAVE_ENERGIES].data, solver->arrays[MC_WAVE_MIXING].data,
                                      error))))
      return FALSE;
  }
  course->done = end;
  return end == course->total || mc_device_download (&engine->device, steps, solver->steps.data, sizeof *steps, error);
}

static guint32
quench_sweeps (double total)
{
  return (guint32) MIN (MOST_QUENCH_SWEEPS, ceil (total / 8));
}

/* Spreads what is left of the schedule over the sweeps that there is time for. */
static void
fit_course (Course *course, double affordable, guint32 most)
{
  if (course->done + course->quench >= course->total)
    return;
  course->progress = progress_at (course, course->done);
  course->anchor = course->done;
  course->quench = MIN (course->quench, quench_sweeps (course->done + MAX (affordable, 1)));
  course->total = (guint32) MIN (course->done + MAX (affordable, course->quench + 1), most);
}

static gboolean
follow_course (McSolver *solver, Course *course, const McWave *wave, const McStop *stop, GError **error)
{
  const guint32 most = course->total;
  const gint64 deadline = wave->deadline;
  double pace = mc_solver_seconds (solver, wave);

  while (course->done < course->total) {
    const gint64 began = g_get_monotonic_time ();
    const double left = deadline > 0 ? (double) (deadline - began) / G_USEC_PER_SEC : INFINITY;
    const double fitting = MIN (LAUNCH_SECONDS, left / CHECKS_BEFORE_A_DEADLINE) / pace;

    if (deadline > 0)
      fit_course (course, left / pace, most);
    const guint32 count = MIN ((guint32) CLAMP (fitting, 1, MC_MOST_STEPS), course->total - course->done);
    if (!advance (solver, course, count, stop, error))
      return FALSE;
    pace = (double) (g_get_monotonic_time () - began + 1) / G_USEC_PER_SEC / count;
    mc_note_share (stop, (double) course->done / course->total);
  }
  return TRUE;
}

gboolean
mc_solver_run (McSolver *solver, McWave *wave, double *energies, const McStop *stop, GError **error)
{
  const gboolean has_layers = wave->method == MC_PT || solver->chains.slices > 1;
  Course course = { .total = wave->sweeps, .progress = solver->first_progress };

  if (solver->ends_in_quench)
    course.quench = quench_sweeps (wave->sweeps);
  solver->results = NULL;
  if (!start (solver, wave, solver->initial, error) || !follow_course (solver, &course, wave, stop, error)
      || (has_layers && !keep (solver, error)))
    return FALSE;
  wave->sweeps = course.total;
  solver->results = has_layers ? solver->results : solver->chains.spins;
  if (!measure (solver, solver->results, 1, TRUE, error)
      || !mc_device_download (&solver->engine.device, energies, solver->arrays[MC_WAVE_ENERGIES].data,
                              wave->reads * sizeof *energies, error))
    return FALSE;
  for (gsize read = 0; read < wave->reads; read++)
    energies[read] = energies[read] + solver->measure.offset + 0.0;
  return TRUE;
}

guint32 *
mc_wave_find_minima (McSolver *solver, gsize reads, guint32 sweeps, const McStop *stop, GError **error)
{
  const gsize bytes = solver->engine.words * sizeof (guint32);
  g_autofree guint32 *minima = g_malloc (bytes);
  const McWave wave = { .reads = reads, .method = MC_SA };
  Course course = { .total = sweeps, .quench = sweeps };

  if (start (solver, &wave, NULL, error) && follow_course (solver, &course, &wave, stop, error)
      && mc_device_download (&solver->engine.device, minima, solver->chains.spins, bytes, error))
    return g_steal_pointer (&minima);
  return NULL;
}

gboolean
mc_solver_spins (const McSolver *solver, gsize first, gsize count, gint8 *spins, GError **error)
{
  const McEngine *engine = &solver->engine;
  const gboolean is_qubo = solver->measure.job.model.kind == MC_QUBO;
  const McUnpackJob job = { solver->results, engine->device_site_of, engine->words,    engine->sites,
                            first,           is_qubo ? 0 : 1,        is_qubo ? 1 : -1, spins };
  const gsize run = MC_UNPACK_RUN (engine->device.is_gpu);

  return MC_BACKEND (mc_chains, &engine->device)
      ->unpack (&engine->device, &job, count * ((engine->sites + run - 1) / run),
                10. * (double) MIN (run, engine->sites), error);
}
