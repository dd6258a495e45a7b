/* The integral of an expression over a box, as the mean over points, with its standard error. */
#pragma once

#include "kernels/integral/backend.h"
#include "kernels/integral/totals.h"

G_BEGIN_DECLS

typedef struct {
  McDevice device;
  guint64 count;
  McIntegralTotals totals;
  guint64 origin; /* the first point of the whole stream, which may lie in another shard */
  double cost;

  /*< private >*/
  McIntegralJob job;
  McSide *box; /* on the host */
  McScratch statements, device_box, device_sums;

  double lost[MC_MAX_SCRAMBLES]; /* to rounding, in adding up the groups */

} McIntegral;

/* Clear it even after a failure. */
gboolean mc_integral_init (McIntegral *integral, const McDevice *device, const McProgram *program, const McSide *box,
                           const McGenerator *generator, GError **error);
void mc_integral_clear (McIntegral *integral);

/* Adds the generator's points from number `first`, which follow those added before. They are `values` on the device or,
 * if that is NULL, are made on the way. The error for a value that is not finite gives its point. */
gboolean mc_integral_add (McIntegral *integral, const void *values, guint64 first, gsize count, GError **error);

/* Takes up the totals of an earlier run, of so many points. */
void mc_integral_restore (McIntegral *integral, const McIntegralTotals *totals, guint64 count);

G_END_DECLS
