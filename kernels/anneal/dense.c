/* Lays out a model as a matrix. */
#include "kernels/anneal/engine.h"

#include <math.h>
#include <string.h>

/* So that the sums of a tile's rows fit a byte, and those of a whole column 16 bits. */
#define MOST_UNITS 3
#define MOST_UNITS_AT_A_SITE G_MAXINT16
#define REPLICAS_TO_FILL_A_MULTIPROCESSOR 8
/* The share of attempts that flip, over an automatic schedule. */
#define USUAL_FLIPS 0.12
#define ATTEMPT_COST 300
#define BLOCK 64
#define TERMS_AT_ONCE (1 << 20)

/* J above the diagonal, with repeated terms added up. */
typedef struct {
  gsize sites;
  double *values;
} Triangle;

static double *
triangle_at (Triangle triangle, gsize first, gsize second)
{
  const gsize row = MIN (first, second);
  return triangle.values + row * (2 * triangle.sites - row - 1) / 2 + MAX (first, second) - row - 1;
}

static gboolean
is_small (Triangle triangle, double unit, const McStop *stop)
{
  g_autofree double *totals = g_new0 (double, triangle.sites);
  const double *value = triangle.values;

  for (gsize row = 0; row < triangle.sites && mc_may_continue (stop, NULL); row++) {
    for (gsize column = row + 1; column < triangle.sites; column++, value++) {
      if (fabs (*value) > (MOST_UNITS + 0.5) * unit)
        return FALSE;
      totals[row] += fabs (*value);
      totals[column] += fabs (*value);
    }
    if (totals[row] > MOST_UNITS_AT_A_SITE * unit)
      return FALSE;
  }
  return TRUE;
}

typedef struct {
  gpointer rows;
  double *all_up;
} Arrays;

/* `coupling` is already rounded as the rows hold it. */
static void
put (const McDense *dense, Arrays arrays, gsize row, guint32 column, double coupling)
{
  const guint32 quarter = dense->width / 4;

  arrays.all_up[row] += coupling;
  if (dense->precision == MC_PACKED)
    ((guint16 *) arrays.rows)[row * quarter + column % quarter] += (int) coupling * (1 << 4 * (column / quarter));
  else if (dense->precision == MC_SINGLE)
    ((float *) arrays.rows)[row * dense->width + column] = (float) coupling;
  else
    ((double *) arrays.rows)[row * dense->width + column] = coupling;
}

static double
rounded (McPrecision precision, double coupling)
{
  return precision == MC_PACKED   ? (int) (coupling + copysign (0.5, coupling))
         : precision == MC_SINGLE ? (float) coupling
                                  : coupling;
}

/* A block of rows at a time, so that their mirror images stay in the cache. */
static void
fill (const McEngine *engine, Triangle triangle, const double *fields, Arrays arrays, const McStop *stop)
{
  for (gsize site = 0; site < triangle.sites; site++)
    arrays.all_up[site] = fields[site] / engine->scale;
  for (gsize block = 0; block < triangle.sites && mc_may_continue (stop, NULL); block += BLOCK) {
    for (gsize other = block + 1; other < triangle.sites; other++) {
      for (gsize one = block; one < MIN (block + BLOCK, other); one++) {
        const double coupling = rounded (engine->precision, *triangle_at (triangle, one, other) / engine->scale);
        put (&engine->dense, arrays, one, other, coupling);
        put (&engine->dense, arrays, other, one, coupling);
      }
    }
  }
}

static gboolean
lay_out (McEngine *engine, Triangle triangle, const double *fields, const McStop *stop, GError **error)
{
  McDense *dense = &engine->dense;
  const gsize width = dense->width;
  const gsize row_bytes = mc_row_bytes (engine->precision, width);
  const gsize bytes = width * row_bytes + MC_DENSE_OVERREAD;
  g_autofree double *all_up = g_new0 (double, width);
  const Arrays arrays = { mc_host_zeros (bytes, error), all_up };

  if (arrays.rows == NULL)
    return FALSE;
  if (engine->precision == MC_PACKED)
    memset (arrays.rows, 0x88, bytes);
  fill (engine, triangle, fields, arrays, stop);
  dense->rows = mc_engine_adopt (engine, arrays.rows, bytes, error);
  if (dense->rows != NULL)
    dense->all_up = mc_engine_copy (engine, all_up, width * sizeof *all_up, error);
  engine->cost = (double) MC_GROUP * engine->slices * engine->sites * (ATTEMPT_COST + USUAL_FLIPS * (double) row_bytes);
  return dense->all_up != NULL && mc_may_continue (stop, error);
}

gboolean
mc_dense_init (McEngine *engine, const McModel *model, const McSurvey *survey, McEngineRequest request, GError **error)
{
  g_auto (McScratch) memory = {
    mc_device_host (),
    mc_device_alloc_zeros (mc_device_host (), model->variables * model->variables / 2 * sizeof (double), error)
  };
  const Triangle triangle = { model->variables, memory.data };
  const McRoom room = MC_BACKEND (mc_sweep, &engine->device)->room (&engine->device);

  if (triangle.values == NULL)
    return FALSE;
  for (gsize term = 0; term < model->terms && (term % TERMS_AT_ONCE != 0 || mc_may_continue (request.stop, NULL));
       term++)
    if (mc_model_couples (model, term))
      *triangle_at (triangle, model->row[term], model->column[term]) += survey->factor * model->value[term];
  if (!mc_engine_choose (engine, survey, request.precision,
                         survey->unit > 0 && is_small (triangle, survey->unit, request.stop)
                             ? NULL
                             : "a dense model needs couplings of at most " G_STRINGIFY (MOST_UNITS) " whole units",
                         TRUE, error))
    return FALSE;

  for (guint32 site = 0; site < engine->sites; site++)
    engine->site_of[site] = site;
  const guint32 width = (engine->sites + MC_DENSE_ALIGNMENT - 1) / MC_DENSE_ALIGNMENT * MC_DENSE_ALIGNMENT;
  const gsize bytes = (gsize) request.slices * (width * mc_sum_bytes (engine->precision) + width / 8);
  engine->dense = (McDense){ .precision = engine->precision,
                             .width = width,
                             .replica_bytes = (bytes / MC_DENSE_ALIGNMENT + 1) * MC_DENSE_ALIGNMENT };
  engine->workspace = MC_GROUP * engine->dense.replica_bytes;
  engine->chains_at_once =
      MAX (1, room.processors * (engine->device.is_gpu ? REPLICAS_TO_FILL_A_MULTIPROCESSOR : 1) / MC_GROUP);
  return lay_out (engine, triangle, survey->fields, request.stop, error);
}
