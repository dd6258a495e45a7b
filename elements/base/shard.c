#include "elements/base/shard.h"

#include <string.h>

#define NUMBER_MARK "%(?:0([1-9]))?d"

static gboolean
read_variable (const char *name, guint64 *number)
{
  return g_getenv (name) != NULL && g_ascii_string_to_unsigned (g_getenv (name), 10, 0, G_MAXUINT32, number, NULL);
}

/* mpirun comes first, as it may run inside a step of Slurm. A batch script has SLURM_NTASKS too, but is one process. */
static GstMcShard
rank_in_launch (void)
{
  static const char *const launchers[][3] = {
    { "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK" },
    { "PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID" },
    { "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (launchers); i++) {
    GstMcShard rank = {};
    if (read_variable (launchers[i][0], &rank.index) && read_variable (launchers[i][1], &rank.count)) {
      if (!read_variable (launchers[i][2], &rank.local))
        read_variable ("SLURM_LOCALID", &rank.local);
      return rank;
    }
  }
  return (GstMcShard){ 0, 1, 0 };
}

/* An array that repeats only the tasks that failed must not be taken for a smaller job. */
static gboolean
find_in_environment (GstMcShard *shard, GError **error)
{
  guint64 task = 0;
  guint64 first = 0;
  guint64 last = 0;
  guint64 tasks = 0;

  *shard = rank_in_launch ();
  if (!read_variable ("SLURM_ARRAY_TASK_ID", &task))
    return TRUE;
  read_variable ("SLURM_ARRAY_TASK_MIN", &first);
  if (!read_variable ("SLURM_ARRAY_TASK_COUNT", &tasks) || first > 1 || task < first || (first == 1 && tasks == 1)
      || (read_variable ("SLURM_ARRAY_TASK_MAX", &last) && last + 1 - first != tasks))
    return mc_fail (error, MC_ERROR_SETTING,
                    "shard=auto: the job array does not count from 0 or 1 in ones, so it may be part of a larger one; "
                    "write shard=$SLURM_ARRAY_TASK_ID/N");
  shard->index += (task - first) * shard->count;
  shard->count *= tasks;
  return TRUE;
}

gboolean
gst_mc_shard_parse (GstMcShard *shard, const char *text, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text != NULL ? text : "0/1", "/", 2);

  *shard = (GstMcShard){};
  if (text != NULL && g_ascii_strcasecmp (text, "auto") == 0) {
    if (!find_in_environment (shard, error))
      return FALSE;
  } else if (g_strv_length (parts) != 2
             || !g_ascii_string_to_unsigned (parts[0], 10, 0, G_MAXUINT64, &shard->index, NULL)
             || !g_ascii_string_to_unsigned (parts[1], 10, 0, G_MAXUINT64, &shard->count, NULL)) {
    shard->count = 0;
  }
  return (shard->index < shard->count && shard->count <= GST_MC_MAX_SHARDS)
         || mc_fail (error, MC_ERROR_SETTING, "shard=%s: must be auto, or I/N with I from 0 to N−1 and N at most %d",
                     text, GST_MC_MAX_SHARDS);
}

guint64
gst_mc_shard_start (guint64 index, guint64 count, guint64 units)
{
  return units / count * index + units % count * index / count;
}

gboolean
gst_mc_name_has_number (const char *name)
{
  return g_regex_match_simple (NUMBER_MARK, name, G_REGEX_RAW, 0);
}

static gboolean
put_text (const GMatchInfo *match, GString *result, gpointer data)
{
  const char *text = data;
  g_autofree char *width = g_match_info_fetch (match, 1);

  for (gsize length = strlen (text); width != NULL && g_ascii_isdigit (*text) && (int) length < *width - '0'; length++)
    g_string_append_c (result, '0');
  g_string_append (result, text);
  return FALSE;
}

char *
gst_mc_name_with (const char *name, const char *text)
{
  g_autoptr (GRegex) mark = g_regex_new (NUMBER_MARK, G_REGEX_RAW, 0, NULL);
  return g_regex_replace_eval (mark, name, -1, 0, 0, put_text, (gpointer) text, NULL);
}
