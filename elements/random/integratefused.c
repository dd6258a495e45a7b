/* integratefused: rngsrc and mcintegrate in one element, which writes no points to memory.
 *
 *   gst-launch-1.0 integratefused expression="exp(-x0*x1)" generator=sobol tolerance=1e-8 \
 *     ! histsink location=integral.h5
 */
#include "elements/random/elements.h"
#include "elements/random/integrand.h"

/* In place of unset samples: some seconds on a GPU, and some minutes on the CPU. */
#define SAMPLES_UNTIL_A_TOLERANCE (G_GUINT64_CONSTANT (1) << 40)

typedef struct {
  GstMcCreator creator;
  GstMcPoints points;
  GstMcIntegrand integrand;
} Integrator;

static const GstMcSetting settings[] = {
  GST_MC_SETTINGS (Integrator, integrand, gst_mc_integrand_settings),
  GST_MC_SETTINGS (Integrator, points, gst_mc_points_settings),
  GST_MC_SCRAMBLE_SETTING (Integrator, "true"),
  GST_MC_SETTINGS (Integrator, creator, gst_mc_creator_settings),
  {},
};

static gboolean
start (gpointer element, GError **error)
{
  Integrator *self = element;

  if (!gst_mc_integrand_check (&self->integrand, error))
    return FALSE;
  if (!gst_mc_settings_given (self, "dims"))
    self->points.dims = self->integrand.dims;
  if (!gst_mc_points_check (&self->points, self, error))
    return FALSE;
  if (gst_mc_integrand_has_tolerance (&self->integrand))
    gst_mc_points_leave_open (&self->points, self, SAMPLES_UNTIL_A_TOLERANCE);
  return !self->points.options.is_normal
         || mc_fail (error, MC_ERROR_SETTING, "distribution=normal: an integral over a box needs uniform points");
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Integrator *self = element;

  self->creator.is_open_ended =
      gst_mc_integrand_has_tolerance (&self->integrand) && !gst_mc_settings_given (self, "samples");
  return gst_mc_points_describe (&self->points, &self->creator, schema, error)
         && gst_mc_integrand_describe (&self->integrand, element, &self->points.generator, schema, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  return gst_mc_integrand_add (&((Integrator *) element)->integrand, table, NULL, error);
}

static void
stop (gpointer element)
{
  gst_mc_integrand_clear (&((Integrator *) element)->integrand);
  gst_mc_points_clear (&((Integrator *) element)->points);
}

const GstMcInfo gst_mc_integratefused = {
  .name = "integratefused",
  .summary = "Integrates an expression over a box, as rngsrc ! mcintegrate would but faster",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Integrator),
  .gives = GST_MC_HISTOGRAM,
  .settings = settings,
  .start = start,
  .describe = describe,
  .process = process,
  .stop = stop,
};
