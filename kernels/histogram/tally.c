#include "kernels/histogram/backend.h"

#include <string.h>

#define KEY_TABLE_BYTES (320 << 20)
/* Keeps the threads' own bins within their caches. */
#define OWN_BINS (1 << 16)
#define OWN_KEYS (1 << 12)
/* In bins: a whole number of cache lines, so that no two threads share one. */
#define OWN_ALIGNMENT 16

struct McTally {
  McDevice device;
  McTallyMemory memory;
  GPtrArray *allocations;
  gboolean may_fill; /* there can be more keys than fit */
  guint64 keys_at_most;
  McSums *set_aside; /* what a full table of keys held */
};

static gpointer
allocate (McTally *tally, gsize count, gsize size, GError **error)
{
  gpointer memory = mc_device_alloc_zeros (&tally->device, count * size, error);

  g_ptr_array_add (tally->allocations, memory);
  return memory;
}

static gboolean
allocate_dictionary (McTally *tally, guint64 expected_rows, GError **error)
{
  McDictionary *dictionary = &tally->memory.dictionary;
  const double possible = mc_binning_bins (&tally->memory.binning);
  const gsize fitting = KEY_TABLE_BYTES / ((dictionary->words + 3) * sizeof (uint32_t) + sizeof (McMoments));

  tally->memory.bins = (uint32_t) MIN (possible, (double) CLAMP (expected_rows, 2, fitting));
  tally->may_fill = tally->memory.bins < possible;
  dictionary->mask = (1U << g_bit_storage (tally->memory.bins + tally->memory.bins / 2)) - 1;
  dictionary->count = allocate (tally, 1, sizeof (uint32_t), error);
  if (dictionary->count != NULL)
    dictionary->slots = allocate (tally, dictionary->mask + 1, sizeof (uint32_t), error);
  if (dictionary->slots != NULL)
    dictionary->keys = allocate (tally, (gsize) tally->memory.bins * dictionary->words, sizeof (uint32_t), error);
  return dictionary->keys != NULL;
}

static gboolean
allocate_sums (McTally *tally, GError **error)
{
  McTallyMemory *memory = &tally->memory;

  memory->totals = allocate (tally, memory->threads, sizeof (McTotals), error);
  if (memory->totals != NULL)
    memory->moments = allocate (tally, memory->bins, sizeof (McMoments), error);
  if (memory->moments == NULL || memory->threads == 1)
    return memory->moments != NULL;

  memory->own_bins = MIN (memory->bins, memory->dictionary.words > 0 ? OWN_KEYS : OWN_BINS);
  memory->own_pitch = (memory->own_bins / OWN_ALIGNMENT + 1) * OWN_ALIGNMENT;
  memory->own_moments = allocate (tally, (gsize) memory->threads * memory->own_pitch, sizeof (McMoments), error);
  return memory->own_moments != NULL;
}

static gboolean
upload_groups (McTally *tally, GError **error)
{
  McBinning *binning = &tally->memory.binning;
  gpointer copy =
      mc_device_alloc_copy (&tally->device, binning->group_of_mode, binning->modes * sizeof (int32_t), error);

  g_ptr_array_add (tally->allocations, copy);
  binning->group_of_mode = copy;
  return copy != NULL;
}

McTally *
mc_tally_new (const McDevice *device, const McBinning *binning, guint64 expected_rows, GError **error)
{
  g_autoptr (McTally) tally = g_new0 (McTally, 1);
  McTallyMemory *memory = &tally->memory;

  tally->device = *device;
  tally->allocations = g_ptr_array_new ();
  memory->binning = *binning;
  memory->threads = device->is_gpu ? 1 : device->threads;
  memory->dictionary.words = mc_binning_key_words (binning);
  if (memory->dictionary.words == 0)
    memory->bins = (uint32_t) mc_binning_bins (binning);
  else if (!allocate_dictionary (tally, expected_rows, error))
    return NULL;
  if (!allocate_sums (tally, error) || (binning->kind == MC_BINS_PARTITION && !upload_groups (tally, error)))
    return NULL;
  return g_steal_pointer (&tally);
}

void
mc_tally_free (McTally *tally)
{
  if (tally == NULL)
    return;
  for (guint i = 0; i < tally->allocations->len; i++)
    mc_device_free (&tally->device, tally->allocations->pdata[i]);
  g_ptr_array_unref (tally->allocations);
  mc_sums_free (tally->set_aside);
  g_free (tally);
}

const McTallyMemory *
mc_tally_memory (McTally *tally)
{
  return &tally->memory;
}

