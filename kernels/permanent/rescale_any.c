/* An entry's cost is minus its binary exponent. The cheapest matching of rows to columns is the permanent's largest
 * term, and that problem's dual gives each line a power of two which brings the term's entries to 1 and no entry above
 * it. Of all such scalings, a central one also shrinks the entries that belong to no large term. */
#include "kernels/core/each.h"
#include "kernels/permanent/matrices.h"
#include "kernels/permanent/rescale.h"

#include <string.h>

/* More than the exponents of all other entries of a term can make up for. */
#define ZERO_COST (1 << 20)
/* Enough for any column. */
#define RANK_BITS 6
/* Lines are worked on in runs of a constant length, which compilers turn into one vector. */
#define RUN (MC_LANES > 1 ? 8 : 1)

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
  return matching->costs[row * MC_COST_PITCH (matching->size) + column] - matching->row_price[row]
         - matching->column_price[column];
}

/* One step of the Hungarian method: the shortest path from a new row to a free column. */
MC_INLINE void
match_row (Matching *matching, int row)
{
  const int size = matching->size;
  int distance[MC_PERMANENT_MAX_SIZE];
  int before[MC_PERMANENT_MAX_SIZE];
  const uint64_t all = ((uint64_t) 1 << size) - 1;
  uint64_t reached = 0;
  int column = size;

  for (int j = 0; j < size; j++) {
    distance[j] = INT32_MAX / 2;
    before[j] = size;
  }
  for (matching->row_of[size] = row; matching->row_of[column] >= 0;) {
    int64_t nearest = INT64_MAX;

    reached |= (uint64_t) 1 << column;
    for (uint64_t rest = all & ~reached; rest != 0; rest &= rest - 1) {
      const int j = mc_lowest_wide_bit (rest);
      const int slack = slack_of (matching, matching->row_of[column], j);

      before[j] = slack < distance[j] ? column : before[j];
      distance[j] = MIN (slack, distance[j]);
      /* Of equals, a free column ends the search. */
      nearest = MIN (nearest, ((int64_t) distance[j] * 2 + (matching->row_of[j] >= 0)) * (1 << RANK_BITS) + j);
    }
    const int step = (int) (nearest >> (RANK_BITS + 1));
    matching->row_price[row] += step;
    for (uint64_t rest = all & reached; rest != 0; rest &= rest - 1) {
      matching->row_price[matching->row_of[mc_lowest_wide_bit (rest)]] += step;
      matching->column_price[mc_lowest_wide_bit (rest)] -= step;
    }
    for (int j = 0; j < size; j++)
      distance[j] -= step;
    column = (int) (nearest & ((1 << RANK_BITS) - 1));
  }
  /* NOLINTBEGIN(clang-analyzer-core.*): some column is always left to reach */
  for (; column != size; column = before[column])
    matching->row_of[column] = matching->row_of[before[column]];
  /* NOLINTEND(clang-analyzer-core.*) */
}

MC_INLINE void
shorten (int32_t *__restrict paths, const int32_t *__restrict onward, int32_t so_far, int length)
{
  MC_KEEP_LOOP
  for (int first = 0; first < length; first += RUN)
    for (int k = 0; k < RUN; k++)
      (paths + first)[k] = MIN ((paths + first)[k], so_far + (onward + first)[k]);
}

/* Shortest paths from or to any one column are allowed shifts of the prices, and so is their mean. */
MC_INLINE void
centre_prices (Matching *matching)
{
  const int size = matching->size;
  const int pitch = MC_COST_PITCH (size);
  const int *row_of = matching->row_of;
  int32_t *paths = matching->costs; /* from column i to column k: at row_of[i], k */

  for (int row = 0; row < size; row++)
    for (int k = 0; k < size; k++)
      paths[row * pitch + k] = slack_of (matching, row, k);
  for (int via = 0; via < size; via++)
    for (int row = 0; row < size; row++)
      if (row != row_of[via])
        shorten (paths + row * pitch, paths + row_of[via] * pitch, paths[row * pitch + via], pitch);
  for (int k = 0; k < size; k++) {
    int64_t sum = 0;
    for (int i = 0; i < size; i++)
      sum += paths[row_of[i] * pitch + k] - paths[row_of[k] * pitch + i];
    const int shift = (int) floor ((double) sum / (2 * size));
    matching->column_price[k] += shift;
    matching->row_price[row_of[k]] -= shift;
  }
}

/* These two leave only the extremes to the C library, which is slow. */
MC_INLINE int
cost_of (McField field, const double *entry)
{
  const int64_t bits = MAX (magnitude_bits (entry), magnitude_bits (entry + (int) field - 1));
  const int stored = (int) (bits >> 52);

  if ((stored == 0) & (bits != 0))
    return -ilogb (fmax (fabs (entry[0]), fabs (entry[(int) field - 1])));
  return ((stored + 1) & 2046) == 0 ? ZERO_COST : 1023 - stored;
}

MC_INLINE void
scale (double *part, int exponent)
{
  const int64_t bits = (int64_t) (1023 + CLAMP (exponent, -1022, 1023)) << 52;
  double factor = 0;

  memcpy (&factor, &bits, sizeof factor);
  *part = exponent >= -1022 && exponent <= 1023 ? *part * factor : ldexp (*part, exponent);
}

/* Gives the exponent taken out, which is so low as to give 0 if every term has a zero in it. */
MC_INLINE int
rescale_copy (McField field, int size, double *copy, int32_t *costs)
{
  Matching matching = { size, costs, {}, {}, {} };
  int exponent = 0;

  for (int row = 0; row < size; row++)
    for (int column = 0; column < MC_COST_PITCH (size); column++)
      costs[row * MC_COST_PITCH (size) + column] =
          column < size ? cost_of (field, copy + (row * size + column) * (int) field) : 0;
  for (int column = 0; column < size; column++)
    matching.row_of[column] = -1;
  for (int row = 0; row < size; row++)
    match_row (&matching, row);
  centre_prices (&matching);
  for (int row = 0; row < size; row++)
    for (int part = 0; part < size * (int) field; part++)
      scale (copy + row * size * (int) field + part,
             matching.row_price[row] + matching.column_price[part >> (field == MC_COMPLEX)]);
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
  job->exponents[matrix] = is_flat (field, size, copy)
                               ? 0
                               : rescale_copy (field, size, copy, job->costs + matrix * size * MC_COST_PITCH (size));
}

MC_INLINE void
restore_stage (const McRescaleJob *job, size_t matrix)
{
  const McField field = MC_FIELD_OF (job->matrices.entries);

  for (size_t part = matrix * field; part < (matrix + 1) * field; part++)
    scale (job->permanents + part, job->exponents[matrix]);
}

MC_DEFINE_EACH (check, McRescaleJob, check_stage)
MC_DEFINE_EACH (rescale, McRescaleJob, rescale_stage)
MC_DEFINE_EACH (restore, McRescaleJob, restore_stage)

const McRescaleBackend MC_THIS_BACKEND (mc_rescale) = { check, rescale, restore };
