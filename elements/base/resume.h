/* What the sinks already hold from their checkpoints. Every stage asks those after it, and skips the rows that all of
 * them have. */
#pragma once

#include "elements/base/table.h"

G_BEGIN_DECLS

/* A point in the order of work. */
typedef struct {
  guint64 problem, unit;
} GstMcPlace;

GstMcPlace gst_mc_place_of (const GstMcTable *table);

/* As strcmp does. */
int gst_mc_place_compare (GstMcPlace one, GstMcPlace other);

typedef struct {
  GstMcPlace from; /* the first that some sink lacks */

  GVariant *memo; /* that sink's */

  /*< private >*/
  GArray *places; /* of every sink */
} GstMcResume;

/* The pad must have sent its caps. A sink that is not ours holds nothing. */
void gst_mc_resume_ask (GstMcResume *resume, GstPad *srcpad);
void gst_mc_resume_clear (GstMcResume *resume);

/* For a sink: adds its place if the query is that question. */
void gst_mc_resume_answer (GstQuery *query, GstMcPlace place, GVariant *memo);

/* How many units, from a place, lie before the next at which some sink takes up the work. A buffer must not go past
 * that, so that each sink can take or drop all of it. 0 if one does so right there. */
guint64 gst_mc_resume_room (const GstMcResume *resume, GstMcPlace place);

/* A memo is what an element must know to carry on from a place, as a multiple of 8 plain bytes under a name. It travels
 * with the table that ends there, and comes back from the checkpoint. */
GVariant *gst_mc_memo_new (const char *name, gconstpointer bytes, gsize count);

/* NULL unless there is a memo of that name. Its bytes are aligned as doubles are. */
gconstpointer gst_mc_memo_bytes (GVariant *memo, const char *name, gsize *count);

/* Copies the memo from the checkpoint, if it is for that place and has that name and size. */
gboolean gst_mc_resume_recall (const GstMcResume *resume, GstMcPlace place, const char *name, gpointer bytes,
                               gsize count);

/* For progress within the unit at a place, before it gives a table. It takes over the memo. */
GstEvent *gst_mc_progress_new (GstMcPlace place, GVariant *memo);

/* NULL for another event. It lasts as long as the event. */
GVariant *gst_mc_progress_parse (GstEvent *event, GstMcPlace *place);

G_END_DECLS
