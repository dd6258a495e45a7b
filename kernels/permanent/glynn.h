/* Permanents too large to expand, by Glynn's formula (Eur. J. Combin. 31, 1887):
 *
 *   perm b = 2 Σ_δ (Π_i δ_i) Π_j c_j,        c_j = ½ Σ_i δ_i b_ij,
 *
 * over the signs δ_0 … δ_{n−2}, with δ_{n−1} = 1. */
#pragma once

#include "kernels/permanent/glynn_pairs.h"
#include "kernels/permanent/glynn_slope.h"

#define MC_GLYNN_BLOCK_SIGNS(field, paired) ((paired) ? MC_PAIR_SIGNS : 1 + MC_GLYNN_INNER_SIGNS (field))

/* The bits that number the blocks of a matrix. */
#define MC_GLYNN_BLOCK_BITS(field, size) ((size) - 1 - MC_GLYNN_BLOCK_SIGNS (field, MC_GLYNN_PAIRS (field, size)))

/* In McReals. */
#define MC_GLYNN_WHOLE_WORKSPACE(field, size, team)                                                                    \
  (MC_GLYNN_WORKSPACE (field, size, team)                                                                              \
   + (MC_GLYNN_PAIRS (field, size) ? (MC_GLYNN_PAIRS_WORKSPACE (size) + 15) / 16 * 16 : 0))

MC_INLINE void
mc_glynn_prepare (McEntries entries, const McGlynn *glynn, const McMatrices *matrices, const size_t matrix[MC_LANES])
{
  const McField field = MC_FIELD_OF (entries);

  mc_glynn_load (entries, glynn, matrices, matrix);
  if (matrices->scaling != MC_SCALING_BALANCED)
    mc_glynn_balance (field, glynn);
  if (glynn->paired)
    for (int j = glynn->member; j < glynn->size; j += glynn->team)
      mc_glynn_put_on_grid (field, glynn->size, mc_glynn_column (field, glynn, j), &glynn->exponents[j]);
  else if (glynn->size >= MC_GLYNN_CAREFUL_SIZE)
    mc_glynn_divide_carefully (field, glynn);
  else
    for (int j = glynn->member; j < glynn->size; j += glynn->team)
      mc_glynn_divide_quickly (field, glynn->size, mc_glynn_column (field, glynn, j), &glynn->exponents[j]);
  mc_team_wait (glynn->team);
  if (glynn->paired)
    mc_pairs_prepare (glynn);
}

MC_INLINE McNumber
mc_glynn_block (McField field, const McGlynn *glynn, const McGlynnWalk *walk)
{
  return glynn->paired ? mc_glynn_pairs_block (glynn, walk) : mc_glynn_slope_block (field, glynn, walk);
}

/* The terms of one of 2^part_bits parts. `sums` is room for `size` numbers that are this thread's own. */
MC_INLINE McNumber
mc_glynn_part (McField field, const McGlynn *glynn, int part_bits, McBits part, McReal *sums, int stride)
{
  const int first_walked = MC_GLYNN_BLOCK_SIGNS (field, glynn->paired);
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
