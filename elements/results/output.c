#include "elements/results/output.h"

gboolean
gst_mc_output_open (GstMcOutput *output, const char *location, gboolean is_raw, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (location, -1);
  const gboolean csv = g_str_has_suffix (lower, ".csv");

  if (g_regex_match_simple ("\\.(npy|npz|tsv|mtx|mat|json|xlsx?|png|gz)$", lower, G_REGEX_RAW, 0))
    return mc_fail (error, MC_ERROR_OUTPUT,
                    "results are not written in that format; end the name in .h5, .csv or .txt");
  if (!gst_mc_spool_open (&output->spool, location, error))
    return FALSE;
  output->is_raw = is_raw;
  if (is_raw)
    return TRUE;
  if (csv || g_str_has_suffix (lower, ".txt"))
    output->text = gst_mc_text_writer_new (output->spool.path, csv, error);
  else
    output->hdf5 = gst_mc_h5_writer_new (output->spool.path, error);
  return output->text != NULL || output->hdf5 != NULL;
}

void
gst_mc_output_clear (GstMcOutput *output)
{
  g_clear_pointer (&output->hdf5, gst_mc_h5_writer_free);
  g_clear_pointer (&output->text, gst_mc_text_writer_free);
  gst_mc_spool_clear (&output->spool);
}

gboolean
gst_mc_output_array (GstMcOutput *output, const char *group, const GstMcColumn *shape, gconstpointer values,
                     gsize count, GError **error)
{
  const GstMcColumn whole = output->problems > 1 ? gst_mc_column_stack (shape, "problem", output->problems) : *shape;
  return output->hdf5 == NULL || gst_mc_h5_writer_append (output->hdf5, group, &whole, values, count, error);
}

gint16 *
gst_mc_occupations (const gint32 *modes, gsize rows, gsize photons, gsize mode_count)
{
  gint16 *occupations = g_new0 (gint16, rows * mode_count + 1);

  for (gsize row = 0; row < rows; row++)
    for (const gint32 *mode = modes + row * photons; mode < modes + (row + 1) * photons; mode++)
      if (*mode >= 0)
        occupations[row * mode_count + *mode]++;
  return occupations;
}

gboolean
gst_mc_output_lines (GstMcOutput *output, guint32 problem, int count, const GstMcColumn *columns,
                     const gconstpointer *values, gsize rows, GError **error)
{
  const int modes = gst_mc_columns_find (columns, count, "modes");
  g_autofree guint64 *problems = g_new (guint64, rows);
  g_autofree gint16 *occupations = NULL;
  GstMcColumn all_columns[GST_MC_MAX_COLUMNS + 1] = { { .name = "problem", .type = MC_UINT64 } };
  gconstpointer all_values[GST_MC_MAX_COLUMNS + 1] = { problems };

  for (gsize row = 0; row < rows; row++)
    problems[row] = problem;
  memcpy (all_columns + 1, columns, count * sizeof *columns);
  memcpy (all_values + 1, values, count * sizeof *values);
  if (modes >= 0) {
    occupations = gst_mc_occupations (values[modes], rows, gst_mc_column_width (&columns[modes]), output->modes);
    all_columns[1 + modes] = (GstMcColumn){ "n", MC_INT16, { { "mode", output->modes } } };
    all_values[1 + modes] = occupations;
  }
  const int skipped = output->problems <= 1;
  return gst_mc_text_writer_append (output->text, count + 1 - skipped, all_columns + skipped, all_values + skipped,
                                    rows, error);
}

gboolean
gst_mc_output_publish (GstMcOutput *output, const GstStructure *attributes, gboolean complete, GError **error)
{
  return (output->text == NULL || gst_mc_text_writer_close (output->text, error))
         && (output->hdf5 == NULL || gst_mc_h5_writer_close (output->hdf5, attributes, error))
         && gst_mc_spool_publish (&output->spool, complete, error);
}
