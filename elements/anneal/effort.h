/* How many reads the annealer makes, how long each is, and when it stops.
 *
 * Nobody can know beforehand how many sweeps a target needs or a time allows. So where they are left open, reads come
 * in rounds, each with more sweeps than the one before. */
#pragma once

#include "elements/base/settings.h"
#include "kernels/anneal/solver.h"

G_BEGIN_DECLS

typedef struct {
  guint64 reads, sweeps;
  double time_limit;
  gboolean stops_at_target;

  gboolean has_rounds;
  double round_sweeps; /* in the last round: of plain annealing, or the like work in tempering */

  /*< private >*/
  McMethod method;
  gboolean has_reads;
  gint64 deadline;
  double slowness; /* of the last wave, against the solver's estimate */
} GstMcEffort;

extern const GstMcSetting gst_mc_effort_settings[];

/* When the element starts. Only a search with an automatic schedule has rounds, and without them the automatic method
 * is MC_SA. */
void gst_mc_effort_check (GstMcEffort *effort, gpointer element, McSolverOptions *options);

static inline gboolean
gst_mc_effort_may_end_early (const GstMcEffort *effort)
{
  return effort->stops_at_target || effort->time_limit > 0;
}

/* Starts the clock, with so many seconds already spent. */
void gst_mc_effort_begin (GstMcEffort *effort, double spent);

/* The wave that begins with read `first`, which has no reads if it is time to stop. */
McWave gst_mc_effort_plan (GstMcEffort *effort, const McSolver *solver, guint64 first);

void gst_mc_effort_learn (GstMcEffort *effort, const McSolver *solver, const McWave *wave, double seconds);

G_END_DECLS
