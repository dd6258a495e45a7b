/* Prints how many operations in double precision one core can start in a second: multiply-adds, with as many plain
 * additions beside them as makes that highest. */
#include <glib.h>

#define CHAINS 12
#define TURNS 20'000'000
#ifdef __AVX512F__
#define LANES 8
#elifdef __AVX__
#define LANES 4
#else
#define LANES 2
#endif

typedef double Vector __attribute__ ((vector_size (8 * LANES)));

static inline __attribute__ ((always_inline)) double
rate_with (int additions)
{
  static volatile double kept = 0.5;
  const double factor = kept;
  const gint64 began = g_get_monotonic_time ();
  Vector chains[CHAINS];

  for (int i = 0; i < CHAINS; i++)
    chains[i] = (Vector){} + i;
  for (int turn = 0; turn < TURNS; turn++)
    for (int i = 0; i < CHAINS; i++)
      chains[i] = i < additions ? chains[i] + factor : chains[i] * factor + factor;
  for (int i = 0; i < CHAINS; i++)
    kept = chains[i][0] + chains[i][LANES - 1] > 0 ? factor : 0;
  return (double) TURNS * CHAINS * LANES * G_USEC_PER_SEC / (double) (g_get_monotonic_time () - began);
}

int
main (void)
{
  double best = 0;

  for (int trial = 0; trial < 5; trial++) {
    const double plain = rate_with (0);
    const double mixed = rate_with (CHAINS / 2);
    best = MAX (best, MAX (plain, mixed));
  }
  g_print ("%g\n", best);
  return 0;
}
