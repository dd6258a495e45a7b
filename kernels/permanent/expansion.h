/* Small permanents, by Laplace expansion over subsets of columns: n·2^(n−1) multiply-adds, no subtraction, and on a
 * GPU all in registers. The size must be a compile-time constant of at most MC_LARGEST_EXPANDED. */
#pragma once

#include "kernels/permanent/matrices.h"

typedef struct {
  /* The permanent of the first k rows and a set of k columns, indexed by the set's bit mask. */
  McNumber of_columns[2 << MC_SMALL_SIZE];
} McMinors;

/* __builtin_popcount is not folded in device code, which would leave the loops below rolled. */
MC_INLINE int
mc_columns_in (int set)
{
  const uint64_t in_nibble = 0x4332322132212110;
  return (int) ((in_nibble >> 4 * (set & 15) & 15) + (in_nibble >> 4 * (set >> 4) & 15));
}

/* Takes in row `row`, after rows 0 to row − 1. */
MC_INLINE void
mc_minors_add_row (McField field, int size, McMinors *minors, int row, const McNumber *entries)
{
  MC_UNROLL
  for (int set = 1; set < 1 << size; set++) {
    if (mc_columns_in (set) != row + 1)
      continue;
    MC_UNROLL
    for (int column = 0; column < size; column++) {
      const int rest = set ^ 1 << column;
      if (rest > set)
        continue;
      if (rest == 0)
        minors->of_columns[set] = entries[column];
      else if ((set & -set) == 1 << column)
        minors->of_columns[set] = mc_multiply (field, minors->of_columns[rest], entries[column]);
      else
        minors->of_columns[set] =
            mc_multiply_add (field, minors->of_columns[rest], entries[column], minors->of_columns[set]);
    }
  }
}

MC_INLINE void
mc_minors_load_row (McEntries entries, int size, McMinors *minors, int index, const McRow *row)
{
  McNumber values[MC_SMALL_SIZE + 1];

  MC_UNROLL
  for (int j = 0; j < size; j++)
    values[j] = mc_row_entry (entries, row, j);
  mc_minors_add_row (MC_FIELD_OF (entries), size, minors, index, values);
}

MC_INLINE McNumber
mc_expand_rows (McEntries entries, int size, const McRow *rows)
{
  McMinors minors;

  MC_UNROLL
  for (int i = 0; i < size; i++)
    mc_minors_load_row (entries, size, &minors, i, &rows[i]);
  return minors.of_columns[(1 << size) - 1];
}

/* Matrices `first` onwards, one in each lane. */
MC_INLINE void
mc_expand (McEntries entries, int size, const McMatrices *matrices, size_t first, double *permanents)
{
  size_t matrix[MC_LANES];
  McRow rows[MC_SMALL_SIZE + 1];

  MC_UNROLL
  for (int lane = 0; lane < MC_LANES; lane++)
    matrix[lane] = mc_lane_item (first, lane, matrices->count);
  MC_UNROLL
  for (int i = 0; i < size; i++)
    rows[i] = mc_matrices_row (entries, size, matrices, matrix, i);
  mc_store_run (MC_FIELD_OF (entries), permanents, first, matrices->count, mc_expand_rows (entries, size, rows));
}
