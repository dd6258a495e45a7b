#include "elements/formats/shardfacts.h"
#include "kernels/histogram/estimate.h"

#include <math.h>

static const char *const totals[] = { "attempts",  "allowed",           "forbidden",      "log_ratio_sum",
                                      "successes", "annealing_seconds", "expected_total", "seconds" };
static const char *const of_best_read[] = { "best_energy", "best_objective", "best_read" };

/* A setting that may change the result. */
static gboolean
matters (const char *fact)
{
  return strchr (fact, '.') != NULL
         && !g_regex_match_simple ("^(h5|hist)sink\\.|\\.(device|threads|batch|shard)$", fact, G_REGEX_RAW, 0);
}

static char *
text_of (const GstMcSchema *schema, const char *fact)
{
  const GValue *value = gst_structure_get_value (schema->facts, fact);

  if (value == NULL)
    return g_strdup ("unset");
  return G_VALUE_HOLDS_STRING (value) ? g_value_dup_string (value) : gst_value_serialize (value);
}

/* NULL if they agree on it. */
static char *
contrast (const GstMcSchema *one, const GstMcSchema *other, const char *fact)
{
  g_autofree char *first = text_of (one, fact);
  g_autofree char *second = text_of (other, fact);

  return g_str_equal (first, second) ? NULL
                                     : g_strdup_printf ("%s is %s in one and %s in the other", fact, first, second);
}

char *
gst_mc_shard_facts_differ (const GstMcSchema *one, const GstMcSchema *other)
{
  if (g_str_equal (gst_mc_schema_text (one, "job"), gst_mc_schema_text (other, "job")))
    return contrast (one, other, "shards");

  char *difference = contrast (one, other, "software");
  for (int i = 0; difference == NULL && i < gst_structure_n_fields (one->facts); i++)
    if (matters (gst_structure_nth_field_name (one->facts, i)))
      difference = contrast (one, other, gst_structure_nth_field_name (one->facts, i));
  return difference != NULL ? difference
                            : g_strdup ("an input file differs, or only one was given some setting or element");
}

static double
real_of (const GstMcSchema *schema, const char *fact)
{
  double real = NAN;

  gst_structure_get_double (schema->facts, fact, &real);
  return real;
}

void
gst_mc_shard_facts_add (GstMcSchema *whole, const GstMcSchema *shard)
{
  const double best = real_of (whole, "best_energy");
  const double own = real_of (shard, "best_energy");
  const gboolean is_better =
      own < best
      || (own == best && gst_mc_schema_count (shard, "best_read") < gst_mc_schema_count (whole, "best_read"));

  for (gsize i = 0; i < G_N_ELEMENTS (totals); i++) {
    if (gst_structure_has_field_typed (whole->facts, totals[i], G_TYPE_DOUBLE))
      gst_mc_schema_set_real (whole, totals[i], real_of (whole, totals[i]) + real_of (shard, totals[i]));
    else if (gst_structure_has_field (whole->facts, totals[i]))
      gst_mc_schema_set_count (whole, totals[i],
                               gst_mc_schema_count (whole, totals[i]) + gst_mc_schema_count (shard, totals[i]));
  }
  for (gsize i = 0; is_better && i < G_N_ELEMENTS (of_best_read); i++)
    if (gst_structure_has_field (shard->facts, of_best_read[i]))
      gst_structure_set_value (whole->facts, of_best_read[i], gst_structure_get_value (shard->facts, of_best_read[i]));
}

static gboolean
is_not_of_a_shard (GQuark field, GValue *value G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
  return !g_regex_match_simple ("^(shards?|first_sample|shared_rows|time_to_solution|seconds_to_target)$|\\.shard$",
                                g_quark_to_string (field), G_REGEX_RAW, 0);
}

void
gst_mc_shard_facts_finish (GstMcSchema *whole, guint64 units)
{
  gst_structure_remove_fields (whole->facts, "endless", "sequential", "default", NULL);
  if (gst_mc_schema_count (whole, "shards") <= 1)
    return;
  gst_mc_schema_set_count (whole, "merged_shards", gst_mc_schema_count (whole, "shards"));
  gst_mc_schema_set_real (whole, "shard_seconds", real_of (whole, "seconds"));
  gst_mc_schema_set_count (whole, "samples_per_problem", units);
  gst_mc_schema_set_count (whole, "samples", units * MAX (1, gst_mc_schema_count (whole, "problems")));
  gst_structure_filter_and_map_in_place (whole->facts, is_not_of_a_shard, NULL);
  if (gst_structure_has_field (whole->facts, "successes")) {
    const McEstimate share = mc_proportion (gst_mc_schema_count (whole, "successes"), units);
    gst_mc_schema_set_real (whole, "success_probability", share.value);
    gst_mc_schema_set_real (whole, "success_probability_error", share.error);
  }
}