/* Copies to the host and leaves zeros. */
static gboolean
take (const McTally *tally, void *host, void *memory, gsize bytes, GError **error)
{
  return mc_device_download (&tally->device, host, memory, bytes, error)
         && mc_device_zero (&tally->device, memory, bytes, error);
}

static gboolean
take_keys (McTally *tally, McSums *sums, GError **error)
{
  const McDictionary *dictionary = &tally->memory.dictionary;
  uint32_t count = 0;

  if (!take (tally, &count, dictionary->count, sizeof count, error))
    return FALSE;
  tally->keys_at_most = 0;
  sums->bins = count;
  sums->keys = g_new (uint32_t, sums->bins * sums->key_words);
  return mc_device_download (&tally->device, sums->keys, dictionary->keys, sums->bins * sums->key_words * sizeof count,
                             error)
         && mc_device_zero (&tally->device, dictionary->slots, (dictionary->mask + (gsize) 1) * sizeof count, error);
}

static void
take_own_moments (const McTallyMemory *memory, McSums *sums)
{
  for (int thread = 0; memory->own_moments != NULL && thread < memory->threads; thread++) {
    const McSums own = { .bins = MIN (memory->own_bins, sums->bins),
                         .moments = memory->own_moments + (gsize) thread * memory->own_pitch };
    McSums by_number = { .bins = sums->bins, .moments = sums->moments };

    mc_sums_merge (&by_number, &own, NULL);
    memset (own.moments, 0, own.bins * sizeof *own.moments);
  }
}

static McSums *
take_sums (McTally *tally, GError **error)
{
  const McTallyMemory *memory = &tally->memory;
  g_autoptr (McSums) sums = mc_sums_new (memory->dictionary.words);
  g_autofree McTotals *totals = g_new (McTotals, memory->threads);

  sums->bins = memory->bins;
  if (sums->key_words > 0 && !take_keys (tally, sums, error))
    return NULL;
  sums->moments = g_new (McMoments, sums->bins);
  if (!take (tally, sums->moments, memory->moments, sums->bins * sizeof *sums->moments, error)
      || !take (tally, totals, memory->totals, memory->threads * sizeof *totals, error))
    return NULL;

  take_own_moments (memory, sums);
  for (int thread = 0; thread < memory->threads; thread++)
    mc_totals_add (&sums->totals, &totals[thread]);
  for (gsize bin = 0; memory->binning.kind != MC_BINS_MEAN && bin < sums->bins; bin++)
    sums->moments[bin].wwxx += sums->moments[bin].wwx;
  return g_steal_pointer (&sums);
}

static gboolean
set_aside (McTally *tally, GError **error)
{
  g_autoptr (McSums) taken = take_sums (tally, error);

  if (taken == NULL)
    return FALSE;
  if (tally->set_aside != NULL)
    return mc_sums_merge (tally->set_aside, taken, error);
  tally->set_aside = g_steal_pointer (&taken);
  return TRUE;
}

McSums *
mc_tally_drain (McTally *tally, GError **error)
{
  return set_aside (tally, error) ? g_steal_pointer (&tally->set_aside) : NULL;
}

/* Cuts `rows` down to what surely fits, as each may bring a new key. Asking the device waits for it, so that is put
 * off until the worst case no longer fits. */
static gboolean
make_room (McTally *tally, gsize *rows, GError **error)
{
  const McTallyMemory *memory = &tally->memory;

  if (tally->keys_at_most + *rows > memory->bins) {
    uint32_t count = 0;
    if (!mc_device_download (&tally->device, &count, memory->dictionary.count, sizeof count, error))
      return FALSE;
    tally->keys_at_most = count;
    if (memory->bins - count <= memory->bins / 4 && memory->bins - count < *rows && !set_aside (tally, error))
      return FALSE;
  }
  *rows = MIN (*rows, memory->bins - tally->keys_at_most);
  tally->keys_at_most += *rows;
  return TRUE;
}

gboolean
mc_tally_add (McTally *tally, const void *values, const void *weights, gsize rows, GError **error)
{
  const gsize row_bytes = tally->memory.binning.width * mc_type_size (tally->memory.binning.type);

  for (gsize done = 0; done < rows;) {
    gsize some = rows - done;
    if (tally->may_fill && !make_room (tally, &some, error))
      return FALSE;
    if (!MC_BACKEND (mc_tally, &tally->device)
             ->count (&tally->device, &tally->memory, (const char *) values + done * row_bytes,
                      weights != NULL ? (const double *) weights + done : NULL, some, error))
      return FALSE;
    done += some;
  }
  return TRUE;
}
