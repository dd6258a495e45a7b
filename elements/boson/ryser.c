/* ryser: computes the permanent of each row's matrix.
 *
 *   gst-launch-1.0 unitarysrc ! modesampler p=4 samples=10 ! gather ! ryser ! h5sink location=permanents.h5
 */
#include "elements/base/stage.h"
#include "elements/boson/elements.h"
#include "elements/boson/pieces.h"

/* A matrix that takes longer is worth a checkpoint. */
#define LONG_SECONDS 1

typedef struct {
  GstMcStage stage;
  McMatrices shape;
  gboolean is_shared;
} Ryser;

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Ryser *self = element;
  const GstMcColumn *matrix = gst_mc_schema_require (schema, "matrix", "gather or matrixsrc", error);

  if (matrix == NULL)
    return FALSE;
  if ((matrix->type != MC_FLOAT64 && matrix->type != MC_COMPLEX128) || gst_mc_column_rank (matrix) != 2
      || matrix->axes[0].length != matrix->axes[1].length || matrix->axes[0].length > MC_PERMANENT_MAX_SIZE)
    return mc_fail (error, MC_ERROR_INPUT, "the matrix is %zu×%zu, but a permanent needs a square one of at most %d×%d",
                    matrix->axes[0].length, matrix->axes[1].length, MC_PERMANENT_MAX_SIZE, MC_PERMANENT_MAX_SIZE);
  self->shape = (McMatrices){ .entries = matrix->type == MC_COMPLEX128 ? MC_ENTRIES_COMPLEX : MC_ENTRIES_REAL,
                              .size = (int) matrix->axes[0].length };
  self->stage.cost = mc_permanent_cost (self->shape.entries, self->shape.size);
  self->is_shared = gst_mc_schema_count (schema, "shared_rows") != 0;
  return gst_mc_schema_add (
      schema, (GstMcColumn){ .name = self->is_shared ? "permanent_part" : "permanent", .type = matrix->type }, error);
}

/* A device that fails now will fail again on the first rows, and be reported then. */
static void
warm_up (gpointer element, const McDevice *device)
{
  const McMatrices *shape = &((Ryser *) element)->shape;
  mc_permanents_load (device, shape->entries, shape->size, NULL);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Ryser *self = element;
  McMatrices matrices = self->shape;

  matrices.count = table->rows;
  matrices.scaling = table->is_flat ? MC_SCALING_FLAT : MC_SCALING_UNKNOWN;
  matrices.data = gst_mc_table_read (table, "matrix");
  if (self->is_shared || self->stage.cost > LONG_SECONDS * mc_device_speed (&table->device))
    return gst_mc_permanents_in_pieces (&self->stage, table, &matrices,
                                        self->is_shared ? "permanent_part" : "permanent", error);
  return mc_permanents (&table->device, &matrices, gst_mc_table_write (table, "permanent"), &self->stage.stop, error);
}

const GstMcInfo gst_mc_ryser = {
  .name = "ryser",
  .summary = "Adds the column permanent, of each row's matrix from gather or matrixsrc",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Ryser),
  .takes = GST_MC_TABLE,
  .gives = GST_MC_TABLE,
  .describe = describe,
  .warm_up = warm_up,
  .process = process,
};
