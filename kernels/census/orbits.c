/* Builds the orbits of each size from those one smaller. A set is kept only if its new point has the highest colour
 * among its points: every orbit still arises, and most only once. */
#include "kernels/census/algebra.h"
#include "kernels/census/canonical.h"
#include "kernels/core/parallel.h"

#include <math.h>

#define PARENT_COST 1e6
/* The time grows about as this power of the size. */
#define TIME_EXPONENT 8

typedef struct {
  int dims;
  const McOrbit *parents;
  GArray **children; /* for each thread */
  const McStop *stop;
} Growth;

static gboolean
is_highest (const McColours *colours, int dims, int point)
{
  uint32_t highest = 0;

  for (int other = 0; other < 1 << dims; other++)
    highest = MAX (highest, colours->of[other]);
  return colours->of[point] == highest;
}

static void
grow_some (const void *data, gsize begin, gsize end, int thread)
{
  const Growth *growth = data;
  McColours colours;

  for (gsize parent = begin; parent < end && mc_may_continue (growth->stop, NULL); parent++) {
    for (int point = 0; point < 1 << growth->dims; point++) {
      const uint64_t set = growth->parents[parent].set | (uint64_t) 1 << point;

      if (set == growth->parents[parent].set || !(growth->parents[parent].leaders >> point & 1))
        continue;
      mc_colour_points (set, growth->dims, &colours);
      if (is_highest (&colours, growth->dims, point))
        g_array_append_vals (growth->children[thread], (McOrbit[]){ mc_orbit_of (set, growth->dims, &colours) }, 1);
    }
  }
  mc_orbit_rest ();
}

static int
compare_sets (const void *left, const void *right)
{
  return mc_type_compare (MC_UINT64, &((const McOrbit *) left)->set, &((const McOrbit *) right)->set);
}

static void
grow (const McDevice *device, int dims, GArray *orbits, const McStop *stop)
{
  GArray *children[MC_MAX_THREADS];
  guint kept = 0;

  for (int thread = 0; thread < device->threads; thread++)
    children[thread] = g_array_new (FALSE, FALSE, sizeof (McOrbit));
  mc_parallel_for (device, orbits->len, 1, PARENT_COST, grow_some,
                   &(Growth){ dims, (const McOrbit *) orbits->data, children, stop });
  g_array_set_size (orbits, 0);
  for (int thread = 0; thread < device->threads; thread++) {
    g_array_append_vals (orbits, children[thread]->data, children[thread]->len);
    g_array_unref (children[thread]);
  }
  g_array_sort (orbits, compare_sets);
  McOrbit *all = (McOrbit *) orbits->data;
  for (guint i = 0; i < orbits->len; i++)
    if (kept == 0 || all[i].set != all[kept - 1].set)
      all[kept++] = all[i];
  g_array_set_size (orbits, kept);
}

static guint64
affine_maps (int dims)
{
  guint64 maps = (guint64) 1 << dims;

  for (int axis = 0; axis < dims; axis++)
    maps *= (1 << dims) - (1 << axis);
  return maps;
}

GArray *
mc_orbits_new (int dims)
{
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (McOrbit)), &(McOrbit){ 0, affine_maps (dims), 1 }, 1);
}

/* Complements have the same symmetries, so the smaller side is built. */
double
mc_orbits_share (const GArray *orbits, McSubsets subsets)
{
  const int wanted = MIN (subsets.size, (1 << subsets.dims) - subsets.size);
  const int size = mc_bit_count (g_array_index (orbits, McOrbit, 0).set);

  return size == wanted ? 1 : pow ((double) size / wanted, TIME_EXPONENT);
}

gboolean
mc_orbits_grow (const McDevice *device, int dims, GArray *orbits, const McStop *stop, GError **error)
{
  McDevice threads = *device;

  threads.threads = MIN (device->threads, mc_orbit_threads ());
  grow (&threads, dims, orbits, stop);
  return mc_may_continue (stop, error);
}

void
mc_orbits_count (const GArray *orbits, McSubsets subsets, guint64 *counts)
{
  const int points = 1 << subsets.dims;
  const uint64_t flip = 2 * subsets.size > points ? UINT64_MAX >> (MC_POINTS - points) : 0;

  for (guint i = 0; i < orbits->len; i++) {
    const McOrbit orbit = g_array_index (orbits, McOrbit, i);
    counts[mc_set_class (orbit.set ^ flip)] += affine_maps (subsets.dims) / orbit.symmetries * subsets.size / points;
  }
}
