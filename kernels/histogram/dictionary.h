/* Numbers keys in order of first appearance. An open-addressed table that any number of threads may use at once. */
#pragma once

#include "kernels/core/atomic.h"

typedef struct {
  int words;
  uint32_t mask;   /* slots − 1. There must be more slots than keys */
  uint32_t *slots; /* zero to begin with */
  uint32_t *keys;  /* [number][words] */
  uint32_t *count;
} McDictionary;

enum { MC_SLOT_EMPTY, MC_SLOT_BEING_FILLED, MC_SLOT_FIRST_NUMBER };

/* NOLINTBEGIN(clang-analyzer-core.*): the analyzer cannot see that callers fill `words` words of a key */

MC_INLINE uint32_t
mc_dictionary_home (const McDictionary *dictionary, const uint32_t *key)
{
  uint64_t hash = 0;
  for (int i = 0; i < dictionary->words; i++) {

    hash = (hash ^ key[i]) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return (uint32_t) (hash * 0x9E3779B97F4A7C15 >> 32) & dictionary->mask;
}

MC_INLINE bool
mc_dictionary_has_at (const McDictionary *dictionary, uint32_t number, const uint32_t *key)
{
  uint32_t difference = 0;
  for (int i = 0; i < dictionary->words; i++)
    difference |= mc_atomic_load (dictionary->keys + (size_t) number * dictionary->words + i) ^ key[i];
  return difference == 0;
}

/* The key's number, which it is given now if it is new. */
MC_INLINE uint32_t
mc_dictionary_number (const McDictionary *dictionary, const uint32_t *key)
{
  for (uint32_t slot = mc_dictionary_home (dictionary, key);; slot = (slot + 1) & dictionary->mask) {
    uint32_t seen = mc_atomic_load (dictionary->slots + slot);

    if (seen == MC_SLOT_EMPTY)
      seen = mc_atomic_replace (dictionary->slots + slot, MC_SLOT_EMPTY, MC_SLOT_BEING_FILLED);
    if (seen == MC_SLOT_EMPTY) {
      const uint32_t number = mc_atomic_increment (dictionary->count);
      for (int i = 0; i < dictionary->words; i++)
        dictionary->keys[(size_t) number * dictionary->words + i] = key[i];
      mc_atomic_publish (dictionary->slots + slot, number + MC_SLOT_FIRST_NUMBER);
      return number;
    }
    while (seen == MC_SLOT_BEING_FILLED)
      seen = mc_atomic_load (dictionary->slots + slot);
    if (mc_dictionary_has_at (dictionary, seen - MC_SLOT_FIRST_NUMBER, key))
      return seen - MC_SLOT_FIRST_NUMBER;
  }
}

/* NOLINTEND(clang-analyzer-core.*) */
