/* A block of Glynn's formula for large complex matrices, two columns at a time. With t_i = 1 where sign i is negative,
 * c = a − Σ t_i b_i, and the product of two columns' sums is a quadratic:
 *
 *   a·a′ + Σ_i t_i (b_i b′_i − a·b′_i − a′·b_i) + Σ_{i<k} t_i t_k (b_i b′_k + b_k b′_i).
 *
 * Its values take two additions each. That is 4.5n operations a term, and only a quarter of them have three operands,
 * which a GPU's registers deliver a third slower. */
#pragma once

#include "kernels/permanent/glynn_walk.h"

#define MC_PAIR_SIGNS 5
/* Smaller matrices do not repay the constants. */
#define MC_GLYNN_PAIRS(field, size) ((field) == MC_COMPLEX && (size) >= 18)
/* For each pair of columns: the products of the b, with that of i ≤ k at k(k + 1)/2 + i. */
#define MC_PAIR_CONSTANTS (MC_PAIR_SIGNS * (MC_PAIR_SIGNS + 1) / 2)
/* In McReals. It follows the ordinary workspace. */
#define MC_GLYNN_PAIRS_WORKSPACE(size) ((size) / 2 * MC_PAIR_CONSTANTS * MC_COMPLEX)

/* An odd column comes first, alone. */
MC_INLINE void
mc_pairs_prepare (const McGlynn *glynn)
{
  for (int pair = glynn->member; pair < glynn->size / 2; pair += glynn->team) {
    const McReal *one = mc_glynn_column (MC_COMPLEX, glynn, 2 * pair + glynn->size % 2);
    const McReal *other = mc_glynn_column (MC_COMPLEX, glynn, 2 * pair + glynn->size % 2 + 1);
    int place = pair * MC_PAIR_CONSTANTS;

    for (int k = 0; k < MC_PAIR_SIGNS; k++) {
      for (int i = 0; i <= k; i++) {
        const McNumber half = mc_multiply (MC_COMPLEX, mc_get (MC_COMPLEX, one, i), mc_get (MC_COMPLEX, other, k));
        mc_put (MC_COMPLEX, glynn->pair_constants, place++,
                i == k
                    ? half
                    : mc_multiply_add (MC_COMPLEX, mc_get (MC_COMPLEX, one, k), mc_get (MC_COMPLEX, other, i), half));
      }
    }
  }
  mc_team_wait (glynn->team);
}

/* The quadratic at some t, and what setting each lower t_i would add to it. */
typedef struct {
  McNumber value, step[MC_PAIR_SIGNS];
} McQuadratic;

/* Term t comes from the one without its lowest bit, so one quadratic for each bit is all that need be kept. */
MC_INLINE int
mc_pairs_parent (int term)
{
  const int rest = term & (term - 1);
  return rest == 0 ? MC_PAIR_SIGNS : mc_lowest_bit_below_32 (rest);
}

typedef enum { MC_FIRST_PAIR, MC_MIDDLE_PAIR, MC_LAST_PAIR } McPairPlace;

/* The last pair leaves the signed total, in four parts, in the first products. */
MC_INLINE void
mc_pairs_multiply (McPairPlace place, int term, McNumber value, McNumber *products)
{
  const bool negative = (0x96696996U >> term & 1) != 0;

  if (place == MC_LAST_PAIR && negative)
    value = mc_number (-value.re, -value.im);
  if (place == MC_LAST_PAIR && term >= 4)
    products[term % 4] = mc_multiply_add (MC_COMPLEX, products[term], value, products[term % 4]);
  else
    products[term] = place == MC_FIRST_PAIR ? value : mc_multiply (MC_COMPLEX, products[term], value);
}

MC_INLINE void
mc_pairs_take (McPairPlace place, const McGlynn *glynn, const McGlynnWalk *walk, int j, McNumber *products)
{
  const McReal *constants = glynn->pair_constants + j / 2 * MC_PAIR_CONSTANTS * MC_COMPLEX;
  const McNumber a = mc_scale (mc_glynn_next_sum (MC_COMPLEX, glynn, walk, j), mc_splat (-1));
  const McNumber other_a = mc_scale (mc_glynn_next_sum (MC_COMPLEX, glynn, walk, j + 1), mc_splat (-1));
  McQuadratic at[MC_PAIR_SIGNS + 1];

  at[MC_PAIR_SIGNS].value = mc_multiply (MC_COMPLEX, a, other_a);
  MC_UNROLL
  for (int i = 0; i < MC_PAIR_SIGNS; i++)
    at[MC_PAIR_SIGNS].step[i] = mc_multiply_add (
        MC_COMPLEX, mc_get (MC_COMPLEX, mc_glynn_column (MC_COMPLEX, glynn, j), i), other_a,
        mc_multiply_add (MC_COMPLEX, mc_get (MC_COMPLEX, mc_glynn_column (MC_COMPLEX, glynn, j + 1), i), a,
                         mc_get (MC_COMPLEX, constants, i * (i + 3) / 2)));
  MC_UNROLL
  for (int term = 0; term < 1 << MC_PAIR_SIGNS; term++) {
    const int bit = term == 0 ? MC_PAIR_SIGNS : mc_lowest_bit_below_32 (term);
    const McQuadratic *parent = &at[mc_pairs_parent (term)];

    if (term > 0)
      at[bit].value = mc_add (parent->value, parent->step[bit]);
    MC_UNROLL
    for (int i = 0; i < MC_PAIR_SIGNS; i++)
      if (term > 0 && i < bit)
        at[bit].step[i] = mc_add (parent->step[i], mc_get (MC_COMPLEX, constants, bit * (bit + 1) / 2 + i));
    mc_pairs_multiply (place, term, at[bit].value, products);
  }
}

MC_INLINE McNumber
mc_glynn_pairs_block (const McGlynn *glynn, const McGlynnWalk *walk)
{
  McNumber products[1 << MC_PAIR_SIGNS];

  if (glynn->size % 2 == 0) {
    mc_pairs_take (MC_FIRST_PAIR, glynn, walk, 0, products);
  } else {
    products[0] = mc_glynn_next_sum (MC_COMPLEX, glynn, walk, 0);
    MC_UNROLL
    for (int term = 1; term < 1 << MC_PAIR_SIGNS; term++)
      products[term] =
          mc_subtract (products[term & (term - 1)], mc_get (MC_COMPLEX, glynn->columns, mc_lowest_bit_below_32 (term)));
  }
  for (int j = 2 - glynn->size % 2; j < glynn->size - 2; j += 2)
    mc_pairs_take (MC_MIDDLE_PAIR, glynn, walk, j, products);
  mc_pairs_take (MC_LAST_PAIR, glynn, walk, glynn->size - 2, products);
  return mc_add (mc_add (products[0], products[1]), mc_add (products[2], products[3]));
}
