#include "kernels/anneal/measure.h"

#include <math.h>

/* The number of pieces follows the model alone, so that no arrangement of the work changes a rounding. */
#define TERMS_IN_A_PIECE 64
#define MOST_CPU_PIECES 256
#define MOST_GPU_PIECES 8192
#define TERM_COST 64

static gboolean
copy_terms (McEngine *engine, McModel *model, GError **error)
{
  if (!engine->device.is_gpu)
    return TRUE;
  model->row = mc_engine_copy (engine, model->row, model->terms * sizeof (gint32), error);
  model->column =
      model->row != NULL ? mc_engine_copy (engine, model->column, model->terms * sizeof (gint32), error) : NULL;
  model->value =
      model->column != NULL ? mc_engine_copy (engine, model->value, model->terms * sizeof (double), error) : NULL;
  return model->value != NULL;
}

gboolean
mc_measure_init (McMeasure *measure, McEngine *engine, const McModel *model, const McSurvey *survey, GError **error)
{
  const gboolean is_qubo = model->kind == MC_QUBO;
  const double sign = copysign (1, survey->factor);
  const gsize pieces = engine->device.is_gpu
                           ? MIN (model->terms / TERMS_IN_A_PIECE, CLAMP (model->variables, 256, MOST_GPU_PIECES))
                           : MIN (model->terms / TERMS_IN_A_PIECE / TERMS_IN_A_PIECE, MOST_CPU_PIECES);
  McEnergyJob job = { .model = *model,
                      .site_of = engine->device_site_of,
                      .rounder = survey->total > 0 ? ldexp (3, ilogb (survey->total) + 2) : 0,
                      .slope = is_qubo ? sign : -2 * sign,
                      .pieces = MAX (1, pieces),
                      .parts = 1,
                      .words = engine->words };
  double sums[2] = {};

  for (gsize term = 0; term < model->terms; term++) {
    const double on_grid = (model->value[term] + job.rounder) - job.rounder;
    sums[0] += on_grid;
    sums[1] += model->value[term] - on_grid;
    job.parts = on_grid != model->value[term] ? 2 : job.parts;
  }
  for (int part = 0; part < 2 && !is_qubo; part++)
    job.constant[part] = sign * sums[part];
  *measure = (McMeasure){ engine->device, job, sign * model->offset, sums[0] + sums[1] };
  return copy_terms (engine, &measure->job.model, error);
}

gsize
mc_measure_bytes (const McMeasure *measure)
{
  return (gsize) measure->job.parts * measure->job.pieces * MC_GROUP * sizeof (double);
}

gboolean
mc_measure_layers (const McMeasure *measure, const guint32 *layers, gsize count, gboolean exactly, double *sums,
                   double *energies, GError **error)
{
  const McChainsBackend *backend = MC_BACKEND (mc_chains, &measure->device);
  McEnergyJob job = measure->job;

  job.parts = exactly ? job.parts : 1;
  job.layers = layers;
  job.sums = sums;
  job.energies = energies;
  return backend->sum_pieces (&measure->device, &job, count * job.parts * job.pieces,
                              TERM_COST * (double) job.model.terms / job.pieces, error)
         && backend->add_pieces (&measure->device, &job, count * MC_GROUP, 16. * job.pieces, error);
}

double
mc_measure_objective (const McMeasure *measure, double energy)
{
  const McModel *model = &measure->job.model;

  if (model->kind == MC_MAXCUT)
    return (measure->sum - (model->maximise ? energy : -energy)) / 2;
  return model->maximise ? 0 - energy : energy;
}
