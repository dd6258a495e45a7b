/* An entry's cost is minus its binary exponent. The cheapest matching of rows to columns is the permanent's largest
 * term, and that problem's dual gives each line a power of two which brings the term's entries to 1 and no entry above
 * it. Of all such scalings, a central one also shrinks the entries that belong to no large term. */
#include "kernels/core/each.h"
#include "kernels/permanent/matrices.h"
#include "kernels/permanent/rescale.h"

#include <string.h>

/* More than the exponents of all other entries of a term can make up for. */
#define ZERO_COST (1 << 20)

/* The bits of a magnitude are in the order of its value, and compilers vectorise their maximum. */
MC_INLINE int64_t
magnitude_bits (const double *part)
{
  int64_t bits = 0;

  memcpy (&bits, part, sizeof bits);
  return bits & INT64_MAX;
}

/* Forcing every term of a permanent through a small entry takes a whole line's worth of them, and a flat matrix has
 * fewer. Small is below 1/32 of the largest, which must itself be far from overflow. */
MC_INLINE bool
is_flat (McField field, int size, const double *matrix)
{
  const int64_t doubling = (int64_t) 1 << 52;
  int64_t peak = 0;
  int64_t small = 0;

  for (int i = 0; i < size * size * (int) field; i++)
    peak = MAX (peak, magnitude_bits (matrix + i));
  for (int i = 0; i < size * size; i++)
    small += MAX (magnitude_bits (matrix + i * (int) field), magnitude_bits (matrix + (i + 1) * (int) field - 1))
             < peak - 5 * doubling;
  return small <= size - 3 && peak > (1023 - 100) * doubling && peak < (1023 + 100) * doubling;
}

MC_INLINE void
check_stage (const McRescaleJob *job, size_t matrix)
{
  const int size = job->matrices.size;
  const double *data = job->matrices.data + matrix * size * size * MC_FIELD_OF (job->matrices.entries);

  if (!(job->matrices.entries == MC_ENTRIES_COMPLEX ? is_flat (MC_COMPLEX, size, data) : is_flat (MC_REAL, size, data)))
    *job->is_flat = false;
}

typedef struct {
  int size;
  int32_t *costs;
  int row_price[MC_PERMANENT_MAX_SIZE], column_price[MC_PERMANENT_MAX_SIZE + 1];
  int row_of[MC_PERMANENT_MAX_SIZE + 1]; /* the last column is where a new row waits */
} Matching;

MC_INLINE int
slack_of (const Matching *matching, int row, int column)
{
  return matching->costs[row * matching->size + column] - matching->row_price[row] - matching->column_price[column];
}

/* One step of the Hungarian method: the shortest path from a new row to a free column. */
MC_INLINE void
match_row (Matching *matching, int row)
{
  const int size = matching->size;
  int distance[MC_PERMANENT_MAX_SIZE];
  int before[MC_PERMANENT_MAX_SIZE];
  uint64_t reached = 0;
  int column = size;

  for (int j = 0; j < size; j++) {
    distance[j] = INT32_MAX;
    before[j] = size;
  }
  for (matching->row_of[size] = row; matching->row_of[column] >= 0;) {
    int nearest = 0;
    int step = INT32_MAX;

    reached |= (uint64_t) 1 << column;
    for (int j = 0; j < size; j++) {
      const int slack = slack_of (matching, matching->row_of[column], j);
      if (reached >> j & 1)
        continue;
      before[j] = slack < distance[j] ? column : before[j];
      distance[j] = MIN (slack, distance[j]);
      nearest = distance[j] < step ? j : nearest;
      step = MIN (step, distance[j]);
    }
    matching->row_price[row] += step;
    for (int j = 0; j < size; j++) {
      if (reached >> j & 1) {
        matching->row_price[matching->row_of[j]] += step;
        matching->column_price[j] -= step;
      } else {
        distance[j] -= step;
      }
    }
    column = nearest;
  }
  for (; column != size; column = before[column])
    matching->row_of[column] = matching->row_of[before[column]];
}

/* Shortest paths from or to any one column are allowed shifts of the prices, and so is their mean. */
MC_INLINE void
centre_prices (Matching *matching)
{
  const int size = matching->size;
  const int *row_of = matching->row_of;
  int32_t *paths = matching->costs; /* from column i to column k: at row_of[i], k */

  for (int i = 0; i < size * size; i++)
    paths[i] = slack_of (matching, i / size, i % size);
  for (int via = 0; via < size; via++)
    for (int row = 0; row < size; row++)
      for (int k = 0; k < size; k++)
        paths[row * size + k] = MIN (paths[row * size + k], paths[row * size + via] + paths[row_of[via] * size + k]);
  for (int k = 0; k < size; k++) {
    double sum = 0;
    for (int i = 0; i < size; i++)
      sum += paths[row_of[i] * size + k] - paths[row_of[k] * size + i];
    const int shift = (int) floor (sum / (2 * size));
    matching->column_price[k] += shift;
    matching->row_price[row_of[k]] -= shift;
  }
}

/* Gives the exponent taken out, which is so low as to give 0 if every term has a zero in it. */
MC_INLINE int
rescale_copy (McField field, int size, double *copy, int32_t *costs)
{
  Matching matching = { size, costs, { 0 }, { 0 }, { 0 } };
  int exponent = 0;

  for (int i = 0; i < size * size; i++) {
    const double largest = fmax (fabs (copy[i * (int) field]), fabs (copy[(i + 1) * (int) field - 1]));
    costs[i] = largest > 0 && isfinite (largest) ? -ilogb (largest) : ZERO_COST;
  }
  for (int column = 0; column < size; column++)
    matching.row_of[column] = -1;
  for (int row = 0; row < size; row++)
    match_row (&matching, row);
  centre_prices (&matching);
  for (int i = 0; i < size * size * (int) field; i++)
    copy[i] =
        ldexp (copy[i], matching.row_price[i / (int) field / size] + matching.column_price[i / (int) field % size]);
  for (int line = 0; line < size; line++)
    exponent -= matching.row_price[line] + matching.column_price[line];
  return exponent;
}

MC_INLINE void
rescale_stage (const McRescaleJob *job, size_t matrix)
{
  const McEntries entries = job->matrices.entries;
  const McField field = MC_FIELD_OF (entries);
  const int size = job->matrices.size;
  double *copy = job->copies + matrix * size * size * field;

  for (int i = 0; i < size; i++) {
    const double *row = mc_matrices_row_start (entries, size, &job->matrices, matrix, i);
    for (int j = 0; j < size * (int) field; j++)
      copy[i * size * (int) field + j] =
          entries == MC_ENTRIES_SQUARED ? row[2 * j] * row[2 * j] + row[2 * j + 1] * row[2 * j + 1] : row[j];
  }
  job->exponents[matrix] =
      is_flat (field, size, copy) ? 0 : rescale_copy (field, size, copy, job->costs + matrix * size * size);
}

MC_INLINE void
restore_stage (const McRescaleJob *job, size_t matrix)
{
  const McField field = MC_FIELD_OF (job->matrices.entries);

  for (size_t part = matrix * field; part < (matrix + 1) * field; part++)
    job->permanents[part] = ldexp (job->permanents[part], job->exponents[matrix]);
}

MC_DEFINE_EACH (check, McRescaleJob, check_stage)
MC_DEFINE_EACH (rescale, McRescaleJob, rescale_stage)
MC_DEFINE_EACH (restore, McRescaleJob, restore_stage)

const McRescaleBackend MC_THIS_BACKEND (mc_rescale) = { check, rescale, restore };
