/* A block of Glynn's formula with one row taken out. When row 0 of b is all ones, the sum over its sign is
 *
 *   d/dx Π_j (c_j + x) at x = 0,        with row 0 left out of the c_j.
 *
 * That is half of the terms, at 10n operations each instead of 6n. */
#pragma once

#include "kernels/permanent/glynn_walk.h"

typedef struct {
  McNumber product[1 << MC_GLYNN_MOST_INNER_SIGNS], slope[1 << MC_GLYNN_MOST_INNER_SIGNS];
} McGlynnBlock;

typedef enum { MC_FIRST_COLUMN, MC_SECOND_COLUMN, MC_LATER_COLUMN } McGlynnPlace;

/* Multiplies every term of the block by (c_j + x). */
MC_INLINE void
mc_glynn_take_column (McField field, McGlynnPlace place, const McGlynn *glynn, const McGlynnWalk *walk, int j,
                      McGlynnBlock *block)
{
  const int signs = MC_GLYNN_INNER_SIGNS (field);
  const McReal *column = mc_glynn_column (field, glynn, j);
  McNumber inner[MC_GLYNN_MOST_INNER_SIGNS];

  MC_UNROLL
  for (int sign = 0; sign < signs; sign++)
    inner[sign] = mc_get (field, column, 1 + sign);
  McNumber sum =
      walk->stride == 0 ? mc_glynn_first_sum (field, glynn, walk, column) : mc_glynn_step (field, walk, column, j);

  MC_UNROLL
  for (int term = 0; term < 1 << signs; term++) {
    if (term > 0) {
      const int sign = mc_lowest_bit_below_32 (term);
      sum = term >> (sign + 1) & 1 ? mc_add (sum, inner[sign]) : mc_subtract (sum, inner[sign]);
    }
    if (place == MC_FIRST_COLUMN) {
      block->product[term] = sum;
      continue;
    }
    block->slope[term] = place == MC_SECOND_COLUMN
                             ? mc_add (block->product[term], sum)
                             : mc_multiply_add (field, block->slope[term], sum, block->product[term]);
    block->product[term] = mc_multiply (field, block->product[term], sum);
  }
}

MC_INLINE McNumber
mc_glynn_slope_block (McField field, const McGlynn *glynn, const McGlynnWalk *walk)
{
  const int terms = 1 << MC_GLYNN_INNER_SIGNS (field);
  McGlynnBlock block;

  mc_glynn_take_column (field, MC_FIRST_COLUMN, glynn, walk, 0, &block);
  mc_glynn_take_column (field, MC_SECOND_COLUMN, glynn, walk, 1, &block);
  MC_UNROLL_TWICE
  for (int j = 2; j < glynn->size - 1; j++)
    mc_glynn_take_column (field, MC_LATER_COLUMN, glynn, walk, j, &block);
  /* Outside the loop, so that the compiler drops the products that nothing reads. */
  mc_glynn_take_column (field, MC_LATER_COLUMN, glynn, walk, glynn->size - 1, &block);

  McNumber total = mc_subtract (block.slope[0], block.slope[1]);
  MC_UNROLL
  for (int term = 2; term < terms; term += 2)
    total = mc_add (total, mc_subtract (block.slope[term], block.slope[term + 1]));
  return total;
}
