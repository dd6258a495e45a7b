/* libFuzzer's entry points, for tests/fuzz/run. MC_FUZZ_TARGET picks a target; without it, they are listed. */
#include "tests/fuzz/targets.h"

#include <stdlib.h>
#include <string.h>

#define HDF5_SIGNATURE "\211HDF\r\n\32\n"

/* NOLINTBEGIN(misc-use-internal-linkage): libFuzzer calls them, and has no C header */
int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *bytes, gsize size);
/* NOLINTEND(misc-use-internal-linkage) */

static const FuzzTarget *target;

/* GLib's own fatal messages raise SIGTRAP, after which libFuzzer would not save the input. */
static void
abort_on_message (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  g_log_default_handler (domain, level, message, data);
  if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING))
    abort ();
}

static void
write_inputs (const char *kind, const FuzzInput *inputs)
{
  for (int i = 0; i < FUZZ_MOST_INPUTS && inputs[i].bytes != NULL; i++) {
    g_autofree char *path = g_strdup_printf ("corpus/%s-%d", kind, i);
    g_assert_true (g_file_set_contents (path, inputs[i].bytes, (gssize) inputs[i].size, NULL));
  }
}

int
LLVMFuzzerInitialize (int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED)
{
  const char *name = g_getenv ("MC_FUZZ_TARGET");

  for (target = fuzz_targets; target->name != NULL && g_strcmp0 (target->name, name) != 0; target++)
    if (name == NULL)
      g_print ("%s\n", target->name);
  if (target->name == NULL) {
    if (name != NULL)
      g_printerr ("there is no target %s\n", name);
    exit (name != NULL);
  }
  g_log_set_default_handler (abort_on_message, NULL);
  g_mkdir_with_parents ("corpus", 0777);
  write_inputs ("seed", target->seeds);
  write_inputs ("fault", target->faults);
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, gsize size)
{
  g_autofree char *text = memcpy (g_malloc0 (size + 1), bytes, size);

  /* That parser is not ours. */
  if (memmem (text, size, HDF5_SIGNATURE, strlen (HDF5_SIGNATURE)) == NULL)
    target->parse ((FuzzInput){ text, size });
  return 0;
}
