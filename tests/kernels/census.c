/* Every shortcut of the census against plain elimination. */
#include "tests/support/devices.h"
#include "tests/support/gf2.h"

#include <string.h>

static uint64_t
random_set (GRand *random, int dims, int size)
{
  uint64_t set = 0;

  while (__builtin_popcountll (set) < size)
    set |= (uint64_t) 1 << g_rand_int_range (random, 0, 1 << dims);
  return set;
}

static uint64_t
moved (uint64_t set, int by)
{
  uint64_t image = 0;

  for (int point = 0; point < MC_POINTS; point++)
    image |= (set >> point & 1) << (point ^ by);
  return image;
}

static uint64_t
random_flat (GRand *random, int dims, int flat_dims)
{
  uint64_t flat = random_set (random, dims, 1);

  while (__builtin_popcountll (flat) < 1 << flat_dims)
    flat |= moved (flat, g_rand_int_range (random, 0, 1 << dims));
  return flat;
}

/* A sum of flats has at least the order of its smallest, which is where the rare classes are. */
static uint64_t
structured_set (GRand *random, int dims)
{
  const int least = g_rand_int_range (random, 1, dims + 1);
  const gboolean is_union = g_rand_int_range (random, 0, 4) == 0;
  uint64_t set = random_flat (random, dims, least);

  for (int more = g_rand_int_range (random, 0, 5); more > 0; more--) {
    const uint64_t flat = random_flat (random, dims, MIN (dims, least + more % 3));
    set = is_union || set == flat ? set | flat : set ^ flat;
  }
  return set;
}

static gboolean
same (McClass one, McClass other)
{
  return memcmp (&one, &other, sizeof one) == 0;
}

static int
place_of (McClass class, int dims)
{
  int place = class.order * MC_CLASSES / (MC_MAX_DIMS + 1);

  while (!same (mc_class_at (place, dims), class))
    place++;
  return place;
}

/* Gives how many classes it met. */
static int
check_sets (const McDevice *device, int dims, const guint64 *masks, gsize count)
{
  g_auto (McScratch) on_device = {};
  g_auto (McScratch) results = {};
  gboolean met[MC_CLASSES] = {};
  int classes = 0;

  upload (&on_device, device, masks, count * sizeof *masks);
  allocate (&results, device, count * sizeof (McClass));
  int32_t *columns = results.data;
  assert_succeeds (mc_classify, device, dims, on_device.data, count,
                   ((McClassColumns){ columns, columns + count, columns + 2 * count, columns + 3 * count }));
  g_autofree int32_t *found = download (&results, count * sizeof (McClass));
  for (gsize i = 0; i < count; i++) {
    const McClass plain = plain_class (masks[i] << 1 | 1, dims);
    if (!same (plain, (McClass){ found[i], found[count + i], found[2 * count + i], found[3 * count + i] }))
      g_error ("dims=%d: the subset %" G_GINT64_MODIFIER "x is in the wrong class", dims, masks[i]);
    classes += !met[place_of (plain, dims)];
    met[place_of (plain, dims)] = TRUE;
  }
  return classes;
}

static guint64
mask_of (uint64_t set)
{
  return moved (set, __builtin_ctzll (set)) >> 1;
}

static void
test_classes (const McDevice *device)
{
  enum { COUNT = 32768 };
  /* So that no rare class goes untested. */
  const int classes[] = { 0, 2, 3, 5, 7, 10, 16 };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree guint64 *masks = g_new (guint64, COUNT);

  for (int dims = 1; dims <= MC_MAX_DIMS; dims++) {
    for (int i = 0; i < COUNT; i++)
      masks[i] = mask_of (i % 2 ? random_set (random, dims, 1 + i / 2 % (1 << dims)) : structured_set (random, dims));
    g_assert_cmpint (check_sets (device, dims, masks, COUNT), ==, classes[dims]);
  }
}

static guint64
number_of (guint64 mask)
{
  guint64 number = 0;

  for (int bits = 1; mask != 0; mask &= mask - 1, bits++) {
    unsigned __int128 ways = 1;
    for (int i = 0; i < bits; i++)
      ways = ways * MAX (0, __builtin_ctzll (mask) - i) / (i + 1);
    number += (guint64) ways;
  }
  return number;
}

static void
check_range (const McDevice *device, McSubsets subsets, guint64 first, gsize count)
{
  guint64 expected[MC_CLASSES] = {};
  g_auto (McScratch) listed = {};
  g_auto (McScratch) counted = {};

  allocate (&listed, device, count * sizeof (guint64));
  upload (&counted, device, expected, sizeof expected);
  assert_succeeds (mc_subsets_list, device, subsets, first, count, listed.data);
  assert_succeeds (mc_census_enumerate, device, subsets, first, count, counted.data);
  g_autofree guint64 *masks = download (&listed, count * sizeof (guint64));
  g_autofree guint64 *counts = download (&counted, sizeof expected);
  g_assert_cmpuint (number_of (masks[0]), ==, first);
  g_assert_cmpuint (number_of (masks[count - 1]), ==, first + count - 1);
  for (gsize i = 0; i < count; i++) {
    g_assert_cmpint (__builtin_popcountll (masks[i]), ==, subsets.size - 1);
    g_assert_true (i == 0 || masks[i] > masks[i - 1]);
    expected[place_of (plain_class (masks[i] << 1 | 1, subsets.dims), subsets.dims)]++;
  }
  for (int place = 0; place < MC_CLASSES; place++)
    if (counts[place] > 0)
      expected[place_of (mc_class_at (place, subsets.dims), subsets.dims)] -= counts[place];
  for (int place = 0; place < MC_CLASSES; place++)
    g_assert_cmpuint (expected[place], ==, 0);
}

static void
test_ranges (const McDevice *device)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (int size = 1; size <= MC_POINTS; size++) {
    const McSubsets subsets = { MC_MAX_DIMS, size };
    const gsize count = MIN (mc_subsets_count (subsets), 300);

    check_range (device, subsets, 0, count);
    check_range (device, subsets, mc_subsets_count (subsets) - count, count);
    if (size <= 16)
      check_range (device, (McSubsets){ 4, size }, 0, mc_subsets_count ((McSubsets){ 4, size }));
  }
  for (int trial = 0; trial < 500; trial++) {
    const guint64 mask = mask_of (structured_set (random, MC_MAX_DIMS));
    const McSubsets subsets = { MC_MAX_DIMS, __builtin_popcountll (mask) + 1 };
    const guint64 first = number_of (mask) - MIN (number_of (mask), (guint64) trial % 50);

    check_range (device, subsets, first, MIN (trial == 0 ? 70000 : 100, mc_subsets_count (subsets) - first));
  }
  check_range (device, (McSubsets){ MC_MAX_DIMS, 10 }, 5000000000, 70000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_device_test ("/classes", test_classes);
  add_device_test ("/ranges", test_ranges);
  return g_test_run ();
}
