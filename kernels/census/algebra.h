/* Classifies a set through the group algebra of F₂⁶, where it is the element f = Σ g_b.
 *
 * With ε_i = 1 + g_i the algebra is F₂[ε₀…ε₅]/(ε_i²). The coefficient in f of the product over T is the parity of the
 * points that have all the coordinates in T set, so the order is f's lowest degree, and the matrix multiplies by f. An
 * element is a word with bit T for that product. docs/census.md derives the rules used here. */
#pragma once

#include "kernels/census/census.h"
#include "kernels/core/lanes.h"

/* The bits whose numbers lack a coordinate. */
MC_INLINE uint64_t
mc_without (int axis)
{
  return UINT64_MAX / (((uint64_t) 1 << (1 << axis)) + 1);
}

/* Adds a point to every point of a set. */
MC_INLINE uint64_t
mc_translate (uint64_t set, int point)
{
  MC_UNROLL
  for (int axis = 0; axis < MC_MAX_DIMS; axis++) {
    const int distance = point & 1 << axis;
    const uint64_t unlike = (set ^ set >> distance) & mc_without (axis);
    set ^= unlike | unlike << distance;
  }
  return set;
}

/* The sum of a set's points. */
MC_INLINE int
mc_point_sum (uint64_t set)
{
  int sum = 0;

  MC_UNROLL
  for (int axis = 0; axis < MC_MAX_DIMS; axis++)
    sum |= mc_bit_count (set & ~mc_without (axis)) % 2 << axis;
  return sum;
}

MC_INLINE uint64_t
mc_element_of (uint64_t set)
{
  MC_UNROLL
  for (int axis = 0; axis < MC_MAX_DIMS; axis++)
    set ^= set >> (1 << axis) & mc_without (axis);
  return set;
}

MC_INLINE uint64_t
mc_times_epsilon (uint64_t element, int axis)
{
  return (element & mc_without (axis)) << (1 << axis);
}

MC_INLINE uint64_t
mc_element_product (uint64_t left, uint64_t right)
{
  uint64_t product = 0;

  for (; left != 0; left &= left - 1) {
    const int factors = mc_lowest_wide_bit (left);
    uint64_t term = right;
    MC_UNROLL
    for (int axis = 0; axis < MC_MAX_DIMS; axis++)
      term &= factors >> axis & 1 ? mc_without (axis) : UINT64_MAX;
    product ^= term << factors;
  }
  return product;
}

/* The terms of that degree. */
MC_INLINE uint64_t
mc_of_degree (uint64_t element, int degree)
{
  uint64_t terms[MC_MAX_DIMS + 1] = { 1 };

  MC_UNROLL
  for (int axis = 0; axis < MC_MAX_DIMS; axis++) {
    MC_UNROLL
    for (int i = MC_MAX_DIMS; i > 0; i--)
      terms[i] |= terms[i - 1] << (1 << axis);
  }
  return element & terms[degree];
}

/* The dimension of the multiples of f, by elimination: each ε in turn multiplies what has been found so far. */
MC_INLINE int
mc_ideal_dimension (uint64_t element)
{
  uint64_t basis[MC_POINTS / 2];
  int found = 1;

  basis[0] = element;
  MC_KEEP_LOOP
  for (int axis = 0; axis < MC_MAX_DIMS; axis++) {
    const int known = found;
    for (int i = 0; i < known; i++) {
      uint64_t next = mc_times_epsilon (basis[i], axis);
      for (int j = 0; j < found; j++)
        next = MIN (next, next ^ basis[j]);
      if (next != 0)
        basis[found++] = next;
    }
  }
  return found;
}

/* For forder 2. With a term ε_i·ε_j in f = u·ε_i·ε_j + a·ε_i + b·ε_j + c, the rank is 16 plus twice that of ab + cu in
 * the other four variables, which has no terms below degree 3. */
