#include "kernels/census/algebra.h"
#include "kernels/census/backend.h"
#include "kernels/core/atomic.h"
#include "kernels/core/each.h"

/* The mask of that number among those with `bits` bits. */
MC_INLINE uint64_t
mask_at (const McBinomials *binomials, int bits, uint64_t number)
{
  uint64_t mask = 0;

  for (int bit = MC_POINTS - 2; bits > 0; bit--) {
    const uint64_t without = binomials->of[bits][bit];
    const bool is_set = number >= without;
    mask |= (uint64_t) is_set << bit;
    number -= is_set ? without : 0;
    bits -= is_set;
  }
  return mask;
}

/* Gosper's step to the next with as many bits. */
MC_INLINE uint64_t
next_mask (uint64_t mask)
{
  const uint64_t carried = mask + (mask & -mask);
  return mask == 0 ? 0 : carried | (mask ^ carried) >> 2 >> mc_lowest_wide_bit (mask);
}

MC_INLINE void
list_run (const McWalk *walk, size_t item)
{
  const uint64_t end = MIN (walk->count, (item + 1) * walk->run);
  uint64_t mask = mask_at (walk->binomials, walk->size - 1, walk->first + item * walk->run);

  for (uint64_t row = item * walk->run; row < end; row++, mask = next_mask (mask))
    walk->results[row] = mask;
}

/* The three classes that hold nearly everything are counted in registers. */
typedef struct {
  uint64_t *counts;
  uint32_t linear, fourth, sixth;
} Counter;

MC_INLINE void
count_one (Counter *counter, int place)
{
  counter->fourth += place == MC_QUADRATIC_CLASS (4);
  counter->sixth += place == MC_QUADRATIC_CLASS (6);
  if (place != MC_QUADRATIC_CLASS (4) && place != MC_QUADRATIC_CLASS (6))
    mc_atomic_count (counter->counts + place, 1);
}

/* Counts the sets that add one of the points of `last` to an odd stem, all at once. With s the stem's sum, only the
 * point s gives an order above 1. Adding x otherwise gives cons 1 if the set is unchanged by adding x + s: that takes x
 * to s and 0 to x + s, so both must be in the set. */
MC_INLINE void
count_last_points (Counter *counter, uint64_t stem, int sum, uint64_t last)
{
  if (last >> sum & 1) {
    count_one (counter, mc_balanced_class (stem | (uint64_t) 1 << sum));
    last ^= (uint64_t) 1 << sum;
  }
  counter->linear += mc_bit_count (last);
  if (!(stem >> sum & 1))
    return;
  uint64_t possible = sum != 0 ? last & mc_translate (stem, sum) : last;
  /* It also keeps every other point on its side of the stem. The smaller side rules more out at each step. */
  const bool is_full = mc_bit_count (stem) > MC_POINTS / 2;
  const uint64_t side = is_full ? ~stem : stem;
  for (uint64_t rest = side & ~((uint64_t) 1 << sum) & ~(uint64_t) 1; possible != 0 && rest != 0; rest &= rest - 1)
    possible &= mc_translate (side, sum ^ mc_lowest_wide_bit (rest)) | (rest & -rest);
  if (possible != 0) {
    counter->linear -= mc_bit_count (possible);
    mc_atomic_count (counter->counts + MC_LINEAR_CLASS (true), mc_bit_count (possible));
  }
}

/* For even sizes. In colex order the lowest point moves fastest, and then the second lowest. */
MC_INLINE void
count_run (const McWalk *walk, size_t item)
{
  const uint64_t first = mask_at (walk->binomials, walk->size - 1, walk->first + item * walk->run) << 1;
  uint32_t left = (uint32_t) MIN (walk->run, walk->count - item * walk->run);
  Counter counter = { walk->results, 0, 0, 0 };
  uint64_t upper = first & (first - 1);
  int from = mc_lowest_wide_bit (first);
  int sum = mc_point_sum (upper);

  for (;; from = 1) {
    const int second = upper != 0 ? mc_lowest_wide_bit (upper) : MC_POINTS;
    const uint32_t some = MIN (left, (uint32_t) (second - from));

    count_last_points (&counter, upper | 1, sum, (((uint64_t) 1 << some) - 1) << from);
    left -= some;
    if (left == 0)
      break;
    const bool is_free = !(upper >> second & 2);
    upper = is_free ? upper + ((uint64_t) 1 << second) : next_mask (upper >> 2) << 2;
    sum = is_free ? sum ^ second ^ (second + 1) : mc_point_sum (upper);
  }
  mc_atomic_count (counter.counts + MC_LINEAR_CLASS (false), counter.linear);
  mc_atomic_count (counter.counts + MC_QUADRATIC_CLASS (4), counter.fourth);
  mc_atomic_count (counter.counts + MC_QUADRATIC_CLASS (6), counter.sixth);
}

MC_INLINE void
count_any_run (const McWalk *walk, size_t item)
{
  if (walk->size % 2 == 0)
    count_run (walk, item);
  else
    mc_atomic_count (walk->results + MC_ODD_CLASS, MIN (walk->run, walk->count - item * walk->run));
}

MC_INLINE void
classify_row (const McClassifying *job, size_t row)
{
  const uint64_t space = UINT64_MAX >> (MC_POINTS - (1 << job->dims));
  const McClass found = mc_class_in (mc_set_class ((job->masks[row] << 1 | 1) & space), job->dims);

  job->columns.order[row] = found.order;
  job->columns.forder[row] = found.forder;
  job->columns.rank[row] = found.rank;
  job->columns.cons[row] = found.cons;
}

MC_DEFINE_EACH (list, McWalk, list_run)
MC_DEFINE_EACH (count, McWalk, count_any_run)
MC_DEFINE_EACH (classify, McClassifying, classify_row)

const McCensusBackend MC_THIS_BACKEND (mc_census) = { list, count, classify };
