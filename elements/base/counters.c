#include "elements/base/counters.h"

const GstMcCounter *
gst_mc_counters_find (const GstMcCounters *counters, const char *name)
{
  for (int i = 0; i < counters->count; i++)
    if (g_str_equal (counters->each[i].name, name))
      return &counters->each[i];
  return NULL;
}

void
gst_mc_counters_add (GstMcCounters *counters, GstMcCounter more)
{
  const GstMcCounter *known = gst_mc_counters_find (counters, more.name);

  if (known != NULL) {
    more.value += more.is_finding ? 0 : known->value;
    counters->each[known - counters->each] = more;
    return;
  }
  g_return_if_fail (counters->count < GST_MC_MAX_COUNTERS);
  counters->each[counters->count++] = more;
}

void
gst_mc_counters_set_count (GstMcCounters *counters, const char *name, guint64 count)
{
  gst_mc_counters_add (counters,
                       (GstMcCounter){ .name = name, .value = (double) count, .is_whole = TRUE, .is_finding = TRUE });
}

void
gst_mc_counters_set_real (GstMcCounters *counters, const char *name, double real)
{
  gst_mc_counters_add (counters, (GstMcCounter){ .name = name, .value = real, .is_finding = TRUE });
}

void
gst_mc_counters_set_text (GstMcCounters *counters, const char *name, const char *text)
{
  gst_mc_counters_add (counters, (GstMcCounter){ .name = name, .text = text, .is_finding = TRUE });
}

void
gst_mc_counters_merge (GstMcCounters *counters, const GstMcCounters *more)
{
  for (int i = 0; i < more->count; i++)
    gst_mc_counters_add (counters, more->each[i]);
}

void
gst_mc_counters_record (const GstMcCounters *counters, GstMcSchema *schema)
{
  for (const GstMcCounter *counter = counters->each; counter < counters->each + counters->count; counter++) {
    if (counter->text != NULL)
      gst_mc_schema_set_text (schema, counter->name, counter->text);
    else if (counter->is_whole)
      gst_mc_schema_set_count (schema, counter->name, (guint64) counter->value);
    else
      gst_mc_schema_set_real (schema, counter->name, counter->value);
  }
}
