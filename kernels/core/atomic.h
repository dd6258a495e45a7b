/* Memory that many threads update at once, on either processor. */
#pragma once

#include "kernels/core/lanes.h"

#ifdef __CUDACC__

MC_INLINE uint32_t
mc_atomic_load (const uint32_t *word)
{
  return *(const volatile uint32_t *) word;
}

/* Whoever loads the value also sees all that this thread wrote before. */
MC_INLINE void
mc_atomic_publish (uint32_t *word, uint32_t value)
{
  __threadfence ();
  *(volatile uint32_t *) word = value;
}

/* Gives the value found. */
MC_INLINE uint32_t
mc_atomic_replace (uint32_t *word, uint32_t expected, uint32_t value)
{
  return atomicCAS (word, expected, value);
}

/* Gives the value before. */
MC_INLINE uint32_t
mc_atomic_increment (uint32_t *word)
{
  return atomicAdd (word, 1);
}

MC_INLINE void
mc_atomic_count (uint64_t *count, uint64_t more)
{
  atomicAdd ((unsigned long long *) count, more);
}

MC_INLINE void
mc_atomic_add (double *sum, double term)
{
  atomicAdd (sum, term);
}

MC_INLINE void
mc_atomic_raise (uint32_t *word, uint32_t value)
{
  atomicMax (word, value);
}

MC_INLINE void
mc_atomic_toggle (uint32_t *word, uint32_t bits)
{
  atomicXor (word, bits);
}

#else

MC_INLINE uint32_t
mc_atomic_load (const uint32_t *word)
{
  return __atomic_load_n (word, __ATOMIC_ACQUIRE);
}

MC_INLINE void
mc_atomic_publish (uint32_t *word, uint32_t value)
{
  __atomic_store_n (word, value, __ATOMIC_RELEASE);
}

MC_INLINE uint32_t
mc_atomic_replace (uint32_t *word, uint32_t expected, uint32_t value)
{
  __atomic_compare_exchange_n (word, &expected, value, false, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE);
  return expected;
}

MC_INLINE uint32_t
mc_atomic_increment (uint32_t *word)
{
  return __atomic_fetch_add (word, 1, __ATOMIC_RELAXED);
}

MC_INLINE void
mc_atomic_count (uint64_t *count, uint64_t more)
{
  __atomic_fetch_add (count, more, __ATOMIC_RELAXED);
}

MC_INLINE void
mc_atomic_add (double *sum, double term)
{
  double seen = 0;
  double updated = term;

  __atomic_load (sum, &seen, __ATOMIC_RELAXED);
  do
    updated = seen + term;
  while (!__atomic_compare_exchange (sum, &seen, &updated, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}

MC_INLINE void
mc_atomic_raise (uint32_t *word, uint32_t value)
{
  uint32_t seen = mc_atomic_load (word);

  while (seen < value && !__atomic_compare_exchange_n (word, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

MC_INLINE void
mc_atomic_toggle (uint32_t *word, uint32_t bits)
{
  __atomic_fetch_xor (word, bits, __ATOMIC_RELAXED);
}

#endif