MC_INLINE int
mc_rank_of_plane (uint64_t element)
{
  const int pair = mc_lowest_wide_bit (mc_of_degree (element, 2));
  const int one = pair & -pair;
  uint64_t others = UINT64_MAX;

  MC_UNROLL
  for (int axis = 0; axis < MC_MAX_DIMS; axis++)
    others &= pair >> axis & 1 ? mc_without (axis) : UINT64_MAX;
  const uint64_t rest = mc_element_product (element >> one & others, element >> (pair - one) & others)
                        ^ mc_element_product (element & others, element >> pair & others);
  if (rest == 0)
    return 16;
  return mc_of_degree (rest, 3) != 0 ? 20 : 18;
}

/* The rank of the alternating form ω: 6 if ω³/6 is not zero, and 4 if ω²/2 is not. Both are built up an axis at a time.
 */
MC_INLINE int
mc_form_rank (uint64_t element)
{
  uint64_t square = 0;
  uint64_t cube = 0;

  MC_UNROLL
  for (int high = 1; high < MC_MAX_DIMS; high++) {
    const uint32_t earlier = (uint32_t) (mc_of_degree (element, 2) & (((uint64_t) 1 << (1 << high)) - 1));
    const uint32_t earlier_square = (uint32_t) square;
    MC_UNROLL
    for (int low = 0; low < high; low++) {
      const uint32_t has_term = -(uint32_t) (element >> (1 << high | 1 << low) & 1);
      square ^= (uint64_t) (has_term & (uint32_t) mc_times_epsilon (earlier, low)) << (1 << high);
      cube ^= high == MC_MAX_DIMS - 1 ? has_term & mc_times_epsilon (earlier_square, low) : 0;
    }
  }
  return 2 + 2 * (square != 0) + 2 * (cube != 0);
}

MC_INLINE int
mc_class_place (int order, int forder, int rank, bool cons)
{
  return ((order * (MC_MAX_DIMS / 2 + 1) + forder / 2) * (MC_POINTS + 1) + rank) * 2 + cons;
}

MC_INLINE McClass
mc_class_in (int place, int dims)
{
  const int above = place / 2 / (MC_POINTS + 1);
  const McClass found = { above / (MC_MAX_DIMS / 2 + 1), above % (MC_MAX_DIMS / 2 + 1) * 2,
                          place / 2 % (MC_POINTS + 1) >> (MC_MAX_DIMS - dims), place % 2 };
  return found;
}

#define MC_ODD_CLASS mc_class_place (0, 0, MC_POINTS, true)
#define MC_LINEAR_CLASS(cons) mc_class_place (1, 0, MC_POINTS / 2, cons)
#define MC_QUADRATIC_CLASS(forder) mc_class_place (2, forder, 16 + 2 * (forder), (forder) < 6)

/* For an even set whose points add up to 0. */
MC_INLINE int
mc_balanced_class (uint64_t set)
{
  const uint64_t element = mc_element_of (set);
  int order = MC_MAX_DIMS;

  if (mc_of_degree (element, 2) != 0) {
    const int forder = mc_form_rank (element);
    return forder > 2 ? MC_QUADRATIC_CLASS (forder) : mc_class_place (2, 2, mc_rank_of_plane (element), true);
  }
  MC_UNROLL
  for (int degree = MC_MAX_DIMS - 1; degree > 2; degree--)
    order = mc_of_degree (element, degree) != 0 ? degree : order;
  return mc_class_place (order, 0, mc_ideal_dimension (element), true);
}

/* The place in a census of a set with bit p for point p. It must not be empty, and need not contain 0. */
MC_INLINE int
mc_set_class (uint64_t set)
{
  const int sum = mc_point_sum (set);

  if (mc_bit_count (set) % 2 == 1)
    return MC_ODD_CLASS;
  return sum != 0 ? MC_LINEAR_CLASS (mc_translate (set, sum) == set) : mc_balanced_class (set);
}
