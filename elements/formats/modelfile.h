/* Reads an Ising, QUBO or Max-Cut model. The format is told by the file's contents. */
#pragma once

#include "elements/formats/matrixfile.h"
#include "kernels/anneal/model.h"
#include "kernels/core/type.h"

G_BEGIN_DECLS

typedef struct {
  int kind; /* McModelKind, or −1 while unknown */
  double offset;
  GArray *row, *column, *value; /* as in McModel */
  GArray *labels;               /* of the variables: gint64 in rising order, or interned strings */
  McType label_type;

  /*< private >*/
  const McStop *stop;
} GstMcModelFile;

/* `kind` is what the user says the model is, or −1. */
void gst_mc_model_file_init (GstMcModelFile *file, int kind, const McStop *stop);
void gst_mc_model_file_clear (GstMcModelFile *file);

/* Errors begin with the location. */
gboolean gst_mc_model_file_read (GstMcModelFile *file, const char *location, GError **error);

gboolean gst_mc_model_file_from_array (GstMcModelFile *file, const GstMcMatrixFile *array, GError **error);

/* Labels the variables with `count` numbers from `first`. */
void gst_mc_model_file_number (GstMcModelFile *file, gint64 first, gsize count);

/* For the formats. What the file says it is, or −1, must agree with what the user says, and one of them must say. */
gboolean gst_mc_model_file_declare (GstMcModelFile *file, int kind, GError **error);
gboolean gst_mc_model_file_add (GstMcModelFile *file, gint32 row, gint32 column, double value, GError **error);
/* Puts labels that are numbers in order, and the terms with them. */
void gst_mc_model_file_sort_labels (GstMcModelFile *file);

/* These cut up `text`. */
gboolean gst_mc_read_triples (GstMcModelFile *file, char *text, GError **error);
gboolean gst_mc_read_market_model (GstMcModelFile *file, char *text, GError **error);
gboolean gst_mc_read_dimod_json (GstMcModelFile *file, const char *text, GError **error);
gboolean gst_mc_read_array_model (GstMcModelFile *file, const char *location, GError **error);

G_END_DECLS
