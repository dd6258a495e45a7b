/* Totals that belong to a whole slice, not to its rows, such as the attempts behind it. They are added up on the way to
 * a sink, which records them as root attributes. */
#pragma once

#include "elements/base/schema.h"

G_BEGIN_DECLS

#define GST_MC_MAX_COUNTERS 8

typedef struct {
  const char *name; /* static */
  double value;
  gboolean is_whole;
} GstMcCounter;

typedef struct {
  int count;
  GstMcCounter each[GST_MC_MAX_COUNTERS];
} GstMcCounters;

void gst_mc_counters_add (GstMcCounters *counters, GstMcCounter more);
void gst_mc_counters_merge (GstMcCounters *counters, const GstMcCounters *more);
void gst_mc_counters_record (const GstMcCounters *counters, GstMcSchema *schema);

G_END_DECLS
