/* A file that is written beside its destination and takes that name only when it is whole. An earlier file there, and
 * anyone reading it, is undisturbed until then. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
  char *destination; /* absolute, with links followed */
  char *claim;       /* what tells this destination from those of the process's other spools */
  char *path;        /* where to write; it ends in .partial */
  int file;          /* open with `path`, and locked to show that its writer is alive */
} GstMcSpool;

/* Creates the file, empty. Fails now if the destination could not be replaced later. It sweeps first. */
gboolean gst_mc_spool_open (GstMcSpool *spool, const char *location, GError **error);

/* Removes what killed writers of a destination have left. */
void gst_mc_spool_sweep (const char *destination);

/* Writes all of it, and gives it the permissions of another. */
gboolean gst_mc_spool_fill (GstMcSpool *spool, const GstMcSpool *like, gconstpointer bytes, gsize count,
                            GError **error);

gboolean gst_mc_spool_sync (const GstMcSpool *spool, GError **error);

/* Gives the file a second name, in place of whatever had it. */
gboolean gst_mc_spool_link (const GstMcSpool *spool, const char *name, GError **error);

/* Removes such a name, and what a kill while linking may have left. */
void gst_mc_spool_unlink (const char *name);

/* Syncs the file and renames it: to the destination if it is complete, and to DESTINATION.partial if not. */
gboolean gst_mc_spool_publish (GstMcSpool *spool, gboolean complete, GError **error);

/* Removes the file, unless it has been published. */
void gst_mc_spool_clear (GstMcSpool *spool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstMcSpool, gst_mc_spool_clear)

G_END_DECLS
