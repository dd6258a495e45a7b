/* Which share of a job a process does. */
#pragma once

#include "kernels/core/error.h"

G_BEGIN_DECLS

#define GST_MC_MAX_SHARDS 1000000

typedef struct {
  guint64 index, count;
  guint64 local; /* its rank among the launcher's processes on this machine */
} GstMcShard;

/* I/N, or auto for what Slurm and MPI say, which is 0/1 without them. NULL is 0/1 too. */
gboolean gst_mc_shard_parse (GstMcShard *shard, const char *text, GError **error);

/* Where shard `index` begins among so many units; the last ends at that of `count`. */
guint64 gst_mc_shard_start (guint64 index, guint64 count, guint64 units);

/* Whether a file's name has %d, or a padded form such as %03d. */
gboolean gst_mc_name_has_number (const char *name);

/* With the text in place of each, padded with zeros if it is a number. Nothing else in the name is special. */
char *gst_mc_name_with (const char *name, const char *text);

G_END_DECLS
