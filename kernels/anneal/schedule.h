/* Temperatures that follow a model's own scales.
 *
 * The costs of single flips at a local minimum are taken as independent two-level systems, which gives a rough heat
 * capacity C(T). Sweeps, and the temperatures of parallel tempering, are spread evenly in ∫C^0.7 d(ln T): they crowd
 * where spins are freezing, and pass quickly over scales at which nothing happens. */
#pragma once

#include "kernels/anneal/model.h"

G_BEGIN_DECLS

/* Evenly spaced values of a quantity, from the start of a run to its end. With none, it is automatic. */
typedef struct {
  gsize count;
  const double *values;
  gboolean is_geometric; /* between them */
} McCurve;

/* `progress` is from 0 to 1. */
double mc_curve_at (McCurve curve, double progress);

#define MC_COOLING_POINTS 513

typedef struct {
  double betas[MC_COOLING_POINTS];
  double length; /* ∫√C d(ln T) for the whole model: about the temperatures that tempering needs */
} McCooling;

/* `minima` is a word for each site, whose lowest `count` bits are states after a quench. */
void mc_cooling_fit (McCooling *cooling, const McModel *model, const McSurvey *survey, const guint32 *minima,
                     const guint32 *site_of, int count);

G_END_DECLS
