/* Brings a matrix into the form that glynn.h sums: rows of comparable magnitude, for glynn_slope.h a first row of ones,
 * and entries on a grid coarse enough that every signed sum of a column is exact. */
#pragma once

#include "kernels/permanent/matrices.h"

/* From this size the sums are long enough to need, and to hide the cost of, the careful steps. */
#define MC_GLYNN_CAREFUL_SIZE 13
#define MC_GLYNN_BALANCING_ROUNDS 4
/* A first-row entry below this share of its column is raised to it: less than the rounding of the column's sums. */
#define MC_GLYNN_SMALLEST_PIVOT 0x1p-60
/* The exponent of a row or column of zeros. No other scaling can make up for it, so the permanent comes out 0. */
#define MC_GLYNN_ZERO_EXPONENT (-(1 << 20))

/* One matrix for each lane, shared by a team. */
typedef struct {
  int size;
  int member, team;
  bool paired;     /* it is summed by glynn_pairs.h; a compile-time constant */
  McReal *columns; /* entry (i, j) is number j·MC_GLYNN_PITCH(size) + i */
  McReal *pair_constants;
  McReal *norms;     /* [size], scratch */
  McBits *exponents; /* [size]: their sum is the power of two taken out of the permanent */
} McGlynn;

/* Odd, so that neighbouring columns start in different banks of shared memory. */
#define MC_GLYNN_PITCH(size) ((size) | 1)
/* In McReals, padded so that neighbouring teams start in banks that follow one another's. */
#define MC_GLYNN_WORKSPACE(field, size, team)                                                                          \
  (((size) * (MC_GLYNN_PITCH (size) + 2 / (field)) + 15) / 16 * 16 * (field) + (team) % 16 * (field))

MC_INLINE McGlynn
mc_glynn_at (McField field, bool paired, int size, int member, int team, McReal *workspace)
{
  McReal *norms = workspace + size * MC_GLYNN_PITCH (size) * field;
  const McGlynn glynn = { size,      member,
                          team,      paired,
                          workspace, workspace + MC_GLYNN_WORKSPACE (field, size, team),
                          norms,     (McBits *) (norms + size) };
  return glynn;
}

MC_INLINE McReal *
mc_glynn_column (McField field, const McGlynn *glynn, int column)
{
  return glynn->columns + column * MC_GLYNN_PITCH (glynn->size) * field;
}

/* Rows whose phases agree add up to a few huge terms, which cancel. Multiplying an irregular half of them by i is
 * exact, and shrinks those terms by 2^(n/2). */
MC_INLINE bool
mc_glynn_turns_row (McField field, int size, int row)
{
  return field == MC_COMPLEX && size >= MC_GLYNN_CAREFUL_SIZE && (0x2C9A5C36D2B1A6 >> row & 1) != 0;
}

MC_INLINE void
mc_glynn_load (McEntries entries, const McGlynn *glynn, const McMatrices *matrices, const size_t matrix[MC_LANES])
{
  const McField field = MC_FIELD_OF (entries);

  for (int j = glynn->member; j < glynn->size; j += glynn->team) {
    glynn->exponents[j] = mc_splat_bits (0);
    MC_UNROLL_LOADS
    for (int i = 0; i < glynn->size; i++) {
      const McRow row = mc_matrices_row (entries, glynn->size, matrices, matrix, i);
      const McNumber entry = mc_row_entry (entries, &row, j);
      mc_put (field, mc_glynn_column (field, glynn, j), i,
              mc_glynn_turns_row (field, glynn->size, i) ? mc_number (-entry.im, entry.re) : entry);
    }
  }
}

MC_INLINE McReal
mc_glynn_line_norm (McField field, int size, const McReal *line, int step)
{
  McReal norm = mc_splat (0);
  MC_UNROLL_LOADS
  for (int k = 0; k < size; k++)
    norm += mc_magnitude (field, mc_get (field, line, k * step));
  return norm;
}

/* The largest part of any entry, to a few digits. Unlike a sum, it takes a GPU no floating-point operation. */
MC_INLINE McReal
mc_glynn_line_peak (McField field, int size, const McReal *line, int step)
{
  McReal peak = mc_splat (0);
  MC_UNROLL_ON_GPU
  for (int k = 0; k < size; k++) {
    const McNumber entry = mc_get (field, line, k * step);
    peak = mc_rough_max (peak, field == MC_COMPLEX ? mc_rough_max (entry.re, entry.im) : entry.re);
  }
  return peak;
}

