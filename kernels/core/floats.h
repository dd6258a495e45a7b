/* Single-precision lanes, and the way between lanes and the bits of a mask. Bit k of a mask belongs to lane k. */
#pragma once

#include "kernels/core/lanes.h"

#include <string.h>

#ifdef __CUDACC__

#define MC_FLOAT_LANES 1
typedef float McFloats;

MC_INLINE McFloats
mc_floats_add_where (McFloats sum, uint32_t mask, float term)
{
  return mask & 1 ? sum + term : sum;
}

MC_INLINE McReal
mc_add_where (McReal sum, uint32_t mask, double term)
{
  return mask & 1 ? sum + term : sum;
}

MC_INLINE uint32_t
mc_floats_below (McFloats left, McFloats right)
{
  return left < right;
}

MC_INLINE McFloats
mc_floats_odd (const uint32_t *words)
{
  return (float) (int32_t) ((*words & INT32_MAX) | 1);
}

MC_INLINE McFloats
mc_floats_exp2 (McFloats exponent, float ceiling)
{
  float power = 0; /* NOLINT(misc-const-correctness): the instruction writes it */
  asm ("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(fminf (exponent, ceiling)));
  return power;
}

#else

#define MC_FLOAT_LANES (2 * MC_LANES)
typedef float McFloats __attribute__ ((vector_size (8 * MC_LANES)));
typedef int32_t McFloatBits __attribute__ ((vector_size (8 * MC_LANES)));

MC_INLINE McFloatBits
mc_float_lane_bits (void)
{
  McFloatBits bits = {};
  MC_UNROLL
  for (int lane = 0; lane < MC_FLOAT_LANES; lane++)
    bits[lane] = 1 << lane;
  return bits;
}

MC_INLINE McFloats
mc_floats_add_where (McFloats sum, uint32_t mask, float term)
{
#if MC_LANES == 8
  return _mm512_mask_add_ps (sum, (__mmask16) mask, sum, _mm512_set1_ps (term));
#else
  const McFloatBits bits = mc_float_lane_bits ();
  return sum + (McFloats) (((bits & (int32_t) mask) == bits) & (McFloatBits) (term - (McFloats) {}));
#endif
}

MC_INLINE McReal
mc_add_where (McReal sum, uint32_t mask, double term)
{
#if MC_LANES == 8
  return _mm512_mask_add_pd (sum, (__mmask8) mask, sum, _mm512_set1_pd (term));
#else
  return sum + (McReal) (-(mc_splat_bits (mask) >> mc_lane_numbers () & 1) & mc_bits_of (mc_splat (term)));
#endif
}

MC_INLINE uint32_t
mc_floats_below (McFloats left, McFloats right)
{
#if MC_LANES == 8
  return _mm512_cmp_ps_mask (left, right, _CMP_LT_OQ);
#elif MC_LANES == 4
  return (uint32_t) _mm256_movemask_ps ((McFloats) (left < right));
#else
  const McFloatBits bits = (left < right) & mc_float_lane_bits ();
  return (uint32_t) (bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* Odd numbers below 2^31, one from each word. */
MC_INLINE McFloats
mc_floats_odd (const uint32_t *words)
{
  McFloatBits bits;
  memcpy (&bits, words, sizeof bits);
  return __builtin_convertvector ((bits & INT32_MAX) | 1, McFloats);
}

/* 2^min(exponent, ceiling) to 3e-6, except that anything below ½ may come out as ½. */
MC_INLINE McFloats
mc_floats_exp2 (McFloats exponent, float ceiling)
{
  const McFloats zero = {};
  /* Adding this leaves the nearest whole number, with the bias of an exponent, in the lowest bits. */
  const float rounder = 0x1p23F + 127;

  exponent = MC_CHOOSE (exponent < ceiling, exponent, zero + ceiling);
  exponent = MC_CHOOSE (exponent > -1, exponent, zero - 1);
  const McFloats whole = exponent + rounder;
  const McFloats x = (exponent - (whole - rounder)) * (float) G_LN2;
  const McFloats series = 1 + x * (1 + x * (1.F / 2 + x * (1.F / 6 + x * (1.F / 24 + x * (1.F / 120)))));
  return series * (McFloats) (((McFloatBits) whole & 0xFF) << 23);
}

#endif

MC_INLINE McFloats
mc_floats_load (const float *values)
{
  McFloats loaded;
  memcpy (&loaded, values, sizeof loaded);
  return loaded;
}
