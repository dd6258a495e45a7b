/* The two kinds of chart. Each fills the room that the figure has left. */
#pragma once

#include "elements/plot/captions.h"
#include "elements/plot/figure.h"

G_BEGIN_DECLS

typedef struct {
  const GstMcSchema *schema;
  const GstMcHistogram *histogram;
  const GstMcCaptions *captions;
  gboolean is_log;
} GstMcChart;

void gst_mc_draw_bars (GstMcFigure *figure, const GstMcChart *chart);
void gst_mc_draw_heat_map (GstMcFigure *figure, const GstMcChart *chart);

G_END_DECLS
