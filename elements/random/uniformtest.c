/* uniformtest: counts values into equal bins, and tests whether they are uniform and independent.
 *
 *   gst-launch-1.0 rngsrc generator=hybrid samples=1e8 ! uniformtest ! histsink location=uniform.h5
 */
#include "elements/random/elements.h"
#include "elements/random/points.h"
#include "kernels/random/uniformity.h"

#define VALUE_COST 30

typedef struct {
  GstMcStage stage;
  guint64 bins;
  McGenerator input;
  McDevice device;
  McScratch counts, last; /* on the device: all so far, and the last value */
  guint64 *handed_over;   /* the counts at the last increment */
} Tester;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("num-bins", GST_MC_COUNT, Tester, bins, "100", "The number of equal intervals between 0 and 1",
                  .least = 2, .most = 1 << 22),
  {},
};

static gsize
count_bytes (const Tester *self)
{
  return (MC_BINS_AT + self->bins) * sizeof (guint64);
}

static void
record (GstMcCounters *findings, const McUniformity *tests)
{
  gst_mc_counters_set_real (findings, "chi_squared", tests->chi_squared.statistic);
  gst_mc_counters_set_count (findings, "chi_squared_dof", tests->chi_squared.freedom);
  gst_mc_counters_set_real (findings, "chi_squared_p", tests->chi_squared.p);
  gst_mc_counters_set_real (findings, "ks", tests->kolmogorov.statistic);
  gst_mc_counters_set_real (findings, "ks_p", tests->kolmogorov.p);
  gst_mc_counters_set_real (findings, "serial", tests->serial.statistic);
  gst_mc_counters_set_count (findings, "serial_dof", tests->serial.freedom);
  gst_mc_counters_set_real (findings, "serial_p", tests->serial.p);
  gst_mc_counters_set_real (findings, "correlation", tests->correlation.statistic);
  gst_mc_counters_set_real (findings, "correlation_p", tests->correlation.p);
}

static gboolean
collect (gpointer element, McSums *increment, GstMcCounters *findings, GError **error)
{
  Tester *self = element;
  g_autofree guint64 *counts = g_malloc (count_bytes (self));

  if (!mc_device_download (&self->device, counts, self->counts.data, count_bytes (self), error))
    return FALSE;
  if (counts[MC_OUTSIDE_AT] > 0)
    return mc_fail (error, MC_ERROR_INPUT, "%" G_GUINT64_FORMAT " values are not from 0 to below 1",
                    counts[MC_OUTSIDE_AT]);
  for (gsize bin = 0; bin < self->bins; bin++) {
    const guint64 more = counts[MC_BINS_AT + bin] - self->handed_over[MC_BINS_AT + bin];
    increment->moments[bin] = (McMoments){ (double) more, (double) more, (double) more };
    increment->totals.rows += more;
  }
  const McUniformity tests = mc_uniformity_judge (counts, self->bins, self->input.options.type);
  record (findings, &tests);
  g_free (self->handed_over);
  self->handed_over = g_steal_pointer (&counts);
  return TRUE;
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Tester *self = element;
  const GstMcBins bins = { .kind = MC_BINS_LINEAR, .range = "0,1", .intervals = self->bins };

  if (!gst_mc_points_in (&self->stage.input, &self->input, error) || !gst_mc_stage_keep_order (schema, error))
    return FALSE;
  self->stage.cost = (double) VALUE_COST * self->input.options.dims;
  return gst_mc_stage_collect (&self->stage, bins, NULL, collect, "mc-uniformity", error);
}

static void
stop (gpointer element)
{
  Tester *self = element;

  mc_scratch_clear (&self->counts);
  mc_scratch_clear (&self->last);
  g_clear_pointer (&self->handed_over, g_free);
}

static gboolean
begin (Tester *self, const McDevice *device, GError **error)
{
  stop (self);
  self->device = *device;
  self->handed_over = g_malloc0 (count_bytes (self));
  return mc_scratch_alloc (&self->counts, &self->device, count_bytes (self), error)
         && mc_scratch_alloc (&self->last, &self->device, sizeof (double), error)
         && mc_device_zero (device, self->counts.data, count_bytes (self), error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Tester *self = element;
  const gboolean is_first = table->first == 0 || self->handed_over == NULL;
  const gsize bytes = mc_type_size (self->input.options.type);

  if (is_first && !begin (self, &table->device, error))
    return FALSE;
  const McUniformityJob job = { self->input.options.type,
                                gst_mc_table_read (table, "u"),
                                table->rows * self->input.options.dims,
                                is_first ? NULL : self->last.data,
                                self->bins,
                                self->counts.data };
  return mc_uniformity_count (&table->device, &job, error)
         && mc_device_copy (&table->device, self->last.data, (const char *) job.values + (job.count - 1) * bytes, bytes,
                            error);
}

const GstMcInfo gst_mc_uniformtest = {
  .name = "uniformtest",
  .summary = "Counts rngsrc's values into equal bins, and tests whether they are uniform and independent",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Tester),
  .takes = GST_MC_TABLE,
  .gives = GST_MC_HISTOGRAM,
  .settings = settings,
  .describe = describe,
  .process = process,
  .stop = stop,
};
