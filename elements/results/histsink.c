/* histsink: adds up a histogram's increments, and writes its values and standard errors.
 *
 *   gst-launch-1.0 unitarysrc ! bmctefused p=6 ! histsink location=out.h5
 */
#include "elements/results/censustext.h"
#include "elements/results/elements.h"
#include "elements/results/histwriter.h"
#include "elements/results/sink.h"
#include "elements/results/sumspack.h"

typedef struct {
  guint32 problem;
  McSums *sums;
} Finished;

typedef struct {
  GstMcSink sink;
  GstMcAdder adder;
  GArray *waiting; /* of Finished: keyed histograms, whose keys are all known only at the end */
  double entropies;
  guint64 written;
} HistogramSink;

static const GstMcSetting settings[] = { GST_MC_LOCATION_SETTING, GST_MC_CHECKPOINT_SETTING, {} };

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  HistogramSink *self = element;

  return gst_mc_schema_count (schema, "shards") <= 1 || self->sink.output.text == NULL
         || gst_mc_histogram_population (schema) > 0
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
write_histogram (HistogramSink *self, const GstMcLayout *layout, guint32 problem, const McSums *sums, GError **error)
{
  GstMcOutput *output = &self->sink.output;
  const GstMcHistogram histogram =
      gst_mc_histogram_of (&self->sink.schema, sums, self->sink.next_unit, &self->sink.counters);
  double entropy = 0;

  if (self->written++ == 0 && output->hdf5 != NULL && !gst_mc_layout_write (layout, output, error))
    return FALSE;
  if (!gst_mc_histogram_write (&histogram, layout, problem, output, &entropy, error))
    return FALSE;
  self->entropies += entropy;
  return write_statistics (output, &sums->totals, entropy, error);
}

static gboolean
write_alone (HistogramSink *self, guint32 problem, const McSums *sums, GError **error)
{
  g_auto (GstMcLayout) layout = {};

  gst_mc_layout_init (&layout, &self->sink.schema, sums);
  if (gst_mc_histogram_has_classes (&self->sink.schema) && self->sink.output.text != NULL)
    return gst_mc_census_write (&self->sink.schema, &layout, sums, self->sink.output.text, error);
  return write_histogram (self, &layout, problem, sums, error);
}

static gboolean
write_waiting (HistogramSink *self, GError **error)
{
  const Finished *waiting = (const Finished *) self->waiting->data;
  g_autoptr (McSums) all = mc_sums_new (waiting[0].sums->key_words);
  g_auto (GstMcLayout) layout = {};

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
  g_autoptr (McSums) sums = NULL;

  if (!gst_mc_adder_end_problem (&self->adder, &self->sink.schema, self->sink.next_unit, &sums, error))
    return FALSE;
  if (sums == NULL)
    return TRUE;
  if (sums->key_words == 0 || self->sink.output.problems == 1)
    return write_alone (self, self->adder.problem, sums, error);

  put_off (self, (Finished){ self->adder.problem, g_steal_pointer (&sums) });
  return TRUE;
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  HistogramSink *self = element;

  if (gst_mc_table_problem_index (table) != self->adder.problem && !end_problem (self, error))
    return FALSE;
  if (!gst_mc_adder_add (&self->adder, table, error))
    return FALSE;
  self->sink.held_bytes = self->adder.sums->bins * gst_mc_schema_bytes (&self->sink.schema)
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
  if (self->adder.sums != NULL)
    g_variant_builder_add (&list, "(uv)", self->adder.problem, gst_mc_sums_pack (self->adder.sums));
  return g_variant_new ("(a(uv)mvdddtdt)", &list,
                        self->adder.average != NULL ? gst_mc_sums_pack (self->adder.average) : NULL,
                        self->adder.samples.w, self->adder.samples.ww, self->adder.samples.heaviest,
                        self->adder.samples.rows, self->entropies, self->written);
}

static gboolean
restore (gpointer element, GVariant *saved, GError **error)
{
  HistogramSink *self = element;
  g_autoptr (GVariant) list = NULL;
  g_autoptr (GVariant) average = NULL;

  g_variant_get (saved, "(@a(uv)mvdddtdt)", &list, &average, &self->adder.samples.w, &self->adder.samples.ww,
                 &self->adder.samples.heaviest, &self->adder.samples.rows, &self->entropies, &self->written);
  for (gsize i = 0; i < g_variant_n_children (list); i++) {
    g_autoptr (GVariant) packed = NULL;

    if (i > 0)
      put_off (self, (Finished){ self->adder.problem, g_steal_pointer (&self->adder.sums) });
    g_variant_get_child (list, i, "(uv)", &self->adder.problem, &packed);
    self->adder.sums = gst_mc_sums_unpack (packed, error);
    if (self->adder.sums == NULL)
      return FALSE;
  }
  self->adder.average = average != NULL ? gst_mc_sums_unpack (average, error) : NULL;
  return average == NULL || self->adder.average != NULL;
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
  if (gst_mc_histogram_averages (&self->sink.schema)) {
    self->sink.output.problems = 1;
    if (!write_alone (self, 0, self->adder.average, error))
      return FALSE;
  }
  gst_mc_schema_set_real (&self->sink.schema, "entropy", self->entropies / (double) self->written);
  if (!gst_mc_schema_count (&self->sink.schema, "exact"))
    gst_structure_set (self->sink.schema.facts, "mean_weight", G_TYPE_DOUBLE,
                       self->adder.samples.w / (double) self->adder.samples.rows, "effective_sample_size",
                       G_TYPE_DOUBLE, mc_effective_sample_size (&self->adder.samples), NULL);
  return TRUE;
}

static void
stop (gpointer element)
{
  HistogramSink *self = element;

  gst_mc_adder_clear (&self->adder);
  g_clear_pointer (&self->waiting, g_array_unref);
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
