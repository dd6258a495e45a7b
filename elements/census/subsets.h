/* What the census's elements share: the settings that choose a range of sets, and the columns of a class. */
#pragma once

#include "elements/base/creator.h"
#include "kernels/census/census.h"

typedef struct {
  guint64 k, dims, start, end;
  McSubsets subsets; /* once checked */
} GstMcRange;

extern const GstMcSetting gst_mc_range_settings[];

/* Called from `start`. */
gboolean gst_mc_range_check (GstMcRange *range, gpointer element, GError **error);

/* Called from `describe`. */
void gst_mc_range_plan (const GstMcRange *range, GstMcCreator *creator, double cost);

/* Adds order, forder, rank and cons, and names them as what a histogram counts. */
gboolean gst_mc_classes_describe (GstMcSchema *rows, GError **error);
