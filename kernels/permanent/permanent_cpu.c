#include "kernels/core/parallel.h"
#include "kernels/permanent/backend.h"
#include "kernels/permanent/expansion.h"
#include "kernels/permanent/glynn.h"

/* A walk this long takes about a millisecond. */
#define MOST_WALKED_SIGNS 11
/* A shorter walk does not repay preparing the matrix again for it. */
#define LEAST_WALKED_SIGNS 7
#define LANE_BITS (MC_LANES == 8 ? 3 : MC_LANES / 2)
#define VECTORS_PER_THREAD 8

typedef struct {
  const McMatrices *matrices;
  McGlynnShare share;
  McReal *workspaces; /* one for each thread */
  double *results;
} Job;

MC_INLINE void
expand_entries (McEntries entries, const Job *job, gsize begin, gsize end)
{
#define EXPAND(size)                                                                                                   \
  for (gsize first = begin; first < end; first += MC_LANES)                                                            \
  mc_expand (entries, size, job->matrices, first, job->results)
  MC_SWITCH_SMALL_SIZE (job->matrices->size, EXPAND, EXPAND (MC_LARGEST_EXPANDED (entries)))
}

static void
expand_range (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  const Job *job = data;
#define EXPAND_ENTRIES(entries) expand_entries (entries, job, begin, end)
  MC_SWITCH_ENTRIES (job->matrices->entries, EXPAND_ENTRIES)
}

static gboolean
expand (const McDevice *device, const McMatrices *matrices, double *permanents, GError **error G_GNUC_UNUSED)
{
  const Job job = { .matrices = matrices, .results = permanents };

  mc_parallel_for (device, matrices->count, MC_LANES, mc_permanent_cost (matrices->entries, matrices->size),
                   expand_range, &job);
  return TRUE;
}

static guint64
width (const McDevice *device)
{
  return (guint64) MC_LANES << g_bit_storage (device->threads * VECTORS_PER_THREAD - 1);
}

static int
choose_part_bits (const McDevice *device, const McMatrices *matrices)
{
  const int signs = MC_GLYNN_BLOCK_BITS (MC_FIELD_OF (matrices->entries), matrices->size);
  int bits = MAX (0, signs - MOST_WALKED_SIGNS);

  while (matrices->count << bits < width (device)
         && (bits < LANE_BITS ? bits < signs : signs - bits > LEAST_WALKED_SIGNS))
    bits++;
  return bits;
}

static gsize
workspace_length (const McMatrices *matrices)
{
  const McField field = MC_FIELD_OF (matrices->entries);
  return MC_GLYNN_WHOLE_WORKSPACE (field, matrices->size, 1) + matrices->size * field;
}

/* An item is one part of one matrix, and each lane takes an item. */
MC_INLINE void
sum_entries (McEntries entries, bool paired, const Job *job, gsize begin, gsize end, int thread)
{
  const McField field = MC_FIELD_OF (entries);
  const int size = job->matrices->size;
  const int share_bits = g_bit_nth_lsf (job->share.parts, -1);
  McReal *workspace = job->workspaces + thread * workspace_length (job->matrices);
  McReal *sums = workspace + MC_GLYNN_WHOLE_WORKSPACE (field, size, 1);
  const McGlynn glynn = mc_glynn_at (field, paired, size, 0, 1, workspace);

  for (gsize first = begin; first < end; first += MC_LANES) {
    size_t matrix[MC_LANES];
    McBits part = mc_splat_bits (0);

    for (int lane = 0; lane < MC_LANES; lane++) {
      const gsize item = mc_lane_item (first, lane, end);
      matrix[lane] = item >> share_bits;
      part[lane] = (int64_t) (job->share.first_part + (item & (job->share.parts - 1)));
    }
    if (first == begin || (first & (job->share.parts - 1)) == 0)
      mc_glynn_prepare (entries, &glynn, job->matrices, matrix);
    const McNumber sum = mc_glynn_part (field, &glynn, job->share.part_bits, part, sums, 1);
    mc_store_run (field, job->results, first, end, mc_glynn_restore (field, &glynn, sum));
  }
}

static void
sum_range (const void *data, gsize begin, gsize end, int thread)
{
  const Job *job = data;
#define SUM_ENTRIES(entries) sum_entries (entries, false, job, begin, end, thread)
  if (MC_GLYNN_PAIRS (MC_FIELD_OF (job->matrices->entries), job->matrices->size)) {
    sum_entries (MC_ENTRIES_COMPLEX, true, job, begin, end, thread);
    return;
  }
  MC_SWITCH_ENTRIES (job->matrices->entries, SUM_ENTRIES)
}

static gboolean
sum (const McDevice *device, const McMatrices *matrices, const McGlynnShare *share, double *permanents, GError **error)
{
  const McField field = MC_FIELD_OF (matrices->entries);
  const gsize items = matrices->count * share->parts;
  const gboolean whole = share->part_bits == 0;
  g_auto (McScratch) workspaces = {};
  g_auto (McScratch) partial = {};

  if (!mc_scratch_alloc (&workspaces, device, device->threads * workspace_length (matrices) * sizeof (McReal), error)
      || (!whole && !mc_scratch_alloc (&partial, device, items * field * sizeof (double), error)))
    return FALSE;

  const Job job = { matrices, *share, workspaces.data, whole ? permanents : partial.data };
  mc_parallel_for (device, items, MC_LANES,
                   ldexp (mc_permanent_cost (matrices->entries, matrices->size), -share->part_bits), sum_range, &job);
  for (gsize first = 0; !whole && first < matrices->count; first += MC_LANES)
    mc_glynn_add_pieces (field, partial.data, share->parts, first, matrices->count, share->first_part > 0, permanents);
  return TRUE;
}

const McPermanentBackend MC_THIS_BACKEND (mc_permanent) = { MC_SMALL_SIZE, expand, choose_part_bits, width, sum };
