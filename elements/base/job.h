/* The fact `job`: a fingerprint of everything that decides a result. Checkpoints and shards belong together only if
 * theirs are equal. */
#pragma once

#include "elements/base/schema.h"

G_BEGIN_DECLS

/* Folds an element into the fingerprint of those before it: its name, its settings and the contents of the files that
 * they name. Where and in what pieces it works is left out. */
gboolean gst_mc_job_extend (GstMcSchema *schema, gpointer element, const McStop *stop, GError **error);

/* 16 hexadecimal digits. Free with g_free. */
char *gst_mc_digest (gconstpointer bytes, gsize count);

G_END_DECLS
