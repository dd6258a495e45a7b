/* Reads MatrixMarket files: coordinate or array, of any field and symmetry. */
#pragma once

#include "elements/formats/matrixfile.h"

G_BEGIN_DECLS

/* By the banner or, since some programs leave that out, by the name. */
gboolean gst_mc_is_market (const char *location, const char *text);

/* Receives the shape, and then each entry and any mirror image of it, with places from 0. */
typedef struct {
  gsize most_lines;
  gboolean (*begin) (gpointer data, gsize rows, gsize columns, gboolean is_complex, GError **error);
  gboolean (*add) (gpointer data, gsize row, gsize column, McComplex value, GError **error);
  gpointer data;
} GstMcMarketTaker;

/* These cut up `text`. */
gboolean gst_mc_market_read (char *text, const GstMcMarketTaker *taker, GError **error);
gboolean gst_mc_market_open_matrices (GstMcMatrixFile *file, char *text, GError **error);

G_END_DECLS
