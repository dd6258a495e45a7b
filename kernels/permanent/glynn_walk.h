/* The column sums of Glynn's formula, c_j = ½ Σ_i δ_i b_ij, as the signs δ change.
 *
 * The last sign is fixed, and the rest fall into three ranges. A *block* holds every choice of row 0's and the inner
 * ones in registers and streams the columns past them, which is why n need not be known at compile time. A lane *walks*
 * the middle ones in Gray-code order. The outer ones number the *parts*, which are spread over lanes, threads and
 * launches. */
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

  MC_UNROLL_LOADS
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

MC_INLINE McNumber
mc_glynn_next_sum (McField field, const McGlynn *glynn, const McGlynnWalk *walk, int j)
{
  const McReal *column = mc_glynn_column (field, glynn, j);
  return walk->stride == 0 ? mc_glynn_first_sum (field, glynn, walk, column) : mc_glynn_step (field, walk, column, j);
}
