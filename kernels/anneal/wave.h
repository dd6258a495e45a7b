/* The memory and the steps of reads that are annealed together. */
#pragma once

#include "kernels/anneal/measure.h"
#include "kernels/anneal/solver.h"
#include "kernels/anneal/tempering.h"

G_BEGIN_DECLS

/* Sweeps in one launch. */
#define MC_MOST_STEPS 8192

typedef enum {
  MC_WAVE_SPINS,
  MC_WAVE_WORKSPACE,
  MC_WAVE_SUMS,
  MC_WAVE_ENERGIES,
  MC_WAVE_KEPT,
  MC_WAVE_LOWEST,
  MC_WAVE_SOURCES,
  MC_WAVE_MIXING,
  MC_WAVE_ARRAYS
} McWaveArray;

struct McSolver {
  McSolverOptions options; /* with the automatic curves filled in */
  gboolean ends_in_quench;
  double first_progress;
  McEngine engine;
  McMeasure measure;
  McTempering tempering;
  McCooling cooling;
  double automatic_beta, automatic_gamma, tolerance;
  const guint8 *initial; /* on the device */

  McChains chains;            /* of the last wave */
  gsize room[MC_WAVE_ARRAYS]; /* in bytes */
  McScratch arrays[MC_WAVE_ARRAYS], steps;
  const guint32 *results; /* a layer for each group */
};

/* Of all the arrays, for one group. */
gsize mc_wave_bytes (const McSolver *solver, McMethod method);

static inline guint32
mc_chains_per_group (const McSolver *solver, McMethod method)
{
  return method == MC_PT ? solver->tempering.chains : 1;
}

/* Quenches one group from random spins, and gives its first layer on the host. */
guint32 *mc_wave_find_minima (McSolver *solver, gsize reads, guint32 sweeps, const McStop *stop, GError **error);

G_END_DECLS
