/* The types that arithmetic is written against. A lane is one slot of a SIMD vector under the C compiler and one
 * thread under nvcc, so the same text compiles to both. */
#pragma once

#include "kernels/core/type.h"

#include <math.h>
#include <stdint.h>

#ifdef __CUDACC__

#define MC_INLINE static __device__ __forceinline__
#define MC_UNROLL _Pragma ("unroll")
#define MC_UNROLL_TWICE _Pragma ("unroll 2")
#define MC_UNROLL_LOADS _Pragma ("unroll 8")
#define MC_UNROLL_ON_GPU _Pragma ("unroll")
#define MC_UNROLL_SMALL _Pragma ("unroll")
#define MC_KEEP_LOOP _Pragma ("unroll 1")
#define MC_LANES 1
#define MC_TEAM 32 /* the threads that work side by side on neighbouring memory */
#define MC_LANE(value, lane) (value)

typedef double McReal;
typedef int64_t McBits;  /* the bits of an McReal, or an integer as wide */
typedef uint32_t McWord; /* 32 random bits */

#else

#define MC_INLINE static inline __attribute__ ((always_inline, unused))
/* Instrumented loops cannot be unrolled, and GCC warns if asked to. */
#ifdef __SANITIZE_ADDRESS__
#define MC_UNROLL_BY(count)
#else
#define MC_UNROLL_BY(count) _Pragma (G_STRINGIFY (GCC unroll count))
#endif
#define MC_UNROLL MC_UNROLL_BY (256)
#define MC_UNROLL_TWICE MC_UNROLL_BY (2)
#define MC_UNROLL_LOADS
#define MC_UNROLL_ON_GPU
#define MC_KEEP_LOOP
/* For a count that is a small constant in some callers and unknown in others. */
#define MC_UNROLL_SMALL MC_UNROLL_BY (7)
#ifdef __AVX512F__
#define MC_LANES 8
#elifdef __AVX2__
#define MC_LANES 4
#else
#define MC_LANES 2
#endif
#define MC_TEAM 1
#define MC_LANE(value, lane) ((value)[lane])
#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef double McReal __attribute__ ((vector_size (8 * MC_LANES)));
typedef int64_t McBits __attribute__ ((vector_size (8 * MC_LANES)));
/* Only the low half of each slot counts: that is where the widening multiply reads its operands. */
typedef uint64_t McWord __attribute__ ((vector_size (8 * MC_LANES)));

#endif

#ifdef __CUDACC__

#define MC_CHOOSE(condition, yes, no) ((condition) ? (yes) : (no))

MC_INLINE McBits
mc_bits_of (McReal value)
{
  return __double_as_longlong (value);
}

MC_INLINE McReal
mc_from_bits (McBits bits)
{
  return __longlong_as_double (bits);
}

MC_INLINE McReal
mc_abs (McReal value)
{
  return fabs (value);
}

/* The larger magnitude, perhaps with only its leading 20 bits. */
MC_INLINE McReal
mc_rough_max (McReal a, McReal b)
{
  return __hiloint2double (max (__double2hiint (a) & INT32_MAX, __double2hiint (b) & INT32_MAX), 0);
}

MC_INLINE void
mc_multiply_words (McWord word, uint32_t factor, McWord *high, McWord *low)
{
  *high = __umulhi (word, factor);
  *low = word * factor;
}

MC_INLINE int
mc_lowest_bit (uint32_t value)
{
  return __ffs ((int) value) - 1;
}

MC_INLINE int
mc_lowest_wide_bit (uint64_t value)
{
  return __ffsll ((long long) value) - 1;
}

MC_INLINE int
mc_bit_count (uint64_t value)
{
  return __popcll (value);
}

