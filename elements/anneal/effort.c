#include "elements/anneal/effort.h"

#include <math.h>

/* Groups of reads are numbered in 32 bits. */
#define MOST_READS 100'000'000'000
/* In place of unset reads, where something else should end the run. */
#define READS_UNTIL_A_TARGET 1'000'000
#define READS_UNTIL_A_TIME 1'000'000'000
#define MOST_WAVE_READS (1 << 20)
/* Long enough to repay starting and measuring a wave; or short enough to see a target soon. */
#define WAVE_SECONDS 0.1
#define WATCHFUL_WAVE_SECONDS 0.001
/* The first round makes so many operations for each spin of 32 reads, within limits. Any shorter, and it would spend
 * more time on handing on its spins than on finding them. */
#define FIRST_ROUND_OPERATIONS 45000
#define LEAST_FIRST_SWEEPS 96
#define MOST_FIRST_SWEEPS 352
#define LEAST_TEMPERED_SWEEPS 1024
#define LAST_ROUND_SWEEPS (1 << 22)
/* With only a time limit, early rounds are a safeguard and the last does the work. */
#define GROWTH_TO_A_TARGET 2
#define GROWTH_TO_A_TIME 8

const GstMcSetting gst_mc_effort_settings[] = {
  GST_MC_SETTING (
      "reads", GST_MC_COUNT, GstMcEffort, reads, "256",
      "Independent runs, each a row; with time-limit or stop-at-target, only a ceiling, and the default does not apply",
      .least = 1, .most = MOST_READS, .may_be_endless = TRUE),
  GST_MC_SETTING (
      "sweeps", GST_MC_COUNT, GstMcEffort, sweeps, "1000",
      "Attempts at each spin in a read; if unset with time-limit or stop-at-target, reads grow longer in rounds",
      .most = MC_MAX_SWEEPS),
  GST_MC_SETTING ("time-limit", GST_MC_REAL, GstMcEffort, time_limit, "0", "Seconds of annealing; 0 is no limit",
                  .high = 1e9),
  GST_MC_SETTING ("stop-at-target", GST_MC_FLAG, GstMcEffort, stops_at_target, "false",
                  "Ends the run with the first 32 reads among which one reaches the target"),
  {},
};

void
gst_mc_effort_check (GstMcEffort *effort, gpointer element, McSolverOptions *options)
{
  effort->has_reads = gst_mc_settings_given (element, "reads");
  effort->has_rounds =
      mc_is_search (options) && gst_mc_effort_may_end_early (effort) && !gst_mc_settings_given (element, "sweeps");
  if (options->method == MC_METHOD_AUTO && !effort->has_rounds)
    options->method = MC_SA;
  effort->method = options->method;
  if (!effort->has_reads && gst_mc_effort_may_end_early (effort))
    effort->reads = effort->time_limit > 0 ? READS_UNTIL_A_TIME : READS_UNTIL_A_TARGET;
  options->reads = effort->reads;
}

static McWave
plan_even_wave (const GstMcEffort *effort, const McSolver *solver, McWave wave, double seconds_left)
{
  const McSolverFacts facts = mc_solver_facts (solver, wave.method);
  const gsize most = MAX (facts.reads_at_once, MIN (facts.most_reads, MOST_WAVE_READS));
  const guint64 left = effort->reads - wave.first;

  wave.sweeps = effort->sweeps;
  wave.reads = facts.reads_at_once;
  const double seconds = effort->slowness * mc_solver_seconds (solver, &wave) * (wave.sweeps + 1.);
  const double wanted = MIN (effort->stops_at_target ? WATCHFUL_WAVE_SECONDS : WAVE_SECONDS, seconds_left / 4);
  const gsize usual = MIN ((gsize) MAX (1, wanted / seconds), most / wave.reads) * wave.reads;

  wave.reads = left <= MIN (2 * usual, most) && seconds_left == INFINITY ? left : MIN (left, usual);
  /* Only the first wave may be hurried, since there must be a result. */
  wave.reads = wave.first > 0 && seconds > seconds_left ? 0 : wave.reads;
  return wave;
}

/* Reads that the user has asked for all go in one round, if one of plain annealing could hold them. */
static gsize
round_reads (const GstMcEffort *effort, const McSolver *solver, McWave wave)
{
  const McSolverFacts facts = mc_solver_facts (solver, wave.method);
  const guint64 left = effort->reads - wave.first;

  if (!effort->stops_at_target
      && left <= MIN (facts.most_reads,
                      mc_solver_facts (solver, effort->method == MC_METHOD_AUTO ? MC_SA : wave.method).reads_at_once))
    return left;
  return MIN (left, effort->time_limit > 0 ? facts.reads_at_once : facts.steady_reads);
}

