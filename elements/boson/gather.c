/* gather: copies each sample's rows of the unitary into a p×p matrix.
 *
 *   gst-launch-1.0 unitarysrc ! modesampler p=4 samples=10 ! gather ! h5sink location=matrices.h5
 */
#include "elements/boson/elements.h"
#include "elements/boson/sampling.h"

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  const GstMcColumn *modes = gst_mc_require_whole_patterns (schema, error);

  if (modes == NULL)
    return FALSE;
  const GstMcColumn matrix = { "matrix", MC_COMPLEX128, { modes->axes[0], { "input_photon", modes->axes[0].length } } };
  ((GstMcStage *) element)->cost = (double) gst_mc_column_bytes (&matrix);
  return gst_mc_schema_add (schema, matrix, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const McCircuit *circuit = gst_mc_circuit_of (table, error);
  table->is_flat = gst_mc_schema_count (&((GstMcStage *) element)->input, "drawn") != 0;
  return circuit != NULL
         && mc_bmcte_gather (circuit, table->rows, gst_mc_table_read (table, "modes"),
                             gst_mc_table_write (table, "matrix"), error);
}

const GstMcInfo gst_mc_gather = {
  .name = "gather",
  .summary =
      "After modesampler, adds the column matrix: the unitary's entries from the input modes to a sample's modes",
  .base = gst_mc_stage_get_type,
  .takes = GST_MC_TABLE,
  .gives = GST_MC_TABLE,
  .describe = describe,
  .process = process,
};
