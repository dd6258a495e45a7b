/* histmerge: adds up the histograms of a job's shards into that of one run.
 *
 *   gst-launch-1.0 histmerge location='part-*.h5' ! histsink location=out.h5
 */
#include "elements/base/creator.h"
#include "elements/formats/h5sums.h"
#include "elements/formats/shardfiles.h"
#include "elements/results/elements.h"

typedef struct {
  GstMcCreator creator;
  const char *location;
  GstMcShardFiles shards;
  GPtrArray *sums; /* of each problem */
  McIntegralTotals integral;
} Merger;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("location", GST_MC_TEXT, Merger, location, NULL,
                  "The shards' files from histsink, as in part-*.h5; it must be set", .names_file = TRUE,
                  .is_required = TRUE),
  {},
};

static gboolean
start (gpointer element, GError **error)
{
  Merger *self = element;
  const GstMcSchema *whole = &self->shards.whole;

  self->creator.is_uncut = TRUE;
  if (!gst_mc_shard_files_open (&self->shards, self->location, GST_MC_HISTOGRAM, error))
    return FALSE;
  return self->shards.files->len > 1 || !g_str_equal (gst_mc_schema_text (whole, "over"), "problems")
         || mc_fail (error, MC_ERROR_INPUT, "%s is a whole run, already averaged over its problems", self->location);
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Merger *self = element;
  const GstMcSchema *whole = &self->shards.whole;

  gst_mc_schema_derive (schema, whole, GST_MC_HISTOGRAM);
  gst_mc_creator_plan (&self->creator, gst_mc_schema_count (whole, "samples_per_problem"), 0);
  self->creator.own_problems = MAX (1, gst_mc_schema_count (whole, "problems"));
  return gst_mc_stage_keep_order (schema, error);
}

/* Each file is opened once, whatever the number of problems. */
static gboolean
add_up (Merger *self, GError **error)
{
  const GstMcColumn *key = gst_mc_schema_find (&self->shards.whole, "key");

  g_clear_pointer (&self->sums, g_ptr_array_unref);
  self->sums = g_ptr_array_new_with_free_func ((GDestroyNotify) mc_sums_free);
  self->integral = (McIntegralTotals){};
  for (guint i = 0; i < self->shards.files->len; i++) {
    const GstMcH5Result *file = gst_mc_shard_files_get (&self->shards, i, error);

    if (file == NULL || !gst_mc_h5_add_integral (file, &self->integral, error))
      return FALSE;
    for (guint problem = 0; problem < self->creator.own_problems; problem++) {
      if (i == 0)
        g_ptr_array_add (self->sums,
                         mc_sums_new (key != NULL ? (int) (gst_mc_column_bytes (key) / sizeof (uint32_t)) : 0));
      if (!mc_may_continue (&self->creator.stage.stop, error)
          || !gst_mc_h5_add_sums (file, &self->shards.whole, problem, self->sums->pdata[problem], error))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
prepare (gpointer element, GstBuffer *problem, GError **error)
{
  return gst_mc_shard_files_read_problem (&((Merger *) element)->shards, problem, error);
}

static gboolean
work_ahead (gpointer element, guint64 first G_GNUC_UNUSED, guint64 *ready G_GNUC_UNUSED, GError **error)
{
  Merger *self = element;
  return self->creator.problems_done > 0 || add_up (self, error);
}

/* A file from before the raw sums of integrals were kept has only the estimate. */
static void
pass_on_integral (const Merger *self, GstMcTable *table)
{
  const GstStructure *facts = self->shards.whole.facts;
  McIntegralEstimate estimate = { .is_doubtful = gst_mc_schema_count (&self->shards.whole, "error_is_doubtful") != 0 };

  if (self->integral.count > 0) {
    estimate = mc_integral_totals_estimate (&self->integral);
    gst_mc_counters_set_text (&table->counters, "error_method", mc_integral_error_method (&self->integral));
    table->memo = gst_mc_memo_new ("integral", &self->integral, sizeof self->integral);
  } else if (!gst_structure_get_double (facts, "integral", &estimate.value)
             || !gst_structure_get_double (facts, "integral_error", &estimate.error)) {
    return;
  }
  gst_mc_counters_set_real (&table->counters, "integral", estimate.value);
  gst_mc_counters_set_real (&table->counters, "integral_error", estimate.error);
  gst_mc_counters_set_count (&table->counters, "error_is_doubtful", estimate.is_doubtful);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error G_GNUC_UNUSED)
{
  Merger *self = element;
  g_autoptr (McSums) sums = g_steal_pointer (&self->sums->pdata[gst_mc_table_problem_index (table)]);

  gst_mc_increment_fill (table, &self->shards.whole, sums);
  pass_on_integral (self, table);
  return TRUE;
}

static void
stop (gpointer element)
{
  Merger *self = element;

  g_clear_pointer (&self->sums, g_ptr_array_unref);
  gst_mc_shard_files_clear (&self->shards);
}

const GstMcInfo gst_mc_histmerge = {
  .name = "histmerge",
  .summary = "Adds up the histograms of a job's shards into that of one run",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Merger),
  .gives = GST_MC_HISTOGRAM,
  .settings = settings,
  .adds_columns = TRUE,
  .start = start,
  .describe = describe,
  .prepare = prepare,
  .work_ahead = work_ahead,
  .process = process,
  .stop = stop,
};
