#include "elements/anneal/score.h"
#include "kernels/histogram/estimate.h"

#include <math.h>

#define CONFIDENCE 0.99

gboolean
gst_mc_score_is_hit (const GstMcScore *score, double objective)
{
  return score->has_target
         && (score->maximises ? score->target - objective : objective - score->target) <= score->tolerance;
}

gboolean
gst_mc_score_add (GstMcScore *score, guint64 read, double energy, double objective)
{
  const gboolean is_best = score->reads == 0 || energy < score->best_energy;

  if (is_best) {
    score->best_read = read;
    score->best_energy = energy;
    score->best_objective = objective;
  }
  score->reads++;
  score->hits += gst_mc_score_is_hit (score, objective);
  return is_best;
}

/* No solution can come sooner than the wave that it is in. */
void
gst_mc_score_record (const GstMcScore *score, GstMcCounters *counters)
{
  const double reads = (double) score->reads;
  const double p = (double) score->hits / reads;

  gst_mc_counters_set_real (counters, "best_energy", score->best_energy);
  gst_mc_counters_set_real (counters, "best_objective", score->best_objective);
  gst_mc_counters_set_count (counters, "best_read", score->best_read);
  gst_mc_counters_set_real (counters, "annealing_seconds", score->seconds);
  if (!score->has_target)
    return;
  gst_mc_counters_set_count (counters, "successes", score->hits);
  gst_mc_counters_set_real (counters, "success_probability", p);
  gst_mc_counters_set_real (counters, "success_probability_error", mc_proportion (score->hits, score->reads).error);
  gst_mc_counters_set_real (
      counters, "time_to_solution",
      p > 0 ? MAX (score->longest_wave, score->seconds / reads * log (1 - CONFIDENCE) / log1p (-p)) : INFINITY);
  gst_mc_counters_set_real (counters, "seconds_to_target", p > 0 ? score->seconds_to_target : INFINITY);
}
