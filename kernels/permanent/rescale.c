#include "kernels/permanent/rescale.h"
#include "kernels/permanent/matrices.h"

gboolean
mc_matrices_are_flat (const McDevice *device, const McMatrices *matrices)
{
  const McDevice one_core = { .threads = 1, .isa = device->isa };
  int32_t is_flat = TRUE;
  const McRescaleJob job = { .matrices = *matrices, .is_flat = &is_flat };

  if (matrices->size > MC_SMALL_SIZE)
    MC_BACKEND (mc_rescale, &one_core)->check (&one_core, &job, matrices->count, 0, NULL);
  return is_flat;
}

gboolean
mc_rescaled_permanents (const McDevice *device, const McMatrices *matrices, double *permanents, const McStop *stop,
                        GError **error)
{
  const McRescaleBackend *backend = MC_BACKEND (mc_rescale, device);
  const McField field = MC_FIELD_OF (matrices->entries);
  const gsize entries = (gsize) matrices->size * matrices->size;
  const gsize costs = (gsize) matrices->size * MC_COST_PITCH (matrices->size);
  const gsize bytes_each = entries * field * sizeof (double) + (costs + 1) * sizeof (int32_t);
  const gsize most = MIN (matrices->count, mc_device_scratch_bytes (device) / bytes_each);
  g_auto (McScratch) scratch = {};

  if (!mc_scratch_alloc (&scratch, device, most * bytes_each, error))
    return FALSE;
  McRescaleJob job = { .copies = scratch.data };
  job.costs = (int32_t *) (job.copies + most * entries * field);
  job.exponents = job.costs + most * costs;
  for (gsize first = 0; first < matrices->count; first += most) {
    job.matrices = mc_matrices_slice (matrices, first, most);
    job.permanents = permanents + first * field;
    const McMatrices copies = { .entries = field == MC_COMPLEX ? MC_ENTRIES_COMPLEX : MC_ENTRIES_REAL,
                                .size = matrices->size,
                                .count = job.matrices.count,
                                .data = job.copies,
                                .scaling = MC_SCALING_FLAT,
                                .first_piece = matrices->first_piece,
                                .pieces = matrices->pieces };

    if (!backend->rescale (device, &job, copies.count, 100.0 * (double) entries, error)
        || !mc_permanents (device, &copies, job.permanents, stop, error)
        || !backend->restore (device, &job, copies.count, 100, error))
      return FALSE;
  }
  return TRUE;
}
