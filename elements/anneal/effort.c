#include "elements/anneal/effort.h"

#include <math.h>

static double
knob (const char *n, double d)
{
  const char *v = g_getenv (n);
  return v ? g_ascii_strtod (v, NULL) : d;
}
/* Groups of reads are numbered in 32 bits. */
#define MOST_READS 100000000000
/* In place of unset reads, where something else should end the run. */
#define READS_UNTIL_A_TARGET 1000000
#define READS_UNTIL_A_TIME 1000000000
#define MOST_WAVE_READS (1 << 20)
/* Long enough to repay starting and measuring a wave; or short enough to see a target soon. */
#define WAVE_SECONDS 0.1
#define WATCHFUL_WAVE_SECONDS 0.001
/* Rounds any shorter would spend more time on writing their spins than on finding them. */
#define FIRST_ROUND_SWEEPS knob ("K_FIRST", 256)
#define LAST_ROUND_SWEEPS (1 << 22)
/* With only a time limit, early rounds are a safeguard and the last does the work. */
#define GROWTH_TO_A_TARGET 2
#define GROWTH_TO_A_TIME 8

const GstMcSetting gst_mc_effort_settings[] = {
  GST_MC_SETTING ("reads", GST_MC_COUNT, GstMcEffort, reads, "256",
                  "Independent runs; unset, time-limit or stop-at-target decides", .least = 1, .most = MOST_READS),
  GST_MC_SETTING ("sweeps", GST_MC_COUNT, GstMcEffort, sweeps, "1000",
                  "Attempts at each spin in a read; unset, they grow until time-limit or stop-at-target",
                  .most = MC_MAX_SWEEPS),
  GST_MC_SETTING ("time-limit", GST_MC_REAL, GstMcEffort, time_limit, "0", "Seconds of annealing; 0 is no limit",
                  .high = 1e9),
  GST_MC_SETTING ("stop-at-target", GST_MC_FLAG, GstMcEffort, stops_at_target, "false",
                  "Ends the run with the first 32 reads among which one reaches the target"),
  { 0 },
};

void
gst_mc_effort_check (GstMcEffort *effort, gpointer element, gboolean is_search)
{
  effort->has_reads = gst_mc_settings_given (element, "reads");
  effort->has_rounds = is_search && gst_mc_effort_may_end_early (effort) && !gst_mc_settings_given (element, "sweeps");
  if (!effort->has_reads && gst_mc_effort_may_end_early (effort))
    effort->reads = effort->time_limit > 0 ? READS_UNTIL_A_TIME : READS_UNTIL_A_TARGET;
}

static McWave
plan_even_wave (const GstMcEffort *effort, const McSolver *solver, guint64 first, double seconds_left)
{
  const McSolverFacts facts = mc_solver_facts (solver);
  const double seconds = mc_solver_seconds (solver, facts.reads_at_once) * ((double) effort->sweeps + 4);
  const double wanted = MIN (effort->stops_at_target ? WATCHFUL_WAVE_SECONDS : WAVE_SECONDS,
                             effort->time_limit > 0 ? effort->time_limit / 16 : 1);
  const gsize most = MAX (facts.reads_at_once, MIN (facts.most_reads, MOST_WAVE_READS));
  const gsize usual = MIN ((gsize) MAX (1, wanted / seconds), most / facts.reads_at_once) * facts.reads_at_once;
  const guint64 left = effort->reads - first;

  /* Only the first wave may be hurried, since there must be a result. */
  if (first > 0 && effort->pace * (double) effort->sweeps > seconds_left)
    return (McWave){ .first = first };
  return (McWave){ first, left <= MIN (2 * usual, most) ? left : usual, effort->sweeps, effort->deadline };
}

static McWave
plan_round (GstMcEffort *effort, const McSolver *solver, guint64 first, double seconds_left)
{
  const McSolverFacts facts = mc_solver_facts (solver);
  const gsize reads = effort->time_limit > 0 ? facts.reads_at_once : facts.steady_reads;
  const double growth = effort->stops_at_target ? GROWTH_TO_A_TARGET : GROWTH_TO_A_TIME;
  const guint64 later_rounds = (effort->reads - first - 1) / reads;

  /* Few reads must not mean fewer sweeps than usual in all of them. */
  effort->round_sweeps = first > 0
                             ? effort->round_sweeps * growth
                             : MAX (FIRST_ROUND_SWEEPS, (double) effort->sweeps / pow (growth, (double) later_rounds));
  if (effort->time_limit == 0 && effort->round_sweeps > LAST_ROUND_SWEEPS) {
    if (!effort->has_reads)
      return (McWave){ .first = first };
    effort->round_sweeps = LAST_ROUND_SWEEPS;
  }
  const gboolean takes_all_time = (first > 0 && effort->pace * effort->round_sweeps * (1 + growth) > seconds_left)
                                  || (later_rounds == 0 && !effort->stops_at_target);
  if (first > 0 && effort->pace * effort->round_sweeps / growth / 2 > seconds_left)
    return (McWave){ .first = first };
  return (McWave){ first, MIN (reads, effort->reads - first),
                   takes_all_time ? MC_MAX_SWEEPS : (guint32) MIN (effort->round_sweeps, MC_MAX_SWEEPS),
                   effort->deadline };
}

McWave
gst_mc_effort_plan (GstMcEffort *effort, const McSolver *solver, guint64 first)
{
  const gint64 now = g_get_monotonic_time ();

  if (first == 0)
    effort->deadline = effort->time_limit > 0 ? now + (gint64) (effort->time_limit * G_USEC_PER_SEC) : 0;
  const double left = effort->deadline > 0 ? (double) (effort->deadline - now) / G_USEC_PER_SEC : INFINITY;
  return effort->has_rounds ? plan_round (effort, solver, first, left) : plan_even_wave (effort, solver, first, left);
}

void
gst_mc_effort_learn (GstMcEffort *effort, const McWave *wave, double seconds)
{
  effort->pace = seconds / MAX (wave->sweeps, 1);
  effort->round_sweeps = wave->sweeps;
}
