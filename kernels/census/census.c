#include "kernels/census/algebra.h"
#include "kernels/census/backend.h"

/* The sets in a run: enough to repay finding the first, and on a GPU few enough to keep its threads busy. */
#define LISTED_ON_GPU 16
#define LISTED_ON_CPU 1024
#define COUNTED_ON_GPU 2048
#define COUNTED_ON_CPU 32768
#define LISTING_COST 30.0
#define CLASSIFYING_COST 150.0
/* Operations for all the sets that differ only in their lowest point. */
#define STEM_COST 400.0

static gpointer
make_binomials (gpointer data G_GNUC_UNUSED)
{
  static McBinomials binomials;

  for (int n = 0; n < MC_POINTS; n++) {
    binomials.of[0][n] = 1;
    for (int k = 1; k <= n; k++)
      binomials.of[k][n] = binomials.of[k - 1][n - 1] + binomials.of[k][n - 1];
  }
  return &binomials;
}

static const McBinomials *
binomials (void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once (&once, make_binomials, NULL);
}

McClass
mc_class_at (int place, int dims)
{
  return mc_class_in (place, dims);
}

guint64
mc_subsets_count (McSubsets subsets)
{
  return binomials ()->of[subsets.size - 1][(1 << subsets.dims) - 1];
}

static gboolean
take_walk (const McDevice *device, MC_EACH (each, McWalk), McWalk walk, double cost, GError **error)
{
  g_auto (McScratch) table = { device, mc_device_alloc_copy (device, binomials (), walk.size * sizeof *binomials ()->of,
                                                             error) };

  walk.binomials = table.data;
  return table.data != NULL
         && each (device, &walk, (walk.count + walk.run - 1) / walk.run, cost * (double) walk.run, error);
}

gboolean
mc_subsets_list (const McDevice *device, McSubsets subsets, guint64 first, gsize count, guint64 *masks, GError **error)
{
  McWalk walk = { NULL, subsets.size, first, count, device->is_gpu ? LISTED_ON_GPU : LISTED_ON_CPU, NULL };

  walk.results = masks;
  return take_walk (device, MC_BACKEND (mc_census, device)->list, walk, LISTING_COST, error);
}

gboolean
mc_classify (const McDevice *device, int dims, const guint64 *masks, gsize count, McClassColumns columns,
             GError **error)
{
  return MC_BACKEND (mc_census, device)
      ->classify (device, &(McClassifying){ dims, masks, columns }, count, CLASSIFYING_COST, error);
}

double
mc_census_cost (McSubsets subsets)
{
  return STEM_COST * subsets.size / MC_POINTS;
}

gboolean
mc_census_enumerate (const McDevice *device, McSubsets subsets, guint64 first, guint64 count, guint64 *counts,
                     GError **error)
{
  const guint64 run = device->is_gpu ? COUNTED_ON_GPU : COUNTED_ON_CPU;
  McWalk walk = { NULL, subsets.size, first, count, subsets.size % 2 == 1 ? count : run, NULL };

  walk.results = counts;
  return take_walk (device, MC_BACKEND (mc_census, device)->count, walk, mc_census_cost (subsets), error);
}
