/* Chooses the bins that a bar chart has room for, in one pass over them all. */
#pragma once

#include "elements/plot/chart.h"

G_BEGIN_DECLS

typedef struct {
  double x;
  McEstimate estimate;
  gsize bin;
} GstMcMark;

typedef struct {
  GArray *marks;     /* of GstMcMark, from left to right */
  GPtrArray *labels; /* of each, or NULL where x is a number */
  double low, high;  /* the ends of the axis */
  double width;      /* of a mark, along it */
  gboolean is_whole; /* every x is */
  gboolean touches;  /* the bins are intervals */
} GstMcSeries;

/* Notes on the figure what it leaves out. */
void gst_mc_series_init (GstMcSeries *series, const GstMcChart *chart, GstMcFigure *figure);
void gst_mc_series_clear (GstMcSeries *series);

G_END_DECLS
