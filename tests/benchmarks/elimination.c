/* elimination K: prints how many sets of K points plain word-wise elimination classifies in a second, on one thread. */
#include "tests/support/gf2.h"

#define COUNT 500000

int
main (int argc, char **argv)
{
  g_autofree guint64 *masks = g_new (guint64, COUNT);
  guint64 size = 0;
  int ranks = 0;

  if (argc != 2 || !g_ascii_string_to_unsigned (argv[1], 10, 6, MC_POINTS - 6, &size, NULL))
    g_error ("usage: elimination K");
  const McSubsets subsets = { MC_MAX_DIMS, (int) size };
  mc_subsets_list (mc_device_host (), subsets, mc_subsets_count (subsets) / 2, COUNT, masks, NULL);
  const gint64 began = g_get_monotonic_time ();
  for (int i = 0; i < COUNT; i++)
    ranks += plain_class (masks[i] << 1 | 1, MC_MAX_DIMS).rank;
  g_print ("%g\n", (double) COUNT * G_USEC_PER_SEC / (double) (g_get_monotonic_time () - began));
  return ranks == 0;
}
