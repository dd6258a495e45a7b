/* The base class of elements that add up a histogram's increments and pass its estimates on, in a form of their own.
 * Each problem gives one buffer once it is finished, and an interrupted run is an error. */
#pragma once

#include "elements/base/histogram.h"
#include "elements/base/info.h"

G_BEGIN_DECLS

/* A histogram as it stands. */
typedef struct {
  GstMcHistogram histogram;
  GstBuffer *problem;   /* NULL if there is none, and for over=problems */
  guint64 first, units; /* the samples behind it */
  GstMcCounters counters;
  gboolean is_finished;
} GstMcView;

typedef struct {
  GstElement element;
  GstPad *srcpad;
  gboolean is_live;
  GstMcSchema input;

  /* Set by `describe`, which receives the input's schema. */
  GstCaps *caps;
  GstBuffer *(*show) (gpointer element, const GstMcView *view, GError **error);
  gboolean is_slow; /* running estimates are then shown on another thread, and only as often as costs little */

  /*< private >*/
  GstPad *sinkpad;
  GstMcRun *run;
  GstMcAdder adder;
  GstMcView next; /* all but its histogram */
  guint64 problems_ended, units, units_of_problem;
  gboolean has_played, has_ended;
  struct {
    GThread *thread;
    GstMcView view;
    gint is_busy;
    gint64 due;
    GstFlowReturn flow;
  } aside;
} GstMcViewer;

typedef GstElementClass GstMcViewerClass;

GType gst_mc_viewer_get_type (void);

#define GST_MC_LIVE_SETTING                                                                                            \
  GST_MC_SETTING ("live", GST_MC_FLAG, GstMcViewer, is_live, "false",                                                  \
                  "Also gives running estimates, in buffers that are flagged as droppable")

G_END_DECLS