/* Tempering beats plain annealing once states have time to wander through all its temperatures. */
static McWave
weigh_tempering (const GstMcEffort *effort, const McSolver *solver, McWave plain, double sweeps)
{
  const double temperatures = mc_solver_facts (solver, MC_SA).temperatures;
  McWave tempered = plain;

  if (temperatures == 0 || plain.method == MC_PT)
    return plain;
  tempered.method = MC_PT;
  tempered.reads = round_reads (effort, solver, tempered);
  sweeps *= mc_solver_seconds (solver, &plain) / mc_solver_seconds (solver, &tempered);
  tempered.sweeps = plain.sweeps == MC_MAX_SWEEPS ? MC_MAX_SWEEPS : (guint32) MIN (sweeps, MC_MAX_SWEEPS);
  return sweeps >= MAX (LEAST_TEMPERED_SWEEPS, 2 * temperatures * temperatures) ? tempered : plain;
}

/* Few reads must not mean that all have fewer sweeps than usual. */
static double
first_round_sweeps (const GstMcEffort *effort, double cost, double growth, guint64 later_rounds)
{
  const double usual = CLAMP (FIRST_ROUND_OPERATIONS / cost, LEAST_FIRST_SWEEPS, MOST_FIRST_SWEEPS);
  return floor (MAX (usual, (double) effort->sweeps / pow (growth, (double) later_rounds)));
}

static McWave
plan_round (GstMcEffort *effort, const McSolver *solver, McWave wave, double seconds_left)
{
  const double growth = effort->stops_at_target ? GROWTH_TO_A_TARGET : GROWTH_TO_A_TIME;

  wave.reads = round_reads (effort, solver, wave);
  const guint64 later_rounds = (effort->reads - wave.first - 1) / wave.reads;
  const double affordable = seconds_left / (effort->slowness * mc_solver_seconds (solver, &wave));
  if (wave.first > 0
      && (affordable < effort->round_sweeps / 2
          || (effort->round_sweeps >= LAST_ROUND_SWEEPS && !effort->has_reads && effort->time_limit == 0)))
    return (McWave){ .first = wave.first };

  effort->round_sweeps =
      wave.first > 0
          ? MIN (effort->round_sweeps * growth, effort->time_limit > 0 ? MC_MAX_SWEEPS : LAST_ROUND_SWEEPS)
          : first_round_sweeps (effort, mc_solver_facts (solver, wave.method).update_cost, growth, later_rounds);
  const gboolean takes_all_time =
      effort->round_sweeps * (1 + growth) > affordable || (later_rounds == 0 && !effort->stops_at_target);
  wave.sweeps = takes_all_time ? MC_MAX_SWEEPS : (guint32) effort->round_sweeps;
  return weigh_tempering (effort, solver, wave, takes_all_time ? affordable : effort->round_sweeps);
}

void
gst_mc_effort_begin (GstMcEffort *effort, double spent)
{
  const gint64 left = (gint64) (MAX (0, effort->time_limit - spent) * G_USEC_PER_SEC);

  effort->deadline = effort->time_limit > 0 ? g_get_monotonic_time () + left : 0;
  effort->slowness = 1;
}

McWave
gst_mc_effort_plan (GstMcEffort *effort, const McSolver *solver, guint64 first)
{
  const gint64 now = g_get_monotonic_time ();
  const double left = effort->deadline > 0 ? (double) (effort->deadline - now) / G_USEC_PER_SEC : INFINITY;
  const McWave wave = { .first = first,
                        .method = effort->method == MC_METHOD_AUTO ? MC_SA : effort->method,
                        .deadline = effort->deadline };
  return effort->has_rounds ? plan_round (effort, solver, wave, left) : plan_even_wave (effort, solver, wave, left);
}

void
gst_mc_effort_learn (GstMcEffort *effort, const McSolver *solver, const McWave *wave, double seconds)
{
  /* Without a deadline, the plan must not depend on the clock. */
  if (effort->deadline > 0 && wave->reads > 0)
    effort->slowness = seconds / (wave->sweeps + 1.) / mc_solver_seconds (solver, wave);
}
