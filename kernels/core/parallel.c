#include "kernels/core/parallel.h"

#include <omp.h>

/* Some tens of microseconds. */
#define LEAST_COST_PER_PIECE 5e5
/* More pieces than threads, so that a core that is shared or slow holds nobody up. */
#define PIECES_PER_THREAD 4

void
mc_parallel_for (const McDevice *device, gsize count, gsize align, double cost, McRangeFunc function, const void *job)
{
  const gsize groups = (count + align - 1) / align;
  const double worthwhile = MIN ((double) count * cost / LEAST_COST_PER_PIECE, device->threads * PIECES_PER_THREAD);
  const gsize pieces = MIN (groups, (gsize) worthwhile);

  if (pieces <= 1 || device->threads == 1) {
    function (job, 0, count, 0);
    return;
  }
#pragma omp parallel for schedule(dynamic) num_threads(device->threads)
  for (gsize piece = 0; piece < pieces; piece++)
    function (job, groups * piece / pieces * align, MIN (count, groups * (piece + 1) / pieces * align),
              omp_get_thread_num ());
}
