/* Complex lanes in the precision that the including file chooses with MC_PART_BYTES, 4 or 8. Neighbouring amplitudes
 * lie in the lanes of a vector on the CPU, and in the threads of a warp on a GPU. */
#pragma once

#include "kernels/core/lanes.h"

#include <string.h>

#if MC_PART_BYTES == 4
typedef float McPart;
typedef int32_t McPartBits;
#else
typedef double McPart;
typedef int64_t McPartBits;
#endif

#ifdef __CUDACC__

#define MC_WIDTH 1
typedef McPart McParts;
typedef bool McWhere;

#else

#define MC_WIDTH (8 * MC_LANES / MC_PART_BYTES)
typedef McPart McParts __attribute__ ((vector_size (8 * MC_LANES)));
typedef McPartBits McWhere __attribute__ ((vector_size (8 * MC_LANES)));

#endif

/* The amplitudes that a team holds side by side. */
#define MC_SPAN ((size_t) MC_WIDTH * MC_TEAM)

typedef struct __attribute__ ((aligned (2 * MC_PART_BYTES))) {
  McParts re, im;
} McAmplitudes;

#ifdef __CUDACC__

MC_INLINE McAmplitudes
mc_amplitudes_load (const void *state, uint64_t index)
{
  return ((const McAmplitudes *) state)[index];
}

MC_INLINE void
mc_amplitudes_store (void *state, uint64_t index, McAmplitudes values)
{
  ((McAmplitudes *) state)[index] = values;
}

MC_INLINE McWhere
mc_where (uint64_t index, uint64_t mask, uint64_t bits)
{
  return (index & mask) == bits;
}

MC_INLINE bool
mc_team_has (uint64_t index, uint64_t bits)
{
  return __any_sync (~0U, (index & bits) == bits);
}

MC_INLINE McParts
mc_parts_across (McParts parts, int flip)
{
  return __shfl_xor_sync (~0U, parts, flip);
}

MC_INLINE McParts
mc_parts_negate (McWhere where, McParts parts)
{
  return parts * (where ? -1 : (McPart) 1);
}

MC_INLINE McReal
mc_add_products (McReal sum, McParts left, McParts right)
{
  return sum + (double) left * (double) right;
}

#else

MC_INLINE McWhere
mc_part_numbers (void)
{
  McWhere numbers = {};
  MC_UNROLL
  for (int lane = 0; lane < MC_WIDTH; lane++)
    numbers[lane] = lane;
  return numbers;
}

/* Lanes from the two vectors laid end to end. */
MC_INLINE McParts
mc_parts_pick (McParts first, McParts second, McWhere places)
{
#ifdef __clang__
  McParts picked = first;
  for (int lane = 0; lane < MC_WIDTH; lane++)
    picked[lane] = (places[lane] < MC_WIDTH ? first : second)[places[lane] % MC_WIDTH];
  return picked;
#else
  return __builtin_shuffle (first, second, places);
#endif
}

MC_INLINE McAmplitudes
mc_amplitudes_load (const void *state, uint64_t index)
{
  const McParts *pairs = (const McParts *) ((const McPart *) state + 2 * index);
  return (McAmplitudes) { mc_parts_pick (pairs[0], pairs[1], 2 * mc_part_numbers ()),
                          mc_parts_pick (pairs[0], pairs[1], 2 * mc_part_numbers () + 1) };
}

/* The same amplitudes in other lanes. No part leaves its 16 bytes, which AVX2 does several times as fast. */
MC_INLINE McAmplitudes
mc_amplitudes_load_unordered (const void *state, uint64_t index)
{
  const McPartBits group = 16 / MC_PART_BYTES;
  const McParts *pairs = (const McParts *) ((const McPart *) state + 2 * index);
  const McWhere doubled = 2 * (mc_part_numbers () % group);
  const McWhere places = (mc_part_numbers () & -group) + doubled % group + doubled / group * MC_WIDTH;

  return (McAmplitudes) { mc_parts_pick (pairs[0], pairs[1], places), mc_parts_pick (pairs[0], pairs[1], places + 1) };
}

