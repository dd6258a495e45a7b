#include "kernels/histogram/sums.h"
#include "kernels/core/host_memory.h"
#include "kernels/core/sort.h"
#include "kernels/histogram/dictionary.h"

#include <string.h>

#define SLOTS_PER_KEY 2
/* How far ahead a merge asks the cache for its slots. */
#define LOOK_AHEAD 16

McSums *
mc_sums_new (int key_words)
{
  McSums *sums = g_new0 (McSums, 1);
  sums->key_words = key_words;
  return sums;
}

void
mc_sums_free (McSums *sums)
{
  if (sums == NULL)
    return;
  g_free (sums->keys);
  g_free (sums->moments);
  g_free (sums->counts);
  g_free (sums->slots);
  g_free (sums);
}

static McDictionary
dictionary_of (const McSums *sums, uint32_t *count)
{
  return (McDictionary){ sums->key_words, sums->capacity * SLOTS_PER_KEY - 1, sums->slots, sums->keys, count };
}

static gboolean
resize (gpointer array, gsize count, gsize size, GError **error)
{
  gpointer resized = g_try_realloc_n (*(gpointer *) array, count, size);

  if (resized == NULL)
    return mc_fail (error, MC_ERROR_DEVICE, "out of memory for a histogram of %zu bins", count);
  *(gpointer *) array = mc_host_use_huge_pages (resized, count * size);
  return TRUE;
}

MC_INLINE void
prefetch_slot (const McDictionary *dictionary, const McSums *from, gsize bin)
{
  if (bin < from->bins)
    __builtin_prefetch (dictionary->slots + mc_dictionary_home (dictionary, from->keys + bin * from->key_words));
}

/* The keys all differ, so none needs to be compared. */
static void
fill_slots (const McSums *sums)
{
  const McDictionary dictionary = dictionary_of (sums, NULL);

  for (gsize bin = 0; bin < sums->bins; bin++) {
    uint32_t slot = mc_dictionary_home (&dictionary, sums->keys + bin * sums->key_words);

    prefetch_slot (&dictionary, sums, bin + LOOK_AHEAD);
    while (sums->slots[slot] != MC_SLOT_EMPTY)
      slot = (slot + 1) & dictionary.mask;
    sums->slots[slot] = bin + MC_SLOT_FIRST_NUMBER;
  }
}

static gboolean
reserve_keys (McSums *sums, gsize needed, gboolean with_slots, GError **error)
{
  if (sums->keys != NULL && needed <= sums->capacity && with_slots == (sums->slots != NULL))
    return TRUE;
  if (needed > MC_MAX_BINS)
    return mc_fail (error, MC_ERROR_INPUT, "the histogram would pass %d distinct bins; choose coarser bins",
                    MC_MAX_BINS);

  const gsize capacity = (gsize) 1 << g_bit_storage (MAX (needed, 2) - 1);
  if (!resize (&sums->keys, capacity * sums->key_words, sizeof *sums->keys, error)
      || !resize (&sums->moments, capacity, sizeof *sums->moments, error)
      || (with_slots && !resize (&sums->slots, capacity * SLOTS_PER_KEY, sizeof *sums->slots, error)))
    return FALSE;
  sums->capacity = capacity;
  if (with_slots) {
    memset (sums->slots, 0, capacity * SLOTS_PER_KEY * sizeof *sums->slots);
    fill_slots (sums);
  }
  return TRUE;
}

MC_INLINE gboolean
precedes (const uint32_t *one, const uint32_t *other, int words)
{
  int word = 0;

  while (word + 1 < words && one[word] == other[word])
    word++;
  return one[word] < other[word];
}

/* As long as the keys come in rising order, as those of an enumeration do, each is new and none needs a slot. */
static gboolean
keeps_rising (const McSums *sums, const McSums *more)
{
  const int words = sums->key_words;
  const uint32_t *last = sums->bins > 0 ? sums->keys + (sums->bins - 1) * words : NULL;

  if (sums->slots != NULL)
    return FALSE;
  for (const uint32_t *key = more->keys; key != more->keys + more->bins * words; last = key, key += words)
    if (last != NULL && !precedes (last, key, words))
      return FALSE;
  return TRUE;
}

static void
append_keys (McSums *sums, const McSums *more)
{
  if (more->bins == 0)
    return;
  memcpy (sums->keys + sums->bins * sums->key_words, more->keys, more->bins * sums->key_words * sizeof *sums->keys);
  memset (sums->moments + sums->bins, 0, more->bins * sizeof *sums->moments);
  sums->bins += more->bins;
}

