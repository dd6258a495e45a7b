#include "elements/base/app.h"
#include "elements/base/table.h"
#include "kernels/histogram/estimate.h"

/**
 * gst_mc_push_array:
 * @appsrc: an appsrc that is linked to unitarysrc, matrixsrc, isingsrc or statesrc, and is paused or playing
 * @data: (array length=size): the entries in row-major order, which are copied
 * @size: their bytes
 * @type: NumPy's name for their type, such as complex128
 * @shape: (array length=rank): the length of each axis
 * @rank: the number of axes
 *
 * Sends a whole array, and ends the stream. What is wrong with the array is an error on the bus.
 *
 * Returns: whether the appsrc took it
 */
gboolean
gst_mc_push_array (GstElement *appsrc, const guint8 *data, gsize size, const char *type, const gsize *shape, gsize rank)
{
  g_autoptr (GstCaps) caps = gst_caps_new_simple (GST_MC_ARRAY_TYPE, "type", G_TYPE_STRING, type, NULL);
  g_autoptr (GstBuffer) buffer = size > 0 ? gst_buffer_new_memdup (data, size) : gst_buffer_new ();
  GstFlowReturn flow = GST_FLOW_ERROR;
  GValue lengths = G_VALUE_INIT;

  g_value_init (&lengths, GST_TYPE_ARRAY);
  for (gsize axis = 0; axis < rank; axis++) {
    GValue length = G_VALUE_INIT;
    g_value_set_uint64 (g_value_init (&length, G_TYPE_UINT64), shape[axis]);
    gst_value_array_append_and_take_value (&lengths, &length);
  }
  gst_structure_take_value (gst_caps_get_structure (caps, 0), "shape", &lengths);
  g_object_set (appsrc, "caps", caps, NULL);
  g_signal_emit_by_name (appsrc, "push-buffer", buffer, &flow);
  if (flow == GST_FLOW_OK)
    g_signal_emit_by_name (appsrc, "end-of-stream", &flow);
  return flow == GST_FLOW_OK;
}

static GstMcTable *
table_of (GstSample *sample)
{
  return sample != NULL && gst_sample_get_buffer (sample) != NULL ? gst_mc_table_of (gst_sample_get_buffer (sample))
                                                                  : NULL;
}

/* The rows' own column, or else their problem's. */
static const GstMcColumn *
find_column (const GstMcTable **table, const char *name, GError **error)
{
  GstMcSchema own = { .count = (*table)->count };
  const GstMcTable *problem = (*table)->problem != NULL ? gst_mc_table_of ((*table)->problem) : NULL;

  if (gst_mc_table_column (*table, name) == NULL && problem != NULL && gst_mc_table_column (problem, name) != NULL)
    *table = problem;
  memcpy (own.columns, (*table)->columns, sizeof own.columns);
  if (gst_mc_table_column (*table, name) == NULL && gst_mc_schema_require (&own, name, NULL, error) == NULL)
    g_prefix_error (error, "the application ");
  return gst_mc_table_column (*table, name);
}

/* As NumPy keeps bytes: each text is padded with zeros to the length of the longest. */
static GBytes *
pad_texts (const char *const *texts, gsize count, const char **type)
{
  gsize longest = 1;

  for (gsize i = 0; i < count; i++)
    longest = MAX (longest, strlen (texts[i]));
  g_autofree char *name = g_strdup_printf ("S%zu", longest);
  char *padded = g_malloc0_n (count, longest);

  for (gsize i = 0; i < count; i++)
    memcpy (padded + i * longest, texts[i], strlen (texts[i]));
  if (type != NULL)
    *type = g_intern_string (name);
  return g_bytes_new_take (padded, count * longest);
}

/**
 * gst_mc_read_column:
 * @sample: from an appsink
 * @name: a column of its rows, or of the problem that they came from
 * @type: (out) (optional) (transfer none): NumPy's name for the type of the values
 * @shape: (out) (optional) (array length=rank) (transfer full): the length of each axis, beginning with the rows
 * @rank: (out) (optional): the number of axes
 * @error: set if there is no such column, or the device fails
 *
 * Returns: (transfer full): the values in row-major order, on the host
 */
GBytes *
gst_mc_read_column (GstSample *sample, const char *name, const char **type, gsize **shape, gsize *rank, GError **error)
{
  const GstMcTable *table = table_of (sample);

  if (table == NULL) {
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "the sample is not the output of a Monte Carlo element");
    return NULL;
  }
  const GstMcColumn *column = find_column (&table, name, error);
  gconstpointer values = column != NULL ? gst_mc_table_fetch (table, name, error) : NULL;
  if (values == NULL)
    return NULL;

  const GstMcColumn whole = gst_mc_column_stack (column, "row", table->rows);
  if (type != NULL)
    *type = mc_type_name (column->type);
  if (rank != NULL)
    *rank = gst_mc_column_rank (&whole);
  if (shape != NULL)
    *shape = g_new (gsize, GST_MC_MAX_AXES);
  for (int axis = 0; shape != NULL && axis < GST_MC_MAX_AXES; axis++)
    (*shape)[axis] = whole.axes[axis].length;
  if (column->type == MC_TEXT)
    return pad_texts (values, gst_mc_column_width (&whole), type);
  return g_bytes_new_with_free_func (values, gst_mc_column_bytes (&whole), (GDestroyNotify) gst_buffer_unref,
                                     gst_buffer_ref (table->owner));
}

/**
 * gst_mc_read_facts:
 * @sample: from an appsink
 *
 * Returns: (transfer full) (nullable): what a result file has as attributes, with the totals of this sample alone, and
 * its `problem_index`; or nothing for a sample that is not ours
 */
GstStructure *
gst_mc_read_facts (GstSample *sample)
{
  const GstMcTable *table = table_of (sample);
  g_auto (GstMcSchema) schema = {};

  if (table == NULL || gst_sample_get_caps (sample) == NULL
      || !gst_mc_schema_from_caps (&schema, gst_sample_get_caps (sample), GST_MC_ANY_KIND, NULL))
    return NULL;
  if (table->problem != NULL)
    gst_mc_counters_record (&gst_mc_table_of (table->problem)->counters, &schema);
  gst_mc_counters_record (&table->counters, &schema);
  gst_mc_schema_set_count (&schema, "samples", table->units);
  if (gst_mc_schema_count (&schema, "stopped_early"))
    gst_mc_schema_set_count (&schema, "samples_per_problem", table->first + table->units);
  if (table->totals.rows > 0 && !gst_mc_schema_count (&schema, "exact")) {
    gst_mc_schema_set_real (&schema, "mean_weight", table->totals.w / (double) table->totals.rows);
    gst_mc_schema_set_real (&schema, "effective_sample_size", mc_effective_sample_size (&table->totals));
  }
  gst_mc_schema_set_count (&schema, "problem_index",
                           schema.kind == GST_MC_PROBLEM ? table->first : gst_mc_table_problem_index (table));
  return g_steal_pointer (&schema.facts);
}
