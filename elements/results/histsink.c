/* histsink: adds up a histogram's increments, and writes its values and standard errors.
 *
 *   gst-launch-1.0 unitarysrc ! bmctefused p=6 ! histsink location=out.h5
 */
#include "elements/base/reducer.h"
#include "elements/results/censustext.h"
#include "elements/results/elements.h"
#include "elements/results/histwriter.h"
#include "elements/results/sink.h"
#include "elements/results/sumspack.h"

/* An unbiased weight below this is the rounding error of a forbidden pattern. */
#define ROUNDING_WEIGHT 1e-20

typedef struct {
  guint32 problem;
  McSums *sums;
} Finished;

typedef struct {
  GstMcSink sink;
  gboolean is_shard;
  gboolean averages; /* over=problems, which for shards is left until they are merged */
  Finished current;
  McSums *average;
  GArray *waiting; /* of Finished: keyed histograms, whose keys are all known only at the end */
  McTotals samples;
  double entropies;
  guint64 written;
} HistogramSink;

static const GstMcSetting settings[] = { GST_MC_LOCATION_SETTING, GST_MC_CHECKPOINT_SETTING, { 0 } };

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  HistogramSink *self = element;

  self->is_shard = gst_mc_schema_count (schema, "shards") > 1;
  self->averages = g_str_equal (gst_mc_schema_text (schema, "over"), "problems") && !self->is_shard;
  return !self->is_shard || self->sink.output.text == NULL || gst_mc_schema_count (schema, "expected_total")
         || mc_fail (error, MC_ERROR_SETTING,
                     "text lacks the sums that histmerge needs; end a shard's location in .h5");
}

static gboolean
write_statistics (GstMcOutput *output, const McTotals *totals, double entropy, GError **error)
{
  const char *const names[] = { "mean_weight", "effective_sample_size", "entropy" };
  const double values[] = { totals->w / (double) totals->rows, mc_effective_sample_size (totals), entropy };

  for (gsize i = 0; i < G_N_ELEMENTS (names) && output->problems > 1; i++)
    if (!gst_mc_output_array (output, "statistics", &(GstMcColumn){ .name = names[i], .type = MC_FLOAT64 }, &values[i],
                              1, error))
      return FALSE;
  return TRUE;
}

static gboolean
has_unbiased_weights (const HistogramSink *self)
{
  return gst_mc_schema_count (&self->sink.schema, "weighted") != 0
         && g_str_equal (gst_mc_schema_text (&self->sink.schema, "weight"), "unbiased");
}

/* Every row that there is has been counted, so nothing is left to chance. */
static gboolean
is_whole_census (const HistogramSink *self)
{
  return self->sink.next_unit == gst_mc_schema_count (&self->sink.schema, "expected_total");
}

static gboolean
counts_classes (const HistogramSink *self)
{
  const char *classes = gst_mc_schema_text (&self->sink.schema, "classes");

  return *classes != '\0' && g_str_equal (classes, gst_mc_schema_text (&self->sink.schema, "joined"))
         && gst_mc_bins_kind (&self->sink.schema) == MC_BINS_DISTINCT;
}

static gboolean
write_histogram (HistogramSink *self, const GstMcLayout *layout, guint32 problem, const McSums *sums, GError **error)
{
  const GstMcSchema *schema = &self->sink.schema;
  GstMcOutput *output = &self->sink.output;
  const gboolean weighted = gst_mc_schema_count (schema, "weighted") != 0;
  const gboolean exact = gst_mc_schema_count (schema, "exact") != 0;
  /* The error of a quasi-random integral does not follow from its moments. */
  const GstMcCounter *value = gst_mc_counters_find (&self->sink.counters, "integral");
  const GstMcCounter *spread = gst_mc_counters_find (&self->sink.counters, "integral_error");
  const gboolean is_given = value != NULL && spread != NULL;
  const GstMcHistogram histogram = { problem,
                                     sums,
                                     mc_estimator (layout->kind, &sums->totals,
                                                   has_unbiased_weights (self) && !self->averages),
                                     !weighted && !exact && !self->averages && layout->kind != MC_BINS_MEAN,
                                     exact || is_whole_census (self),
                                     is_given ? &(McEstimate){ value->value, spread->value } : NULL };
  double entropy = 0;

  if (self->written++ == 0 && output->hdf5 != NULL && !gst_mc_layout_write (layout, output, error))
    return FALSE;
  if (!gst_mc_histogram_write (&histogram, layout, output, &entropy, error))
    return FALSE;
  self->entropies += entropy;
  return write_statistics (output, &sums->totals, entropy, error);
}