/* The power of two that brings a row or column nearest to the first one. Measuring from the first leaves a matrix that
 * is already balanced exactly as it is. */
MC_INLINE McReal
mc_glynn_balancing_factor (McReal norm, McReal first_norm, McBits *exponent)
{
  const McReal factor = mc_power_of_two ((mc_bits_of (first_norm) - mc_bits_of (norm) + (1LL << 51)) >> 52);

  *exponent += MC_CHOOSE (norm == 0, mc_splat_bits (MC_GLYNN_ZERO_EXPONENT), -mc_exponent (factor));
  return factor;
}

MC_INLINE void
mc_glynn_balance_lines (McField field, const McGlynn *glynn, int line_step, int entry_step)
{
  mc_team_wait (glynn->team);
  for (int line = glynn->member; line < glynn->size; line += glynn->team)
    glynn->norms[line] = mc_glynn_line_norm (field, glynn->size, glynn->columns + line * line_step * field, entry_step);
  mc_team_wait (glynn->team);
  for (int line = glynn->member; line < glynn->size; line += glynn->team) {
    McReal *entries = glynn->columns + line * line_step * field;
    const McReal factor = mc_glynn_balancing_factor (glynn->norms[line], glynn->norms[0], &glynn->exponents[line]);

    MC_UNROLL_LOADS
    for (int k = 0; k < glynn->size; k++)
      mc_put (field, entries, k * entry_step, mc_scale (mc_get (field, entries, k * entry_step), factor));
  }
  mc_team_wait (glynn->team);
}

/* Glynn's sum cancels badly when one row outweighs the others. Columns matter only in how they make rows look. */
MC_INLINE void
mc_glynn_balance (McField field, const McGlynn *glynn)
{
  const int pitch = MC_GLYNN_PITCH (glynn->size);
  const int rounds = glynn->size >= MC_GLYNN_CAREFUL_SIZE ? MC_GLYNN_BALANCING_ROUNDS : 0;

  for (int pass = 0; pass <= 2 * rounds; pass++)
    mc_glynn_balance_lines (field, glynn, pass % 2 == 0 ? 1 : pitch, pass % 2 == 0 ? pitch : 1);
}

/* The two powers of two that were applied to a pivot. Their product may be out of range. */
typedef struct {
  McBits to_unit, growth;
} McPivotScale;

/* Replaces a column's first entry by a pivot near 1 in magnitude. */
MC_INLINE McPivotScale
mc_glynn_choose_pivot (McField field, McReal norm, McReal *column, McBits *exponent)
{
  const McReal to_unit = mc_power_of_two (-mc_exponent (norm));
  McNumber pivot = mc_scale (mc_get (field, column, 0), to_unit);

  pivot.re =
      MC_CHOOSE (mc_magnitude (field, pivot) < MC_GLYNN_SMALLEST_PIVOT, mc_splat (MC_GLYNN_SMALLEST_PIVOT), pivot.re);
  const McPivotScale scale = { mc_exponent (to_unit), -mc_exponent (mc_magnitude (field, pivot)) };
  mc_put (field, column, 0, mc_scale (pivot, mc_normal_power_of_two (scale.growth)));
  *exponent += MC_CHOOSE (norm == 0, mc_splat_bits (MC_GLYNN_ZERO_EXPONENT), -scale.to_unit - scale.growth);
  return scale;
}

/* For a column whose magnitudes add up to less than 4·scale: onto a grid on which none of its sums is rounded again. */
MC_INLINE McNumber
mc_glynn_round (McNumber entry, McReal scale)
{
  const McNumber rounder = mc_number (6 * scale, 6 * scale);
  return mc_subtract (mc_add (entry, rounder), rounder);
}

