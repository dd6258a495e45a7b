/* bmcteweight: weights each sample by how much likelier its pattern is for bosons than for distinguishable photons.
 *
 *   gst-launch-1.0 unitarysrc ! modesampler ! gather ! ryser ! bmcteweight ! histreduce ! histsink location=out.h5
 */
#include "elements/boson/elements.h"
#include "elements/boson/sampling.h"

typedef struct {
  GstMcStage stage;
  int weight;
} Weigher;

static const GstMcSetting settings[] = { GST_MC_WEIGHT_SETTING (Weigher), {} };

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Weigher *self = element;

  if (*gst_mc_schema_text (schema, "weight") == '\0')
    return mc_fail (error, MC_ERROR_INPUT, "its weights are only right for rows from modesampler");
  if (gst_mc_schema_require (schema, "modes", "modesampler", error) == NULL
      || (self->weight == MC_WEIGHT_UNBIASED && gst_mc_schema_require (schema, "matrix", "gather", error) == NULL)
      || (self->weight != MC_WEIGHT_NONE && gst_mc_schema_require (schema, "permanent", "ryser", error) == NULL))
    return FALSE;
  self->stage.cost = mc_bmcte_weigh_cost (self->weight, (int) gst_mc_schema_count (schema, "photons"));
  gst_mc_schema_set_text (schema, "weight", mc_weight_names[self->weight]);
  return gst_mc_schema_add (schema, (GstMcColumn){ .name = "weight", .type = MC_FLOAT64 }, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const McCircuit *circuit = gst_mc_circuit_of (table, error);
  return circuit != NULL
         && mc_bmcte_weigh (circuit, ((Weigher *) element)->weight, table->rows, gst_mc_table_read (table, "matrix"),
                            gst_mc_table_read (table, "permanent"), gst_mc_table_write (table, "weight"), error);
}

const GstMcInfo gst_mc_bmcteweight = {
  .name = "bmcteweight",
  .summary =
      "After ryser, adds the column weight: how much likelier a sample is for bosons than for distinguishable photons",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Weigher),
  .takes = GST_MC_TABLE,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .describe = describe,
  .process = process,
};
