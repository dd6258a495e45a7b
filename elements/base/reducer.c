#include "elements/base/reducer.h"

#define LEAST_INTERVAL (G_USEC_PER_SEC / 4)
/* A large histogram is handed over less often, so that it costs a few percent of the time. */
#define INTERVAL_PER_BYTE 0.02

GstMcReducer *
gst_mc_reducer_new (GstMcBins *bins, const GstMcSchema *rows, GstMcSchema *histogram, GError **error)
{
  GstMcReducer *reducer = g_new0 (GstMcReducer, 1);

  reducer->histogram = histogram;
  if (gst_mc_bins_resolve (bins, rows, &reducer->binning, histogram, error))
    return reducer;
  gst_mc_reducer_free (reducer);
  return NULL;
}

void
gst_mc_reducer_reset (GstMcReducer *reducer)
{
  g_clear_pointer (&reducer->tally, mc_tally_free);
  gst_clear_buffer (&reducer->problem);
  g_clear_pointer (&reducer->memo, g_variant_unref);
  reducer->units = 0;
  reducer->due = 0;
  reducer->has_concluded = FALSE;
}

void
gst_mc_reducer_free (GstMcReducer *reducer)
{
  gst_mc_reducer_reset (reducer);
  g_free ((gpointer) reducer->binning.group_of_mode);
  g_free (reducer);
}

gboolean
gst_mc_reducer_continues (const GstMcReducer *reducer, const GstMcTable *table)
{
  return table->problem == reducer->problem && table->first == reducer->first + reducer->units;
}

static void
schedule (GstMcReducer *reducer, gsize bins)
{
  const double bytes = (double) bins * (double) gst_mc_schema_bytes (reducer->histogram);
  /* Merging looks every key up, which is far slower than adding numbered bins. */
  const double interval = bytes * INTERVAL_PER_BYTE * (mc_binning_key_words (&reducer->binning) > 0 ? 4 : 1);

  reducer->due = g_get_monotonic_time () + (gint64) MAX (LEAST_INTERVAL, interval);
}

gboolean
gst_mc_reducer_admit (GstMcReducer *reducer, const GstMcTable *table, GError **error)
{
  if (reducer->tally == NULL && reducer->collect == NULL) {
    reducer->tally = mc_tally_new (&table->device, &reducer->binning,
                                   gst_mc_schema_count (reducer->histogram, "samples_per_problem"), error);
    if (reducer->tally == NULL)
      return FALSE;
  }
  if (reducer->due == 0)
    schedule (reducer, 0);
  if (reducer->units == 0) {
    gst_buffer_replace (&reducer->problem, table->problem);
    reducer->first = table->first;
    reducer->counters.count = 0;
  }
  reducer->units += table->units;
  g_clear_pointer (&reducer->memo, g_variant_unref);
  reducer->memo = table->memo != NULL ? g_variant_ref (table->memo) : NULL;
  gst_mc_counters_merge (&reducer->counters, &table->counters);
  return TRUE;
}

static McSums *
collect (GstMcReducer *reducer, GError **error)
{
  g_autoptr (McSums) sums = mc_sums_new (mc_binning_key_words (&reducer->binning));

  sums->bins = sums->key_words == 0 ? (gsize) mc_binning_bins (&reducer->binning) : 0;
  sums->moments = g_new0 (McMoments, sums->bins);
  if (!reducer->collect (reducer->collector, sums, &reducer->counters, error))
    return NULL;
  sums->totals = (McTotals){ (double) sums->totals.rows, (double) sums->totals.rows, 1, sums->totals.rows };
  return g_steal_pointer (&sums);
}

gboolean
gst_mc_reducer_is_due (const GstMcReducer *reducer)
{
  return g_get_monotonic_time () >= reducer->due;
}

void
gst_mc_increment_fill (GstMcTable *increment, const GstMcSchema *histogram, McSums *sums)
{
  increment->rows = sums->bins;
  increment->totals = sums->totals;
  if (sums->key_words > 0)
    gst_mc_table_take (increment->owner, gst_mc_schema_find (histogram, "key"), g_steal_pointer (&sums->keys));
  gst_mc_table_take (increment->owner, &gst_mc_moments_column, g_steal_pointer (&sums->moments));
  if (sums->counts != NULL)
    gst_mc_table_take (increment->owner, &gst_mc_counts_column, g_steal_pointer (&sums->counts));
}

gboolean
gst_mc_reducer_drain (GstMcReducer *reducer, GstBuffer **increment, GError **error)
{
  *increment = NULL;
  if (reducer->units == 0)
    return TRUE;
  g_autoptr (McSums) sums =
      reducer->collect != NULL ? collect (reducer, error) : mc_tally_drain (reducer->tally, error);
  if (sums == NULL)
    return FALSE;

  *increment = gst_mc_table_new (mc_device_host (), reducer->problem, reducer->first, reducer->units);
  gst_mc_table_of (*increment)->counters = reducer->counters;
  gst_mc_table_of (*increment)->memo = g_steal_pointer (&reducer->memo);
  gst_mc_increment_fill (gst_mc_table_of (*increment), reducer->histogram, sums);
  reducer->units = 0;
  schedule (reducer, sums->bins);
  return TRUE;
}

McSums
gst_mc_increment_sums (const GstMcTable *increment)
{
  const GstMcColumn *key = gst_mc_table_column (increment, "key");

  return (McSums){ .key_words = key == NULL ? 0 : (int) (gst_mc_column_bytes (key) / sizeof (uint32_t)),
                   .bins = increment->rows,
                   .keys = (uint32_t *) gst_mc_table_read (increment, "key"),
                   .moments = (McMoments *) gst_mc_table_read (increment, "moments"),
                   .counts = (uint64_t *) gst_mc_table_read (increment, "counts"),
                   .totals = increment->totals };
}
