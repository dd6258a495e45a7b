/* Where one value is counted. */
#pragma once

#include "kernels/random/uniformity.h"
#include "kernels/random/values.h"

typedef struct {
  uint32_t fine, bin;
} McPlaces;

MC_INLINE McPlaces
mc_places_of (McType type, const void *values, size_t index, uint32_t bins)
{
  const double unit = mc_unit_at (type, values, index, true);
  const bool is_inside = unit >= 0 && unit < 1;
  const double inside = is_inside ? unit : 0;
  const McPlaces places = { (uint32_t) (int32_t) (inside * MC_FINE_BINS),
                            is_inside ? MC_BINS_AT + MIN ((uint32_t) (int32_t) (inside * bins), bins - 1)
                                      : MC_OUTSIDE_AT };
  return places;
}

MC_INLINE uint32_t
mc_pair_place (uint32_t fine_before, uint32_t fine)
{
  return MC_PAIRS_AT + fine_before / (MC_FINE_BINS / MC_PAIR_SIDE) * MC_PAIR_SIDE
         + fine / (MC_FINE_BINS / MC_PAIR_SIDE);
}

/* The fine bin of the value before this one, or MC_FINE_BINS if there is none. */
MC_INLINE uint32_t
mc_fine_before (McType type, const McUniformityJob *job, size_t index)
{
  if (index > 0)
    return mc_places_of (type, job->values, index - 1, 1).fine;
  return job->before != NULL ? mc_places_of (type, job->before, 0, 1).fine : MC_FINE_BINS;
}
