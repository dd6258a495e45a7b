#include "elements/formats/shardfiles.h"
#include "elements/base/shard.h"
#include "elements/formats/shardfacts.h"

#include <glob.h>

#define MOST_NAMED 10

static GStrv
find_files (const char *pattern, GError **error)
{
  g_autofree char *starred = gst_mc_name_with (pattern, "*");
  glob_t found = {};

  if (g_file_test (pattern, G_FILE_TEST_EXISTS) || strpbrk (starred, "*?[") == NULL)
    return g_strdupv ((char *[]){ (char *) pattern, NULL });
  GStrv names = glob (starred, 0, NULL, &found) == 0 ? g_strdupv (found.gl_pathv) : NULL;
  globfree (&found);
  if (names == NULL)
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "no file matches %s", pattern);
  return names;
}

static void
clear_file (gpointer file)
{
  g_free (((GstMcShardFile *) file)->location);
}

static gboolean
same_columns (const GstMcSchema *one, const GstMcSchema *other)
{
  gboolean same = one->count == other->count;

  for (int i = 0; same && i < one->count; i++)
    same = one->columns[i].name == other->columns[i].name && one->columns[i].type == other->columns[i].type
           && gst_mc_column_width (&one->columns[i]) == gst_mc_column_width (&other->columns[i]);
  return same;
}

static gboolean
check_fits (const GstMcShardFiles *shards, const char *first, const char *name, const GstMcSchema *own, GError **error)
{
  g_autofree char *difference = gst_mc_shard_facts_differ (&shards->whole, own);

  if (difference != NULL)
    return mc_fail (error, MC_ERROR_INPUT, "%s and %s are not shards of one job: %s", first, name, difference);
  return same_columns (&shards->whole, own)
         || mc_fail (error, MC_ERROR_INPUT, "%s and %s have different columns", first, name);
}

static gboolean
enter (GstMcShardFiles *shards, const char *name, const GstMcSchema *own, gboolean is_alone, GError **error)
{
  const guint64 count = MAX (1, gst_mc_schema_count (own, "shards"));
  const guint64 index = gst_mc_schema_count (own, "shard");

  if (count == 1 && !is_alone)
    return mc_fail (error, MC_ERROR_INPUT, "%s is a whole run, not a shard", name);
  if (!gst_mc_schema_count (own, "complete") && (count > 1 || shards->kind == GST_MC_HISTOGRAM))
    return mc_fail (error, MC_ERROR_INPUT, "%s is unfinished; run its line again", name);
  if (index >= count || count > GST_MC_MAX_SHARDS)
    return mc_fail (error, MC_ERROR_INPUT, "%s has a damaged shard number", name);
  g_array_set_size (shards->files, count);
  GstMcShardFile *file = &g_array_index (shards->files, GstMcShardFile, index);
  if (file->location != NULL)
    return mc_fail (error, MC_ERROR_INPUT, "%s and %s overlap: both are shard %d", file->location, name, (int) index);
  *file = (GstMcShardFile){ g_strdup (name), gst_mc_schema_count (own, "first_sample"),
                            gst_mc_schema_count (own, "samples_per_problem") };
  return TRUE;
}

static gboolean
add_file (GstMcShardFiles *shards, const char *const *names, guint which, GError **error)
{
  g_auto (GstMcSchema) own = {};
  g_auto (GstMcSchema) problem = {};
  g_autoptr (GstMcH5Result) result = gst_mc_h5_result_open (names[which], shards->kind, &own, &problem, error);

  if (result == NULL)
    return FALSE;
  if (which == 0) {
    gst_mc_schema_derive (&shards->whole, &own, shards->kind);
    gst_mc_schema_derive (&shards->problem, &problem, GST_MC_PROBLEM);
    return enter (shards, names[0], &own, names[1] == NULL, error);
  }
  if ((gst_mc_schema_count (&own, "shards") > 1 && !check_fits (shards, names[0], names[which], &own, error))
      || !enter (shards, names[which], &own, FALSE, error))
    return FALSE;
  gst_mc_shard_facts_add (&shards->whole, &own);
  return TRUE;
}

