/* matrixsrc: gives the matrices of a file, a row for each.
 *
 *   gst-launch-1.0 matrixsrc location=m.npy ! ryser ! h5sink location=perm.h5
 */
#include "elements/base/creator.h"
#include "elements/boson/elements.h"
#include "elements/formats/matrixfile.h"

typedef struct {
  GstMcCreator creator;
  const char *location, *dataset;
  GstMcMatrixFile *file;
} Source;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("location", GST_MC_TEXT, Source, location, NULL, "A file of one matrix or a stack of them"),
  GST_MC_SETTING ("dataset", GST_MC_TEXT, Source, dataset, NULL, "Which dataset of an HDF5 file"),
  GST_MC_SETTINGS (Source, creator, gst_mc_creator_settings),
  { 0 },
};

static gboolean
start (gpointer element, GError **error)
{
  Source *self = element;

  if (self->location == NULL)
    return mc_fail (error, MC_ERROR_SETTING, "location is not set");
  self->file = gst_mc_matrix_file_open (self->location, self->dataset, error);
  return self->file != NULL && gst_mc_matrix_file_require_certain (self->file, error);
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Source *self = element;
  const GstMcColumn matrix = { "matrix",
                               self->file->type,
                               { { "row", self->file->rows }, { "column", self->file->columns } } };

  gst_mc_creator_plan (&self->creator, self->file->count, 0);
  self->creator.stage.host_seconds = (double) gst_mc_column_bytes (&matrix) * GST_MC_FILE_SECONDS_PER_BYTE;
  return gst_mc_schema_add (schema, matrix, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const GstMcMatrixFile *file = ((Source *) element)->file;
  gpointer matrices = gst_mc_table_stage (table, "matrix", error);

  return matrices != NULL
         && gst_mc_matrix_file_read (file, table->first * file->rows, table->rows * file->rows, file->type, matrices,
                                     error)
         && gst_mc_table_commit (table, "matrix", error);
}

static void
stop (gpointer element)
{
  g_clear_pointer (&((Source *) element)->file, gst_mc_matrix_file_free);
}

const GstMcInfo gst_mc_matrixsrc = {
  .name = "matrixsrc",
  .summary = "Gives the matrices of a file, a row for each",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Source),
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = start,
  .describe = describe,
  .process = process,
  .stop = stop,
};