/* Once a key's slot has arrived, asks for the bin that it will meet there. */
MC_INLINE void
prefetch_bin (const McDictionary *dictionary, const McSums *sums, const McSums *from, gsize bin)
{
  const uint32_t seen =
      bin < from->bins ? sums->slots[mc_dictionary_home (dictionary, from->keys + bin * from->key_words)] : 0;

  if (seen >= MC_SLOT_FIRST_NUMBER) {
    __builtin_prefetch (sums->keys + (gsize) (seen - MC_SLOT_FIRST_NUMBER) * sums->key_words);
    __builtin_prefetch (sums->moments + (seen - MC_SLOT_FIRST_NUMBER));
  }
}

static gsize
bin_of_key (McSums *sums, const McSums *more, gsize from)
{
  uint32_t count = sums->bins;
  const McDictionary dictionary = dictionary_of (sums, &count);

  prefetch_slot (&dictionary, more, from + LOOK_AHEAD);
  prefetch_bin (&dictionary, sums, more, from + LOOK_AHEAD / 2);
  const gsize bin = mc_dictionary_number (&dictionary, more->keys + from * more->key_words);
  if (bin == sums->bins)
    sums->moments[sums->bins++] = (McMoments){};
  return bin;
}

static gboolean
reserve_numbered (McSums *sums, gsize bins, GError **error)
{
  if (bins <= sums->bins)
    return TRUE;
  if (!resize (&sums->moments, bins, sizeof *sums->moments, error))
    return FALSE;
  memset (sums->moments + sums->bins, 0, (bins - sums->bins) * sizeof *sums->moments);
  sums->bins = bins;
  return TRUE;
}

gboolean
mc_sums_merge (McSums *sums, const McSums *more, GError **error)
{
  const gboolean has_keys = sums->key_words > 0;
  const gboolean looks_up = has_keys && !keeps_rising (sums, more);
  const gsize first = has_keys ? sums->bins : 0;

  if (!(has_keys ? reserve_keys (sums, sums->bins + more->bins, looks_up, error)
                 : reserve_numbered (sums, more->bins, error)))
    return FALSE;
  if (more->counts != NULL && !resize (&sums->counts, sums->capacity, sizeof *sums->counts, error))
    return FALSE;
  if (has_keys && !looks_up)
    append_keys (sums, more);

  for (gsize from = 0; from < more->bins; from++) {
    const gsize bin = looks_up ? bin_of_key (sums, more, from) : first + from;
    if (more->counts != NULL)
      sums->counts[bin] = (sums->moments[bin].wx > 0 ? sums->counts[bin] : 0) + more->counts[from];
    sums->moments[bin].wx += more->moments[from].wx;
    sums->moments[bin].wwx += more->moments[from].wwx;
    sums->moments[bin].wwxx += more->moments[from].wwxx;
  }
  mc_totals_add (&sums->totals, &more->totals);
  return TRUE;
}

gboolean
mc_sums_count (McSums *sums, const uint32_t *key, uint64_t rows, GError **error)
{
  const double weight = (double) rows;
  const McSums one = { .key_words = sums->key_words,
                       .bins = 1,
                       .keys = (uint32_t *) key,
                       .moments = &(McMoments){ weight, weight, weight },
                       .counts = &rows,
                       .totals = { weight, weight, 1, rows } };

  return mc_sums_merge (sums, &one, error);
}

uint64_t
mc_sums_count_at (const McSums *sums, gsize bin)
{
  return sums->counts != NULL ? sums->counts[bin] : (uint64_t) (int64_t) sums->moments[bin].wx;
}

uint64_t
mc_sums_total (const McSums *sums)
{
  uint64_t total = 0;

  for (gsize bin = 0; bin < sums->bins; bin++)
    total += mc_sums_count_at (sums, bin);
  return total;
}

void
mc_sums_zero (McSums *sums)
{
  memset (sums->moments, 0, sums->bins * sizeof *sums->moments);
  sums->totals = (McTotals){};
  g_clear_pointer (&sums->counts, g_free);
}

void
mc_sums_make_one_row (McSums *sums)
{
  for (gsize bin = 0; bin < sums->bins; bin++) {
    const double value = sums->moments[bin].wx / sums->totals.w;
    sums->moments[bin] = (McMoments){ value, value, value * value };
  }
  sums->totals = (McTotals){ 1, 1, 1, 1 };
}

int
mc_sums_compare (const McSums *sums, McType type, gsize left, gsize right)
{
  const int words = sums->key_words;
  const uint32_t *one = sums->keys + left * words;
  const uint32_t *other = sums->keys + right * words;
  const int step = (int) (mc_type_size (type) / sizeof (uint32_t));

  for (int word = 0; word < words; word += step)
    if (one[word] != other[word] || one[word + step - 1] != other[word + step - 1])
      return mc_type_compare (type, one + word, other + word);
  return 0;
}

gsize *
mc_sums_order (const McSums *sums, McType type)
{
  return mc_sort_rows (type, sums->keys, sums->bins, sums->key_words * sizeof *sums->keys / mc_type_size (type));
}
