/* A model laid out on a device for sweeping: as a coloured graph, or as a matrix. */
#pragma once

#include "kernels/anneal/backend.h"

G_BEGIN_DECLS

typedef struct {
  McPrecision precision;
  guint32 slices;
  gboolean is_search; /* as against sampling, for which reads must be wholly independent */
  guint64 reads;      /* of the whole run if it is simulated annealing, or 0 */
  const McStop *stop;
} McEngineRequest;

typedef struct {
  McDevice device;
  McPrecision precision;
  gboolean is_dense, shares_draws;
  guint32 few_reads; /* the most that few_reads.h makes */
  double scale;      /* the energy that steps take as 1 */
  guint32 sites, words, slices;
  guint32 *site_of; /* each variable */
  const guint32 *device_site_of;
  double cost;            /* operations for one sweep of a chain */
  gsize workspace;        /* bytes for a chain */
  guint32 chains_at_once; /* that keep the device busy */
  McSparse sparse;
  McDense dense;

  /*< private >*/
  GArray *phases; /* as in `sparse`, on the host */
  GPtrArray *memory;
} McEngine;

/* Ends in NULL. */
extern const char *const mc_precision_names[];

/* Clear it even after a failure. */
gboolean mc_engine_init (McEngine *engine, const McDevice *device, const McModel *model, const McSurvey *survey,
                         McEngineRequest request, GError **error);
void mc_engine_clear (McEngine *engine);

/* Takes over an array from mc_device_alloc on the host, and gives it on the device for as long as the engine lasts.
 * NULL, also for NULL, is a failure. */
gconstpointer mc_engine_adopt (McEngine *engine, gpointer array, gsize bytes, GError **error);
/* The same, but it copies any array. */
gconstpointer mc_engine_copy (McEngine *engine, gconstpointer array, gsize bytes, GError **error);
/* Zeros for mc_engine_adopt. */
gpointer mc_host_zeros (gsize bytes, GError **error);

/* Settles `precision` and `scale`. `obstacle` says why the model cannot be packed, or is NULL. */
gboolean mc_engine_choose (McEngine *engine, const McSurvey *survey, McPrecision wanted, const char *obstacle,
                           gboolean packing_pays, GError **error);

gboolean mc_engine_sweep (const McEngine *engine, const McSweeps *sweeps, const McStop *stop, GError **error);

/* The two layouts. */
gboolean mc_sparse_init (McEngine *engine, const McModel *model, const McSurvey *survey, McEngineRequest request,
                         GError **error);
gboolean mc_sparse_sweep (const McEngine *engine, const McSweeps *sweeps, GError **error);
gboolean mc_dense_init (McEngine *engine, const McModel *model, const McSurvey *survey, McEngineRequest request,
                        GError **error);

G_END_DECLS
