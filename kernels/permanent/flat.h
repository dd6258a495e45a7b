/* Tells the matrices that need no more than their rows balanced. */
#pragma once

#include "kernels/permanent/matrices.h"

/* Forcing every term of a permanent through a small entry takes a whole line's worth of them, and a flat matrix has
 * fewer. Small is below a sixteenth of its row's mean. Rows must also be far from overflow. */
MC_INLINE bool
mc_is_flat (McField field, int size, const double *matrix)
{
  int small = 0;

  for (const double *row = matrix; row < matrix + size * size * (int) field; row += size * (int) field) {
    double sum = 0;
    for (int j = 0; j < size; j++)
      sum += fabs (row[j * (int) field]) + (field == MC_COMPLEX ? fabs (row[2 * j + 1]) : 0);
    for (int j = 0; j < size; j++)
      small += (fabs (row[j * (int) field]) + (field == MC_COMPLEX ? fabs (row[2 * j + 1]) : 0)) * (16 * size) < sum;
    small += sum > 0x1p-100 && sum < 0x1p100 ? 0 : size;
  }
  return small <= size - 3;
}
