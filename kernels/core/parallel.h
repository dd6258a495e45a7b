/* Spreads a range of items over the CPU's threads. */
#pragma once

#include "kernels/core/device.h"

G_BEGIN_DECLS

typedef void (*McRangeFunc) (const void *job, gsize begin, gsize end, int thread);

/* Calls `function` on pieces that cover [0, count) and start at multiples of `align`. `cost` is the rough number of
 * operations per item: work too small to repay waking the threads stays on the caller's. */
void mc_parallel_for (const McDevice *device, gsize count, gsize align, double cost, McRangeFunc function,
                      const void *job);

G_END_DECLS
