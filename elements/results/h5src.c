/* h5src: reads back a table that h5sink wrote, with its problems.
 *
 *   gst-launch-1.0 h5src location=shots.h5 ! histreduce bins=pair ! histsink location=pairs.h5
 */
#include "elements/base/creator.h"
#include "elements/formats/h5result.h"
#include "elements/results/elements.h"

typedef struct {
  GstMcCreator creator;
  const char *location;
  GstMcH5Result *result;
  GstMcSchema table, problem;
} Source;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("location", GST_MC_TEXT, Source, location, NULL, "A file from h5sink"),
  GST_MC_SETTINGS (Source, creator, gst_mc_creator_settings),
  { 0 },
};

static gboolean
start (gpointer element, GError **error)
{
  Source *self = element;

  if (self->location == NULL)
    return mc_fail (error, MC_ERROR_SETTING, "location is not set");
  self->result = gst_mc_h5_result_open (self->location, &self->table, &self->problem, error);
  return self->result != NULL;
}

/* A partial file has fewer samples than were asked for. */
static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error G_GNUC_UNUSED)
{
  Source *self = element;
  const guint64 samples = gst_mc_schema_count (&self->table, "samples");
  const guint64 each = MAX (1, MIN (samples, gst_mc_schema_count (&self->table, "samples_per_problem")));

  gst_mc_schema_derive (schema, &self->table, GST_MC_TABLE);
  gst_mc_creator_plan (&self->creator, each, 0);
  self->creator.stage.host_seconds = (double) gst_mc_schema_bytes (schema) * GST_MC_FILE_SECONDS_PER_BYTE;
  self->creator.own_problems = (samples + each - 1) / each;
  gst_mc_schema_set_count (schema, "problems", self->creator.own_problems);
  return TRUE;
}

static gboolean
prepare (gpointer element, GstBuffer *problem, GError **error)
{
  Source *self = element;
  GstMcTable *table = gst_mc_table_of (problem);
  const guint64 each = gst_mc_schema_count (&self->table, "samples_per_problem");

  self->creator.units = MIN (each, gst_mc_schema_count (&self->table, "samples") - table->first * each);
  if (!gst_mc_table_extend (problem, &self->problem, error))
    return FALSE;
  for (const GstMcColumn *column = table->columns; column < table->columns + table->count; column++)
    if (!gst_mc_h5_result_read_input (self->result, column, table->first, gst_mc_table_write (table, column->name),
                                      error))
      return FALSE;
  return TRUE;
}

/* Kernels index by modes without checking them, and a file may have been edited. */
static gboolean
check_modes (const Source *self, const GstMcColumn *column, const gint32 *modes, gsize rows, GError **error)
{
  const gint64 least =
      *gst_mc_schema_text (&self->table, "imperfect") != '\0' || gst_mc_schema_count (&self->table, "lossy") ? -1 : 0;
  const gint64 end = (gint64) gst_mc_schema_count (&self->table, "modes");
  const gsize count = rows * gst_mc_column_width (column);

  for (gsize i = 0; i < count; i++)
    if (column->type != MC_INT32 || modes[i] < least || modes[i] >= end)
      return mc_fail (error, MC_ERROR_INPUT, "%s: /table/modes holds something other than modes from 0 to %d",
                      self->location, (int) end - 1);
  return TRUE;
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const Source *self = element;

  for (const GstMcColumn *column = table->columns; column < table->columns + table->count; column++) {
    gpointer values = gst_mc_table_stage (table, column->name, error);
    if (values == NULL
        || !gst_mc_h5_result_read_rows (self->result, column, gst_mc_table_problem_index (table), table->first,
                                        table->rows, values, error)
        || (g_str_equal (column->name, "modes") && !check_modes (self, column, values, table->rows, error))
        || !gst_mc_table_commit (table, column->name, error))
      return FALSE;
  }
  return TRUE;
}

static void
stop (gpointer element)
{
  Source *self = element;

  g_clear_pointer (&self->result, gst_mc_h5_result_free);
  gst_mc_schema_clear (&self->table);
  gst_mc_schema_clear (&self->problem);
}

const GstMcInfo gst_mc_h5src = {
  .name = "h5src",
  .summary = "Reads back a table that h5sink wrote, with its problems",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Source),
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = start,
  .describe = describe,
  .prepare = prepare,
  .process = process,
  .stop = stop,
};