static gboolean
write_alone (HistogramSink *self, guint32 problem, const McSums *sums, GError **error)
{
  g_auto (GstMcLayout) layout = { 0 };

  gst_mc_layout_init (&layout, &self->sink.schema, sums);
  if (counts_classes (self) && mc_sums_total (sums) != self->sink.next_unit)
    return mc_fail (error, MC_ERROR_INPUT,
                    "the census does not add up: total=%" G_GUINT64_FORMAT " (expect %" G_GUINT64_FORMAT ") MISMATCH",
                    mc_sums_total (sums), self->sink.next_unit);
  if (counts_classes (self) && self->sink.output.text != NULL)
    return gst_mc_census_write (&self->sink.schema, &layout, sums, self->sink.output.text, error);
  return write_histogram (self, &layout, problem, sums, error);
}

static gboolean
write_waiting (HistogramSink *self, GError **error)
{
  const Finished *waiting = (const Finished *) self->waiting->data;
  g_autoptr (McSums) all = mc_sums_new (waiting[0].sums->key_words);
  g_auto (GstMcLayout) layout = { 0 };

  for (guint i = 0; i < self->waiting->len; i++)
    if (!mc_sums_merge (all, waiting[i].sums, error))
      return FALSE;
  gst_mc_layout_init (&layout, &self->sink.schema, all);
  for (guint i = 0; i < self->waiting->len; i++) {
    mc_sums_zero (all);
    if (!mc_sums_merge (all, waiting[i].sums, error)
        || !write_histogram (self, &layout, waiting[i].problem, all, error))
      return FALSE;
  }
  return TRUE;
}

static void
clear_finished (gpointer finished)
{
  g_clear_pointer (&((Finished *) finished)->sums, mc_sums_free);
}

static void
put_off (HistogramSink *self, Finished finished)
{
  if (self->waiting == NULL) {
    self->waiting = g_array_new (FALSE, FALSE, sizeof (Finished));
    g_array_set_clear_func (self->waiting, clear_finished);
  }
  g_array_append_val (self->waiting, finished);
}

static gboolean
end_problem (HistogramSink *self, GError **error)
{
  g_autoptr (McSums) sums = g_steal_pointer (&self->current.sums);

  if (sums == NULL)
    return TRUE;
  mc_totals_add (&self->samples, &sums->totals);
  const guint64 rows = sums->totals.rows;
  const guint64 units = self->sink.next_unit;
  const gboolean blank =
      !self->is_shard && !(sums->totals.heaviest > (has_unbiased_weights (self) ? ROUNDING_WEIGHT : 0));
  if (blank && self->sink.output.problems == 1)
    return mc_fail (error, MC_ERROR_INPUT, "all %" G_GUINT64_FORMAT " samples have weight 0; draw more", rows);
  if (blank) {
    mc_sums_zero (sums);
    sums->totals.rows = rows;
  }
  if (self->averages) {
    if (self->average != NULL && (blank || units < gst_mc_schema_count (&self->sink.schema, "samples_per_problem")))
      return TRUE;
    self->average = self->average != NULL ? self->average : mc_sums_new (sums->key_words);
    if (!blank)
      mc_sums_make_one_row (sums);
    sums->totals.rows = !blank;
    return mc_sums_merge (self->average, sums, error);
  }
  if (sums->key_words == 0 || self->sink.output.problems == 1)
    return write_alone (self, self->current.problem, sums, error);

  put_off (self, (Finished){ self->current.problem, g_steal_pointer (&sums) });
  return TRUE;
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  HistogramSink *self = element;
  const McSums increment = gst_mc_increment_sums (table);

  if (gst_mc_table_problem_index (table) != self->current.problem && !end_problem (self, error))
    return FALSE;
  if (self->current.sums == NULL)
    self->current = (Finished){ gst_mc_table_problem_index (table), mc_sums_new (increment.key_words) };
  if (!mc_sums_merge (self->current.sums, &increment, error))
    return FALSE;
  self->sink.held_bytes = self->current.sums->bins * gst_mc_schema_bytes (&self->sink.schema)
                          * (1 + (self->waiting != NULL ? self->waiting->len : 0));
  return TRUE;
}

