/* Energies of layers of spins, in double precision, from the model's own terms. */
#pragma once

#include "kernels/anneal/engine.h"

G_BEGIN_DECLS

typedef struct {
  McDevice device;
  McEnergyJob job;
  double offset; /* what the energy has beyond that of the job */
  double sum;    /* Σ value */
} McMeasure;

/* On the CPU it keeps reading the model's arrays. */
gboolean mc_measure_init (McMeasure *measure, McEngine *engine, const McModel *model, const McSurvey *survey,
                          GError **error);

/* Of `sums`, for one layer. */
gsize mc_measure_bytes (const McMeasure *measure);

/* Fills `energies`, 32 for each layer, without the offset. Unless `exactly`, each term is first rounded to 2^−50 of the
 * sum of all their sizes, which halves the work. */
gboolean mc_measure_layers (const McMeasure *measure, const guint32 *layers, gsize count, gboolean exactly,
                            double *sums, double *energies, GError **error);

/* Between the energy, which is minimised, and the model's own terms. */
double mc_measure_objective (const McMeasure *measure, double energy);

G_END_DECLS
