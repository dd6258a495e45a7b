/* The meta of every buffer: rows in named columns, and where they came from. A problem is a table of one row, and a
 * histogram is a table with a row for each bin. */
#pragma once

#include "elements/base/counters.h"
#include "kernels/core/device.h"
#include "kernels/histogram/binning.h"

G_BEGIN_DECLS

typedef struct {
  GstMeta meta;
  McDevice device;
  gsize rows;
  guint64 first, units; /* the range of work that it covers within its problem; also the buffer's offsets */
  GstBuffer *problem;   /* NULL where the rows have none */
  McTotals totals;      /* of the rows that a histogram has counted */
  gboolean is_flat;     /* its matrices are known to be as MC_SCALING_FLAT says */
  gboolean is_ground;   /* its state is known to be |0…0⟩ */
  GstMcCounters counters;
  GVariant *memo; /* see resume.h; or NULL */
  int count;
  GstMcColumn columns[GST_MC_MAX_COLUMNS];

  /*< private >*/
  GstBuffer *owner;                        /* not a reference */
  gconstpointer paced_by;                  /* the thread that last waited for the device on its account */
  GstMemory *memories[GST_MC_MAX_COLUMNS]; /* our own references: mapping a whole buffer merges its memories */
} GstMcTable;

/* A buffer with no columns yet, and a row for each unit. */
GstBuffer *gst_mc_table_new (const McDevice *device, GstBuffer *problem, guint64 first, guint64 units);

/* NULL for a buffer that is not ours. */
GstMcTable *gst_mc_table_of (GstBuffer *buffer);

/* Appends a column to a writable buffer. Takes over `data`, as gst_mc_memory_new does. */
void gst_mc_table_take (GstBuffer *buffer, const GstMcColumn *column, gpointer data);

/* Appends, unfilled, those of the schema's columns that a writable buffer lacks. */
gboolean gst_mc_table_extend (GstBuffer *buffer, const GstMcSchema *schema, GError **error);

/* NULL if there is none of that name. */
const GstMcColumn *gst_mc_table_column (const GstMcTable *table, const char *name);

/* A column in the device's memory, or NULL if there is none of that name. Only the element that adds a column may
 * write to it. */
gconstpointer gst_mc_table_read (const GstMcTable *table, const char *name);
gpointer gst_mc_table_write (GstMcTable *table, const char *name);

/* For a writable buffer: gives a column new contents and perhaps a new shape. Takes over `data`. */
void gst_mc_table_replace (GstMcTable *table, const GstMcColumn *column, gpointer data);

/* Whether another buffer has the same memory for the column, as after a tee. If none has, a stage may `edit` it. */
gboolean gst_mc_table_is_shared (const GstMcTable *table, const char *name);
gpointer gst_mc_table_edit (GstMcTable *table, const char *name);

/* Fills a column from values that are on the host already. */
gboolean gst_mc_table_upload (GstMcTable *table, const char *name, gconstpointer values, GError **error);

/* To make them there: write where `stage` says, then `commit`. */
gpointer gst_mc_table_stage (GstMcTable *table, const char *name, GError **error);
gboolean gst_mc_table_commit (GstMcTable *table, const char *name, GError **error);

/* A column on the host, copied there if need be. It lasts as long as the buffer. */
gconstpointer gst_mc_table_fetch (const GstMcTable *table, const char *name, GError **error);

/* The number of the problem that the rows came from; 0 without one. */
guint32 gst_mc_table_problem_index (const GstMcTable *table);

G_END_DECLS
