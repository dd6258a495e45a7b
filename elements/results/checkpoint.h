/* A sink's unfinished work on the disk. LOCATION.KEY.checkpoint.partial holds what the sink knew, and is replaced whole
 * each time. LOCATION.KEY.data.partial is a second name for the file being written, whose rows are thus never copied.
 */
#pragma once

#include "elements/results/output.h"

G_BEGIN_DECLS

typedef struct {
  char *path, *data;
  gboolean is_linked;
} GstMcCheckpoint;

/* `key` is text that differs wherever the work does. */
void gst_mc_checkpoint_init (GstMcCheckpoint *checkpoint, const char *destination, const char *key);
void gst_mc_checkpoint_clear (GstMcCheckpoint *checkpoint);

/* Saves the output so far, and the sink's own state, which may be floating. The last checkpoint survives a failure. */
gboolean gst_mc_checkpoint_save (GstMcCheckpoint *checkpoint, GstMcOutput *output, GVariant *state, GError **error);

/* Puts that into a new output, and gives the state; or NULL if there is none. MC_ERROR_INPUT means that it is damaged.
 */
gboolean gst_mc_checkpoint_load (const GstMcCheckpoint *checkpoint, GstMcOutput *output, const McStop *stop,
                                 GVariant **state, GError **error);

/* Once the result is published. */
void gst_mc_checkpoint_remove (const GstMcCheckpoint *checkpoint);

G_END_DECLS
