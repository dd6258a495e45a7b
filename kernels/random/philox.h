/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11) on lanes. A draw is a pure function of where it is used, so
 * batches, threads, fusion and the processor cannot change it. */
#pragma once

#include "kernels/core/lanes.h"
#include "kernels/random/stream.h"

typedef struct {
  McWord word[4];
} McPhilox;

/* Room for two words in each lane. */
#ifdef __CUDACC__
typedef uint64_t McPair;
#else
typedef McWord McPair;
#endif

MC_INLINE McPhilox
mc_philox_round (McPhilox counter, uint64_t key, uint32_t round)
{
  McPhilox next;

  mc_multiply_words (counter.word[2], 0xCD9E8D57, &next.word[0], &next.word[1]);
  mc_multiply_words (counter.word[0], 0xD2511F53, &next.word[2], &next.word[3]);
  next.word[0] ^= counter.word[1] ^ (uint32_t) (key + round * 0x9E3779B9);
  next.word[2] ^= counter.word[3] ^ (uint32_t) ((key >> 32) + round * 0xBB67AE85);
  return next;
}

/* Several at once, a round at a time, which keeps the CPU busy while each waits for its last. `count` is a constant. */
MC_INLINE void
mc_philox_several (McPhilox *counters, int count, uint64_t key)
{
  MC_UNROLL
  for (uint32_t round = 0; round < 10; round++) {
    MC_UNROLL
    for (int i = 0; i < count; i++)
      counters[i] = mc_philox_round (counters[i], key, round);
  }
}

MC_INLINE McPhilox
mc_philox (McPhilox counter, uint64_t key)
{
  mc_philox_several (&counter, 1, key);
  return counter;
}

MC_INLINE McPhilox
mc_counter_of (McStream stream, uint64_t first, uint32_t block)
{
  const McBits sample = mc_lane_numbers () + (int64_t) first;
  const McPhilox counter = { { (McWord) sample, (McWord) (sample >> 32), mc_splat_word (stream.problem),
                               mc_splat_word ((uint32_t) stream.purpose << 24 | block) } };
  return counter;
}

/* Block `block` (below 2^24) of the words of samples `first` onwards, one sample in each lane. */
MC_INLINE McPhilox
mc_draw (McStream stream, uint64_t first, uint32_t block)
{
  return mc_philox (mc_counter_of (stream, first, block), stream.seed);
}

/* Blocks `first` onwards of one sample, a block in each lane. */
MC_INLINE McPhilox
mc_draw_blocks (McStream stream, uint64_t sample, uint32_t first)
{
  const McPhilox counter = { { mc_splat_word ((uint32_t) sample), mc_splat_word ((uint32_t) (sample >> 32)),
                               mc_splat_word (stream.problem),
                               (McWord) mc_lane_numbers () + ((uint32_t) stream.purpose << 24 | first) } };
  return mc_philox (counter, stream.seed);
}

/* The words of all lanes in order, two to a number. */
MC_INLINE void
mc_interleave_words (McPhilox drawn, uint64_t pairs[2 * MC_LANES])
{
  const McBits first = ((McBits) drawn.word[0] & UINT32_MAX) | (McBits) ((McPair) drawn.word[1] << 32);
  const McBits second = ((McBits) drawn.word[2] & UINT32_MAX) | (McBits) ((McPair) drawn.word[3] << 32);

#if MC_LANES == 8
  _mm512_storeu_si512 (pairs, _mm512_permutex2var_epi64 ((__m512i) first, _mm512_setr_epi64 (0, 8, 1, 9, 2, 10, 3, 11),
                                                         (__m512i) second));
  _mm512_storeu_si512 (
      pairs + 8,
      _mm512_permutex2var_epi64 ((__m512i) first, _mm512_setr_epi64 (4, 12, 5, 13, 6, 14, 7, 15), (__m512i) second));
#else
  MC_UNROLL
  for (int lane = 0; lane < MC_LANES; lane++) {
    pairs[2 * lane] = MC_LANE (first, lane);
    pairs[2 * lane + 1] = MC_LANE (second, lane);
  }
#endif
}

/* Uniform on the open interval (0, 1), from 32 bits. */
MC_INLINE McReal
mc_uniform_lanes (McWord word)
{
  return mc_from_bits (((McBits) word & UINT32_MAX) << 20 | 0x3FF0000000080000) - 1;
}

/* One lane's 32 bits. */
MC_INLINE uint32_t
mc_word_of (McWord word, int lane G_GNUC_UNUSED)
{
  return (uint32_t) MC_LANE (word, lane);
}

/* Uniform on the open interval (0, 1), from 52 bits. */
MC_INLINE double
mc_uniform (uint32_t high, uint32_t low)
{
  return ((double) ((uint64_t) high << 20 | low >> 12) + 0.5) * 0x1p-52;
}
