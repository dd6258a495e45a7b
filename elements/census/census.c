/* census: counts the sets of k points over GF(2) in each class, as subsetsrc ! gf2classify ! histreduce would.
 *
 *   gst-launch-1.0 census k=10 ! histsink location=census.txt
 */
#include "elements/census/elements.h"
#include "elements/census/subsets.h"

/* Fewer sets than this are counted before their orbits could be built. */
#define LEAST_FOR_ORBITS 2e7

enum { AUTO, ENUMERATE, ORBITS };
static const char *const method_names[] = { "auto", "enumerate", "orbits", NULL };

typedef struct {
  GstMcCreator creator;
  GstMcRange range;
  int method;
  gboolean by_orbits;
  McDevice device;
  GArray *orbits;
  McScratch counts; /* since the last increment */
} Census;

static const GstMcSetting settings[] = {
  GST_MC_SETTINGS (Census, range, gst_mc_range_settings),
  GST_MC_SETTING ("method", GST_MC_CHOICE, Census, method, "auto",
                  "enumerate walks every set; orbits takes one from each affine orbit, for a whole census, on the CPU",
                  .choices = method_names),
  GST_MC_SETTINGS (Census, creator, gst_mc_creator_settings),
  {},
};

static gboolean
start (gpointer element, GError **error)
{
  Census *self = element;

  if (!gst_mc_range_check (&self->range, self, error))
    return FALSE;
  const guint64 sets = self->range.end - self->range.start;
  GstMcShard shard;
  if (!gst_mc_creator_find_shard (&self->creator, &shard, error))
    return FALSE;
  const gboolean is_whole = sets == mc_subsets_count (self->range.subsets) && shard.count == 1;
  const gboolean is_odd = self->range.k % 2 == 1;
  if (self->method == ORBITS && !is_whole)
    return mc_fail (error, MC_ERROR_SETTING, "method=orbits counts a whole census, and cannot take a range or a shard");
  self->by_orbits =
      self->method == ORBITS || (self->method == AUTO && is_whole && !is_odd && (double) sets >= LEAST_FOR_ORBITS);
  self->creator.is_uncut = self->by_orbits || is_odd;
  return !self->by_orbits || gst_mc_creator_follow (self, error);
}

static gboolean
collect (gpointer element, McSums *increment, GstMcCounters *findings G_GNUC_UNUSED, GError **error)
{
  Census *self = element;
  guint64 counts[MC_CLASSES];

  if (!mc_device_download (&self->device, counts, self->counts.data, sizeof counts, error))
    return FALSE;
  mc_scratch_clear (&self->counts);
  for (int place = 0; place < MC_CLASSES; place++) {
    const McClass class = mc_class_at (place, self->range.subsets.dims);
    const uint32_t key[] = { class.order, class.forder, class.rank, class.cons };

    if (counts[place] > 0 && !mc_sums_count (increment, key, counts[place], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Census *self = element;
  GstMcSchema rows = { .kind = GST_MC_TABLE, .facts = schema->facts };

  self->creator.device.is_gpu &= !self->by_orbits;
  mc_scratch_clear (&self->counts);
  self->device = self->creator.device;
  gst_mc_range_plan (&self->range, &self->creator, mc_census_cost (self->range.subsets));
  gst_mc_schema_set_text (schema, "method", method_names[self->by_orbits ? ORBITS : ENUMERATE]);
  return gst_mc_classes_describe (&rows, error)
         && gst_mc_stage_collect (&self->creator.stage, (GstMcBins){ .kind = MC_BINS_DISTINCT }, &rows, collect, NULL,
                                  error)
         && gst_mc_schema_add (schema, gst_mc_counts_column, error);
}

static void
stop (gpointer element)
{
  mc_scratch_clear (&((Census *) element)->counts);
  g_clear_pointer (&((Census *) element)->orbits, g_array_unref);
}

/* Each size is a step that a checkpoint can hold. */
static gboolean
work_ahead (gpointer element, guint64 first G_GNUC_UNUSED, guint64 *ready G_GNUC_UNUSED, GError **error)
{
  Census *self = element;
  GstMcStage *stage = &self->creator.stage;
  gsize bytes = 0;
  gconstpointer earlier = gst_mc_memo_bytes (stage->resume.memo, "orbits", &bytes);

  if (!self->by_orbits)
    return TRUE;
  stop (self);
  self->orbits = mc_orbits_new (self->range.subsets.dims);
  if (earlier != NULL)
    g_array_append_vals (g_array_set_size (self->orbits, 0), earlier, bytes / sizeof (McOrbit));
  while (mc_orbits_share (self->orbits, self->range.subsets) < 1) {
    gst_mc_stage_wait_while_paused (stage);
    gst_mc_stage_advance (stage, 0, mc_orbits_share (self->orbits, self->range.subsets) * (double) self->creator.units);
    if (!mc_orbits_grow (&self->device, self->range.subsets.dims, self->orbits, &stage->stop, error))
      return FALSE;
    gst_mc_stage_report_progress (stage, (GstMcPlace){},
                                  gst_mc_memo_new ("orbits", self->orbits->data, self->orbits->len * sizeof (McOrbit)));
  }
  return TRUE;
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Census *self = element;
  const gsize bytes = (gsize) MC_CLASSES * sizeof (guint64);

  if (self->counts.data == NULL)
    self->counts = (McScratch){ &self->device, mc_device_alloc_zeros (&self->device, bytes, error) };
  if (self->counts.data == NULL)
    return FALSE;
  if (!self->by_orbits)
    return mc_census_enumerate (&self->device, self->range.subsets, self->range.start + table->first, table->units,
                                self->counts.data, error);
  mc_orbits_count (self->orbits, self->range.subsets, self->counts.data);
  gst_mc_counters_set_count (&self->creator.stage.reducer->counters, "orbits", self->orbits->len);
  return TRUE;
}

const GstMcInfo gst_mc_census = {
  .name = "census",
  .summary =
      "Counts the sets of k points over GF(2) in each class, as subsetsrc ! gf2classify ! histreduce would but faster",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Census),
  .gives = GST_MC_HISTOGRAM,
  .settings = settings,
  .start = start,
  .describe = describe,
  .work_ahead = work_ahead,
  .process = process,
  .stop = stop,
};
