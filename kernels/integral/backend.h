/* What integration asks of a processor. */
#pragma once

#include "kernels/core/lanes.h"
#include "kernels/integral/program.h"
#include "kernels/random/generator.h"

G_BEGIN_DECLS

/* Of scale·(f − shift). A shift near the mean keeps the variance from cancelling, and the scale, a power of two, keeps
 * the squares in range. */
typedef struct {
  double groups[MC_MAX_SCRAMBLES]; /* by the point's number; only their total has meaning for pseudo-random points */
  double squares, largest;         /* in size, roughly */
  uint64_t fault; /* the number of the first point where f is not finite, with its bits inverted; or 0 */
} McIntegralSums;

typedef struct __attribute__ ((aligned (16))) {
  double lower, width;
} McSide;

MC_INLINE double
mc_into_box (McSide side, double unit)
{
  return side.lower + side.width * unit;
}

typedef struct {
  const McStatement *statements;
  uint32_t length, slots;
  const McSide *box;
  double shift, scale;
  /* With `values`, only its type, its dimensions and `is_centred` count. */
  McGenerator generator;
  const void *values; /* the points, or NULL to make them */
  uint64_t first;
  size_t count;
  McIntegralSums *sums; /* which it adds to */
} McIntegralJob;

typedef struct {
  /* `cost` is the operations for a point. */
  gboolean (*add) (const McDevice *device, const McIntegralJob *job, double cost, GError **error);
} McIntegralBackend;

MC_DECLARE_BACKENDS (McIntegralBackend, mc_integral);

G_END_DECLS
