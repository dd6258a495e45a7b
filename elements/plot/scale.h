/* An axis: its range, and its round ticks. */
#pragma once

#include "elements/plot/figure.h"

G_BEGIN_DECLS

#define GST_MC_MOST_TICKS 32

typedef struct {
  double low, high;
  gboolean is_log;
  gboolean is_whole; /* only whole numbers get ticks */
  int count;
  double ticks[GST_MC_MOST_TICKS];
  char labels[GST_MC_MOST_TICKS][64];
} GstMcScale;

/* Widens a range that is empty, or too narrow to label. A logarithmic one becomes whole decades. */
GstMcScale gst_mc_scale_new (double low, double high, gboolean is_log, gboolean is_whole);

/* Chooses up to about so many ticks. */
void gst_mc_scale_tick (GstMcScale *scale, double most);

/* Where a value lies between the pixels of the two ends, and no further out than they are. */
double gst_mc_scale_place (const GstMcScale *scale, double value, double from, double to);

/* Draws it up the left or right side of the box, with its name beyond the labels. */
void gst_mc_scale_draw_beside (const GstMcScale *scale, const GstMcFigure *figure, GstMcBox box, gboolean on_right,
                               const char *name);
double gst_mc_scale_room_beside (const GstMcScale *scale, const GstMcFigure *figure);

/* Chooses ticks whose labels fit, and draws it under the box, in so many ems. */
void gst_mc_scale_draw_under (GstMcScale *scale, const GstMcFigure *figure, GstMcBox box, const char *name);
#define GST_MC_EMS_UNDER 3.4

G_END_DECLS
