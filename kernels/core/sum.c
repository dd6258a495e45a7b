#include "kernels/core/sum.h"

gboolean
mc_sum (const McDevice *device, const McComplex *terms, gsize count, McComplex *total, GError **error)
{
  const McSumBackend *backend = MC_BACKEND (mc_sum, device);
  const gsize fewer = (count + MC_TERMS_PER_SUM - 1) / MC_TERMS_PER_SUM;
  g_auto (McScratch) sums = {};

  if (count == 1)
    return mc_device_download (device, total, terms, sizeof *total, error);
  return mc_scratch_alloc (&sums, device, fewer * sizeof *total, error)
         && backend->add (device, &(McPartialSums){ terms, count, sums.data }, fewer * backend->team,
                          2.0 * MC_TERMS_PER_SUM, error)
         && mc_sum (device, sums.data, fewer, total, error);
}
