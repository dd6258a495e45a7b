/* Real and complex arithmetic on lanes. The field is a compile-time constant wherever these are inlined, so one text
 * serves both and the real version carries no imaginary parts. */
#pragma once

#include "kernels/core/lanes.h"

/* The value is the number of doubles in one number. */
typedef enum { MC_REAL = 1, MC_COMPLEX = 2 } McField;

typedef struct __attribute__ ((aligned (16))) {
  McReal re, im;
} McNumber;

MC_INLINE McNumber
mc_number (McReal re, McReal im)
{
  const McNumber number = { re, im };
  return number;
}

MC_INLINE McNumber
mc_real_number (McReal re)
{
  return mc_number (re, mc_splat (0));
}

MC_INLINE McNumber
mc_add (McNumber a, McNumber b)
{
  return mc_number (a.re + b.re, a.im + b.im);
}

MC_INLINE McNumber
mc_subtract (McNumber a, McNumber b)
{
  return mc_number (a.re - b.re, a.im - b.im);
}

MC_INLINE McNumber
mc_scale (McNumber a, McReal factor)
{
  return mc_number (a.re * factor, a.im * factor);
}

MC_INLINE McNumber
mc_multiply (McField field, McNumber a, McNumber b)
{
  if (field == MC_REAL)
    return mc_real_number (a.re * b.re);
  return mc_number (a.re * b.re - a.im * b.im, a.im * b.re + a.re * b.im);
}

/* a·b + c, bracketed so that it is four fused multiply-adds. */
MC_INLINE McNumber
mc_multiply_add (McField field, McNumber a, McNumber b, McNumber c)
{
  if (field == MC_REAL)
    return mc_real_number (a.re * b.re + c.re);
  return mc_number (a.re * b.re + (c.re - a.im * b.im), a.im * b.re + (c.im + a.re * b.im));
}

MC_INLINE McReal
mc_squared_modulus (McNumber a)
{
  return a.re * a.re + a.im * a.im;
}

/* Within √2 of the modulus, and free of overflow. */
MC_INLINE McReal
mc_magnitude (McField field, McNumber a)
{
  return field == MC_REAL ? mc_abs (a.re) : mc_abs (a.re) + mc_abs (a.im);
}

MC_INLINE McNumber
mc_reciprocal (McField field, McNumber a)
{
  if (field == MC_REAL)
    return mc_real_number (1 / a.re);
  return mc_scale (mc_number (a.re, -a.im), 1 / mc_squared_modulus (a));
}

/* `factor` times the `own` of every other member of the team. Only the team need call this together. */
MC_INLINE McNumber
mc_team_multiply_others (McNumber factor, McNumber own G_GNUC_UNUSED, int size G_GNUC_UNUSED)
{
#ifdef __CUDACC__
  const uint32_t team = ((1U << size) - 1) << (threadIdx.x % 32 & -size);
  MC_UNROLL
  for (int distance = 1; distance < size; distance *= 2) {
    const McNumber other =
        mc_number (__shfl_xor_sync (team, own.re, distance), __shfl_xor_sync (team, own.im, distance));
    factor = mc_multiply (MC_COMPLEX, factor, other);
    own = mc_multiply (MC_COMPLEX, own, other);
  }
#endif
  return factor;
}

/* The same number in every lane. It is aligned to 16 bytes. */
MC_INLINE McNumber
mc_splat_complex (const McComplex *value)
{
#if MC_LANES == 1
  return *(const McNumber *) value;
#else
  return mc_number (mc_splat (value->re), mc_splat (value->im));
#endif
}

/* Kahan's compensated sum. */
typedef struct {
  McNumber sum, lost;
} McSum;

MC_INLINE McSum
mc_sum_empty (void)
{
  const McSum empty = { mc_real_number (mc_splat (0)), mc_real_number (mc_splat (0)) };
  return empty;
}

MC_INLINE void
mc_sum_add (McSum *total, McNumber term)
{
  const McNumber corrected = mc_add (term, total->lost);
  const McNumber sum = mc_add (total->sum, corrected);
  total->lost = mc_subtract (corrected, mc_subtract (sum, total->sum));
  total->sum = sum;
}

/* Element `index` of a workspace, which holds whole lanes. */
MC_INLINE McNumber
mc_get (McField field, const McReal *array, int index)
{
  return field == MC_REAL ? mc_real_number (array[index]) : ((const McNumber *) array)[index];
}

MC_INLINE void
mc_put (McField field, McReal *array, int index, McNumber value)
{
  if (field == MC_REAL)
    array[index] = value.re;
  else
    ((McNumber *) array)[index] = value;
}

/* Element `index` of a different plain array in each lane. Complex arrays are aligned to 16 bytes. */
MC_INLINE McNumber
mc_load (McField field, const double *const arrays[MC_LANES], int index)
{
#if MC_LANES == 1
  return mc_get (field, arrays[0], index);
#else
  if (field == MC_REAL) {
    McReal value = mc_splat (0);
    MC_UNROLL
    for (int lane = 0; lane < MC_LANES; lane++)
      value[lane] = arrays[lane][index];
    return mc_real_number (value);
  }
  /* Whole numbers are loaded and then split, which takes half the shuffles of loading their parts. */
  typedef double Pair __attribute__ ((vector_size (16), may_alias));
#define PAIR(lane) (((const Pair *) arrays[lane])[index])
#if MC_LANES == 8
#define FOUR(a, b, c, d)                                                                                               \
  _mm512_insertf64x2 (_mm512_insertf64x2 (_mm512_insertf64x2 (_mm512_castpd128_pd512 (a), b, 1), c, 2), d, 3)
  const McReal even = FOUR (PAIR (0), PAIR (2), PAIR (4), PAIR (6));
  const McReal odd = FOUR (PAIR (1), PAIR (3), PAIR (5), PAIR (7));
  return mc_number (_mm512_unpacklo_pd (even, odd), _mm512_unpackhi_pd (even, odd));
#undef FOUR
#elif MC_LANES == 4
  const McReal even = _mm256_set_m128d (PAIR (2), PAIR (0));
  const McReal odd = _mm256_set_m128d (PAIR (3), PAIR (1));
  return mc_number (_mm256_unpacklo_pd (even, odd), _mm256_unpackhi_pd (even, odd));
#else
  return mc_number ((McReal) { PAIR (0)[0], PAIR (1)[0] }, (McReal) { PAIR (0)[1], PAIR (1)[1] });
#endif
#undef PAIR
#endif
}

/* The item that a lane works on when lane 0 has `first`. Lanes past the end repeat the last item. */
MC_INLINE size_t
mc_lane_item (size_t first, int lane, size_t count)
{
  return first + lane < count ? first + lane : count - 1;
}

/* Elements `first` onwards of a plain array of `count`. */
MC_INLINE McNumber
mc_load_run (McField field, const double *array, size_t first, size_t count)
{
  const double *items[MC_LANES];
  MC_UNROLL
  for (int lane = 0; lane < MC_LANES; lane++)
    items[lane] = array + mc_lane_item (first, lane, count) * field;
  return mc_load (field, items, 0);
}

MC_INLINE void
mc_store_run (McField field, double *array, size_t first, size_t count, McNumber value)
{
  MC_UNROLL
  for (int lane = 0; lane < MC_LANES; lane++) {
    if (first + lane >= count)
      break;
    array[(first + lane) * field] = MC_LANE (value.re, lane);
    if (field == MC_COMPLEX)
      array[(first + lane) * field + 1] = MC_LANE (value.im, lane);
  }
}
