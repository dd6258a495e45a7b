#include "elements/results/checkpoint.h"
#include "elements/base/job.h"

#include <glib/gstdio.h>

void
gst_mc_checkpoint_init (GstMcCheckpoint *checkpoint, const char *destination, const char *key)
{
  g_autofree char *digest = gst_mc_digest (key, strlen (key));

  gst_mc_checkpoint_clear (checkpoint);
  checkpoint->path = g_strconcat (destination, ".", digest, ".checkpoint.partial", NULL);
  checkpoint->data = g_strconcat (destination, ".", digest, ".data.partial", NULL);
}

void
gst_mc_checkpoint_clear (GstMcCheckpoint *checkpoint)
{
  g_clear_pointer (&checkpoint->path, g_free);
  g_clear_pointer (&checkpoint->data, g_free);
  checkpoint->is_linked = FALSE;
}

/* It is as private as the result will be. */
static gboolean
write_sealed (const GstMcCheckpoint *checkpoint, const GstMcSpool *beside, GVariant *contents, GError **error)
{
  g_autofree char *seal = gst_mc_digest (g_variant_get_data (contents), g_variant_get_size (contents));
  g_autoptr (GVariant) sealed = g_variant_ref_sink (g_variant_new ("(vs)", contents, seal));
  g_auto (GstMcSpool) spool = {};

  return gst_mc_spool_open (&spool, checkpoint->path, error)
         && gst_mc_spool_fill (&spool, beside, g_variant_get_data (sealed), g_variant_get_size (sealed), error)
         && gst_mc_spool_publish (&spool, TRUE, error);
}

/* The data always begin with those of the last checkpoint, so a kill between the two steps leaves that one whole. */
gboolean
gst_mc_checkpoint_save (GstMcCheckpoint *checkpoint, GstMcOutput *output, GVariant *state, GError **error)
{
  g_autoptr (GVariant) own = g_variant_ref_sink (state);
  gboolean has_data = TRUE;
  g_autoptr (GVariant) written = output->text != NULL ? gst_mc_text_writer_save (output->text, error)
                                                      : gst_mc_h5_writer_save (output->hdf5, &has_data, error);

  if (written == NULL || (has_data && !gst_mc_spool_sync (&output->spool, error)))
    return FALSE;
  if (has_data && !checkpoint->is_linked && !gst_mc_spool_link (&output->spool, checkpoint->data, error))
    return FALSE;
  checkpoint->is_linked |= has_data;
  g_autoptr (GVariant) contents = g_variant_ref_sink (g_variant_new ("(vv)", written, own));
  return write_sealed (checkpoint, &output->spool, contents, error);
}

static GVariant *
read_sealed (const char *path, GError **error)
{
  char *bytes = NULL;
  gsize count = 0;
  g_autoptr (GVariant) contents = NULL;
  const char *seal = NULL;

  if (!g_file_get_contents (path, &bytes, &count, error))
    return NULL;
  g_autoptr (GVariant) sealed =
      g_variant_ref_sink (g_variant_new_from_data (G_VARIANT_TYPE ("(vs)"), bytes, count, FALSE, g_free, bytes));
  g_variant_get (sealed, "(v&s)", &contents, &seal);
  g_autofree char *digest = gst_mc_digest (g_variant_get_data (contents), g_variant_get_size (contents));
  if (g_str_equal (digest, seal) && g_variant_is_of_type (contents, G_VARIANT_TYPE ("(vv)")))
    return g_steal_pointer (&contents);
  g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "its contents do not match their checksum");
  return NULL;
}

gboolean
gst_mc_checkpoint_load (const GstMcCheckpoint *checkpoint, GstMcOutput *output, const McStop *stop, GVariant **state,
                        GError **error)
{
  g_autoptr (GVariant) written = NULL;

  *state = NULL;
  if (!g_file_test (checkpoint->path, G_FILE_TEST_EXISTS))
    return TRUE;
  g_autoptr (GVariant) contents = read_sealed (checkpoint->path, error);
  if (contents == NULL)
    return FALSE;
  g_variant_get (contents, "(vv)", &written, state);
  return output->text != NULL ? gst_mc_text_writer_restore (output->text, written, checkpoint->data, stop, error)
                              : gst_mc_h5_writer_restore (output->hdf5, written, checkpoint->data, stop, error);
}

void
gst_mc_checkpoint_remove (const GstMcCheckpoint *checkpoint)
{
  if (checkpoint->path == NULL)
    return;
  g_unlink (checkpoint->path);
  gst_mc_spool_unlink (checkpoint->data);
  gst_mc_spool_sweep (checkpoint->path);
}
