#include "elements/results/statewriter.h"
#include "elements/formats/blocked.h"

#include <errno.h>
#include <stdio.h>

#define PIECE ((gsize) 1 << 19)

static gboolean
append_blocks (const char *path, McType type, gpointer amplitudes, gsize count, GError **error)
{
  const gsize padded = MAX (count, GST_MC_BLOCK);
  FILE *file = fopen (path, "ae");

  gst_mc_block (type, amplitudes, padded);
  const gboolean written = file != NULL && fwrite (amplitudes, mc_type_size (type), padded, file) == padded;
  return (file != NULL && fclose (file) == 0 && written) || mc_fail (error, MC_ERROR_OUTPUT, "%s", g_strerror (errno));
}

static gboolean
write_piece (GstMcOutput *output, const GstMcColumn *column, gpointer amplitudes, gsize count, GError **error)
{
  const GstMcColumn line = { .name = column->name, .type = column->type };

  if (output->is_raw)
    return append_blocks (output->spool.path, column->type, amplitudes, count, error);
  if (output->text != NULL)
    return gst_mc_output_lines (output, 0, 1, &line, &(gconstpointer){ amplitudes }, count, error);
  return gst_mc_output_array (output, "", column, amplitudes, count, error);
}

gboolean
gst_mc_state_write (GstMcSink *sink, const GstMcTable *problem, GError **error)
{
  const GstMcColumn *column = gst_mc_table_column (problem, "state");
  const char *amplitudes = gst_mc_table_read (problem, "state");
  const gsize count = MIN (PIECE, gst_mc_column_width (column));
  const gsize bytes = count * mc_type_size (column->type);
  g_autofree gpointer piece = g_malloc0_n (MAX (count, GST_MC_BLOCK), mc_type_size (column->type));

  if (!mc_device_finish (&problem->device, error))
    return FALSE;
  sink->arrival = g_get_monotonic_time ();
  for (gsize done = 0; done < gst_mc_column_bytes (column); done += bytes)
    if (!gst_mc_sink_may_continue (sink, error)
        || !mc_device_download (&problem->device, piece, amplitudes + done, bytes, error)
        || !write_piece (&sink->output, column, piece, count, error))
      return FALSE;
  return TRUE;
}
