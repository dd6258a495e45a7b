/* mcintegrate: integrates an expression over a box, from the points that arrive.
 *
 *   gst-launch-1.0 rngsrc generator=sobol scramble=true ! mcintegrate expression="sin(x)" upper=pi/2 \
 *     ! histsink location=integral.h5
 */
#include "elements/random/elements.h"
#include "elements/random/integrand.h"
#include "kernels/random/values.h"

typedef struct {
  GstMcStage stage;
  GstMcIntegrand integrand;
} Integrator;

static const GstMcSetting settings[] = { GST_MC_SETTINGS (Integrator, integrand, gst_mc_integrand_settings), {} };

static gboolean
start (gpointer element, GError **error)
{
  return gst_mc_integrand_check (&((Integrator *) element)->integrand, error);
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Integrator *self = element;
  McGenerator points;

  return gst_mc_points_in (&self->stage.input, &points, error)
         && gst_mc_integrand_describe (&self->integrand, element, &points, schema, error);
}

/* A generator's points need no such check, which would bring them from the device. */
static gboolean
check_points (GstMcTable *table, GError **error)
{
  const GstMcColumn *column = gst_mc_table_column (table, "u");
  const gsize dims = gst_mc_column_width (column);
  gconstpointer values = gst_mc_table_fetch (table, "u", error);

  for (gsize i = 0; values != NULL && i < table->rows * dims; i++) {
    const double u = mc_unit_at (column->type, values, i, FALSE);
    if (!(u >= 0 && u <= 1))
      return mc_fail (error, MC_ERROR_INPUT,
                      "row %" G_GUINT64_FORMAT
                      " of u holds %g, but points are from 0 to 1; lower and upper set the box",
                      table->first + i / dims, u);
  }
  return values != NULL;
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Integrator *self = element;
  const gboolean is_generated = gst_structure_has_field (self->stage.input.facts, "rngsrc.generator")
                                && !gst_structure_has_field (self->stage.input.facts, "h5src.location");

  return (is_generated || check_points (table, error))
         && gst_mc_integrand_add (&self->integrand, table, gst_mc_table_read (table, "u"), error);
}

static void
stop (gpointer element)
{
  gst_mc_integrand_clear (&((Integrator *) element)->integrand);
}

const GstMcInfo gst_mc_mcintegrate = {
  .name = "mcintegrate",
  .summary = "Integrates an expression over a box from rngsrc's points; gives one bin with a standard error",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Integrator),
  .takes = GST_MC_TABLE,
  .gives = GST_MC_HISTOGRAM,
  .settings = settings,
  .start = start,
  .describe = describe,
  .process = process,
  .stop = stop,
};
