#include "kernels/random/alias.h"
#include "kernels/random/philox.h"

#if __has_include(<Random123/philox.h>)
#include <Random123/philox.h>
#endif

static void
test_philox_matches_random123 (void)
{
#ifndef PHILOX4x32_DEFAULT_ROUNDS
  g_test_skip ("Random123 is not installed");
#else
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int trial = 0; trial < 1000; trial++) {
    const guint64 seed = (guint64) g_rand_int (random) << 32 | trial;
    /* Lanes straddle the carry into the high word. */
    const guint64 first = ((guint64) g_rand_int_range (random, 1, 1000) << 32) - trial;
    const McStream stream = { seed, MC_DRAW_MODES, g_rand_int (random) };
    const McPhilox found = mc_draw (stream, first, trial);

    for (int lane = 0; lane < MC_LANES; lane++) {
      const philox4x32_ctr_t counter = { { first + lane, (first + lane) >> 32, stream.problem,
                                           MC_DRAW_MODES << 24 | trial } };
      const philox4x32_ctr_t expected = philox4x32 (counter, ((philox4x32_key_t){ { seed, seed >> 32 } }));
      for (int word = 0; word < 4; word++)
        g_assert_cmphex (mc_word_of (found.word[word], lane), ==, expected.v[word]);
    }
  }
#endif
}

/* Random123's answer for the counter and key 0, for systems that lack it. */
static void
test_philox_known_answer (void)
{
  const guint32 expected[] = { 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 };
  const McPhilox found = mc_draw ((McStream){}, 0, 0);

  for (int word = 0; word < 4; word++)
    g_assert_cmphex (mc_word_of (found.word[word], 0), ==, expected[word]);
}

static void
test_uniform_is_open (void)
{
  g_assert_cmpfloat (mc_uniform (0, 0), >, 0);
  g_assert_cmpfloat (mc_uniform (G_MAXUINT32, G_MAXUINT32), <, 1);
}

/* Evenly spaced words give each outcome its share, to within their spacing. */
static void
test_alias_shares (void)
{
  enum { WORDS = 1 << 20 };
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (int outcomes = 1; outcomes < 300; outcomes += 1 + outcomes / 3) {
    g_autofree double *weights = g_new (double, outcomes);
    g_autofree McAlias *cells = g_new (McAlias, outcomes);
    g_autofree int *counts = g_new0 (int, outcomes);
    double total = 0;

    for (int i = 0; i < outcomes; i++) {
      weights[i] = i % 3 == 1 ? 0 : pow (g_rand_double (random), 4);
      total += weights[i];
    }
    mc_alias_build (cells, weights, outcomes);
    for (guint32 word = 0; word < WORDS; word++)
      counts[mc_alias_pick (cells, outcomes, word << 12)]++;
    for (int i = 0; i < outcomes; i++)
      g_assert_cmpfloat (fabs (counts[i] - WORDS * weights[i] / total), <=, weights[i] > 0 ? outcomes : 0);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/philox-matches-random123", test_philox_matches_random123);
  g_test_add_func ("/philox-known-answer", test_philox_known_answer);
  g_test_add_func ("/uniform-is-open", test_uniform_is_open);
  g_test_add_func ("/alias-shares", test_alias_shares);
  return g_test_run ();
}