/* A team is a power-of-two group of neighbouring threads that share a workspace. The whole warp must call these. */
MC_INLINE McReal
mc_team_sum (McReal value, int size)
{
  for (int distance = size / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync (~0U, value, distance);
  return value;
}

MC_INLINE void
mc_team_wait (int size)
{
  if (size > 32)
    __syncthreads ();
  else
    __syncwarp ();
}

#else

#define MC_CHOOSE(condition, yes, no) ((typeof (yes)) mc_blend ((McBits) (condition), (McBits) (yes), (McBits) (no)))

MC_INLINE McBits
mc_blend (McBits mask, McBits yes, McBits no)
{
  return (mask & yes) | (~mask & no);
}

MC_INLINE McBits
mc_bits_of (McReal value)
{
  return (McBits) value;
}

MC_INLINE McReal
mc_from_bits (McBits bits)
{
  return (McReal) bits;
}

MC_INLINE McReal
mc_abs (McReal value)
{
  return (McReal) ((McBits) value & INT64_MAX);
}

MC_INLINE McReal
mc_rough_max (McReal a, McReal b)
{
  return MC_CHOOSE (mc_abs (a) > mc_abs (b), mc_abs (a), mc_abs (b));
}

MC_INLINE void
mc_multiply_words (McWord word, uint32_t factor, McWord *high, McWord *low)
{
#if MC_LANES == 8
  *low = (McWord) _mm512_mul_epu32 ((__m512i) word, _mm512_set1_epi64 (factor));
#elif MC_LANES == 4
  *low = (McWord) _mm256_mul_epu32 ((__m256i) word, _mm256_set1_epi64x (factor));
#else
  *low = (word & UINT32_MAX) * factor;
#endif
  *high = *low >> 32;
}

MC_INLINE int
mc_lowest_bit (uint32_t value)
{
  return __builtin_ctz (value);
}

MC_INLINE int
mc_lowest_wide_bit (uint64_t value)
{
  return __builtin_ctzll (value);
}

MC_INLINE int
mc_bit_count (uint64_t value)
{
  return __builtin_popcountll (value);
}

/* On the CPU a team is one thread. */
MC_INLINE McReal
mc_team_sum (McReal value, int size G_GNUC_UNUSED)
{
  return value;
}

MC_INLINE void
mc_team_wait (int size G_GNUC_UNUSED)
{
}

#endif

MC_INLINE McReal
mc_splat (double value)
{
  const McReal zero = {};
  return value - zero;
}

/* Over all the lanes of a team. */
MC_INLINE double
mc_team_total (McReal value, int size)
{
  double sum = MC_LANE (mc_team_sum (value, size), 0);
  MC_UNROLL
  for (int lane = 1; lane < MC_LANES; lane++)
    sum += MC_LANE (value, lane);
  return sum;
}

MC_INLINE McBits
mc_splat_bits (int64_t value)
{
  const McBits zero = {};
  return zero + value;
}

MC_INLINE McWord
mc_splat_word (uint32_t value)
{
  const McWord zero = {};
  return zero + value;
}

MC_INLINE McBits
mc_lane_numbers (void)
{
  McBits numbers = mc_splat_bits (0);
  MC_UNROLL
  for (int lane = 0; lane < MC_LANES; lane++)
    MC_LANE (numbers, lane) = lane;
  return numbers;
}

/* MC_LANES if none has its sign bit set. */
MC_INLINE int
mc_first_negative_lane (McReal value)
{
#if MC_LANES == 8
  return mc_lowest_bit (_mm512_movepi64_mask ((__m512i) value) | 1U << MC_LANES);
#elif MC_LANES == 4
  return mc_lowest_bit (_mm256_movemask_pd (value) | 1U << MC_LANES);
#else
  int lane = 0;
  while (lane < MC_LANES && MC_LANE (mc_bits_of (value), lane) >= 0)
    lane++;
  return lane;
#endif
}

/* floor(log2(value)) for a positive normal value; -1023 for zero. */
MC_INLINE McBits
mc_exponent (McReal value)
{
  return (mc_bits_of (value) >> 52) - 1023;
}

MC_INLINE McReal
mc_normal_power_of_two (McBits exponent)
{
  return mc_from_bits ((exponent + 1023) << 52);
}

/* 2^exponent, with the exponent held to the normal range. */
MC_INLINE McReal
mc_power_of_two (McBits exponent)
{
  exponent = MC_CHOOSE (exponent < -1022, mc_splat_bits (-1022), exponent);
  exponent = MC_CHOOSE (exponent > 1023, mc_splat_bits (1023), exponent);
  return mc_normal_power_of_two (exponent);
}
