#include "kernels/core/parallel.h"
#include "kernels/histogram/count.h"

typedef struct {
  const McTallyMemory *memory;
  const void *values;
  const void *weights;
} Job;

MC_INLINE void
count_rows (McBinsKind kind, const Job *job, gsize begin, gsize end, int thread)
{
  const McTallyMemory memory = *job->memory;
  McCounter counter = mc_counter_open (&memory, thread);

  for (gsize row = begin; row < end; row++)
    mc_count_row (kind, memory.binning.width, &counter, &memory, job->values, row,
                  mc_weight_at (&memory.binning, job->weights, row), mc_times_at (&memory.binning, job->weights, row));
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
