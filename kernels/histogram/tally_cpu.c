#include "kernels/core/parallel.h"
#include "kernels/histogram/count.h"

#define RUN 64
/* Beyond so many keys, looking one up waits for memory. */
#define MOST_CACHED_KEYS 30000

typedef struct {
  const McTallyMemory *memory;
  const void *values;
  const void *weights;
} Job;

/* Asks for what the rows of a run will touch, so that they wait for it together. */
MC_INLINE void
prefetch_bins (McBinsKind kind, const McTallyMemory *memory, const void *values, gsize first, gsize count)
{
  const McDictionary *dictionary = &memory->dictionary;
  const uint32_t *slots[RUN];
  uint32_t key[MC_MAX_KEY_WORDS] = {};

  for (gsize i = 0; i < count; i++) {
    mc_row_key (kind, memory->binning.width, &memory->binning, values, first + i, key);
    slots[i] = dictionary->slots + mc_dictionary_home (dictionary, key);
    __builtin_prefetch (slots[i]);
  }
  for (gsize i = 0; i < count; i++) {
    const gsize number = MAX (mc_atomic_load (slots[i]), MC_SLOT_FIRST_NUMBER) - MC_SLOT_FIRST_NUMBER;
    __builtin_prefetch (dictionary->keys + number * dictionary->words);
    __builtin_prefetch (memory->moments + number);
  }
}

MC_INLINE void
count_rows (McBinsKind kind, const Job *job, gsize begin, gsize end, int thread)
{
  const McTallyMemory memory = *job->memory;
  McCounter counter = mc_counter_open (&memory, thread);

  for (gsize first = begin; first < end; first += RUN) {
    if (memory.dictionary.words > 0 && mc_atomic_load (memory.dictionary.count) > MOST_CACHED_KEYS)
      prefetch_bins (kind, &memory, job->values, first, MIN (RUN, end - first));
    for (gsize row = first; row < MIN (end, first + RUN); row++)
      mc_count_row (kind, memory.binning.width, &counter, &memory, job->values, row,
                    mc_weight_at (&memory.binning, job->weights, row),
                    mc_times_at (&memory.binning, job->weights, row));
  }
  mc_counter_close (&counter, &memory, thread);
}

static void
count_range (const void *data, gsize begin, gsize end, int thread)
{
  const Job *job = data;
#define COUNT(kind) count_rows (kind, job, begin, end, thread)
  MC_SWITCH_BINS (job->memory->binning.kind, COUNT)
}

static gboolean
count (const McDevice *device, const McTallyMemory *memory, const void *values, const void *weights, gsize rows,
       GError **error G_GNUC_UNUSED)
{
  const Job job = { memory, values, weights };

  mc_parallel_for (device, rows, 1, mc_binning_cost (&memory->binning), count_range, &job);
  return TRUE;
}

const McTallyBackend MC_THIS_BACKEND (mc_tally) = { count };
