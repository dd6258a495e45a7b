#include "kernels/anneal/engine.h"

#include <math.h>
#include <string.h>

/* Beyond these, colours hold too few sites to share out, and a matrix is at most a few times the input. */
#define LEAST_DENSITY 0.15
#define LEAST_DENSE_SITES 40
/* With too few reads to fill a GPU, a graph's sweep waits for each edge of each colour, so for about the square of its
 * degree, and a matrix's for each site. */
#define MOST_UNDERFILLING_READS 1024
#define SQUARED_DEGREE_FOR_A_SITE 6
#define MOST_THIN_MATRIX_SITES 4096
/* Up to this range, rounding to single precision stays near 1% of the model's small terms. */
#define MOST_SINGLE_RANGE 1e5
/* Items of a chain are counted in 32 bits. */
#define MOST_CHAIN_WORDS (1 << 30)

const char *const mc_precision_names[] = { "auto", "packed", "single", "double", NULL };

gpointer
mc_host_zeros (gsize bytes, GError **error)
{
  gpointer zeros = mc_device_alloc (mc_device_host (), MAX (bytes, 1), error);
  return zeros != NULL ? memset (zeros, 0, bytes) : NULL;
}

gconstpointer
mc_engine_copy (McEngine *engine, gconstpointer array, gsize bytes, GError **error)
{
  gpointer copy = bytes > 0 ? mc_device_alloc_copy (&engine->device, array, bytes, error)
                            : mc_device_alloc (&engine->device, 1, error);

  if (copy != NULL)
    g_ptr_array_add (engine->memory, copy);
  return copy;
}

gconstpointer
mc_engine_adopt (McEngine *engine, gpointer array, gsize bytes, GError **error)
{
  if (array == NULL)
    return NULL;
  if (!engine->device.is_gpu) {
    g_ptr_array_add (engine->memory, array);
    return array;
  }
  gconstpointer copy = mc_engine_copy (engine, array, bytes, error);
  mc_device_free (mc_device_host (), array);
  return copy;
}

gboolean
mc_engine_choose (McEngine *engine, const McSurvey *survey, McPrecision wanted, const char *obstacle,
                  gboolean packing_pays, GError **error)
{
  if (wanted == MC_PACKED && obstacle != NULL)
    return mc_fail (error, MC_ERROR_SETTING, "precision=packed: %s", obstacle);
  engine->precision = wanted;
  if (wanted == MC_PRECISION_AUTO)
    engine->precision = obstacle == NULL && packing_pays     ? MC_PACKED
                        : survey->range <= MOST_SINGLE_RANGE ? MC_SINGLE
                                                             : MC_DOUBLE;
  /* A power of two rounds nothing. */
  engine->scale = engine->precision == MC_PACKED ? survey->unit : ldexp (1, ilogb (survey->largest));
  return TRUE;
}

static gboolean
is_dense (const McDevice *device, double sites, double couplings, McEngineRequest request)
{
  const double degree = 2 * couplings / MAX (sites, 1);
  /* A graph can pack couplings that a matrix cannot. */
  const gboolean may_be_thin = device->is_gpu && request.reads > 0 && request.reads <= MOST_UNDERFILLING_READS
                               && sites <= MOST_THIN_MATRIX_SITES && request.precision != MC_PACKED;

  return sites >= LEAST_DENSE_SITES
         && (couplings >= LEAST_DENSITY * sites * (sites - 1) / 2
             || (may_be_thin && degree * degree >= SQUARED_DEGREE_FOR_A_SITE * sites));
}

gboolean
mc_engine_init (McEngine *engine, const McDevice *device, const McModel *model, const McSurvey *survey,
                McEngineRequest request, GError **error)
{
  *engine = (McEngine){ .device = *device,
                        .is_dense = is_dense (device, (double) model->variables, (double) survey->couplings, request),
                        .sites = model->variables,
                        .words = (model->variables / MC_GROUP + 1) * MC_GROUP,
                        .slices = request.slices,
                        .site_of = g_new0 (guint32, model->variables + 1),
                        .phases = g_array_new (FALSE, FALSE, sizeof (McPhase)),
                        .memory = g_ptr_array_new () };
  if ((guint64) engine->words * request.slices > MOST_CHAIN_WORDS)
    return mc_fail (error, MC_ERROR_SETTING, "%u slices of %u spins are more than the limit of %d in all",
                    request.slices, engine->sites, MOST_CHAIN_WORDS);
  if (!(engine->is_dense ? mc_dense_init : mc_sparse_init) (engine, model, survey, request, error))
    return FALSE;
  engine->device_site_of = mc_engine_copy (engine, engine->site_of, engine->sites * sizeof (guint32), error);
  return engine->device_site_of != NULL;
}

void
mc_engine_clear (McEngine *engine)
{
  for (guint i = 0; engine->memory != NULL && i < engine->memory->len; i++)
    mc_device_free (&engine->device, engine->memory->pdata[i]);
  g_clear_pointer (&engine->memory, g_ptr_array_unref);
  g_clear_pointer (&engine->phases, g_array_unref);
  g_clear_pointer (&engine->site_of, g_free);
}

gboolean
mc_engine_sweep (const McEngine *engine, const McSweeps *sweeps, const McStop *stop, GError **error)
{
  if (!engine->is_dense)
    return mc_sparse_sweep (engine, sweeps, error);
  return MC_BACKEND (mc_sweep, &engine->device)
      ->dense (&engine->device, &(McDenseJob){ *sweeps, engine->dense }, engine->cost / MC_GROUP * sweeps->count, stop,
               error);
}
