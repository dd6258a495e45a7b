/* What each processor supplies to bmcte.c. */
#pragma once

#include "kernels/boson/bmcte.h"
#include "kernels/histogram/backend.h"

G_BEGIN_DECLS

typedef struct {
  bool unbiased;
  double scale, most;
} McWeightFormula;

/* Samples of at most MC_SMALL_SIZE photons, from the draw to the weight in registers. They are stored in `modes` and
 * `weights` or, where those are NULL, counted straight into the tally's mode bins. */
typedef struct {
  McCircuit circuit;
  McSamples samples;
  McWeightFormula formula;
  McTallyMemory tally;
  int32_t *modes;
  double *weights;
} McFusedJob;

typedef struct {
  McWeightFormula formula;
  gsize count;
  const double *permanents, *denominators; /* either is NULL where the formula has no use for it */
  double *weights;
} McWeighJob;

typedef struct {
  int small_size; /* its MC_SMALL_SIZE */
  gboolean (*sample) (const McCircuit *circuit, const McSamples *samples, int32_t *modes, GError **error);
  gboolean (*gather) (const McCircuit *circuit, gsize count, const int32_t *modes, McComplex *matrices, GError **error);
  gboolean (*weigh) (const McDevice *device, const McWeighJob *job, GError **error);
  /* Whether `fuse` has room for the bins of so many modes. */
  gboolean (*can_count) (const McCircuit *circuit);
  gboolean (*fuse) (const McFusedJob *job, GError **error);
} McBmcteBackend;

MC_DECLARE_BACKENDS (McBmcteBackend, mc_bmcte);

G_END_DECLS
