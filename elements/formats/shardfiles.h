/* The result files of all the shards of one job, or one file of a whole job. One is open at a time. */
#pragma once

#include "elements/base/table.h"
#include "elements/formats/h5result.h"

G_BEGIN_DECLS

typedef struct {
  char *location;
  guint64 first, units; /* within each problem */
} GstMcShardFile;

typedef struct {
  GstMcSchema whole, problem; /* as one run would have had them */
  GArray *files;              /* of GstMcShardFile, in order */
  gboolean share_rows;        /* each has all the rows, and a part of their permanents */

  /*< private >*/
  GstMcKind kind;
  GstMcH5Result *open;
  guint open_index;
} GstMcShardFiles;

/* `pattern` is a file, or a glob in which %d is like *. Fails by name for shards that are missing, repeated, unfinished
 * or of another job. */
gboolean gst_mc_shard_files_open (GstMcShardFiles *shards, const char *pattern, GstMcKind kind, GError **error);
void gst_mc_shard_files_clear (GstMcShardFiles *shards);

/* It lasts until another is asked for. */
const GstMcH5Result *gst_mc_shard_files_get (GstMcShardFiles *shards, guint index, GError **error);

/* Fills the empty buffer of a problem. */
gboolean gst_mc_shard_files_read_problem (GstMcShardFiles *shards, GstBuffer *problem, GError **error);

G_END_DECLS
