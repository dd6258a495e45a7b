#include "kernels/core/host_memory.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The number after the key, in units of `unit`; or `otherwise`. */
static guint64
read_bytes (const char *path, const char *key, guint64 unit, guint64 otherwise)
{
  g_autofree char *text = NULL;
  const char *found = g_file_get_contents (path, &text, NULL, NULL) ? strstr (text, key) : NULL;
  char *end = NULL;

  if (found == NULL)
    return otherwise;
  const guint64 number = g_ascii_strtoull (found + strlen (key), &end, 10);
  return end > found + strlen (key) ? number * unit : otherwise;
}

static guint64
left_of (guint64 limit, const char *own_use)
{
  return limit - MIN (limit, read_bytes ("/proc/self/status", own_use, 1024, 0));
}

/* The lowest limit of a group and those above it. */
static guint64
group_limit (const char *root, const char *group, const char *name)
{
  g_autofree char *path = g_build_filename (root, group, name, NULL);
  g_autofree char *parent = g_path_get_dirname (group);
  const guint64 above = g_str_equal (parent, group) ? G_MAXUINT64 : group_limit (root, parent, name);
  const guint64 own = read_bytes (path, "", 1, G_MAXUINT64);

  return MIN (own, above);
}

static guint64
control_group_limit (void)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) lines =
      g_strsplit (g_file_get_contents ("/proc/self/cgroup", &text, NULL, NULL) ? text : "", "\n", -1);
  guint64 limit = G_MAXUINT64;

  for (char **line = lines; *line != NULL; line++) {
    const char *first_version = strstr (*line, ":memory:");
    if (first_version != NULL)
      return group_limit ("/sys/fs/cgroup/memory", first_version + strlen (":memory:"), "memory.limit_in_bytes");
    if (g_str_has_prefix (*line, "0::"))
      limit = group_limit ("/sys/fs/cgroup", *line + strlen ("0::"), "memory.max");
  }
  return limit;
}

guint64
mc_host_free_bytes (void)
{
  struct rlimit addresses = { RLIM_INFINITY, RLIM_INFINITY };

  getrlimit (RLIMIT_AS, &addresses);
  const guint64 machine = read_bytes ("/proc/meminfo", "MemAvailable:", 1024, G_MAXUINT64);
  const guint64 group = left_of (control_group_limit (), "RssAnon:");
  const guint64 process = left_of (addresses.rlim_cur, "VmSize:");

  return MIN (machine, MIN (group, process));
}

/* glibc keeps twice the largest mapped block that it has seen freed. Unlike mallopt, this leaves an application's own
 * settings in force. */
void
mc_host_keep_freed_blocks (void)
{
  g_free (g_try_malloc (MC_LEAST_HUGE_BYTES - (1 << 20)));
}

gpointer
mc_host_use_huge_pages (gpointer block, gsize bytes)
{
  if (block != NULL && bytes >= MC_LEAST_HUGE_BYTES) {
    const gsize before = (guintptr) block % (gsize) sysconf (_SC_PAGESIZE);
    madvise ((char *) block - before, before + bytes, MADV_HUGEPAGE);
  }
  return block;
}
