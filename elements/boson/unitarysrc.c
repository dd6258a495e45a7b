/* unitarysrc: gives unitaries, made here or read from a file. U[out, in] leads from an input mode to an output mode.
 *
 *   gst-launch-1.0 unitarysrc modes=16 count=10 ! bmctefused p=4 over=problems ! histsink location=out.h5
 */
#include "elements/boson/elements.h"
#include "elements/formats/arraysource.h"
#include "kernels/boson/unitary.h"

enum { HAAR, FOURIER, IDENTITY, MESH };
static const char *const kind_names[] = { "haar", "fourier", "identity", "mesh", NULL };

typedef struct {
  GstMcArraySource source;
  int kind;
  guint64 modes, depth, count, seed;
  gboolean transpose, lossy;
} Source;

static const GstMcSetting settings[] = {
  GST_MC_SETTING (
      "kind", GST_MC_CHOICE, Source, kind, "haar",
      "Without a file: Haar-random, the discrete Fourier transform, the identity, or layers of random beam splitters",
      .choices = kind_names),
  GST_MC_SETTING ("modes", GST_MC_COUNT, Source, modes, "36", "The size of a unitary; a file has its own", .least = 1,
                  .most = MC_MAX_MODES),
  GST_MC_SETTING ("count", GST_MC_COUNT, Source, count, "1", "How many unitaries; unset, all of a file's", .least = 1,
                  .most = G_MAXUINT32),
  GST_MC_SETTING ("depth", GST_MC_COUNT, Source, depth, "0",
                  "The layers of splitters in a mesh; unset, as many as modes", .most = 1000000),
  GST_MC_SEED_SETTING (Source),
  GST_MC_ARRAY_LOCATION_SETTING ("A .npy, HDF5, MatrixMarket or text file of one matrix or a stack of them"),
  GST_MC_DATASET_SETTING,
  GST_MC_SETTING ("transpose", GST_MC_FLAG, Source, transpose, "false",
                  "Swaps inputs and outputs, for a file that holds U[in, out]"),
  GST_MC_SETTING ("lossy", GST_MC_FLAG, Source, lossy, "false",
                  "The file's matrix loses photons, and is not to be made unitary"),
  {},
};

static gboolean
open_file (Source *self, GError **error)
{
  const GstMcMatrixFile *file = self->source.file = gst_mc_array_source_open (&self->source, FALSE, error);

  if (file == NULL || (self->lossy && !gst_mc_matrix_file_require_certain (file, error)))
    return FALSE;
  if (file->rows != file->columns || file->rows < 1 || file->rows > MC_MAX_MODES)
    return mc_fail (error, MC_ERROR_INPUT, "the matrix in %s is %zu×%zu, but a unitary is square, with 1 to %d modes",
                    file->location, file->rows, file->columns, MC_MAX_MODES);
  if (gst_mc_settings_given (self, "modes") && self->modes != file->rows)
    return mc_fail (error, MC_ERROR_SETTING, "modes=%" G_GUINT64_FORMAT ": the matrix in %s has %zu", self->modes,
                    file->location, file->rows);
  if (!gst_mc_settings_given (self, "count"))
    self->count = file->count;
  if (self->count > MIN (file->count, G_MAXUINT32))
    return mc_fail (error, MC_ERROR_SETTING, "count=%" G_GUINT64_FORMAT ": %s holds only %zu", self->count,
                    file->location, file->count);
  self->modes = file->rows;
  self->kind = -1;
  return TRUE;
}

static gboolean
start (gpointer element, GError **error)
{
  Source *self = element;

  if (!gst_mc_settings_only_for (self, "depth", self->kind == MESH, "kind=mesh", error))
    return FALSE;
  if (self->kind == MESH && !gst_mc_settings_given (self, "depth"))
    self->depth = self->modes;
  if (!gst_mc_array_source_reads (&self->source))
    return (self->source.dataset == NULL && !self->lossy)
           || mc_fail (error, MC_ERROR_SETTING, "%s needs a location", self->lossy ? "lossy" : "dataset");
  return !gst_mc_settings_given (self, "kind")
         || mc_fail (error, MC_ERROR_SETTING, "kind and %s are both set; choose one",
                     self->source.location != NULL ? "location" : "an array");
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Source *self = element;

  if (self->source.file == NULL && gst_mc_array_source_reads (&self->source) && !open_file (self, error))
    return FALSE;
  gst_mc_creator_plan (element, self->count, 0);
  gst_mc_schema_set_count (schema, "modes", self->modes);
  gst_mc_schema_set_count (schema, "lossy", self->lossy);
  return gst_mc_schema_add (
             schema,
             (GstMcColumn){ "unitary", MC_COMPLEX128, { { "mode", self->modes }, { "input_mode", self->modes } } },
             error)
         && (!self->lossy
             || gst_mc_schema_add (
                 schema, (GstMcColumn){ "transmission", MC_FLOAT64, { { "input_mode", self->modes } } }, error))
         && (self->source.file == NULL
             || gst_mc_schema_add (schema, (GstMcColumn){ .name = "deviation", .type = MC_FLOAT64 }, error));
}

static gboolean
read_unitary (Source *self, GstMcTable *table, McComplex *unitary, GError **error)
{
  const GstMcMatrixFile *file = self->source.file;
  double *deviation = gst_mc_table_write (table, "deviation");

  if (!gst_mc_matrix_file_read (file, table->first * self->modes, self->modes, MC_COMPLEX128, unitary, error))
    return FALSE;
  if (self->lossy ? mc_unitary_clip_gain (unitary, (int) self->modes, deviation, error)
                  : mc_unitary_repair (unitary, (int) self->modes, deviation, &self->source.creator.stage.stop, error))
    return TRUE;
  if (file->is_guessed)
    g_prefix_error (error, "read as real and imaginary parts in turn, since no header names them, ");
  if (file->count > 1)
    g_prefix_error (error, "matrix %" G_GUINT64_FORMAT ": ", table->first);
  g_prefix_error (error, "%s: ", file->location);
  return FALSE;
}

static gboolean
make_unitary (Source *self, GstMcTable *table, McComplex *unitary, GError **error)
{
  if (self->kind == MESH)
    return mc_unitary_mesh (unitary, (int) self->modes, self->depth, self->seed, table->first,
                            &self->source.creator.stage.stop, error);
  if (self->kind == HAAR)
    return mc_unitary_haar (unitary, (int) self->modes, self->seed, table->first, &self->source.creator.stage.stop,
                            error);
  (self->kind == FOURIER ? mc_unitary_fourier : mc_unitary_identity) (unitary, (int) self->modes);
  return TRUE;
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Source *self = element;
  McComplex *unitary = gst_mc_table_write (table, "unitary");

  if (!(self->source.file != NULL ? read_unitary : make_unitary) (self, table, unitary, error))
    return FALSE;
  if (self->transpose)
    mc_unitary_transpose (unitary, (int) self->modes);
  if (self->lossy)
    mc_unitary_transmissions (unitary, (int) self->modes, gst_mc_table_write (table, "transmission"));
  return TRUE;
}

const GstMcInfo gst_mc_unitarysrc = {
  .name = "unitarysrc",
  .summary = "Gives the unitaries U[out, in] of interferometers, made here or read from a file",
  .base = gst_mc_array_source_get_type,
  .size = sizeof (Source),
  .gives = GST_MC_PROBLEM,
  .settings = settings,
  .start = start,
  .describe = describe,
  .process = process,
};
