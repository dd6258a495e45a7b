/* How one pass of a creator over its work is going. It travels downstream in the stream-start event, and everyone reads
 * the same copy, so a request to stop overtakes whatever waits in queues. */
#pragma once

#include "elements/base/meter.h"

G_BEGIN_DECLS

typedef struct GstMcRun {
  struct GstMcRun *parent; /* the run that gives this one its problems, or NULL */
  gint interrupted, failed, finished;
  /* Set before the first buffer. */
  double setup_seconds;
  gint64 working_since; /* monotonic time */
  /* Set before `finished`. */
  guint64 units;
  GstMcMeter meter;
} GstMcRun;

GstMcRun *gst_mc_run_new (GstMcRun *parent);
GstMcRun *gst_mc_run_ref (GstMcRun *run);
void gst_mc_run_unref (GstMcRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstMcRun, gst_mc_run_unref)

/* The event must be writable. */
void gst_mc_run_attach (GstMcRun *run, GstEvent *stream_start);

/* A new reference, or NULL for a stream that is not ours. */
GstMcRun *gst_mc_run_of (GstEvent *stream_start);

/* Whether it, or a run that it depends on, has failed. */
gboolean gst_mc_run_has_failed (const GstMcRun *run);

/* Whether it, or a run that it depends on, has been interrupted or has failed. FALSE for NULL. */
gboolean gst_mc_run_should_stop (const GstMcRun *run);

/* Marks it and those that it depends on as failed. TRUE if nothing had failed before. */
gboolean gst_mc_run_fail (GstMcRun *run);

/* At the end of the stream: whether the creator finished, and `units` is all that it made. */
gboolean gst_mc_run_is_complete (const GstMcRun *run, guint64 units);

/* `then` is from g_get_monotonic_time. */
static inline double
gst_mc_seconds_since (gint64 then)
{
  return (double) (g_get_monotonic_time () - then) / G_USEC_PER_SEC;
}

G_END_DECLS
