#include "kernels/anneal/tempering.h"

/* One processor grows a cluster, which must not take so long that a run cannot stop. */
#define MOST_CLUSTER_SITES (1 << 20)
/* About as long as so many sweeps. */
#define CLUSTER_COST 4

gboolean
mc_tempering_init (McTempering *tempering, McEngine *engine, McCurve betas, guint32 temperatures,
                   gboolean moves_clusters, GError **error)
{
  const gboolean is_cooling = betas.values[0] < betas.values[betas.count - 1];
  g_autofree float *scaled = g_new (float, 2 * temperatures);

  for (guint32 chain = 0; chain < 2 * temperatures; chain++) {
    const guint32 rung = chain / 2;
    const double warmth = (double) rung / MAX (temperatures - 1, 1);
    scaled[chain] = mc_step_beta (mc_curve_at (betas, is_cooling ? 1 - warmth : warmth) * engine->scale);
  }
  /* In warm chains, and in a dense model, one cluster takes in nearly all the sites that differ. */
  moves_clusters &= !engine->is_dense && engine->sites > 0 && engine->sites <= MOST_CLUSTER_SITES;
  *tempering = (McTempering){ 2 * temperatures, moves_clusters ? (temperatures + 1) / 2 : 0,
                              mc_engine_copy (engine, scaled, 2 * temperatures * sizeof *scaled, error) };
  return tempering->betas != NULL;
}

gsize
mc_tempering_bytes (const McTempering *tempering, const McEngine *engine)
{
  return MAX (tempering->chains, (gsize) tempering->cluster_pairs * engine->words) * sizeof (guint32);
}

gboolean
mc_tempering_mix (const McTempering *tempering, const McEngine *engine, const McChains *chains, guint32 sweeps,
                  const double *energies, guint32 *scratch, GError **error)
{
  const McDevice *device = &engine->device;
  const McChainsBackend *backend = MC_BACKEND (mc_chains, device);
  const McExchangeJob exchange = { *chains, sweeps / MC_EXCHANGE_PERIOD, tempering->betas, engine->scale, energies,
                                   scratch };
  const McClusterJob clusters = { *chains, engine->sparse, sweeps, tempering->cluster_pairs, scratch };
  const gsize count = (gsize) chains->groups * chains->per_group;

  return backend->offer_exchange (device, &exchange, count, 4000, error)
         && backend->exchange (device, &exchange, count * chains->words, 20, error)
         && (tempering->cluster_pairs == 0
             || MC_BACKEND (mc_sweep, device)->clusters (device, &clusters, CLUSTER_COST * engine->cost, error));
}
