#include "kernels/permanent/minors_backend.h"

#include <math.h>

#define ROOTS ((MC_PERMANENT_MAX_SIZE + 1) * (MC_PERMANENT_MAX_SIZE + 2) / 2)

static gpointer
make_roots (gpointer data G_GNUC_UNUSED)
{
  static McComplex roots[ROOTS];
  McComplex *root = roots;

  for (int times = 0; times <= MC_PERMANENT_MAX_SIZE; times++) {
    for (int step = 0; step <= times; step++) {
      const long double angle = 2 * acosl (-1) * step / (times + 1);
      *root++ = (McComplex){ (double) (sqrtl (times) * cosl (angle)), (double) (sqrtl (times) * sinl (angle)) };
    }
  }
  return roots;
}

double
mc_minors_term_cost (int columns)
{
  return 20.0 * columns;
}

gsize
mc_minors_bytes_each (int columns)
{
  return sizeof (McMinorsPlan) + columns * sizeof (McComplex);
}

gboolean
mc_minors_alloc (McMinorsBatch *batch, McScratch *memory, const McDevice *device, gsize count, int columns,
                 GError **error)
{
  static GOnce roots = G_ONCE_INIT;

  if (!mc_scratch_alloc (memory, device,
                         ROOTS * sizeof (McComplex) + count * mc_minors_bytes_each (columns) + sizeof (McMinorsTotals),
                         error))
    return FALSE;
  batch->roots = memory->data;
  batch->minors = (McComplex *) memory->data + ROOTS;
  batch->plans = (McMinorsPlan *) (batch->minors + count * columns);
  batch->totals = (McMinorsTotals *) (batch->plans + count);
  return mc_device_upload (device, memory->data, g_once (&roots, make_roots, NULL), ROOTS * sizeof (McComplex), error);
}

gboolean
mc_minors_begin (McMinorsBatch *batch, const McDevice *device, int columns, GError **error)
{
  batch->columns = columns;
  return mc_device_zero (device, batch->totals, sizeof *batch->totals, error);
}

gboolean
mc_minors_sum (const McMinorsBatch *batch, const McDevice *device, gsize *count, const McStop *stop, GError **error)
{
  const McMinorsBackend *backend = MC_BACKEND (mc_minors, device);
  McMinorsTotals totals;

  if (!mc_device_download (device, &totals, batch->totals, sizeof totals, error)
      || !mc_device_zero (device, batch->minors, (gsize) totals.count * batch->columns * sizeof (McComplex), error))
    return FALSE;
  *count = totals.count;
  if (totals.count == 0)
    return TRUE;

  McMinorsJob job = {
    *batch, totals.count, totals.terms > 0 ? totals.terms / totals.count : ldexp (1, batch->columns - 2), 0, 0, 0
  };
  const double seconds = job.terms * totals.count * mc_minors_term_cost (batch->columns) / mc_device_speed (device);
  while (ldexp (seconds, -job.share_bits) > MC_LAUNCH_SECONDS && ldexp (job.terms, -job.share_bits) > 4096)
    job.share_bits++;
  job.slot_bits = backend->choose_slot_bits (device, &job);
  for (; job.share < G_GUINT64_CONSTANT (1) << job.share_bits; job.share++)
    if (!mc_may_continue (stop, error) || !backend->sum (device, &job, error)
        || (job.share_bits > 0 && !mc_device_keep_pace (device, error)))
      return FALSE;
  return TRUE;
}
