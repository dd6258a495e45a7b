#include "elements/base/job.h"
#include "config.h"
#include "elements/base/info.h"

#include <stdio.h>
#include <xxhash.h>

#define PIECE_BYTES (256 << 10)

char *
gst_mc_digest (gconstpointer bytes, gsize count)
{
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x", (guint64) XXH3_64bits (bytes, count));
}

/* A file stands for its contents, so a job can be moved to another folder. Other text stands for itself. */
static gboolean
append_text (GString *words, const char *text, const McStop *stop, GError **error)
{
  FILE *file = g_file_test (text, G_FILE_TEST_IS_REGULAR) ? fopen (text, "re") : NULL;
  g_autofree gpointer piece = g_malloc (PIECE_BYTES);
  guint64 hash = 0;
  gboolean may_continue = TRUE;

  if (file == NULL) {
    g_string_append (words, text);
    return TRUE;
  }
  for (gsize count = PIECE_BYTES; may_continue && count == PIECE_BYTES; may_continue = mc_may_continue (stop, error)) {
    count = fread (piece, 1, PIECE_BYTES, file);
    hash = XXH3_64bits_withSeed (piece, count, hash);
  }
  (void) fclose (file);
  g_string_append_printf (words, "%" G_GUINT64_FORMAT, hash);
  return may_continue;
}

gboolean
gst_mc_job_extend (GstMcSchema *schema, gpointer element, const McStop *stop, GError **error)
{
  g_autoptr (GString) words = g_string_new (VERSION);
  g_autoptr (GstStructure) facts = gst_structure_new_empty ("settings");
  gboolean is_read = TRUE;

  g_string_append_printf (words, " %s %s %s", gst_mc_schema_text (schema, "job"),
                          gst_mc_schema_text (schema, "other.job"), gst_mc_info_of (element)->name);
  gst_mc_settings_record (element, "own", GST_MC_JOB_SETTINGS, &(GstMcSchema){ .facts = facts });
  for (int i = 0; is_read && i < gst_structure_n_fields (facts); i++) {
    const char *field = gst_structure_nth_field_name (facts, i);
    const char *name = field + strlen ("own.");
    g_autofree char *value = gst_value_serialize (gst_structure_get_value (facts, field));
    g_autofree char *typed = NULL;

    /* Leaving a setting out can mean more than its default does, as with the annealer's sweeps. */
    g_string_append_printf (words, "\n%s%s", name,
                            gst_mc_settings_given (element, name) || g_str_equal (name, "seed") ? "=" : " unset ");
    if (!gst_mc_settings_find (element, name)->names_file) {
      g_string_append (words, value);
      continue;
    }
    g_object_get (element, name, &typed, NULL);
    is_read = append_text (words, typed != NULL ? typed : "", stop, error);
  }
  g_autofree char *job = gst_mc_digest (words->str, words->len);
  gst_mc_schema_set_text (schema, "job", job);
  return is_read;
}
