/* The moves of parallel tempering that come between sweeps. Each read has two chains at each temperature, coldest
 * first. */
#pragma once

#include "kernels/anneal/engine.h"
#include "kernels/anneal/schedule.h"

G_BEGIN_DECLS

#define MC_MAX_TEMPERATURES 1024
/* Sweeps between exchanges. */
#define MC_EXCHANGE_PERIOD 10

typedef struct {
  guint32 chains; /* of a group */
  guint32 cluster_pairs;
  const float *betas; /* on the device, for each chain */
} McTempering;

/* The temperatures are spread along `betas`, which may run either way. */
gboolean mc_tempering_init (McTempering *tempering, McEngine *engine, McCurve betas, guint32 temperatures,
                            gboolean moves_clusters, GError **error);

/* Of `scratch`, for one group. */
gsize mc_tempering_bytes (const McTempering *tempering, const McEngine *engine);

/* After sweep `sweeps`. `energies` are those of the chains, and are out of date afterwards. */
gboolean mc_tempering_mix (const McTempering *tempering, const McEngine *engine, const McChains *chains, guint32 sweeps,
                           const double *energies, guint32 *scratch, GError **error);

G_END_DECLS