/* Divides a column by its pivot, and replaces its last entry by half the sum of all but the first. */
MC_INLINE void
mc_glynn_divide (McField field, int size, McReal *column, McPivotScale scale, bool careful)
{
  const McReal to_unit = mc_normal_power_of_two (scale.to_unit);
  const McReal growth = mc_normal_power_of_two (scale.growth);
  const McNumber factor = mc_scale (mc_reciprocal (field, mc_get (field, column, 0)), growth);

  McNumber total = mc_real_number (mc_splat (0));

  for (int i = 1; i < size; i++) {
    McNumber entry = mc_multiply (field, mc_scale (mc_get (field, column, i), to_unit), factor);
    if (careful)
      entry = mc_glynn_round (entry, growth);
    mc_put (field, column, i, entry);
    total = mc_add (total, entry);
  }
  mc_put (field, column, size - 1, mc_scale (total, mc_splat (0.5)));
}

/* A column grows by as much as its pivot is small. Scaling all rows but the first down by the mean growth keeps the
 * products in range even when the first row is nearly all zeros. */
MC_INLINE void
mc_glynn_divide_carefully (McField field, const McGlynn *glynn)
{
  McBits shrink = mc_splat_bits (0);

  /* Both parts of a scale travel in one slot of the scratch. */
  for (int j = glynn->member; j < glynn->size; j += glynn->team) {
    McReal *column = mc_glynn_column (field, glynn, j);
    const McPivotScale scale =
        mc_glynn_choose_pivot (field, mc_glynn_line_norm (field, glynn->size, column, 1), column, &glynn->exponents[j]);
    glynn->norms[j] = mc_from_bits (scale.to_unit * 256 + scale.growth);
  }
  mc_team_wait (glynn->team);
  for (int j = 0; j < glynn->size; j++)
    shrink += mc_bits_of (glynn->norms[j]) & 255;
  shrink /= glynn->size;

  for (int j = glynn->member; j < glynn->size; j += glynn->team) {
    const McBits packed = mc_bits_of (glynn->norms[j]);
    const McPivotScale scale = { packed >> 8, (packed & 255) - shrink };
    mc_glynn_divide (field, glynn->size, mc_glynn_column (field, glynn, j), scale, true);
    if (j > 0)
      glynn->exponents[j] += shrink;
  }
}

MC_INLINE void
mc_glynn_divide_quickly (McField field, int size, McReal *column, McBits *exponent)
{
  mc_glynn_divide (field, size, column,
                   mc_glynn_choose_pivot (field, mc_glynn_line_peak (field, size, column, 1), column, exponent), false);
}

/* As mc_glynn_divide does, without a pivot. */
MC_INLINE void
mc_glynn_put_on_grid (McField field, int size, McReal *column, McBits *exponent)
{
  const McReal norm = mc_glynn_line_norm (field, size, column, 1);
  const McReal to_unit = mc_power_of_two (-mc_exponent (norm));
  McNumber total = mc_real_number (mc_splat (0));

  for (int i = 0; i < size; i++) {
    const McNumber entry = mc_glynn_round (mc_scale (mc_get (field, column, i), to_unit), mc_splat (0.5));
    mc_put (field, column, i, entry);
    total = mc_add (total, entry);
  }
  mc_put (field, column, size - 1, mc_scale (total, mc_splat (0.5)));
  *exponent += MC_CHOOSE (norm == 0, mc_splat_bits (MC_GLYNN_ZERO_EXPONENT), -mc_exponent (to_unit));
}

/* Puts back the pivots, turns and powers of two, in a sum from mc_glynn_part. */
MC_INLINE McNumber
mc_glynn_restore (McField field, const McGlynn *glynn, McNumber sum)
{
  McBits exponent = mc_splat_bits (1);

  for (int j = 0; j < glynn->size; j++) {
    if (!glynn->paired)
      sum = mc_multiply (field, sum, mc_get (field, mc_glynn_column (field, glynn, j), 0));
    if (mc_glynn_turns_row (field, glynn->size, j))
      sum = mc_number (sum.im, -sum.re);
    exponent += glynn->exponents[j];
  }
  /* In three steps, since the power alone may be out of range where the result is not. */
  const McBits quarter = exponent >> 2;
  const McBits half = exponent >> 1;
  sum = mc_scale (mc_scale (sum, mc_power_of_two (quarter)), mc_power_of_two (half - quarter));
  return mc_scale (sum, mc_power_of_two (exponent - half));
}
