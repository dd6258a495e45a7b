/* Starting, pausing, flushing and stopping at random, for the sanitizers to watch. */
#include "tests/support/files.h"
#include "tests/support/pipelines.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define CYCLES 1000
#define PIPELINES_AT_ONCE 8
#define HANG_SECONDS 60
#define MATRIX_SIZE 16

typedef struct {
  const char *line;       /* writes NAME-0.h5 and perhaps NAME-1.h5 */
  const char *results[2]; /* a dataset of each */
} Job;

static const Job jobs[] = {
  { "unitarysrc modes=12 count=3 ! bmctefused p=4 samples=2e4 batch=1000 ! histsink location=NAME-0.h5",
    { "/sums/moments" } },
  { "unitarysrc modes=12 ! modesampler p=4 samples=5000 batch=200 ! queue ! gather ! ryser ! bmcteweight ! tee name=t "
    "! queue max-size-buffers=2 ! histreduce bins=pair ! histsink location=NAME-0.h5 "
    "t. ! h5sink columns=weight location=NAME-1.h5 t. ! queue ! fakesink",
    { "/sums/moments", "/table/weight" } },
  { "unitarysrc modes=12 ! queue ! bmctebin p=4 samples=5000 batch=200 ! queue ! histsink location=NAME-0.h5",
    { "/sums/moments" } },
  { "unitarysrc modes=8 ! bosonsampler p=4 transmission=0.8 samples=5000 batch=200 ! histreduce bins=pattern ! "
    "histsink location=NAME-0.h5",
    { "/histogram/count" } },
  { "matrixsrc location=matrix.h5 ! ryser ! h5sink location=NAME-0.h5", { "/table/permanent" } },
  { "isingsrc chimera=2x2 ! annealer reads=256 sweeps=50 batch=32 ! queue ! h5sink location=NAME-0.h5",
    { "/table/energy" } },
  { "rngsrc generator=sobol scramble=true samples=65536 batch=2048 ! queue ! mcintegrate expression=sin(x) ! histsink "
    "location=NAME-0.h5",
    { "/histogram/value" } },
  { "statesrc qubits=14 init=uniform ! stateadd name=sum ! tee name=t ! h5sink location=NAME-0.h5 "
    "t. ! queue ! statesampler samples=5000 batch=500 ! h5sink location=NAME-1.h5 "
    "statesrc qubits=14 ! queue ! statescale factor=2 ! sum.",
    { "/state", "/table/bits" } },
  { "subsetsrc k=4 batch=500 ! gf2classify ! queue ! histreduce ! histsink location=NAME-0.h5",
    { "/histogram/count" } },
};

/* One pipeline, used again and again. */
typedef struct {
  const Job *job;
  char name[16];
  GstElement *pipeline;
  GRand *random;
} Subject;

static Subject
subject_new (const Job *job, const char *name, guint32 seed)
{
  g_autoptr (GString) line = g_string_new (job->line);
  Subject subject = { .job = job, .random = g_rand_new_with_seed (seed) };

  g_strlcpy (subject.name, name, sizeof subject.name);
  g_string_replace (line, "NAME", name, 0);
  subject.pipeline = parse_line ("%s", line->str);
  /* Errors are read after stopping. */
  gst_pipeline_set_auto_flush_bus (GST_PIPELINE (subject.pipeline), FALSE);
  return subject;
}

static void
subject_clear (Subject *subject)
{
  gst_element_set_state (subject->pipeline, GST_STATE_NULL);
  gst_clear_object (&subject->pipeline);
  g_rand_free (subject->random);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Subject, subject_clear)

static GError *
next_error (Subject *subject)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (subject->pipeline);
  g_autoptr (GstMessage) message = gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);
  GError *error = NULL;

  if (message != NULL)
    gst_message_parse_error (message, &error, NULL);
  return error;
}

/* Even a pipeline of stock elements can hang if a seek or a change of state overtakes an unfinished one. */
static void
settle (Subject *subject)
{
  if (gst_element_get_state (subject->pipeline, NULL, NULL, GST_CLOCK_TIME_NONE) == GST_STATE_CHANGE_SUCCESS)
    return;
  const GError *error = next_error (subject);
  g_error ("%s: %s", subject->job->line, error != NULL ? error->message : "a change of state failed");
}

static void
change_state (Subject *subject, GstState state)
{
  gst_element_set_state (subject->pipeline, state);
  settle (subject);
}

/* From no time to about that of a whole job, evenly in the logarithm. */
static void
let_it_work (Subject *subject)
{
  const int doublings = g_rand_int_range (subject->random, 0, 13);

  if (doublings > 3)
    g_usleep (1UL << doublings);
}

