/* mcintegrate: integrates an expression over a box, from the points that arrive.
 *
 *   gst-launch-1.0 rngsrc generator=sobol scramble=true ! mcintegrate expression="sin(x)" upper=pi/2 \
 *     ! histsink location=integral.h5
 */
#include "elements/random/elements.h"
#include "elements/random/integrand.h"

typedef struct {
  GstMcStage stage;
  GstMcIntegrand integrand;
} Integrator;

static const GstMcSetting settings[] = { GST_MC_SETTINGS (Integrator, integrand, gst_mc_integrand_settings), { 0 } };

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

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  return gst_mc_integrand_add (&((Integrator *) element)->integrand, table, gst_mc_table_read (table, "u"), error);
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
