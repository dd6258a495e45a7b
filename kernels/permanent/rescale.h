/* Glynn's sum cancels badly when a matrix's large entries are not those that make up its permanent, as in triangular or
 * banded ones. Scaling rows and columns by powers of two cures that exactly. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/permanent/permanent.h"

G_BEGIN_DECLS

/* As mc_permanents, through rescaled copies. */
G_GNUC_INTERNAL gboolean mc_rescaled_permanents (const McDevice *device, const McMatrices *matrices, double *permanents,
                                                 const McStop *stop, GError **error);

#define MC_COST_PITCH(size) (((size) + 7) & ~7)

typedef struct {
  McMatrices matrices;
  double *copies;
  int32_t *costs;     /* [count][size][MC_COST_PITCH (size)], scratch */
  int32_t *exponents; /* the power of two taken out of each permanent */
  double *permanents;
  int32_t *is_flat; /* `check` clears it */
} McRescaleJob;

typedef struct {
  MC_EACH (check, McRescaleJob);
  MC_EACH (rescale, McRescaleJob);
  MC_EACH (restore, McRescaleJob);
} McRescaleBackend;

MC_DECLARE_BACKENDS (McRescaleBackend, mc_rescale);

G_END_DECLS
