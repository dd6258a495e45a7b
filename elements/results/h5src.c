/* h5src: reads back a table that h5sink wrote, with its problems, or joins those of a job's shards.
 *
 *   gst-launch-1.0 h5src location=shots.h5 ! histreduce bins=pair ! histsink location=pairs.h5
 */
#include "elements/base/creator.h"
#include "elements/formats/shardfacts.h"
#include "elements/formats/shardfiles.h"
#include "elements/results/elements.h"

typedef struct {
  GstMcCreator creator;
  const char *location;
  GstMcShardFiles shards;
  guint64 end; /* of this element's own shard */
} Source;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("location", GST_MC_TEXT, Source, location, NULL,
                  "A file from h5sink, or those of all shards, as in part-*.h5", .names_file = TRUE,
                  .is_required = TRUE),
  GST_MC_SETTINGS (Source, creator, gst_mc_creator_settings),
  {},
};

static gboolean
start (gpointer element, GError **error)
{
  Source *self = element;

  return gst_mc_shard_files_open (&self->shards, self->location, GST_MC_TABLE, error);
}

/* A partial file has fewer samples than were asked for. */
static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Source *self = element;
  const GstMcSchema *table = &self->shards.whole;
  const guint64 samples = gst_mc_schema_count (table, "samples");
  const guint64 each = MAX (1, MIN (samples, gst_mc_schema_count (table, "samples_per_problem")));
  const int part = gst_mc_columns_find (table->columns, table->count, "permanent_part");

  gst_mc_schema_derive (schema, table, GST_MC_TABLE);
  if (part >= 0)
    schema->columns[part].name = "permanent";
  gst_mc_creator_plan (&self->creator, each, 0);
  gst_mc_shard_facts_divide (schema);
  self->end = self->creator.units;
  self->creator.stage.host_seconds = (double) gst_mc_schema_bytes (schema) * GST_MC_FILE_SECONDS_PER_BYTE;
  self->creator.own_problems = (samples + each - 1) / each;
  gst_mc_schema_set_count (schema, "problems", self->creator.own_problems);
  return self->creator.shard.count == 1 || samples % each == 0
         || mc_fail (error, MC_ERROR_SETTING, "%s is unfinished, and cannot be split into shards", self->location);
}

static gboolean
prepare (gpointer element, GstBuffer *problem, GError **error)
{
  Source *self = element;
  const guint64 before =
      gst_mc_table_of (problem)->first * gst_mc_schema_count (&self->shards.whole, "samples_per_problem");

  self->creator.units = MIN (self->end, gst_mc_schema_count (&self->shards.whole, "samples") - before);
  return gst_mc_shard_files_read_problem (&self->shards, problem, error);
}

/* The file that has a row. */
static guint
file_of (const Source *self, guint64 row)
{
  const GstMcShardFile *files = (const GstMcShardFile *) self->shards.files->data;
  guint index = self->shards.share_rows || files[self->shards.open_index].first > row ? 0 : self->shards.open_index;

  while (row >= files[index].first + files[index].units)
    index++;
  return index;
}

/* A slice stays within one file. */
static gboolean
work_ahead (gpointer element, guint64 first, guint64 *ready, GError **error G_GNUC_UNUSED)
{
  const Source *self = element;
  const GstMcShardFile *file = &g_array_index (self->shards.files, GstMcShardFile, file_of (self, first));

  *ready = MIN (*ready, file->first + file->units - first);
  return TRUE;
}

static gboolean
read_rows (Source *self, guint index, const GstMcColumn *column, const GstMcTable *table, gpointer values,
           GError **error)
{
  const GstMcH5Result *result = gst_mc_shard_files_get (&self->shards, index, error);
  const guint64 first = table->first - g_array_index (self->shards.files, GstMcShardFile, index).first;

  return result != NULL
         && gst_mc_h5_result_read_rows (result, column, gst_mc_table_problem_index (table), first, table->rows, values,
                                        error);
}

static gboolean
add_parts (Source *self, const GstMcColumn *column, const GstMcTable *table, double *sums, GError **error)
{
  const gsize count = table->rows * gst_mc_column_bytes (column) / sizeof *sums;
  g_autofree double *parts = g_malloc_n (table->rows, gst_mc_column_bytes (column));

  for (guint index = 1; index < self->shards.files->len; index++) {
    if (!mc_may_continue (&self->creator.stage.stop, error) || !read_rows (self, index, column, table, parts, error))
      return FALSE;
    for (gsize i = 0; i < count; i++)
      sums[i] += parts[i];
  }
  return TRUE;
}

/* Kernels index by modes without checking them, and a file may have been edited. */
static gboolean
check_modes (const Source *self, const GstMcColumn *column, const gint32 *modes, gsize rows, GError **error)
{
  const gint64 least = *gst_mc_schema_text (&self->shards.whole, "imperfect") != '\0'
                               || gst_mc_schema_count (&self->shards.whole, "lossy")
                           ? -1
                           : 0;
  const gint64 end = (gint64) gst_mc_schema_count (&self->shards.whole, "modes");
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
  Source *self = element;

  for (int i = 0; i < table->count; i++) {
    const GstMcColumn *stored = &self->shards.whole.columns[i];
    gpointer values = gst_mc_table_stage (table, table->columns[i].name, error);

    if (values == NULL || !read_rows (self, file_of (self, table->first), stored, table, values, error)
        || (g_str_equal (stored->name, "modes") && !check_modes (self, stored, values, table->rows, error))
        || (g_str_equal (stored->name, "permanent_part") && self->shards.share_rows
            && !add_parts (self, stored, table, values, error))
        || !gst_mc_table_commit (table, table->columns[i].name, error))
      return FALSE;
  }
  return TRUE;
}

static void
stop (gpointer element)
{
  gst_mc_shard_files_clear (&((Source *) element)->shards);
}

const GstMcInfo gst_mc_h5src = {
  .name = "h5src",
  .summary = "Reads back a table that h5sink wrote, or joins those of a job's shards",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Source),
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = start,
  .describe = describe,
  .prepare = prepare,
  .work_ahead = work_ahead,
  .process = process,
  .stop = stop,
};
