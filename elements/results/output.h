/* A result file on its way to the disk: HDF5, or text where its name ends in .csv or .txt. */
#pragma once

#include "elements/base/schema.h"
#include "elements/formats/h5writer.h"
#include "elements/formats/spool.h"
#include "elements/formats/textwriter.h"

G_BEGIN_DECLS

typedef struct {
  GstMcSpool spool;
  gboolean is_raw;     /* the element writes to the spool itself, and the next two are NULL */
  GstMcH5Writer *hdf5; /* otherwise one of them is */
  GstMcTextWriter *text;
  gsize problems; /* 1 where the file has no axis for them */
  gsize modes;
} GstMcOutput;

gboolean gst_mc_output_open (GstMcOutput *output, const char *location, gboolean is_raw, GError **error);

/* Abandons a file that has not been published. */
void gst_mc_output_clear (GstMcOutput *output);

/* To HDF5: values of a dataset that has this shape for each problem. Text takes no notice. */
gboolean gst_mc_output_array (GstMcOutput *output, const char *group, const GstMcColumn *shape, gconstpointer values,
                              gsize count, GError **error);

/* To text: rows of one problem. The column `modes` becomes occupation numbers. */
gboolean gst_mc_output_lines (GstMcOutput *output, guint32 problem, int count, const GstMcColumn *columns,
                              const gconstpointer *values, gsize rows, GError **error);

/* The column of occupation numbers for rows of `photons` modes each. Free with g_free. */
gint16 *gst_mc_occupations (const gint32 *modes, gsize rows, gsize photons, gsize mode_count);

gboolean gst_mc_output_publish (GstMcOutput *output, const GstStructure *attributes, gboolean complete, GError **error);

G_END_DECLS
