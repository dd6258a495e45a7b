/* The census of sets of points in F₂⁶ that contain 0. docs/census.md defines the classes.
 *
 * A subset is a mask in which bit i is point i + 1. Those of one size are numbered in ascending order, which is colex
 * order, so the sets of a smaller space come first. */
#pragma once

#include "kernels/core/device.h"

#include <stdint.h>

G_BEGIN_DECLS

#define MC_MAX_DIMS 6
#define MC_POINTS 64

typedef struct {
  int dims, size; /* the size counts the point 0 */
} McSubsets;

typedef struct {
  int32_t order, forder, rank, cons;
} McClass;

/* One for each order, forder, rank and cons, in ascending order. */
#define MC_CLASSES ((MC_MAX_DIMS + 1) * (MC_MAX_DIMS / 2 + 1) * (MC_POINTS + 1) * 2)

/* The class that a place in a census counts, in a space of so many dimensions. */
McClass mc_class_at (int place, int dims);

guint64 mc_subsets_count (McSubsets subsets);

/* Arrays are in the device's memory, up to mc_census_enumerate. */
gboolean mc_subsets_list (const McDevice *device, McSubsets subsets, guint64 first, gsize count, guint64 *masks,
                          GError **error);

typedef struct {
  int32_t *order, *forder, *rank, *cons;
} McClassColumns;

/* Points outside the space are ignored. */
gboolean mc_classify (const McDevice *device, int dims, const guint64 *masks, gsize count, McClassColumns columns,
                      GError **error);

/* Operations for one set in mc_census_enumerate. */
double mc_census_cost (McSubsets subsets);

/* Adds the sets of a range to MC_CLASSES counts. */
gboolean mc_census_enumerate (const McDevice *device, McSubsets subsets, guint64 first, guint64 count, guint64 *counts,
                              GError **error);

typedef struct {
  uint64_t set;        /* the same for all of an affine orbit, and one of them; bit p is point p */
  uint64_t symmetries; /* the affine maps that keep it */
  uint64_t leaders;    /* one from each class of points that those exchange */
} McOrbit;

/* An array of McOrbit that has only the empty set's. */
GArray *mc_orbits_new (int dims);

/* Roughly what share of the growing is done: 1 once the orbits have as many points as the census needs. */
double mc_orbits_share (const GArray *orbits, McSubsets subsets);

/* Replaces them by those with one more point, on the CPU's threads. */
gboolean mc_orbits_grow (const McDevice *device, int dims, GArray *orbits, const McStop *stop, GError **error);

/* Once they are grown: adds all the sets to counts on the host. */
void mc_orbits_count (const GArray *orbits, McSubsets subsets, guint64 *counts);

G_END_DECLS
