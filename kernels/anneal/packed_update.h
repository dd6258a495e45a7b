/* Updates one site of 32 reads whose couplings are all ±1, with one binary digit of 32 counters in each word.
 *
 * With U of its W edges unsatisfied, a flip costs 2·(W − 2U). Metropolis accepts it if W − 2U ≤ k, where k is
 * geometric: P(k ≥ j) = e^(−2·beta·j). The binary digits of such a k are independent, so each is a word of biased bits,
 * called a plane. Plane 0 is the lowest digit; the last digit stands for all above it; one more plane makes reads rest.
 *
 * Where draws are shared, 32 sites take the same planes, each rotated by a different amount. Every read still meets
 * each draw once, so it is an exact chain. Reads then have their luck in common, though at different sites: harmless to
 * a search, but it would understate the errors of averages at a fixed temperature. */
#pragma once

#include "kernels/anneal/metropolis.h"

#define MC_MOST_DIGITS 11

typedef struct __attribute__ ((aligned (16), may_alias)) {
  uint32_t to[4];
} McFourEdges;

/* In units of 2^−32. */
MC_INLINE uint32_t
mc_plane_chance (const McSparse *sparse, int digits, int plane, float beta)
{
  if (plane > digits)
    return beta < MC_QUENCH ? (uint32_t) (MC_REST_CHANCE * 0x1p32F) : 0;
  if (plane == 0 && !sparse->has_odd_sites)
    return 0;
  const float reaches = exp2f (-2 * MC_LOG2_E * beta * (float) (1 << plane));
  const float chance = 0x1p32F * (plane == digits ? reaches : reaches / (1 + reaches));
  return chance < 0x1p32F ? (uint32_t) chance : UINT32_MAX;
}

/* Compares 32 uniform numbers with the chance, a digit at a time, until each has differed from it. */
MC_INLINE uint32_t
mc_draw_plane (McDraws draws, uint32_t place, int plane, uint32_t chance)
{
  uint32_t undecided = UINT32_MAX;
  uint32_t below = 0;

  for (uint32_t block = 0; undecided != 0 && chance != 0; block += MC_LANES) {
    const McPhilox drawn = mc_draws_at (draws, place, plane * MC_GROUP_BLOCKS + block);
    for (int lane = 0; lane < MC_LANES && undecided != 0; lane++) {
      MC_UNROLL
      for (int i = 0; i < 4; i++) {
        const uint32_t digit = (uint32_t) ((int32_t) chance >> 31);
        below |= undecided & digit & ~mc_word_of (drawn.word[i], lane);
        undecided &= ~(digit ^ mc_word_of (drawn.word[i], lane));
        chance <<= 1;
      }
    }
  }
  return below;
}

/* The pool holds the planes of each 32 sites together. */
MC_INLINE void
mc_fill_pool (int digits, const McSparse *sparse, uint32_t *pool, uint32_t item, McStep step, McDraws draws)
{
  const int plane = (int) (item % (digits + 2));
  pool[item] = mc_draw_plane (draws, item / (digits + 2), plane, mc_plane_chance (sparse, digits, plane, step.beta));
}

MC_INLINE uint32_t
mc_rotate (uint32_t word, uint32_t places)
{
#ifdef __CUDACC__
  return __funnelshift_l (word, word, places);
#else
  return word << (places & 31) | word >> (-places & 31);
#endif
}

/* Adds two words to a digit, and gives the carry. */
MC_INLINE uint32_t
mc_full_add (uint32_t *digit, uint32_t a, uint32_t b)
{
  const uint32_t carry = (*digit & a) | (*digit & b) | (a & b);
  *digit ^= a ^ b;
  return carry;
}

/* A byte offset finds the spin, since multiplying drops the sign for nothing. */
MC_INLINE McFourEdges
mc_find_unsatisfied (McFourEdges edges, const uint32_t *spins, uint32_t own)
{
  MC_UNROLL
  for (int i = 0; i < 4; i++)
    edges.to[i] = ~(*(const uint32_t *) ((const char *) spins + (uint32_t) (edges.to[i] * 4U)) ^ own
                    ^ (uint32_t) ((int32_t) edges.to[i] >> 31));
  return edges;
}

