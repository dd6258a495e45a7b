/* The base class of elements that add columns to the rows passing through, or count them into a histogram. It owns the
 * pads, the caps, the columns' memory and the errors. */
#pragma once

#include "elements/base/info.h"
#include "elements/base/load.h"
#include "elements/base/reducer.h"
#include "elements/base/resume.h"

G_BEGIN_DECLS

typedef struct {
  GstElement element;
  GstMcSchema input;
  double cost;           /* operations for one row, which `describe` sets */
  double host_seconds;   /* and any time that the row takes on the host */
  GstMcReducer *reducer; /* set by gst_mc_stage_reduce */
  McStop stop;           /* for long computations */

  GstMcResume resume;

  /*< private >*/
  GstPad *sinkpad, *srcpad;
  GstMcSchema output;
  GstMcRun *run;
  GMutex counting;   /* guards the reducer and `unsent` */
  GstBuffer *unsent; /* the last increment, until it is known to have gone through */
  gint flushing;
  gboolean is_creator, announces; /* the latter even for problems, which go to no other creator */
  struct {
    guint64 problem;
    double first, units;
  } watched;
} GstMcStage;

typedef GstElementClass GstMcStageClass;

GType gst_mc_stage_get_type (void);

/* Called from `describe` by an element that gives a histogram. Its `process` then adds to `reducer->tally`. */
gboolean gst_mc_stage_reduce (GstMcStage *stage, GstMcBins *bins, const GstMcSchema *rows, GError **error);

/* The same for an element that keeps its own sums, with the element as the collector. Without `rows`, they are of one
 * value. Its findings are posted on the bus with each increment, as an element message of that name unless it is NULL.
 */
gboolean gst_mc_stage_collect (GstMcStage *stage, GstMcBins bins, const GstMcSchema *rows, GstMcCollect collect,
                               const char *message, GError **error);

/* Called from `describe` by an element that must see all the work in one run. That rules out shards and checkpoints. */
gboolean gst_mc_stage_keep_order (GstMcSchema *schema, GError **error);

/* For work that takes long between buffers: everything before that place is done. */
void gst_mc_stage_advance (GstMcStage *stage, guint64 problem, double unit);

/* In place of `stop`, for a long call that does so many units from the first: it also pauses and reports progress. */
McStop gst_mc_stage_watch (GstMcStage *stage, guint64 problem, double first, double units);

/* Hands the sinks a memo of progress within the unit at a place, and takes it over. */
void gst_mc_stage_report_progress (GstMcStage *stage, GstMcPlace place, GVariant *memo);

/* Posts a table's counters on the bus, as an element message of that name. */
void gst_mc_stage_post_findings (GstMcStage *stage, const char *name, const GstMcTable *table);

/* Called from `process` by a stage whose histogram is good enough, with the table's rows that it did not use. Its
 * result is then complete, and the creator stops unless there is a tee in between. */
void gst_mc_stage_conclude (GstMcStage *stage, guint64 unused);

/* What the element before `sinkpad` has counted but not handed over, or NULL. For a sink that is stopped early. */
GstBuffer *gst_mc_stage_ask_remainder (GstPad *sinkpad);

/* For the files of this class, and for GstMcCreator, which makes its own rows and otherwise works as a stage. */
gboolean gst_mc_stage_negotiate (GstMcStage *stage, GstCaps *input);
GstMcLoad gst_mc_stage_load (const GstMcStage *stage);
GstFlowReturn gst_mc_stage_process (GstMcStage *stage, GstBuffer *buffer);
GstFlowReturn gst_mc_stage_count (GstMcStage *stage, GstMcTable *table);
GstFlowReturn gst_mc_stage_drain (GstMcStage *stage);
GstFlowReturn gst_mc_stage_fail (GstMcStage *stage, const GError *error);
void gst_mc_stage_note_rows (GstMcStage *stage, const GstMcTable *table, gboolean are_done);
gboolean gst_mc_stage_answer_progress (GstMcStage *stage, GstQuery *query);
gboolean gst_mc_stage_answer_remainder (GstMcStage *stage, GstQuery *query);
gint64 gst_mc_stage_wait_while_paused (GstMcStage *stage); /* gives the microseconds */
GstState gst_mc_stage_pipeline_state (GstMcStage *stage);
void gst_mc_stage_join (GstMcStage *stage, GstMcRun *run); /* takes it over */
void gst_mc_stage_resume (GstMcStage *stage);

/* Whether it is being flushed or the pipeline is being stopped, which later elements learn first. */
gboolean gst_mc_stage_is_abandoned (GstMcStage *stage);

G_END_DECLS
