/* Writes rows as text under one header line: CSV, or separated by tabs with the header as a # comment. A column of
 * several values becomes NAME_0, NAME_1 and so on, and a complex one NAME_re and NAME_im. */
#pragma once

#include "elements/base/column.h"
#include "kernels/core/error.h"

G_BEGIN_DECLS

typedef struct GstMcTextWriter GstMcTextWriter;

GstMcTextWriter *gst_mc_text_writer_new (const char *path, gboolean csv, GError **error);
void gst_mc_text_writer_free (GstMcTextWriter *writer);

/* values[i] holds `rows` rows of columns[i]. Every call has the same columns. */
gboolean gst_mc_text_writer_append (GstMcTextWriter *writer, int count, const GstMcColumn *columns,
                                    const gconstpointer *values, gsize rows, GError **error);

/* In place of all rows and their header: text that the caller has laid out. */
gboolean gst_mc_text_writer_is_csv (const GstMcTextWriter *writer);
gboolean gst_mc_text_writer_put (GstMcTextWriter *writer, const char *text, GError **error);

/* For a checkpoint: writes what is waiting, and says how much there is. `restore` copies that much of the file. */
GVariant *gst_mc_text_writer_save (GstMcTextWriter *writer, GError **error);
gboolean gst_mc_text_writer_restore (GstMcTextWriter *writer, GVariant *saved, const char *path, const McStop *stop,
                                     GError **error);

gboolean gst_mc_text_writer_close (GstMcTextWriter *writer, GError **error);

/* Before the first rows: names the values along the axis of `column` by its labels, which must last until then. */
void gst_mc_text_writer_label (GstMcTextWriter *writer, const GstMcColumn *column, gconstpointer labels);

G_END_DECLS
