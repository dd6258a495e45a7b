/* What a stream holds, as it travels in the caps: its kind, its columns, and facts that later elements need or that
 * belong in the result file. */
#pragma once

#include "elements/base/column.h"
#include "kernels/core/error.h"

#include <gst/gst.h>

G_BEGIN_DECLS

typedef enum {
  GST_MC_NOTHING = 0,
  GST_MC_PROBLEM = 1,
  GST_MC_TABLE = 2,
  GST_MC_HISTOGRAM = 4,
  GST_MC_ANY_KIND = 7,
  GST_MC_PICTURE = 8 /* only given, never taken */
} GstMcKind;

/* The media type of an array that an application feeds to a source. */
#define GST_MC_ARRAY_TYPE "application/x-mc-array"

/* As many memories as a GstBuffer holds without merging them. */
#define GST_MC_MAX_COLUMNS 16

typedef struct {
  GstMcKind kind;
  int count;
  GstMcColumn columns[GST_MC_MAX_COLUMNS];
  GstStructure *facts; /* strings, counts, doubles and booleans; NULL until the schema is known */
} GstMcSchema;

/* Template caps for a set of kinds. */
GstCaps *gst_mc_kinds_to_caps (GstMcKind some);

/* Starts from another schema, or from nothing if that is NULL. Its columns stay only if the kind does. */
void gst_mc_schema_derive (GstMcSchema *schema, const GstMcSchema *from, GstMcKind kind);
void gst_mc_schema_clear (GstMcSchema *schema);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstMcSchema, gst_mc_schema_clear)

GstCaps *gst_mc_schema_to_caps (const GstMcSchema *schema);

/* Fails, with advice, unless the stream is of one of the kinds `wanted`. */
gboolean gst_mc_schema_from_caps (GstMcSchema *schema, const GstCaps *caps, GstMcKind wanted, GError **error);

gboolean gst_mc_schema_add (GstMcSchema *schema, GstMcColumn column, GError **error);

/* NULL if it is missing. */
const GstMcColumn *gst_mc_schema_find (const GstMcSchema *schema, const char *name);

/* The error names `giver`, unless that is NULL, as the element that adds the column. */
const GstMcColumn *gst_mc_schema_require (const GstMcSchema *schema, const char *name, const char *giver,
                                          GError **error);

/* The bytes of one row. */
gsize gst_mc_schema_bytes (const GstMcSchema *schema);

/* Whether a complete run of so many units chose to end before those that it had planned. */
gboolean gst_mc_schema_ended_early (const GstMcSchema *schema, guint64 units);

/* A missing fact reads as 0 or "". */
guint64 gst_mc_schema_count (const GstMcSchema *schema, const char *fact);
const char *gst_mc_schema_text (const GstMcSchema *schema, const char *fact);

/* The place of its text among `names`, which end in NULL; or `otherwise`. */
int gst_mc_schema_choice (const GstMcSchema *schema, const char *fact, const char *const *names, int otherwise);

void gst_mc_schema_set_count (GstMcSchema *schema, const char *fact, guint64 count);
void gst_mc_schema_set_real (GstMcSchema *schema, const char *fact, double real);
void gst_mc_schema_set_text (GstMcSchema *schema, const char *fact, const char *text);

G_END_DECLS
