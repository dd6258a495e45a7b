/* The base class of elements that write a result file. It records the problems and the root attributes, and gives the
 * file its name only if everything that was made has arrived. */
#pragma once

#include "elements/base/info.h"
#include "elements/base/resume.h"
#include "elements/results/checkpoint.h"

#include <gst/base/gstbasesink.h>

G_BEGIN_DECLS

typedef struct {
  GstBaseSink base;
  const char *location;
  double interval;
  gboolean is_raw; /* set by `start`: the file is bare bytes */
  GstMcOutput output;
  GstMcSchema schema;     /* its facts become the root attributes */
  guint64 next_unit;      /* how many of the last problem have arrived */
  double seconds_per_row; /* which `describe` may set */

  GstMcCounters counters;
  GVariant *memo;
  gsize held_bytes; /* that a checkpoint would have to write, if `process` knows */
  gint64 arrival;   /* of the last rows on the host; when `process` ends, unless it says earlier */

  /*< private >*/
  GstMcRun *run;
  char *path; /* the location, with the shard's number */
  guint64 units, first_unit, resumed;
  gint64 last_problem;
  GstMcCheckpoint checkpoint;
  gint64 last_saved, saving_took;
  gboolean is_described, has_ended, has_played, has_failed_to_save;
} GstMcSink;

typedef GstBaseSinkClass GstMcSinkClass;

/* An element's `stop` also follows a flush, after which the file begins again. */
GType gst_mc_sink_get_type (void);

/* For a long write. One that is given up must be the first, and leaves no file. */
gboolean gst_mc_sink_may_continue (GstMcSink *sink, GError **error);

#define GST_MC_LOCATION_SETTING                                                                                        \
  GST_MC_SETTING ("location", GST_MC_TEXT, GstMcSink, location, NULL,                                                  \
                  "The file to write: HDF5, or text if its name ends in .csv or .txt; %d is the shard's number",       \
                  .is_incidental = TRUE)
#define GST_MC_CHECKPOINT_SETTING                                                                                      \
  GST_MC_SETTING (                                                                                                     \
      "checkpoint", GST_MC_REAL, GstMcSink, interval, "2",                                                             \
      "Seconds between checkpoints, or 0 for none; unset, more where they would take over 0.5% of the time",           \
      .high = 1e9, .is_incidental = TRUE)

G_END_DECLS
