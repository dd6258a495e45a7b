/* Reads back the table or histogram, and the problems, of a result file. */
#pragma once

#include "elements/base/schema.h"

G_BEGIN_DECLS

typedef struct GstMcH5Result GstMcH5Result;

/* Fills `table`, of that kind, with the columns and the root attributes, and `problem` with the columns of /inputs.
 * Where `problem` is NULL, `table` gets only `job`, `first_sample` and `problems`, which is quicker. Errors begin with
 * the location. */
GstMcH5Result *gst_mc_h5_result_open (const char *location, GstMcKind kind, GstMcSchema *table, GstMcSchema *problem,
                                      GError **error);
void gst_mc_h5_result_free (GstMcH5Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstMcH5Result, gst_mc_h5_result_free)

gboolean gst_mc_h5_result_has (const GstMcH5Result *result, const char *path);

/* All of a dataset for one problem or, with −1, of one that has no such axis. `count` is the number of values, which is
 * checked unless it was 0. Free with g_free. */
gpointer gst_mc_h5_result_read_all (const GstMcH5Result *result, const char *path, McType type, gssize problem,
                                    gsize *count, GError **error);

gboolean gst_mc_h5_result_read_input (const GstMcH5Result *result, const GstMcColumn *column, gsize problem,
                                      gpointer values, GError **error);
gboolean gst_mc_h5_result_read_rows (const GstMcH5Result *result, const GstMcColumn *column, gsize problem, gsize first,
                                     gsize rows, gpointer values, GError **error);

G_END_DECLS
