/* From the root attributes of a job's shards to those that one run would have had. */
#pragma once

#include "elements/base/schema.h"

G_BEGIN_DECLS

/* NULL for shards of one job, and otherwise what differs. Free with g_free. */
char *gst_mc_shard_facts_differ (const GstMcSchema *one, const GstMcSchema *other);

/* `whole` begins as those of any one shard. */
void gst_mc_shard_facts_add (GstMcSchema *whole, const GstMcSchema *shard);

/* With so many units in each problem. Also for a file that is no shard, whose facts then lose only what described the
 * way that it ran. */
void gst_mc_shard_facts_finish (GstMcSchema *whole, guint64 units);

G_END_DECLS
