/* diphoton: decays a moving particle into two photons, and adds their energies and the angle between them.
 *
 *   gst-launch-1.0 rngsrc ! diphoton energy=500 ! histreduce column=angle range=0,2 ! histsink location=angle.h5
 */
#include <elements/base/plugin.h>
#include <elements/base/stage.h>
#include <math.h>

typedef struct {
  GstMcStage stage;
  double mass, energy;
} Decay;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("mass", GST_MC_REAL, Decay, mass, "134.977", "The parent's mass in MeV", .low = 1e-3, .high = 1e9),
  GST_MC_SETTING ("energy", GST_MC_REAL, Decay, energy, "1000", "The parent's total energy in MeV", .high = 1e9),
  {},
};

static gboolean
start (gpointer element, GError **error)
{
  const Decay *self = element;

  if (self->energy < self->mass)
    return mc_fail (error, MC_ERROR_SETTING, "energy=%g is below the mass, %g", self->energy, self->mass);
  return TRUE;
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Decay *self = element;
  const GstMcColumn *u = gst_mc_schema_require (schema, "u", "rngsrc", error);

  if (u == NULL)
    return FALSE;
  if (u->type != MC_FLOAT64 || gst_mc_column_width (u) != 1)
    return mc_fail (error, MC_ERROR_INPUT, "it needs one double in each row, as from rngsrc dims=1 type=f64");
  self->stage.host_seconds = 3e-8;
  return gst_mc_schema_add (schema, (GstMcColumn){ "energies", MC_FLOAT64, { { "photon", 2 } } }, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ .name = "angle", .type = MC_FLOAT64 }, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const Decay *self = element;
  const double momentum = sqrt ((self->energy - self->mass) * (self->energy + self->mass));
  const double *u = gst_mc_table_fetch (table, "u", error);
  double *energies = u != NULL ? gst_mc_table_stage (table, "energies", error) : NULL;
  double *angles = energies != NULL ? gst_mc_table_stage (table, "angle", error) : NULL;

  if (angles == NULL)
    return FALSE;
  for (gsize row = 0; row < table->rows; row++) {
    /* At rest the decay is isotropic, so the cosine of a photon's angle to the boost is uniform. */
    const double cosine = 2 * u[row] - 1;

    if (!(fabs (cosine) <= 1))
      return mc_fail (error, MC_ERROR_INPUT, "u is %g, but must be uniform from 0 to 1", u[row]);
    energies[2 * row] = (self->energy + momentum * cosine) / 2;
    energies[2 * row + 1] = (self->energy - momentum * cosine) / 2;
    /* From m² = 4 E₁ E₂ sin²(angle/2). */
    angles[row] = 2 * atan2 (self->mass, momentum * sqrt (1 - cosine * cosine));
  }
  return gst_mc_table_commit (table, "energies", error) && gst_mc_table_commit (table, "angle", error);
}

static const GstMcInfo diphoton = {
  .name = "diphoton",
  .summary = "Decays a moving particle into two photons",
  .base = gst_mc_stage_get_type,
  .size = sizeof (Decay),
  .takes = GST_MC_TABLE,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = start,
  .describe = describe,
  .process = process,
};

#define PACKAGE "decays"
GST_MC_PLUGIN_DEFINE (decays, "Decays of particles", "1.0", "LGPL", &diphoton)
