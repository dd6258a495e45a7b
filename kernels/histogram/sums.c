#include "kernels/histogram/sums.h"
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
  *(gpointer *) array = resized;
  return TRUE;
}

static gboolean
reserve_keys (McSums *sums, gsize needed, GError **error)
{
  if (sums->slots != NULL && needed <= sums->capacity)
    return TRUE;
  if (needed > MC_MAX_BINS)
    return mc_fail (error, MC_ERROR_INPUT, "the histogram would pass %d distinct bins; choose coarser bins",
                    MC_MAX_BINS);

  const gsize capacity = (gsize) 1 << g_bit_storage (MAX (needed, 2) - 1);
  if (!resize (&sums->keys, capacity * sums->key_words, sizeof *sums->keys, error)
      || !resize (&sums->moments, capacity, sizeof *sums->moments, error)
      || !resize (&sums->slots, capacity * SLOTS_PER_KEY, sizeof *sums->slots, error))
    return FALSE;
  sums->capacity = capacity;
  memset (sums->slots, 0, capacity * SLOTS_PER_KEY * sizeof *sums->slots);

  /* Entered in their old order, the keys get their old numbers. */
  uint32_t count = 0;
  const McDictionary dictionary = dictionary_of (sums, &count);
  for (gsize bin = 0; bin < sums->bins; bin++)
    mc_dictionary_number (&dictionary, sums->keys + bin * sums->key_words);
  return TRUE;
}

static gsize
bin_of_key (McSums *sums, const McSums *more, gsize from)
{
  uint32_t count = sums->bins;
  const McDictionary dictionary = dictionary_of (sums, &count);

  if (from + LOOK_AHEAD < more->bins)
    __builtin_prefetch (sums->slots
                        + mc_dictionary_home (&dictionary, more->keys + (from + LOOK_AHEAD) * more->key_words));
  const gsize bin = mc_dictionary_number (&dictionary, more->keys + from * more->key_words);
  if (bin == sums->bins)
    sums->moments[sums->bins++] = (McMoments){ 0 };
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
  if (!(sums->key_words > 0 ? reserve_keys (sums, sums->bins + more->bins, error)
                            : reserve_numbered (sums, more->bins, error)))
    return FALSE;

  if (more->counts != NULL && !resize (&sums->counts, sums->capacity, sizeof *sums->counts, error))
    return FALSE;

  for (gsize from = 0; from < more->bins; from++) {
    const gsize bin = sums->key_words > 0 ? bin_of_key (sums, more, from) : from;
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
  sums->totals = (McTotals){ 0 };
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

typedef struct {
  const McSums *sums;
  McType type;
} KeyOrder;

static int
compare_keys (gconstpointer left, gconstpointer right, gpointer data)
{
  const KeyOrder *order = data;
  return mc_sums_compare (order->sums, order->type, *(const gsize *) left, *(const gsize *) right);
}

gsize *
mc_sums_order (const McSums *sums, McType type)
{
  gsize *bins = g_new (gsize, MAX (sums->bins, 1));
  KeyOrder order = { sums, type };

  for (gsize bin = 0; bin < sums->bins; bin++)
    bins[bin] = bin;
  gsize ordered = 1;
  while (sums->key_words > 0 && ordered < sums->bins && compare_keys (&bins[ordered - 1], &bins[ordered], &order) < 0)
    ordered++;
  if (sums->key_words > 0 && ordered < sums->bins)
    qsort_r (bins, sums->bins, sizeof *bins, compare_keys, &order);
  return bins;
}