static void
start_pause_and_flush (Subject *subject)
{
  const int steps = g_rand_int_range (subject->random, 2, 5);
  const int flush_after = g_rand_int_range (subject->random, 0, steps);

  alarm (HANG_SECONDS);
  for (int step = 0; step < steps; step++) {
    change_state (subject, step % 2 == 0 ? GST_STATE_PLAYING : GST_STATE_PAUSED);
    let_it_work (subject);
    if (step == flush_after) {
      g_assert_true (gst_element_seek_simple (subject->pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
      settle (subject);
      let_it_work (subject);
    }
  }
}

static void
finish (Subject *subject)
{
  alarm (HANG_SECONDS);
  change_state (subject, GST_STATE_PLAYING);
  g_autofree char *failure = finish_pipeline (subject->pipeline);
  g_assert_cmpstr (failure, ==, NULL);
}

static void
assert_only_interrupted (const char *failure)
{
  if (failure != NULL && strstr (failure, "interrupted") == NULL)
    g_error ("expected an interruption but got '%s'", failure);
}

static void
stop_by_eos (Subject *subject)
{
  change_state (subject, GST_STATE_PLAYING);
  gst_element_send_event (subject->pipeline, gst_event_new_eos ());
  g_autofree char *failure = finish_pipeline (subject->pipeline);
  assert_only_interrupted (failure);
}

static void
stop_by_state (Subject *subject)
{
  change_state (subject, g_rand_boolean (subject->random) ? GST_STATE_READY : GST_STATE_NULL);
  /* A queue complains if a tee or a ghost pad after it stops in the middle of an event. */
  for (GError *error = NULL; (error = next_error (subject)) != NULL; g_error_free (error))
    if (error->domain != GST_STREAM_ERROR)
      assert_only_interrupted (error->message);
}

static void
stop_early (Subject *subject)
{
  if (g_rand_int_range (subject->random, 0, 4) == 0)
    stop_by_eos (subject);
  else
    stop_by_state (subject);
}

static void
run_undisturbed (const Job *job)
{
  g_auto (Subject) plain = subject_new (job, "plain", 0);
  finish (&plain);
}

/* A run that was stopped may leave no result, but never a wrong one. Removes what it has compared. */
static void
assert_same_results (const Subject *subject, gboolean required)
{
  for (gsize i = 0; i < G_N_ELEMENTS (subject->job->results) && subject->job->results[i] != NULL; i++) {
    g_autofree char *plain = g_strdup_printf ("plain-%zu.h5", i);
    g_autofree char *file = g_strdup_printf ("%s-%zu.h5", subject->name, i);

    if (!required && !g_file_test (file, G_FILE_TEST_EXISTS))
      continue;
    g_assert_cmpfloat (read_number (file, "complete"), ==, 1);
    g_assert_cmpfloat (read_number (file, "samples"), ==, read_number (plain, "samples"));
    assert_same_dataset (plain, file, subject->job->results[i], 1e-10);
    g_assert_cmpint (g_remove (file), ==, 0);
  }
}

static int
count_files (const char *folder, const char *pattern)
{
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  int count = 0;

  for (const char *name = NULL; (name = g_dir_read_name (files)) != NULL;)
    count += g_pattern_match_simple (pattern, name);
  return count;
}

/* The sanitizers see neither open files nor temporary ones. */
static void
cycle_job (const Job *job, guint32 seed, gsize cycles)
{
  run_undisturbed (job);

  g_auto (Subject) subject = subject_new (job, "cycled", seed);
  const int open_files = count_files ("/proc/self/fd", "*");

  for (gsize left = cycles; left-- > 0;) {
    const gboolean finishes = left % 4 == 0;

    start_pause_and_flush (&subject);
    if (finishes)
      finish (&subject);
    else
      stop_early (&subject);
    assert_same_results (&subject, finishes);
  }
  g_assert_cmpint (count_files ("/proc/self/fd", "*"), <=, open_files);
  g_assert_cmpint (count_files (".", "*.h5.??????.partial"), ==, 0);
}

static void
test_thousand_cycles (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (jobs); i++)
    cycle_job (&jobs[i], i, (CYCLES + i) / G_N_ELEMENTS (jobs));
  alarm (0);
}

static gpointer
stop_twice_then_finish (gpointer subject)
{
  for (int cycle = 0; cycle < 2; cycle++) {
    start_pause_and_flush (subject);
    stop_early (subject);
  }
  start_pause_and_flush (subject);
  finish (subject);
  return NULL;
}

static void
run_side_by_side (gsize first_job, gsize stride)
{
  Subject subjects[PIPELINES_AT_ONCE];
  GThread *threads[PIPELINES_AT_ONCE];

  for (gsize i = 0; i < PIPELINES_AT_ONCE; i++) {
    g_autofree char *name = g_strdup_printf ("side%zu", i);
    subjects[i] =
        subject_new (&jobs[(first_job + i * stride) % G_N_ELEMENTS (jobs)], name, first_job * PIPELINES_AT_ONCE + i);
  }
  for (gsize i = 0; i < PIPELINES_AT_ONCE; i++)
    threads[i] = g_thread_new (subjects[i].name, stop_twice_then_finish, &subjects[i]);
  for (gsize i = 0; i < PIPELINES_AT_ONCE; i++)
    g_thread_join (threads[i]);
  for (gsize i = 0; i < PIPELINES_AT_ONCE; i++) {
    if (i == 0 || stride > 0)
      run_undisturbed (subjects[i].job);
    assert_same_results (&subjects[i], TRUE);
    subject_clear (&subjects[i]);
  }
  alarm (0);
}

static void
test_eight_alike (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (jobs); i++)
    run_side_by_side (i, 0);
}

static void
test_eight_different (void)
{
  run_side_by_side (0, 1);
  run_side_by_side (PIPELINES_AT_ONCE, 1);
}

static void
write_input (void)
{
  double complex matrix[MATRIX_SIZE * MATRIX_SIZE];

  for (int i = 0; i < MATRIX_SIZE * MATRIX_SIZE; i++)
    matrix[i] = cexp (I * i * i);
  write_matrix ("matrix.h5", matrix, MATRIX_SIZE);
}

int
main (int argc, char **argv)
{
  start_tests (&argc, &argv);
  write_input ();
  /* First, so that the eight compete for whatever is set up on first use. */
  add_pipeline_test ("/eight-alike", test_eight_alike);
  add_pipeline_test ("/eight-different", test_eight_different);
  add_pipeline_test ("/thousand-cycles", test_thousand_cycles);
  return run_tests ();
}
