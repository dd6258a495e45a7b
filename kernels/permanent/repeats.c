#include "kernels/permanent/repeats.h"
#include "kernels/permanent/matrices.h"

#define SCRATCH_BYTES (128 << 20)
/* For each entry. A sum of few terms still pays for its copy, and for a warp's worth of starts. */
#define STARTING_COST 2500.0
/* Sums of differing lengths leave lanes idle, and take so many times longer than their arithmetic. */
#define UNEVEN_TERMS 2.5

static gboolean
count_terms (const McDevice *device, const McMatrices *matrices, double *terms, GError **error)
{
  g_auto (McScratch) total = {};

  if (!mc_scratch_alloc (&total, device, sizeof *terms, error)
      || !mc_device_zero (device, total.data, sizeof *terms, error))
    return FALSE;
  const McRepeatsJob job = { .matrices = *matrices, .terms = total.data };
  return MC_BACKEND (mc_repeats, device)
             ->count_terms (device, &job, matrices->count, 40.0 * matrices->size * matrices->size, error)
         && mc_device_download (device, terms, total.data, sizeof *terms, error);
}

static gboolean
compute (const McDevice *device, const McMatrices *matrices, double *permanents, const McStop *stop, GError **error)
{
  const McRepeatsBackend *backend = MC_BACKEND (mc_repeats, device);
  const int size = matrices->size;
  const gsize entries = (gsize) size * size;
  const gsize bytes_each = entries * sizeof (McComplex) + sizeof (McRepeatsScale);
  const gsize most = MIN (matrices->count, SCRATCH_BYTES / bytes_each);
  g_auto (McScratch) copies = {};
  g_auto (McScratch) minors = {};
  McRepeatsJob job = {};

  if (!mc_scratch_alloc (&copies, device, most * bytes_each, error)
      || !mc_minors_alloc (&job.batch, &minors, device, most, size, error))
    return FALSE;
  job.batch.table = job.copies = copies.data;
  job.batch.pitch = size;
  job.batch.owner_stride = entries;
  job.scales = (McRepeatsScale *) (job.copies + most * entries);

  for (gsize first = 0, count = 0; first < matrices->count; first += most) {
    job.matrices = mc_matrices_slice (matrices, first, most);
    job.permanents = permanents + first * MC_FIELD_OF (matrices->entries);
    if (!mc_minors_begin (&job.batch, device, size, error)
        || !backend->enter (device, &job, job.matrices.count, 500.0 * (double) entries, error)
        || !mc_minors_sum (&job.batch, device, &count, stop, error)
        || !backend->combine (device, &job, count, 100.0 * size, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
mc_repeats_pay (const McDevice *device, const McMatrices *matrices, gboolean *pays, GError **error)
{
  const double overhead = STARTING_COST * matrices->size * matrices->size;
  const double spare = (double) matrices->count * (mc_permanent_cost (matrices->entries, matrices->size) - overhead);
  double terms = 0;

  if (spare > 0 && !count_terms (device, matrices, &terms, error))
    return FALSE;
  *pays = terms * UNEVEN_TERMS * mc_minors_term_cost (matrices->size) < spare;
  return TRUE;
}

gboolean
mc_repeats_try (const McDevice *device, const McMatrices *matrices, double *permanents, gboolean *done,
                const McStop *stop, GError **error)
{
  return mc_repeats_pay (device, matrices, done, error)
         && (!*done || compute (device, matrices, permanents, stop, error));
}
