#include "elements/base/histogram.h"
#include "elements/base/reducer.h"

/* An unbiased weight below this is the rounding error of a forbidden pattern. */
#define ROUNDING_WEIGHT 1e-20

const GstMcColumn gst_mc_result_columns[GST_MC_RESULTS] = {
  { .name = "value", .type = MC_FLOAT64 },
  { .name = "error", .type = MC_FLOAT64 },
  { .name = "count", .type = MC_INT64 },
};

static gboolean
is_shard (const GstMcSchema *schema)
{
  return gst_mc_schema_count (schema, "shards") > 1;
}

static gboolean
has_unbiased_weights (const GstMcSchema *schema)
{
  return gst_mc_schema_count (schema, "weighted") && g_str_equal (gst_mc_schema_text (schema, "weight"), "unbiased");
}

gboolean
gst_mc_histogram_averages (const GstMcSchema *schema)
{
  return g_str_equal (gst_mc_schema_text (schema, "over"), "problems") && !is_shard (schema);
}

gboolean
gst_mc_histogram_has_counts (const GstMcSchema *schema)
{
  return !gst_mc_schema_count (schema, "weighted") && !gst_mc_schema_count (schema, "exact")
         && !gst_mc_histogram_averages (schema) && gst_mc_bins_kind (schema) != MC_BINS_MEAN;
}

guint64
gst_mc_histogram_population (const GstMcSchema *schema)
{
  return gst_mc_schema_count (schema, "expected_total");
}

gboolean
gst_mc_histogram_has_classes (const GstMcSchema *schema)
{
  const char *classes = gst_mc_schema_text (schema, "classes");

  return *classes != '\0' && g_str_equal (classes, gst_mc_schema_text (schema, "joined"))
         && gst_mc_bins_kind (schema) == MC_BINS_DISTINCT;
}

gboolean
gst_mc_adder_add (GstMcAdder *adder, const GstMcTable *increment, GError **error)
{
  const McSums more = gst_mc_increment_sums (increment);

  if (adder->sums == NULL)
    adder->sums = mc_sums_new (more.key_words);
  adder->problem = gst_mc_table_problem_index (increment);
  return mc_sums_merge (adder->sums, &more, error);
}

/* A blank or unfinished problem is left out, but the first brings the bins. */
static gboolean
add_to_average (GstMcAdder *adder, McSums *sums, gboolean is_blank, gboolean is_unfinished, GError **error)
{
  if (adder->average != NULL && (is_blank || is_unfinished))
    return TRUE;
  if (adder->average == NULL)
    adder->average = mc_sums_new (sums->key_words);
  if (!is_blank)
    mc_sums_make_one_row (sums);
  sums->totals.rows = !is_blank;
  return mc_sums_merge (adder->average, sums, error);
}

gboolean
gst_mc_adder_end_problem (GstMcAdder *adder, const GstMcSchema *schema, guint64 units, McSums **sums, GError **error)
{
  g_autoptr (McSums) ended = g_steal_pointer (&adder->sums);

  *sums = NULL;
  if (ended == NULL)
    return TRUE;
  mc_totals_add (&adder->samples, &ended->totals);
  const guint64 rows = ended->totals.rows;
  const gboolean is_blank =
      !is_shard (schema) && !(ended->totals.heaviest > (has_unbiased_weights (schema) ? ROUNDING_WEIGHT : 0));
  if (is_blank && gst_mc_schema_count (schema, "problems") <= 1)
    return mc_fail (error, MC_ERROR_INPUT, "all %" G_GUINT64_FORMAT " samples have weight 0; draw more", rows);
  if (is_blank) {
    mc_sums_zero (ended);
    ended->totals.rows = rows;
  }
  if (gst_mc_histogram_averages (schema))
    return add_to_average (adder, ended, is_blank, gst_mc_schema_ended_early (schema, units), error);
  if (gst_mc_histogram_has_classes (schema) && mc_sums_total (ended) != units)
    return mc_fail (error, MC_ERROR_INPUT,
                    "the census does not add up: total=%" G_GUINT64_FORMAT " (expect %" G_GUINT64_FORMAT ") MISMATCH",
                    mc_sums_total (ended), units);
  *sums = g_steal_pointer (&ended);
  return TRUE;
}

void
gst_mc_adder_clear (GstMcAdder *adder)
{
  mc_sums_free (adder->sums);
  mc_sums_free (adder->average);
  *adder = (GstMcAdder){};
}

GstMcHistogram
gst_mc_histogram_of (const GstMcSchema *schema, const McSums *sums, guint64 units, const GstMcCounters *findings)
{
  /* The error of a quasi-random integral does not follow from its moments. */
  const GstMcCounter *value = gst_mc_counters_find (findings, "integral");
  const GstMcCounter *spread = gst_mc_counters_find (findings, "integral_error");
  const gboolean is_given = value != NULL && spread != NULL;
  const gboolean mean_is_one = has_unbiased_weights (schema) && !gst_mc_histogram_averages (schema);

  return (GstMcHistogram){
    .sums = sums,
    .estimator = mc_estimator (gst_mc_bins_kind (schema), &sums->totals, mean_is_one),
    .has_counts = gst_mc_histogram_has_counts (schema),
    .is_exact = gst_mc_schema_count (schema, "exact") || units == gst_mc_histogram_population (schema),
    .is_given = is_given,
    .given = is_given ? (McEstimate){ value->value, spread->value } : (McEstimate){},
  };
}

McEstimate
gst_mc_histogram_at (const GstMcHistogram *histogram, gsize bin)
{
  const McEstimate estimate =
      histogram->is_given ? histogram->given : mc_estimate (&histogram->estimator, histogram->sums->moments[bin]);

  return (McEstimate){ estimate.value, histogram->is_exact ? 0 : estimate.error };
}

void
gst_mc_histogram_read (const GstMcHistogram *histogram, const GstMcLayout *layout, gsize first, gsize count,
                       double *values, double *errors, gint64 *counts)
{
  for (gsize i = 0; i < count; i++) {
    const gsize bin = gst_mc_layout_bin (layout, first + i);
    const McEstimate estimate = gst_mc_histogram_at (histogram, bin);

    values[i] = estimate.value;
    errors[i] = estimate.error;
    if (histogram->has_counts)
      counts[i] = (gint64) mc_sums_count_at (histogram->sums, bin);
  }
}
