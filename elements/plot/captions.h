/* The words on a figure, where the user gives none. Free the strings with g_free. */
#pragma once

#include "elements/base/viewer.h"

G_BEGIN_DECLS

typedef struct {
  char *title, *x_name, *y_name;
  char *colour_name; /* only for pairs */
} GstMcCaptions;

GstMcCaptions gst_mc_captions_of (const GstMcSchema *schema);
void gst_mc_captions_clear (GstMcCaptions *captions);

/* A listing of every row is drawn as counts, and anything else as values. */
gboolean gst_mc_captions_show_counts (const GstMcSchema *schema);

/* What was counted, and how far the run has come. */
char *gst_mc_captions_status (const GstMcSchema *schema, const GstMcView *view);

char *gst_mc_captions_key (const GstMcSchema *schema, gconstpointer key);

G_END_DECLS
