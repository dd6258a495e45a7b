/* A file that is written beside its destination and takes that name only when it is whole. An earlier file there, and
 * anyone reading it, is undisturbed until then. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
  char *destination; /* absolute, with links followed */
  char *claim;       /* what tells this destination from those of the process's other spools */
  char *path;        /* where to write; it ends in .partial */
} GstMcSpool;

/* Creates the file, empty. Fails now if the destination could not be replaced later. */
gboolean gst_mc_spool_open (GstMcSpool *spool, const char *location, GError **error);

/* Syncs the file and renames it: to the destination if it is complete, and to DESTINATION.partial if not. */
gboolean gst_mc_spool_publish (GstMcSpool *spool, gboolean complete, GError **error);

/* Removes the file, unless it has been published. */
void gst_mc_spool_clear (GstMcSpool *spool);

G_END_DECLS