/* Gives the counters that overflow. */
MC_INLINE uint32_t
mc_count_four (int digits, uint32_t *counter, const uint32_t unsatisfied[4])
{
  const uint32_t first_two = mc_full_add (&counter[0], unsatisfied[0], unsatisfied[1]);
  uint32_t carry = mc_full_add (&counter[1], first_two, mc_full_add (&counter[0], unsatisfied[2], unsatisfied[3]));
  MC_UNROLL
  for (int digit = 2; digit < digits; digit++)
    carry = mc_full_add (&counter[digit], carry, 0);
  return carry;
}

/* A GPU thread would wait for each load in turn, so where there are many it keeps them two steps ahead. */
MC_INLINE uint32_t
mc_count_unsatisfied (int digits, uint32_t *counter, const McFourEdges *edges, McSite list, const uint32_t *spins,
                      uint32_t own)
{
  const uint32_t fours = (list.edges + 3) / 4;
  uint32_t overflows = 0;

  if (MC_LANES > 1 || digits == 2 || fours == 0) {
    for (uint32_t k = 0; k < (digits == 2 ? MIN (fours, 1) : fours); k++)
      overflows |= mc_count_four (digits, counter, mc_find_unsatisfied (edges[k * list.stride], spins, own).to);
    return overflows;
  }
  McFourEdges later = edges[MIN (1, fours - 1) * list.stride];
  McFourEdges found = mc_find_unsatisfied (edges[0], spins, own);
  MC_KEEP_LOOP
  for (uint32_t k = 1; k < fours; k++) {
    const McFourEdges next = mc_find_unsatisfied (later, spins, own);
    later = edges[MIN (k + 1, fours - 1) * list.stride];
    overflows |= mc_count_four (digits, counter, found.to);
    found = next;
  }
  return overflows | mc_count_four (digits, counter, found.to);
}

/* Counters start at 2^digits − ⌈W/2⌉ and gain U, ⌊k/2⌋ and, if W is odd, the lowest digit of k. Those that overflow
 * flip. `pool` is NULL where draws are not shared. */
MC_INLINE void
mc_packed_update (int digits, const McSparse *sparse, uint32_t *spins, const uint32_t *pool, uint32_t site, McStep step,
                  McDraws draws)
{
  const McSite list = mc_site (sparse->sites[site]);
  const McFourEdges *edges = (const McFourEdges *) sparse->to + list.first;
  const uint32_t own = spins[site];
  const uint32_t start = (1U << digits) - (list.edges + 1) / 2;
  uint32_t counter[MC_MOST_DIGITS] = {};
  uint32_t planes[MC_MOST_DIGITS + 2] = {};
  uint32_t flips = -(start >> digits);

  MC_UNROLL
  for (int digit = 0; digit < digits; digit++)
    counter[digit] = -(start >> digit & 1);
  flips |= mc_count_unsatisfied (digits, counter, edges, list, spins, own);

  if (pool != NULL) {
    /* Any odd multiplier permutes the rotations. A new one in each sweep keeps reads from following one another. */
    const uint32_t rotation = site * (draws.time * 0x9E3779B9U >> 27 | 1);
    MC_UNROLL
    for (int plane = 0; plane < digits + 2; plane++)
      planes[plane] = mc_rotate (pool[site / MC_GROUP * (digits + 2) + plane], rotation);
  } else {
    MC_UNROLL
    for (int plane = 0; plane < digits + 2; plane++)
      planes[plane] = mc_draw_plane (draws, site, plane, mc_plane_chance (sparse, digits, plane, step.beta));
  }
  uint32_t carry = planes[0] & -(list.edges & 1U);
  MC_UNROLL
  for (int digit = 0; digit < digits; digit++)
    carry = mc_full_add (&counter[digit], planes[digit + 1], carry);
  spins[site] = own ^ ((flips | carry) & ~planes[digits + 1]);
}
