/* Anneals a model, many reads at a time. A read's result follows from the seed, its number and its sweeps alone. */
#pragma once

#include "kernels/anneal/engine.h"
#include "kernels/anneal/schedule.h"

G_BEGIN_DECLS

#define MC_MAX_SWEEPS 2000000000U

typedef enum { MC_METHOD_AUTO, MC_SA, MC_SQA, MC_PT } McMethod;

/* The caller keeps the arrays, and the model's, for as long as the solver. */
typedef struct {
  McMethod method; /* MC_METHOD_AUTO prepares for both MC_SA and, where it pays, MC_PT */
  McPrecision precision;
  guint64 seed;
  guint64 reads;          /* of the whole run, or 0 if that is not known */
  McCurve beta, gamma, s; /* for MC_PT, `beta` runs over the temperatures */
  guint32 slices;         /* for MC_SQA */
  guint32 temperatures;   /* for MC_PT; 0 chooses */
  gboolean moves_clusters;
  gboolean gives_sample; /* the first slice or the coldest chain as it ends, in place of the best */
  const guint8 *initial; /* rows of a byte for each variable, set for the spin −1 or x = 1; or NULL */
  gsize initial_rows;
} McSolverOptions;

/* Whether the schedule is automatic and only the lowest states matter, so that reads end in a quench. */
gboolean mc_is_search (const McSolverOptions *options);

/* Reads that are annealed together. */
typedef struct {
  guint64 first; /* a multiple of MC_GROUP */
  gsize reads;
  McMethod method; /* one that the solver is prepared for */
  guint32 sweeps;
  gint64 deadline; /* monotonic time by which they must end, with fewer sweeps if need be; or 0 */
} McWave;

typedef struct {
  McPrecision precision;
  double first_beta, last_beta, first_gamma;
  guint32 temperatures;            /* 0 if it is not prepared for MC_PT */
  gsize reads_at_once, most_reads; /* that fill the device, and a wave's memory */
  gsize steady_reads;              /* like `reads_at_once`, but the same for any number of threads */
  double update_cost;              /* operations for a spin of 32 reads */
  double tolerance;                /* how far rounding the model's terms may move an objective */
} McSolverFacts;

typedef struct McSolver McSolver;

McSolver *mc_solver_new (const McDevice *device, const McModel *model, const McSolverOptions *options,
                         const McStop *stop, GError **error);
void mc_solver_free (McSolver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (McSolver, mc_solver_free)

McSolverFacts mc_solver_facts (const McSolver *solver, McMethod method);

/* Roughly, for each sweep of a wave. */
double mc_solver_seconds (const McSolver *solver, const McWave *wave);

/* Takes the memory for a wave ahead of time. */
gboolean mc_solver_reserve (McSolver *solver, const McWave *wave, GError **error);

/* Fills `energies`, on the host, and sets the wave's sweeps to those that were made. */
gboolean mc_solver_run (McSolver *solver, McWave *wave, double *energies, const McStop *stop, GError **error);

/* Some reads of the last wave, counted from its first, on the device: ±1, or 0 and 1 for a QUBO. */
gboolean mc_solver_spins (const McSolver *solver, gsize first, gsize count, gint8 *spins, GError **error);

double mc_solver_objective (const McSolver *solver, double energy);

G_END_DECLS
