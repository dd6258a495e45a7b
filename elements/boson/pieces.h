/* A permanent that is summed in pieces: so that a checkpoint can hold some of them, or shards can share them. */
#pragma once

#include "elements/base/stage.h"
#include "kernels/permanent/permanent.h"

/* Fills `column` with the sum of this shard's pieces, which is the permanent unless the rows are shared. */
gboolean gst_mc_permanents_in_pieces (GstMcStage *stage, GstMcTable *table, const McMatrices *matrices,
                                      const char *column, GError **error);
