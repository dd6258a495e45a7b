/* Tests of whether a stream of values is uniform on [0, 1) and independent, from counts of a fixed size. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/core/type.h"

#include <stdint.h>

G_BEGIN_DECLS

/* The counts come in this order: a fine histogram, a grid of each value and the one before it, values outside [0, 1),
 * and the user's bins. */
#define MC_FINE_BINS 16384
#define MC_PAIR_SIDE 32
#define MC_PAIRS_AT MC_FINE_BINS
#define MC_OUTSIDE_AT (MC_PAIRS_AT + MC_PAIR_SIDE * MC_PAIR_SIDE)
#define MC_BINS_AT (MC_OUTSIDE_AT + 1)

typedef struct {
  McType type;
  const void *values;
  size_t count;
  const void *before; /* the value before the first, or NULL */
  uint32_t bins;
  uint64_t *counts; /* which it adds to */
} McUniformityJob;

typedef struct {
  gboolean (*count) (const McDevice *device, const McUniformityJob *job, GError **error);
} McUniformityBackend;

MC_DECLARE_BACKENDS (McUniformityBackend, mc_uniformity);

/* Everything that the job points to is on the device. */
gboolean mc_uniformity_count (const McDevice *device, const McUniformityJob *job, GError **error);

typedef struct {
  double statistic, p;
  guint64 freedom;
} McTest;

typedef struct {
  McTest chi_squared, kolmogorov, serial, correlation;
} McUniformity;

/* From counts on the host. */
McUniformity mc_uniformity_judge (const uint64_t *counts, uint32_t bins, McType type);

/* The chance that χ² with so many degrees of freedom is above `statistic`. */
double mc_chi_squared_tail (double statistic, double freedom);

G_END_DECLS
