/* The best of the reads so far, and how they fare against a target. */
#pragma once

#include "elements/base/counters.h"

G_BEGIN_DECLS

typedef struct {
  gboolean maximises, has_target;
  double target, tolerance;

  guint64 reads, hits, best_read;
  double best_energy, best_objective;
  double seconds, longest_wave; /* of annealing alone */
  double seconds_to_target;     /* on the clock */
} GstMcScore;

gboolean gst_mc_score_is_hit (const GstMcScore *score, double objective);

/* Counts the next read. TRUE if it is the best so far. */
gboolean gst_mc_score_add (GstMcScore *score, guint64 read, double energy, double objective);

void gst_mc_score_record (const GstMcScore *score, GstMcCounters *counters);

G_END_DECLS
