/* Reads back the table and the problems of a result file. */
#pragma once

#include "elements/base/schema.h"

G_BEGIN_DECLS

#define GST_MC_FORMAT_VERSION 1

typedef struct GstMcH5Result GstMcH5Result;

/* Fills `table` with the columns and the root attributes, and `problem` with the columns of /inputs. Errors begin with
 * the location. */
GstMcH5Result *gst_mc_h5_result_open (const char *location, GstMcSchema *table, GstMcSchema *problem, GError **error);
void gst_mc_h5_result_free (GstMcH5Result *result);

gboolean gst_mc_h5_result_read_input (const GstMcH5Result *result, const GstMcColumn *column, gsize problem,
                                      gpointer values, GError **error);
gboolean gst_mc_h5_result_read_rows (const GstMcH5Result *result, const GstMcColumn *column, gsize problem, gsize first,
                                     gsize rows, gpointer values, GError **error);

G_END_DECLS
