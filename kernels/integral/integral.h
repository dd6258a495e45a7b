/* The integral of an expression over a box, as the mean over points, with its standard error. */
#pragma once

#include "kernels/integral/backend.h"

G_BEGIN_DECLS

typedef struct {
  McDevice device;
  guint64 count;
  double volume, cost;

  /*< private >*/
  McIntegralJob job;
  McSide *box; /* on the host */
  McScratch statements, device_box, device_sums;
  McIntegralSums sums;
  double lost[MC_MAX_SCRAMBLES]; /* to rounding, in adding up the groups */
  guint64 first;
  gboolean is_constant, may_jump;
} McIntegral;

/* Clear it even after a failure. */
gboolean mc_integral_init (McIntegral *integral, const McDevice *device, const McProgram *program, const McSide *box,
                           const McGenerator *generator, GError **error);
void mc_integral_clear (McIntegral *integral);

/* Adds the generator's points from number `first`, which follow those added before. They are `values` on the device or,
 * if that is NULL, are made on the way. The error for a value that is not finite gives its point. */
gboolean mc_integral_add (McIntegral *integral, const void *values, guint64 first, gsize count, GError **error);

typedef struct {
  double value;
  double error;         /* NaN where the points give none */
  double squares;       /* Σ(volume·f)² */
  gboolean is_doubtful; /* one point carries much of the variance, or all gave one value: it may be far larger */
} McIntegralEstimate;

McIntegralEstimate mc_integral_estimate (const McIntegral *integral);

G_END_DECLS
