/* The name, type and shape of an array: one row's share of a column, or a whole dataset. */
#pragma once

#include "kernels/core/type.h"

G_BEGIN_DECLS

#define GST_MC_MAX_AXES 4

typedef struct {
  const char *name;
  gsize length;
} GstMcAxis;

/* A plain value whose strings are static or interned. The axes end at the first without a name. */
typedef struct {
  const char *name;
  McType type;
  GstMcAxis axes[GST_MC_MAX_AXES];
} GstMcColumn;

int gst_mc_column_rank (const GstMcColumn *column);

/* The number of values. */
gsize gst_mc_column_width (const GstMcColumn *column);
gsize gst_mc_column_bytes (const GstMcColumn *column);

/* The same with one more axis in front. */
GstMcColumn gst_mc_column_stack (const GstMcColumn *column, const char *axis, gsize length);

/* Label `index` of an array of MC_INT64 or MC_TEXT. Free with g_free. */
char *gst_mc_label_text (McType type, gconstpointer labels, gsize index);

/* The place of the column of that name, or −1. */
int gst_mc_columns_find (const GstMcColumn *columns, int count, const char *name);

G_END_DECLS