MC_INLINE void
mc_amplitudes_store (void *state, uint64_t index, McAmplitudes values)
{
  McParts *pairs = (McParts *) ((McPart *) state + 2 * index);
  const McWhere places = (mc_part_numbers () >> 1) + (mc_part_numbers () & 1) * MC_WIDTH;

  pairs[0] = mc_parts_pick (values.re, values.im, places);
  pairs[1] = mc_parts_pick (values.re, values.im, places + MC_WIDTH / 2);
}

/* The lanes whose indices, from `index` on, have those bits under the mask. */
MC_INLINE McWhere
mc_where (uint64_t index, uint64_t mask, uint64_t bits)
{
  const uint64_t difference = (index & mask) ^ bits;
  return (mc_part_numbers () & (McPartBits) (mask % MC_WIDTH)) == (McPartBits) MIN (difference, MC_WIDTH);
}

/* Whether any lane's index has all those bits set. */
MC_INLINE bool
mc_team_has (uint64_t index, uint64_t bits)
{
  return (bits & ~index) < MC_WIDTH;
}

/* Each lane takes the value of the lane whose number differs by the bits of `flip`. */
MC_INLINE McParts
mc_parts_across (McParts parts, int flip)
{
#if MC_LANES == 2 && defined(__x86_64__)
  /* SSE2 has only fixed shuffles. */
  const McParts near = flip & 1 ? mc_parts_pick (parts, parts, mc_part_numbers () ^ 1) : parts;
  return flip & 2 ? mc_parts_pick (near, near, mc_part_numbers () ^ (MC_WIDTH / 2)) : near;
#elifdef __clang__
  return mc_parts_pick (parts, parts, mc_part_numbers () ^ flip);
#else
  return __builtin_shuffle (parts, mc_part_numbers () ^ flip);
#endif
}

MC_INLINE McParts
mc_parts_negate (McWhere where, McParts parts)
{
  return (McParts) ((McWhere) parts ^ (where & (McWhere) (-(McParts) {})));
}

/* Multiplies and adds in double precision. */
MC_INLINE McReal
mc_add_products (McReal sum, McParts left, McParts right)
{
  typedef McPart Some __attribute__ ((vector_size (MC_PART_BYTES * MC_LANES)));
  const union {
    McParts whole;
    Some pieces[MC_WIDTH / MC_LANES];
  } one = { left }, other = { right };

  MC_UNROLL
  for (int piece = 0; piece < MC_WIDTH / MC_LANES; piece++)
    sum += __builtin_convertvector (one.pieces[piece], McReal) * __builtin_convertvector (other.pieces[piece], McReal);
  return sum;
}

#endif

MC_INLINE McAmplitudes
mc_amplitudes_splat (McPart re, McPart im)
{
  const McParts zero = {};
  const McAmplitudes values = { re - zero, im - zero };
  return values;
}

MC_INLINE McAmplitudes
mc_amplitudes_choose (McWhere where, McAmplitudes yes, McAmplitudes no)
{
  const McAmplitudes chosen = { MC_CHOOSE (where, yes.re, no.re), MC_CHOOSE (where, yes.im, no.im) };
  return chosen;
}

MC_INLINE McAmplitudes
mc_amplitudes_across (McAmplitudes values, int flip)
{
  const McAmplitudes partners = { mc_parts_across (values.re, flip), mc_parts_across (values.im, flip) };
  return partners;
}

MC_INLINE McAmplitudes
mc_amplitudes_times (McAmplitudes left, McAmplitudes right)
{
  const McAmplitudes product = { left.re * right.re - left.im * right.im, left.re * right.im + left.im * right.re };
  return product;
}

MC_INLINE McAmplitudes
mc_amplitudes_add_product (McAmplitudes sum, McAmplitudes left, McAmplitudes right)
{
  const McAmplitudes total = { sum.re + left.re * right.re - left.im * right.im,
                               sum.im + left.re * right.im + left.im * right.re };
  return total;
}

MC_INLINE McReal
mc_add_squares (McReal sum, McAmplitudes values)
{
  return mc_add_products (mc_add_products (sum, values.re, values.re), values.im, values.im);
}

MC_INLINE double
mc_squared_at (const void *state, uint64_t index)
{
  const McPart *parts = (const McPart *) state + 2 * index;
  return (double) parts[0] * parts[0] + (double) parts[1] * parts[1];
}
