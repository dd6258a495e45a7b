#include "kernels/core/each.h"
#include "kernels/core/lanes.h"
#include "kernels/histogram/join.h"

MC_INLINE void
join_row (const McJoin *join, size_t row)
{
  MC_UNROLL_ON_GPU
  for (int column = 0; column < MC_MOST_JOINED; column++) {
    if (column == join->count)
      break;
    const size_t place = row * join->count + column;
    if (join->bytes == sizeof (uint32_t))
      ((uint32_t *) join->joined)[place] = ((const uint32_t *) join->columns[column])[row];
    else
      for (size_t byte = 0; byte < join->bytes; byte++)
        ((char *) join->joined)[place * join->bytes + byte] =
            ((const char *) join->columns[column])[row * join->bytes + byte];
  }
}

MC_DEFINE_EACH (join_rows, McJoin, join_row)

const McJoinBackend MC_THIS_BACKEND (mc_join) = { join_rows };
