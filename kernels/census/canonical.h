/* Canonical forms of sets of points under the affine group. A set has bit p for point p. */
#pragma once

#include "kernels/census/census.h"

/* Equal for points that a symmetry of the set exchanges, and nearly always different otherwise. */
typedef struct {
  uint32_t of[MC_POINTS];
} McColours;

G_GNUC_INTERNAL void mc_colour_points (uint64_t set, int dims, McColours *colours);

/* Any number of threads may call it, if this is more than 1. */
G_GNUC_INTERNAL int mc_orbit_threads (void);
G_GNUC_INTERNAL McOrbit mc_orbit_of (uint64_t set, int dims, const McColours *colours);

/* Frees what the calling thread has kept between calls. */
G_GNUC_INTERNAL void mc_orbit_rest (void);
