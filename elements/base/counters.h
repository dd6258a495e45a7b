/* Totals that belong to a whole slice, not to its rows, such as the attempts behind it, and findings about the run so
 * far. On the way to a sink, totals are added up and later findings replace earlier ones. The sink records them as root
 * attributes. */
#pragma once

#include "elements/base/schema.h"

G_BEGIN_DECLS

#define GST_MC_MAX_COUNTERS 16

typedef struct {
  const char *name; /* static */
  double value;
  gboolean is_whole, is_finding;
  const char *text; /* static, in place of the value; or NULL */
} GstMcCounter;

typedef struct {
  int count;
  GstMcCounter each[GST_MC_MAX_COUNTERS];
} GstMcCounters;

void gst_mc_counters_add (GstMcCounters *counters, GstMcCounter more);
void gst_mc_counters_set_count (GstMcCounters *counters, const char *name, guint64 count);
void gst_mc_counters_set_real (GstMcCounters *counters, const char *name, double real);
void gst_mc_counters_set_text (GstMcCounters *counters, const char *name, const char *text);
/* NULL if there is none of that name. */
const GstMcCounter *gst_mc_counters_find (const GstMcCounters *counters, const char *name);

void gst_mc_counters_merge (GstMcCounters *counters, const GstMcCounters *more);
void gst_mc_counters_record (const GstMcCounters *counters, GstMcSchema *schema);

G_END_DECLS
