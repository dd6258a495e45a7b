#include "elements/formats/spool.h"
#include "kernels/core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_LINKS 40
#define PATTERN ".XXXXXX.partial"

static GSList *claims;
G_LOCK_DEFINE_STATIC (claims);

static gboolean
check (int result, GError **error)
{
  return result >= 0 || mc_fail (error, MC_ERROR_OUTPUT, "%s", g_strerror (errno));
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static char *
follow_links (const char *location)
{
  g_autofree char *here = g_get_current_dir ();
  char *path = g_path_is_absolute (location) ? g_strdup (location) : g_build_filename (here, location, NULL);

  for (int links = 0; links < MOST_LINKS; links++) {
    g_autofree char *target = g_file_read_link (path, NULL);
    if (target == NULL)
      break;
    g_autofree char *folder = g_path_get_dirname (path);
    g_free (path);
    path = g_path_is_absolute (target) ? g_strdup (target) : g_build_filename (folder, target, NULL);
  }
  return path;
}

static gboolean
claim (GstMcSpool *spool, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (spool->destination);
  g_autofree char *name = g_path_get_basename (spool->destination);
  g_autofree char *real_folder = realpath (folder, NULL);

  if (real_folder == NULL)
    return check (-1, error);
  g_autofree char *wanted = g_build_filename (real_folder, name, NULL);
  G_LOCK (claims);
  if (g_slist_find_custom (claims, wanted, (GCompareFunc) g_strcmp0) == NULL) {
    spool->claim = g_steal_pointer (&wanted);
    claims = g_slist_prepend (claims, spool->claim);
  }
  G_UNLOCK (claims);
  return spool->claim != NULL || mc_fail (error, MC_ERROR_OUTPUT, "another sink is writing it");
}

static gboolean
lock (int file, int how)
{
  return fcntl (file, how, &(struct flock){ .l_type = F_WRLCK }) == 0;
}

/* Another process may sweep a new file away before it is locked. */
static int
create_locked (const char *destination, char **path)
{
  struct stat status;

  *path = g_strconcat (destination, PATTERN, NULL);
  const int file = g_mkstemp_full (*path, O_WRONLY | O_CLOEXEC, 0666);
  if (file < 0 || !lock (file, F_OFD_SETLKW) || fstat (file, &status) < 0 || status.st_nlink > 0)
    return file;
  close (file);
  g_free (*path);
  return create_locked (destination, path);
}

/* Where the file system has no locks, nothing is known to be abandoned. */
static void
remove_if_abandoned (const char *path)
{
  const int file = open (path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);

  if (file < 0)
    return;
  if (lock (file, F_OFD_SETLK))
    g_unlink (path);
  close (file);
}

void
gst_mc_spool_sweep (const char *destination)
{
  g_autofree char *folder = g_path_get_dirname (destination);
  g_autofree char *name = g_path_get_basename (destination);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *entry = NULL; listing != NULL && (entry = g_dir_read_name (listing)) != NULL;) {
    if (g_str_has_prefix (entry, name)
        && g_regex_match_simple ("^\\.[0-9A-Z]{6}\\.partial$", entry + strlen (name), G_REGEX_RAW, 0)) {
      g_autofree char *path = g_build_filename (folder, entry, NULL);
      remove_if_abandoned (path);
    }
  }
}

gboolean
gst_mc_spool_open (GstMcSpool *spool, const char *location, GError **error)
{
  GStatBuf earlier;
  const gboolean replaces = g_stat (location, &earlier) == 0;

  if (!replaces && errno != ENOENT)
    return check (-1, error);
  if (replaces && !S_ISREG (earlier.st_mode))
    return mc_fail (error, MC_ERROR_OUTPUT, S_ISDIR (earlier.st_mode) ? "it is a folder" : "it is not a regular file");
  if (replaces && !check (g_access (location, W_OK), error))
    return FALSE;

  spool->destination = follow_links (location);
  if (!claim (spool, error))
    return FALSE;
  gst_mc_spool_sweep (spool->destination);
  g_autofree char *path = NULL;
  const int file = create_locked (spool->destination, &path);
  if (!check (file, error))
    return FALSE;
  spool->path = g_steal_pointer (&path);
  spool->file = file;
  /* A private result stays private. Some file systems have no modes, which is no reason to fail. */
  if (replaces)
    (void) fchmod (file, (earlier.st_mode & 0777) | S_IRUSR | S_IWUSR);
  return TRUE;
}

gboolean
gst_mc_spool_fill (GstMcSpool *spool, const GstMcSpool *like, gconstpointer bytes, gsize count, GError **error)
{
  struct stat status;

  if (fstat (like->file, &status) == 0)
    (void) fchmod (spool->file, status.st_mode & 0777);
  for (gssize some = 0; count > 0; count -= some, bytes = (const char *) bytes + some) {
    some = write (spool->file, bytes, count);
    if (some < 0)
      return check (-1, error);
  }
  return TRUE;
}

gboolean
gst_mc_spool_sync (const GstMcSpool *spool, GError **error)
{
  return fsync (spool->file) == 0 || errno == EINVAL || check (-1, error);
}

gboolean
gst_mc_spool_link (const GstMcSpool *spool, const char *name, GError **error)
{
  g_autofree char *next = g_strconcat (name, ".partial", NULL);

  g_unlink (next);
  return check (link (spool->path, next), error) && check (g_rename (next, name), error);
}

void
gst_mc_spool_unlink (const char *name)
{
  g_autofree char *next = g_strconcat (name, ".partial", NULL);

  g_unlink (next);
  g_unlink (name);
}

static void
sync_folder (const char *path)
{
  const int file = open (path, O_RDONLY | O_CLOEXEC);

  if (file < 0)
    return;
  (void) fsync (file);
  close (file);
}

gboolean
gst_mc_spool_publish (GstMcSpool *spool, gboolean complete, GError **error)
{
  g_autofree char *name = g_strconcat (spool->destination, complete ? "" : ".partial", NULL);
  g_autofree char *folder = g_path_get_dirname (name);

  if (!gst_mc_spool_sync (spool, error))
    return FALSE;
  g_autofree char *written = g_steal_pointer (&spool->path);
  const int failure = g_rename (written, name) < 0 ? errno : 0;
  close (spool->file);
  if (failure != 0)
    return mc_fail (error, MC_ERROR_OUTPUT, "%s; the result is in %s until the next run", g_strerror (failure),
                    written);
  sync_folder (folder);
  return TRUE;
}

void
gst_mc_spool_clear (GstMcSpool *spool)
{
  if (spool->path != NULL) {
    g_unlink (spool->path);
    close (spool->file);
  }
  G_LOCK (claims);
  claims = g_slist_remove (claims, spool->claim);
  G_UNLOCK (claims);
  g_clear_pointer (&spool->claim, g_free);
  g_clear_pointer (&spool->path, g_free);
  g_clear_pointer (&spool->destination, g_free);
}
