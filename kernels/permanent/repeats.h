/* Permanents of matrices whose rows or columns repeat, through minors.h. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/permanent/minors.h"

G_BEGIN_DECLS

/* Smaller ones are too quick to be worth examining. */
#define MC_REPEATS_LEAST_SIZE 14

/* Computes the permanents if repeats make that faster than the plain way, and says so in `done`. */
G_GNUC_INTERNAL gboolean mc_repeats_try (const McDevice *device, const McMatrices *matrices, double *permanents,
                                         gboolean *done, const McStop *stop, GError **error);

/* The permanent is `factor` · 2^exponent times the product of row `last` with the minors. */
typedef struct {
  double factor;
  int exponent, last;
} McRepeatsScale;

typedef struct {
  McMatrices matrices;
  double *terms; /* of all the matrices */
  McMinorsBatch batch;
  McComplex *copies; /* the batch's table */
  McRepeatsScale *scales;
  double *permanents;
} McRepeatsJob;

typedef struct {
  MC_EACH (count_terms, McRepeatsJob);
  MC_EACH (enter, McRepeatsJob);
  MC_EACH (combine, McRepeatsJob);
} McRepeatsBackend;

MC_DECLARE_BACKENDS (McRepeatsBackend, mc_repeats);

/* Whether that would take the shorter way. */
G_GNUC_INTERNAL gboolean mc_repeats_pay (const McDevice *device, const McMatrices *matrices, gboolean *pays,
                                         GError **error);

G_END_DECLS
