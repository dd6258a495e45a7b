/* Permanents too large to expand, by Glynn's formula (Eur. J. Combin. 31, 1887) with one row taken out.
 *
 * When row 0 of an n×n matrix b is all ones,
 *
 *   perm b = 2 Σ_δ (Π_i δ_i) · d/dx Π_j (c_j + x) at x = 0,        c_j = ½ Σ_{i≥1} δ_i b_ij,
 *
 * over the signs δ_1 … δ_{n−2}, with δ_{n−1} = 1. That is half of Glynn's terms at 10n operations each instead of 6n.
 *
 * The signs fall into three ranges. A *block* holds every choice of the inner ones in registers and streams the
 * columns past them, which is why n need not be known at compile time. A lane *walks* the middle ones in Gray-code
 * order. The outer ones number the *parts*, which are spread over lanes, threads and launches. */
#pragma once

#include "kernels/permanent/glynn_prepare.h"

/* As many signs as leave a block's products and slopes in registers. */
#if MC_LANES == 1
#define MC_GLYNN_INNER_SIGNS(field) ((field) == MC_REAL ? 5 : 4)
#elif MC_LANES == 8 || defined(__aarch64__)
#define MC_GLYNN_INNER_SIGNS(field) ((field) == MC_REAL ? 3 : 2)
#else
#define MC_GLYNN_INNER_SIGNS(field) ((field) == MC_REAL ? 2 : 1)
#endif
#define MC_GLYNN_MOST_INNER_SIGNS MC_GLYNN_INNER_SIGNS (MC_REAL)

typedef struct {
  int first_outer; /* the row of the part's lowest bit */
  McBits part;
  /* This lane's c_j with every inner sign positive, `stride` numbers apart. A part of one block has stride 0. */
  McReal *sums;
  int stride;
  int next_row;     /* whose sign changes after this block, */
  McReal direction; /* and which way */
} McGlynnWalk;

typedef struct {
  McNumber product[1 << MC_GLYNN_MOST_INNER_SIGNS], slope[1 << MC_GLYNN_MOST_INNER_SIGNS];
} McGlynnBlock;

typedef enum { MC_FIRST_COLUMN, MC_SECOND_COLUMN, MC_LATER_COLUMN } McGlynnPlace;

/* Folded at compile time, unlike the count-trailing-zeros intrinsics of device code. */
MC_INLINE int
mc_lowest_bit_below_32 (int value)
{
  return value & 1 ? 0 : value & 2 ? 1 : value & 4 ? 2 : value & 8 ? 3 : 4;
}

/* c_j at the start of the part. */
MC_INLINE McNumber
mc_glynn_first_sum (McField field, const McGlynn *glynn, const McGlynnWalk *walk, const McReal *column)
{
  McNumber sum = mc_get (field, column, glynn->size - 1);

  for (int row = walk->first_outer; row < glynn->size - 1; row++) {
    const McReal negative = MC_CHOOSE ((walk->part >> (row - walk->first_outer) & 1) != 0, mc_splat (1), mc_splat (0));
    sum = mc_subtract (sum, mc_scale (mc_get (field, column, row), negative));
  }
  return sum;
}

/* Gives c_j, and moves it on for the next block. */
MC_INLINE McNumber
mc_glynn_step (McField field, const McGlynnWalk *walk, const McReal *column, int j)
{
  const McNumber sum = mc_get (field, walk->sums, j * walk->stride);

  mc_put (field, walk->sums, j * walk->stride,
          mc_add (sum, mc_scale (mc_get (field, column, walk->next_row), walk->direction)));
  return sum;
}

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
mc_glynn_block (McField field, const McGlynn *glynn, const McGlynnWalk *walk)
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

/* The terms of one of 2^part_bits parts. `sums` is room for `size` numbers that are this thread's own. */
MC_INLINE McNumber
mc_glynn_part (McField field, const McGlynn *glynn, int part_bits, McBits part, McReal *sums, int stride)
{
  const int first_walked = 1 + MC_GLYNN_INNER_SIGNS (field);
  McGlynnWalk walk = { glynn->size - 1 - part_bits, part, sums, stride, 0, mc_splat (0) };
  const uint32_t blocks = 1U << (walk.first_outer - first_walked);
  McReal parity = mc_splat (1);
  McSum total = mc_sum_empty ();

  for (int bit = 0; bit < part_bits; bit++)
    parity = MC_CHOOSE ((part >> bit & 1) != 0, -parity, parity);
  if (stride == 0)
    return mc_scale (mc_glynn_block (field, glynn, &walk), parity);

  for (int j = 0; j < glynn->size; j++)
    mc_put (field, sums, j * stride, mc_glynn_first_sum (field, glynn, &walk, mc_glynn_column (field, glynn, j)));
  for (uint32_t done = 1; done <= blocks; done++) {
    const int sign = mc_lowest_bit (done);
    walk.next_row = first_walked + sign;
    walk.direction = mc_splat (done >> (sign + 1) & 1 ? 1 : -1);
    mc_sum_add (&total, mc_scale (mc_glynn_block (field, glynn, &walk), parity));
    parity = -parity;
  }
  return total.sum;
}

/* Adds up the `pieces` partial sums of matrices `first` onwards, on top of what `permanents` holds if `continued`. */
MC_INLINE void
mc_glynn_add_pieces (McField field, const double *partial, size_t pieces, size_t first, size_t count, bool continued,
                     double *permanents)
{
  const double *of_lane[MC_LANES];
  McSum total = mc_sum_empty ();

  for (int lane = 0; lane < MC_LANES; lane++)
    of_lane[lane] = partial + mc_lane_item (first, lane, count) * pieces * field;
  for (size_t piece = 0; piece < pieces; piece++)
    mc_sum_add (&total, mc_load (field, of_lane, (int) piece));
  if (continued)
    mc_sum_add (&total, mc_load_run (field, permanents, first, count));
  mc_store_run (field, permanents, first, count, total.sum);
}
