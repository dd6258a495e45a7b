#include "kernels/core/parallel.h"
#include "kernels/permanent/minors_sum.h"

#define SLOTS_PER_THREAD 8
#define LEAST_TERMS_PER_SLOT (MC_LANES << MC_MINORS_MOST_WALKED)

static int
choose_slot_bits (const McDevice *device, const McMinorsJob *job)
{
  int bits = 0;

  while (device->threads > 1 && job->count << bits < (gsize) device->threads * SLOTS_PER_THREAD
         && ldexp (job->terms, -job->share_bits - bits) > LEAST_TERMS_PER_SLOT)
    bits++;
  return bits;
}

static void
sum_range (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  const McMinorsJob *job = data;
  const int columns = job->batch.columns;
  McMinorsWork work;

  if (columns <= MC_MINORS_MOST_ALONE)
    g_assert_not_reached ();
  for (gsize item = begin; item < end; item++) {
    const gsize matrix = item >> job->slot_bits;

    mc_minors_sum_slot (&work, job, job->batch.plans + matrix, item - (matrix << job->slot_bits), columns, 0, 1);
    for (int column = 0; column < columns; column++) {
      const McComplex total = mc_minors_of_all_lanes (&work, column);
      mc_minors_store (job->batch.minors + matrix * columns + column, total.re, total.im, job->slot_bits == 0);
    }
  }
}

static gboolean
sum (const McDevice *device, const McMinorsJob *job, GError **error G_GNUC_UNUSED)
{
  mc_parallel_for (device, job->count << job->slot_bits, 1,
                   ldexp (job->terms * mc_minors_term_cost (job->batch.columns), -job->slot_bits - job->share_bits),
                   sum_range, job);
  return TRUE;
}

const McMinorsBackend MC_THIS_BACKEND (mc_minors) = { choose_slot_bits, sum };
