/* Reads a batch of matrices into lanes. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/core/number.h"
#include "kernels/permanent/permanent.h"

/* The field that the permanent is in, and the one that the entries are stored in. */
#define MC_FIELD_OF(entries) ((entries) == MC_ENTRIES_COMPLEX ? MC_COMPLEX : MC_REAL)
#define MC_STORED_FIELD_OF(entries) ((entries) == MC_ENTRIES_REAL ? MC_REAL : MC_COMPLEX)

#define MC_LARGEST_EXPANDED(entries) (MC_SMALL_SIZE + ((entries) != MC_ENTRIES_COMPLEX))

typedef struct {
  const double *of_lane[MC_LANES];
} McRow;

MC_INLINE const double *
mc_matrices_row_start (McEntries entries, int size, const McMatrices *matrices, size_t matrix, int row)
{
  const size_t place = matrix * size + row;
  return matrices->data
         + (matrices->rows != NULL ? (size_t) matrices->rows[place] : place) * matrices->pitch
               * MC_STORED_FIELD_OF (entries);
}

/* Row `row` of matrix `matrix[lane]`. */
MC_INLINE McRow
mc_matrices_row (McEntries entries, int size, const McMatrices *matrices, const size_t matrix[MC_LANES], int row)
{
  McRow found;
  MC_UNROLL
  for (int lane = 0; lane < MC_LANES; lane++)
    found.of_lane[lane] = mc_matrices_row_start (entries, size, matrices, matrix[lane], row);
  return found;
}

MC_INLINE McNumber
mc_row_entry (McEntries entries, const McRow *row, int column)
{
  const McNumber stored = mc_load (MC_STORED_FIELD_OF (entries), row->of_lane, column);
  return entries == MC_ENTRIES_SQUARED ? mc_real_number (mc_squared_modulus (stored)) : stored;
}
