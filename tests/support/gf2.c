#include "tests/support/gf2.h"

/* The points with a coordinate set. */
static const uint64_t halves[] = { 0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                   0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000 };

/* Also reduces `extra` by the rows. */
static int
eliminate (uint64_t *rows, int count, uint64_t *extra)
{
  int rank = 0;

  for (int i = 0; i < count; i++) {
    const uint64_t row = rows[i];
    const uint64_t pivot = row & -row;
    if (pivot == 0)
      continue;
    rank++;
    for (int j = i + 1; j < count; j++)
      rows[j] ^= row & -(uint64_t) ((rows[j] & pivot) != 0);
    *extra ^= row & -(uint64_t) ((*extra & pivot) != 0);
  }
  return rank;
}

static int
parity_above (uint64_t set, int coordinates)
{
  for (int axis = 0; axis < MC_MAX_DIMS; axis++)
    set &= coordinates >> axis & 1 ? halves[axis] : UINT64_MAX;
  return __builtin_parityll (set);
}

static int
order_of (uint64_t set, int dims)
{
  int order = dims;

  for (int coordinates = 0; coordinates < 1 << dims; coordinates++)
    if (__builtin_popcount (coordinates) < order && parity_above (set, coordinates))
      order = __builtin_popcount (coordinates);
  return order;
}

static int
form_rank (uint64_t set, int dims)
{
  uint64_t rows[MC_MAX_DIMS] = {};

  for (int i = 0; i < dims; i++)
    for (int j = 0; j < dims; j++)
      rows[i] |= (uint64_t) (i != j && parity_above (set, 1 << i | 1 << j)) << j;
  return eliminate (rows, dims, &(uint64_t){});
}

McClass
plain_class (uint64_t set, int dims)
{
  uint64_t columns[MC_POINTS] = { set };
  uint64_t pairs = 0;

  for (int axis = 0; axis < dims; axis++)
    for (int x = 0; x < 1 << axis; x++)
      columns[x | 1 << axis] = (columns[x] & halves[axis]) >> (1 << axis) | (columns[x] & ~halves[axis]) << (1 << axis);
  for (int z = 1; z < 1 << dims; z++)
    pairs |= (uint64_t) (__builtin_popcountll (set & columns[z]) / 2 % 2) << z;

  const int order = order_of (set, dims);
  /* The equation for z = 0 is free: either right-hand side will do. */
  uint64_t other = pairs | 1;
  const int rank = eliminate (columns, 1 << dims, &pairs);
  for (int x = 0; x < 1 << dims; x++)
    other ^= columns[x] & -(uint64_t) ((other & columns[x] & -columns[x]) != 0);
  return (McClass){ order, order == 2 ? form_rank (set, dims) : 0, rank, pairs == 0 || other == 0 };
}
