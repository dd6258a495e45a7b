/* h5sink: writes a table, a dataset for each column, or the problems themselves.
 *
 *   gst-launch-1.0 unitarysrc ! modesampler p=4 samples=10 ! gather ! ryser \
 *     ! h5sink columns=modes,permanent location=out.h5
 */
#include "elements/base/load.h"
#include "elements/formats/blocked.h"
#include "elements/results/elements.h"
#include "elements/results/statewriter.h"

/* Rough, and only to keep slices short. */
#define TEXT_SECONDS_PER_BYTE 3e-8

typedef struct {
  GstMcSink sink;
  const char *names;
  int layout;
  GstMcSchema kept; /* has no facts */
} TableSink;

static const GstMcSetting settings[] = {
  GST_MC_LOCATION_SETTING,
  GST_MC_CHECKPOINT_SETTING,
  GST_MC_SETTING ("columns", GST_MC_TEXT, TableSink, names, NULL,
                  "The columns to write, as in modes,weight; unset, all"),
  GST_MC_LAYOUT_SETTING (TableSink),
  {},
};

static gboolean
start (gpointer element, GError **error G_GNUC_UNUSED)
{
  TableSink *self = element;

  self->sink.is_raw = gst_mc_is_blocked (self->layout, self->sink.location);
  return TRUE;
}

static gboolean
has_state (const GstMcSchema *schema)
{
  return schema->kind == GST_MC_PROBLEM && gst_mc_schema_find (schema, "state") != NULL;
}

static gboolean
choose_columns (TableSink *self, const GstMcSchema *schema, GError **error)
{
  g_auto (GStrv) names = gst_mc_split_list (self->names);

  if (schema->kind != GST_MC_TABLE || names[0] == NULL)
    return mc_fail (error, MC_ERROR_SETTING, "columns=%s: must name columns of a table", self->names);
  self->kept.count = 0;
  for (char **name = names; *name != NULL; name++) {
    const GstMcColumn *column = gst_mc_schema_require (schema, *name, NULL, error);
    if (column == NULL)
      return FALSE;
    if (gst_mc_schema_find (&self->kept, *name) == NULL)
      self->kept.columns[self->kept.count++] = *column;
  }
  return TRUE;
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  TableSink *self = element;
  const GstMcOutput *output = &self->sink.output;

  if (self->sink.is_raw && !has_state (schema))
    return mc_fail (error, MC_ERROR_INPUT, "qsim's layout is only for states");
  if (output->text != NULL && gst_mc_schema_count (schema, "shared_rows"))
    return mc_fail (error, MC_ERROR_SETTING, "h5src adds up the shards' parts only from HDF5; end the location in .h5");
  self->kept = *schema;
  self->kept.facts = NULL;
  if (self->names != NULL && !choose_columns (self, schema, error))
    return FALSE;
  const double bytes = (double) gst_mc_schema_bytes (&self->kept);
  self->sink.seconds_per_row = output->text != NULL ? (bytes + (double) output->modes / 4) * TEXT_SECONDS_PER_BYTE
                                                    : bytes * GST_MC_FILE_SECONDS_PER_BYTE;
  return TRUE;
}

/* As text, a problem has a line for each step along its first column's first axis: that column alone if it is a
 * matrix, and otherwise with the lists that run beside it. */
static gboolean
write_problem (GstMcOutput *output, const GstMcTable *problem, GError **error)
{
  const GstMcColumn *first = &problem->columns[0];
  GstMcColumn line[GST_MC_MAX_COLUMNS];
  gconstpointer values[GST_MC_MAX_COLUMNS];
  int count = 0;

  for (const GstMcColumn *column = first; column < first + problem->count; column++) {
    if (column == first
        || (gst_mc_column_rank (first) == 1 && g_strcmp0 (column->axes[0].name, first->axes[0].name) == 0)) {
      line[count] = (GstMcColumn){ column->name, column->type, { column->axes[1] } };
      values[count++] = gst_mc_table_read (problem, column->name);
    }
  }
  return output->text == NULL
         || gst_mc_output_lines (output, problem->first, count, line, values, first->axes[0].length, error);
}

static void
label_text (GstMcOutput *output, const GstMcTable *table)
{
  const GstMcTable *problem = table->problem != NULL ? gst_mc_table_of (table->problem) : NULL;
  const GstMcColumn *labels = problem != NULL ? gst_mc_table_column (problem, "labels") : NULL;

  if (output->text != NULL && labels != NULL && (labels->type == MC_INT64 || labels->type == MC_TEXT))
    gst_mc_text_writer_label (output->text, labels, gst_mc_table_read (problem, "labels"));
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  TableSink *self = element;
  GstMcOutput *output = &self->sink.output;
  const gsize rows_per_problem = gst_mc_schema_count (&self->sink.schema, "samples_per_problem");
  gconstpointer values[GST_MC_MAX_COLUMNS] = {};

  if (has_state (&self->kept))
    return gst_mc_state_write (&self->sink, table, error);
  if (self->kept.kind == GST_MC_PROBLEM)
    return write_problem (output, table, error);
  for (int i = 0; i < self->kept.count; i++) {
    values[i] = gst_mc_table_fetch (table, self->kept.columns[i].name, error);
    if (values[i] == NULL)
      return FALSE;
  }
  label_text (output, table);
  self->sink.arrival = g_get_monotonic_time ();
  for (int i = 0; i < self->kept.count; i++) {
    const GstMcColumn *column = &self->kept.columns[i];
    const GstMcColumn shape = gst_mc_column_stack (column, "sample", rows_per_problem);

    if (!gst_mc_output_array (output, "table", &shape, values[i], table->rows * gst_mc_column_width (column), error))
      return FALSE;
  }
  return output->text == NULL
         || gst_mc_output_lines (output, gst_mc_table_problem_index (table), self->kept.count, self->kept.columns,
                                 values, table->rows, error);
}

const GstMcInfo gst_mc_h5sink = {
  .name = "h5sink",
  .summary = "Writes the rows of a table, or a state, unitary or model, to HDF5 or text",
  .base = gst_mc_sink_get_type,
  .size = sizeof (TableSink),
  .takes = GST_MC_TABLE | GST_MC_PROBLEM,
  .settings = settings,
  .start = start,
  .describe = describe,
  .process = process,
};
