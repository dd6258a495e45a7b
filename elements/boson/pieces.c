#include "elements/boson/pieces.h"
#include "elements/base/shard.h"
#include "kernels/core/kahan.h"

/* The most work between two reports of progress. */
#define STEP_SECONDS 0.5

typedef struct {
  guint64 next;
  double sum[2], lost[2];
} Progress;

static gboolean
sum_one (GstMcStage *stage, const GstMcTable *table, gsize row, McMatrices matrix, gpointer result, GError **error)
{
  const McDevice *device = &table->device;
  const gsize bytes = matrix.entries == MC_ENTRIES_COMPLEX ? sizeof (McComplex) : sizeof (double);
  const gboolean is_shared = gst_mc_schema_count (&stage->input, "shared_rows") != 0;
  const guint64 shard = is_shared ? gst_mc_schema_count (&stage->input, "shard") : 0;
  const guint64 shards = is_shared ? gst_mc_schema_count (&stage->input, "shards") : 1;
  guint64 all = 0;

  if (!mc_permanent_count_pieces (device, &matrix, &all, error))
    return FALSE;
  const double most = STEP_SECONDS * mc_device_speed (device) / stage->cost * (double) all;
  const guint64 end = gst_mc_shard_start (shard + 1, shards, all);
  const guint64 begin = gst_mc_shard_start (shard, shards, all);
  Progress progress = { .next = begin };

  if (row == 0)
    gst_mc_resume_recall (&stage->resume, gst_mc_place_of (table), "permanent", &progress, sizeof progress);
  while (progress.next < end) {
    double parts[2] = {};

    gst_mc_stage_advance (stage, gst_mc_table_problem_index (table),
                          (double) (table->first + row) + (double) (progress.next - begin) / (double) (end - begin));
    matrix.first_piece = progress.next;
    matrix.pieces = progress.next > 0 ? progress.next & -progress.next : all;
    while (matrix.pieces > 1 && ((double) matrix.pieces > most || matrix.pieces > end - progress.next))
      matrix.pieces /= 2;
    progress.next += matrix.pieces;
    matrix.pieces = all > 1 ? matrix.pieces : 0;
    gst_mc_stage_wait_while_paused (stage);
    if (!mc_may_continue (&stage->stop, error) || !mc_permanents (device, &matrix, result, &stage->stop, error)
        || !mc_device_download (device, parts, result, bytes, error))
      return FALSE;
    for (int part = 0; part < 2; part++)
      mc_kahan_add (&progress.sum[part], &progress.lost[part], parts[part]);
    if (row == 0)
      gst_mc_stage_report_progress (stage, gst_mc_place_of (table),
                                    gst_mc_memo_new ("permanent", &progress, sizeof progress));
  }
  return mc_device_upload (device, result, progress.sum, bytes, error);
}

gboolean
gst_mc_permanents_in_pieces (GstMcStage *stage, GstMcTable *table, const McMatrices *matrices, const char *column,
                             GError **error)
{
  const gsize bytes = gst_mc_column_bytes (gst_mc_table_column (table, column));
  McMatrices pitched = *matrices;

  pitched.pitch = pitched.size;
  for (gsize row = 0; row < table->rows; row++)
    if (!sum_one (stage, table, row, mc_matrices_slice (&pitched, row, 1),
                  (char *) gst_mc_table_write (table, column) + row * bytes, error))
      return FALSE;
  return TRUE;
}
