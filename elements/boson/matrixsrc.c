/* matrixsrc: gives the matrices of a file, a row for each.
 *
 *   gst-launch-1.0 matrixsrc location=m.npy ! ryser ! h5sink location=perm.h5
 */
#include "elements/boson/elements.h"
#include "elements/formats/arraysource.h"
#include "kernels/core/parallel.h"
#include "kernels/permanent/permanent.h"

static const GstMcSetting settings[] = {
  GST_MC_ARRAY_LOCATION_SETTING ("A .npy, HDF5, MatrixMarket or text file of one matrix or a stack of them"),
  GST_MC_DATASET_SETTING,
  GST_MC_SETTINGS (GstMcArraySource, creator, gst_mc_creator_settings),
  {},
};

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  GstMcArraySource *self = element;

  if (self->file == NULL)
    self->file = gst_mc_array_source_open (self, FALSE, error);
  if (self->file == NULL || !gst_mc_matrix_file_require_certain (self->file, error))
    return FALSE;
  const GstMcColumn matrix = { "matrix",
                               self->file->type,
                               { { "row", self->file->rows }, { "column", self->file->columns } } };

  self->creator.shares_rows = self->file->count < self->creator.shard.count;
  gst_mc_creator_plan (&self->creator, self->file->count, 0);
  self->creator.stage.host_seconds = (double) gst_mc_column_bytes (&matrix) * GST_MC_FILE_SECONDS_PER_BYTE;
  return gst_mc_schema_add (schema, matrix, error);
}

typedef struct {
  const GstMcMatrixFile *file;
  const McDevice *device;
  gsize first;
  char *matrices;
  gint *is_flat;
  GError **failure; /* the first of any thread's */
} Reading;

static void
read_range (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  const Reading *reading = data;
  const GstMcMatrixFile *file = reading->file;
  char *matrices = reading->matrices + begin * file->rows * file->columns * mc_type_size (file->type);
  const McMatrices read = { .entries = file->type == MC_COMPLEX128 ? MC_ENTRIES_COMPLEX : MC_ENTRIES_REAL,
                            .size = (int) file->rows,
                            .count = end - begin,
                            .data = (const double *) matrices };
  GError *error = NULL;

  if (!gst_mc_matrix_file_read (file, (reading->first + begin) * file->rows, (end - begin) * file->rows, file->type,
                                matrices, &error)
      && !g_atomic_pointer_compare_and_exchange (reading->failure, NULL, error))
    g_error_free (error);
  if (error != NULL || file->rows != file->columns || !mc_matrices_are_flat (reading->device, &read))
    g_atomic_int_set (reading->is_flat, FALSE);
}

/* For small matrices, reading takes longer than anything that follows, so every thread does some. */
static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  GError *failure = NULL;
  const Reading reading = { ((GstMcArraySource *) element)->file,        &table->device,  table->first,
                            gst_mc_table_stage (table, "matrix", error), &table->is_flat, &failure };

  if (reading.matrices == NULL)
    return FALSE;
  table->is_flat = TRUE;
  mc_parallel_for (&table->device, table->rows, 1, (double) gst_mc_column_bytes (&table->columns[0]), read_range,
                   &reading);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL && gst_mc_table_commit (table, "matrix", error);
}

const GstMcInfo gst_mc_matrixsrc = {
  .name = "matrixsrc",
  .summary = "Gives the matrices of a file, a row for each, as the column matrix, for ryser",
  .base = gst_mc_array_source_get_type,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .describe = describe,
  .process = process,
};
