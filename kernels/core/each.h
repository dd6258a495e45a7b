/* For files named *_any.c, which are compiled as C for each instruction set and as CUDA.
 *
 * MC_DEFINE_EACH (name, Job, stage) defines a function of the type MC_EACH (Job), which calls
 * `stage (const Job *job, size_t item)` for every item. `cost` is the operations for one. */
#pragma once

#include "kernels/core/backend.h"

#ifdef __CUDACC__

#include "kernels/core/launch.cuh"

template <class Job, void stage (const Job *, size_t)>
static __global__ void
mc_each_kernel (Job job, size_t count)
{
  if (mc_thread_index () < count)
    stage (&job, mc_thread_index ());
}

#define MC_DEFINE_EACH(name, Job, stage)                                                                               \
  static gboolean name (const McDevice *device, const Job *job, gsize count, double, GError **error)                   \
  {                                                                                                                    \
    return mc_launch_each (device, mc_each_kernel<Job, stage>, count, error, *job, count);                             \
  }

#else

#include "kernels/core/parallel.h"

#define MC_DEFINE_EACH(name, Job, stage)                                                                               \
  static void name##_range (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)                        \
  {                                                                                                                    \
    const Job job = *(const Job *) data;                                                                               \
    for (gsize item = begin; item < end; item++)                                                                       \
      stage (&job, item);                                                                                              \
  }                                                                                                                    \
  static gboolean name (const McDevice *device, const Job *job, gsize count, double cost,                              \
                        GError **error G_GNUC_UNUSED)                                                                  \
  {                                                                                                                    \
    mc_parallel_for (device, count, 1, cost, name##_range, job);                                                       \
    return TRUE;                                                                                                       \
  }

#endif
