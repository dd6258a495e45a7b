/* Gives each fuzz target its seeds, and the inputs that once broke it. */
#include "tests/fuzz/targets.h"

#include <unistd.h>

static void
test_target (gconstpointer data)
{
  const FuzzTarget *target = data;

  for (int i = 0; i < FUZZ_MOST_INPUTS; i++) {
    if (target->seeds[i].bytes != NULL && !target->parse (target->seeds[i])) {
      g_test_message ("seed %d is refused", i);
      g_test_fail ();
    }
    if (target->faults[i].bytes != NULL)
      target->parse (target->faults[i]);
  }
  unlink (FUZZ_FILE);
  unlink (FUZZ_FILE ".mtx");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_autofree char *folder = g_dir_make_tmp ("mc-fuzz-XXXXXX", NULL);

  g_assert_true (folder != NULL && chdir (folder) == 0);
  for (const FuzzTarget *target = fuzz_targets; target->name != NULL; target++) {
    g_autofree char *path = g_strconcat ("/", target->name, NULL);
    g_test_add_data_func (path, target, test_target);
  }
  const int status = g_test_run ();
  g_assert_true (rmdir (folder) == 0);
  return status;
}
