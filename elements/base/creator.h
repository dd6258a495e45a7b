/* The base class of elements that make rows: from each problem that arrives or, as a source, from nothing. One that
 * takes and gives problems changes each as a stage would. The work is
 * a range of numbered units, which it cuts into slices on a task of its own. Each slice is an empty table that the
 * element's `process` fills or counts, as a stage would. */
#pragma once

#include "elements/base/inbox.h"
#include "elements/base/shard.h"
#include "elements/base/stage.h"

G_BEGIN_DECLS

typedef struct {
  GstMcStage stage;
  McDevice device;   /* its problem's, for an element without gst_mc_creator_settings */
  gboolean follows;  /* see gst_mc_creator_follow */
  gboolean is_uncut; /* set by `start`: a problem takes one slice, however many its units */
  GstMcShard shard;
  gboolean shares_rows; /* set before the plan: every shard makes all the rows, and a later stage divides the work */
  guint64 begin,
      units; /* this shard's range in each problem; set by gst_mc_creator_plan, and `prepare` may lower its end */
  guint64 problems_done;
  /* Set by `describe`, for the time left: it stops after so many seconds; its units are only a bound that nobody chose.
   */
  double time_limit;
  gboolean is_open_ended;
  guint64 own_problems; /* how many a source with `prepare` makes; set by its `describe` */

  /*< private >*/
  const char *device_name, *shard_text;
  guint64 threads, batch;
  GstMcInbox inbox;
  GCond fed; /* with the object's lock: something has come on a pad of a subclass */
  GstMcLoad downstream;
  guint64 units_done;
  gboolean cut_short;
  gint64 setting_up_since;
} GstMcCreator;

typedef GstMcStageClass GstMcCreatorClass;

GType gst_mc_creator_get_type (void);

/* device, threads, batch and shard. */
extern const GstMcSetting gst_mc_creator_settings[];

/* As `start`, or called from it: unless `device` is given, the element works where its problem is, or as a source on
 * the CPU. */
gboolean gst_mc_creator_follow (gpointer creator, GError **error);

/* For a `start` that needs to know it already. */
gboolean gst_mc_creator_find_shard (const GstMcCreator *creator, GstMcShard *shard, GError **error);

/* With the object's lock held, for a loop that awaits `fed`: waits a little, and fails if the run is to stop. */
gboolean gst_mc_creator_wait (GstMcCreator *creator, GError **error);

/* Called from `describe`: each problem is so many units, of so many operations each. The stage's cost may be revised
 * between slices. */
void gst_mc_creator_plan (GstMcCreator *creator, guint64 units, double cost);

G_END_DECLS