static gboolean
check_all_there (const GstMcShardFiles *shards, const char *pattern, GError **error)
{
  g_autoptr (GString) numbers = g_string_new (NULL);
  guint missing = 0;

  for (guint i = 0; i < shards->files->len; i++)
    if (g_array_index (shards->files, GstMcShardFile, i).location == NULL && missing++ < MOST_NAMED)
      g_string_append_printf (numbers, "%s%u", missing > 1 ? ", " : "", i);
  return missing == 0
         || mc_fail (error, MC_ERROR_INPUT, "%s is missing %u of its %u shards: shard %s%s", pattern, missing,
                     shards->files->len, numbers->str, missing > MOST_NAMED ? " and more" : "");
}

static gboolean
check_ranges (const GstMcShardFiles *shards, GError **error)
{
  const GstMcShardFile *files = (const GstMcShardFile *) shards->files->data;

  for (guint i = 0; i < shards->files->len; i++)
    if (files[i].first != (i == 0 || shards->share_rows ? 0 : files[i - 1].first + files[i - 1].units)
        || (shards->share_rows && files[i].units != files[0].units))
      return mc_fail (error, MC_ERROR_INPUT, "the samples of %s do not follow those of the shard before",
                      files[i].location);
  return TRUE;
}

gboolean
gst_mc_shard_files_open (GstMcShardFiles *shards, const char *pattern, GstMcKind kind, GError **error)
{
  g_auto (GStrv) names = find_files (pattern, error);
  *shards = (GstMcShardFiles){ .kind = kind, .files = g_array_new (FALSE, TRUE, sizeof (GstMcShardFile)) };
  g_array_set_clear_func (shards->files, clear_file);
  for (guint i = 0; names != NULL && names[i] != NULL; i++)
    if (!add_file (shards, (const char *const *) names, i, error))
      return FALSE;
  if (names == NULL || !check_all_there (shards, pattern, error))
    return FALSE;
  const GstMcShardFile *last = &g_array_index (shards->files, GstMcShardFile, shards->files->len - 1);
  shards->share_rows = gst_mc_schema_count (&shards->whole, "shared_rows") != 0;
  gst_mc_shard_facts_finish (&shards->whole, last->first + last->units);
  return check_ranges (shards, error);
}

void
gst_mc_shard_files_clear (GstMcShardFiles *shards)
{
  g_clear_pointer (&shards->open, gst_mc_h5_result_free);
  g_clear_pointer (&shards->files, g_array_unref);
  gst_mc_schema_clear (&shards->whole);
  gst_mc_schema_clear (&shards->problem);
}

const GstMcH5Result *
gst_mc_shard_files_get (GstMcShardFiles *shards, guint index, GError **error)
{
  const GstMcShardFile *file = &g_array_index (shards->files, GstMcShardFile, index);
  g_auto (GstMcSchema) own = {};

  if (shards->open != NULL && shards->open_index == index)
    return shards->open;
  g_clear_pointer (&shards->open, gst_mc_h5_result_free);
  shards->open = gst_mc_h5_result_open (file->location, shards->kind, &own, NULL, error);
  shards->open_index = index;
  if (shards->open != NULL
      && (!g_str_equal (gst_mc_schema_text (&own, "job"), gst_mc_schema_text (&shards->whole, "job"))
          || gst_mc_schema_count (&own, "first_sample") != file->first)) {
    g_clear_pointer (&shards->open, gst_mc_h5_result_free);
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "%s was replaced during the run", file->location);
  }
  return shards->open;
}

gboolean
gst_mc_shard_files_read_problem (GstMcShardFiles *shards, GstBuffer *problem, GError **error)
{
  const GstMcH5Result *result = gst_mc_shard_files_get (shards, shards->open_index, error);
  GstMcTable *table = gst_mc_table_of (problem);

  if (result == NULL || !gst_mc_table_extend (problem, &shards->problem, error))
    return FALSE;
  for (const GstMcColumn *column = table->columns; column < table->columns + table->count; column++)
    if (!gst_mc_h5_result_read_input (result, column, table->first, gst_mc_table_write (table, column->name), error))
      return FALSE;
  return TRUE;
}