/* The problem in hand is the last of the list. */
static GVariant *
save (gpointer element)
{
  const HistogramSink *self = element;
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(uv)"));

  for (guint i = 0; self->waiting != NULL && i < self->waiting->len; i++) {
    const Finished *finished = &g_array_index (self->waiting, Finished, i);
    g_variant_builder_add (&list, "(uv)", finished->problem, gst_mc_sums_pack (finished->sums));
  }
  if (self->current.sums != NULL)
    g_variant_builder_add (&list, "(uv)", self->current.problem, gst_mc_sums_pack (self->current.sums));
  return g_variant_new ("(a(uv)mvdddtdt)", &list, self->average != NULL ? gst_mc_sums_pack (self->average) : NULL,
                        self->samples.w, self->samples.ww, self->samples.heaviest, self->samples.rows, self->entropies,
                        self->written);
}

static gboolean
restore (gpointer element, GVariant *saved, GError **error)
{
  HistogramSink *self = element;
  g_autoptr (GVariant) list = NULL;
  g_autoptr (GVariant) average = NULL;

  g_variant_get (saved, "(@a(uv)mvdddtdt)", &list, &average, &self->samples.w, &self->samples.ww,
                 &self->samples.heaviest, &self->samples.rows, &self->entropies, &self->written);
  for (gsize i = 0; i < g_variant_n_children (list); i++) {
    g_autoptr (GVariant) packed = NULL;

    if (i > 0)
      put_off (self, self->current);
    g_variant_get_child (list, i, "(uv)", &self->current.problem, &packed);
    self->current.sums = gst_mc_sums_unpack (packed, error);
    if (self->current.sums == NULL)
      return FALSE;
  }
  self->average = average != NULL ? gst_mc_sums_unpack (average, error) : NULL;
  return average == NULL || self->average != NULL;
}

static gboolean
write_integral (HistogramSink *self, GError **error)
{
  gsize bytes = 0;
  gconstpointer totals = gst_mc_memo_bytes (self->sink.memo, "integral", &bytes);
  const GstMcColumn shape = { "integral", MC_FLOAT64, { { "integral_sum", bytes / sizeof (double) } } };

  return totals == NULL
         || gst_mc_output_array (&self->sink.output, "sums", &shape, totals, shape.axes[0].length, error);
}

static gboolean
finish (gpointer element, GError **error)
{
  HistogramSink *self = element;

  if (!end_problem (self, error) || (self->waiting != NULL && !write_waiting (self, error))
      || !write_integral (self, error))
    return FALSE;
  if (self->averages) {
    self->sink.output.problems = 1;
    if (!write_alone (self, 0, self->average, error))
      return FALSE;
  }
  gst_mc_schema_set_real (&self->sink.schema, "entropy", self->entropies / (double) self->written);
  if (!gst_mc_schema_count (&self->sink.schema, "exact"))
    gst_structure_set (self->sink.schema.facts, "mean_weight", G_TYPE_DOUBLE,
                       self->samples.w / (double) self->samples.rows, "effective_sample_size", G_TYPE_DOUBLE,
                       mc_effective_sample_size (&self->samples), NULL);
  return TRUE;
}

static void
stop (gpointer element)
{
  HistogramSink *self = element;

  clear_finished (&self->current);
  g_clear_pointer (&self->average, mc_sums_free);
  g_clear_pointer (&self->waiting, g_array_unref);
  self->samples = (McTotals){ 0 };
  self->entropies = 0;
  self->written = 0;
}

const GstMcInfo gst_mc_histsink = {
  .name = "histsink",
  .summary = "Writes a histogram's values and standard errors to HDF5 or text",
  .base = gst_mc_sink_get_type,
  .size = sizeof (HistogramSink),
  .takes = GST_MC_HISTOGRAM,
  .settings = settings,
  .describe = describe,
  .process = process,
  .finish = finish,
  .save = save,
  .restore = restore,
  .stop = stop,
};
