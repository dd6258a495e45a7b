/* Reads measured patterns: a row for each, in text or an array file, with an optional column of counts. */
#pragma once

#include "kernels/core/error.h"

G_BEGIN_DECLS

typedef struct {
  /* Set by the caller. */
  gsize modes;
  gsize photons; /* 0 takes that of the first row */
  gsize most_photons;
  gboolean lists_modes; /* a row is its photons' modes, not occupation numbers */

  GArray *patterns; /* of gint32: [rows][photons], each row's modes in ascending order */
  GArray *counts;   /* of gint64; empty without such a column */
} GstMcPatterns;

gboolean gst_mc_patterns_read (GstMcPatterns *patterns, const char *location, GError **error);

/* One pattern, typed as occupation numbers. */
gboolean gst_mc_patterns_parse (GstMcPatterns *patterns, const char *text, GError **error);

void gst_mc_patterns_clear (GstMcPatterns *patterns);

G_END_DECLS
