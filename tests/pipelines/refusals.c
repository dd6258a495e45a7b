/* Bad settings and wrong chains fail with their cause, and leave an earlier result as it was. */
#include "tests/support/pipelines.h"

#define SINK " ! histsink location=out.h5"
#define FUSED(settings) "unitarysrc ! bmctefused " settings SINK
#define SAMPLER(settings) "unitarysrc ! bosonsampler " settings " ! histreduce" SINK
#define PROGRAM(text) "unitarysrc ! bmctebin program=\"" text "\"" SINK
#define WEIGHTED "unitarysrc ! modesampler ! gather ! ryser ! bmcteweight"

typedef struct {
  const char *line, *cause;
} Case;

static const Case settings[] = {
  { FUSED ("p=0"), "p=0: must be a whole number from 1 to 24" },
  { FUSED ("p=99"), "p=99: must be a whole number from 1 to 24" },
  { FUSED ("p=2.5"), "p=2.5" },
  { FUSED ("samples=-5"), "samples=-5" },
  { FUSED ("samples=nan"), "samples=nan" },
  { FUSED ("samples=1e30"), "samples=1e30" },
  { FUSED ("samples=1,000"), "samples=1,000" },
  { FUSED ("threads=-1"), "threads=-1" },
  { FUSED ("weight=heavy"), "weight=heavy: must be one of unbiased, raw, none" },
  { FUSED ("device=tpu"), "device=tpu: must be auto, cpu, cuda or cuda:N" },
  { FUSED ("device=cuda:99"), "GPU" },
  { FUSED ("input=1,x"), "'x' is not a number of photons" },
  { FUSED ("input=1,,1"), "'' is not a number of photons" },
  { FUSED ("input=0,0"), "holds 0 photons" },
  { FUSED ("input=20,20"), "holds 40 photons, but must hold from 1 to 24" },
  { FUSED ("input=1,1 p=3"), "p=3, but input=1,1 holds 2" },
  { "unitarysrc kind=fourier modes=3 ! bmctefused input=1,1" SINK, "lists 2 modes, but the unitary has 3" },
  { "unitarysrc kind=fourier modes=3 ! bmctefused input=1,1,0,0" SINK, "lists 4 modes, but the unitary has 3" },
  { "unitarysrc modes=4 ! bmctefused" SINK, "p=6: the unitary has only 4 modes" },
  { "unitarysrc modes=1e6 ! bmctefused" SINK, "modes=1e6" },
  { FUSED ("bins=partition"), "needs the setting groups" },
  { FUSED ("bins=pair groups=0-1"), "only for bins=partition" },
  { FUSED ("groups=0-36"), "there is no mode 36" },
  { FUSED ("groups=0-3;3-5"), "mode 3 is listed twice" },
  { FUSED ("groups=0,1"), "one group or several" },
  { FUSED ("num-bins=5"), "only for bins=linear" },
  { FUSED ("groups=[0],[],[1]"), "group 1 is empty" },
  { SAMPLER ("p=51"), "p=51" },
  { SAMPLER ("transmission=80"), "transmission=80: must be a number from 0 to 1" },
  { SAMPLER ("indistinguishability=nan"), "indistinguishability=nan" },
  { SAMPLER ("g2=0.6"), "from 0 to 0.5" },
  { SAMPLER ("min-detected=7"), "at most 6 can be detected" },
  { SAMPLER ("postselect=[0]=1"), "expected ==, !=, <, <=, > or >= at '=1'" },
  { SAMPLER ("postselect=[36]==1"), "there is no mode 36" },
  { SAMPLER ("postselect=[0,0]==1"), "listed twice" },
  { SAMPLER ("postselect=[0]==1&"), "at the end" },
  { SAMPLER ("postselect=[0]==1&[1]==1|[2]==1"), "need parentheses" },
  { SAMPLER ("postselect=[1]>0&[0]>6"), "needs 7 photons" },
  { SAMPLER ("postselect=[0]==4&[1]==4 max-attempts=1e4"), "none of 10000 attempts" },
  { "unitarysrc modes=400 ! fockenum" SINK, "5.91e+12 patterns" },
  { "unitarysrc depth=3 ! fockenum" SINK, "only for kind=mesh" },
  { "unitarysrc lossy=true ! fockenum" SINK, "lossy needs a location" },
  { "unitarysrc ! patternsrc ! h5sink location=out.h5", "either output or location" },
  { "unitarysrc modes=3 ! patternsrc output=1,1 ! h5sink location=out.h5", "lists 2 modes, but the unitary has 3" },
  { "unitarysrc modes=2 ! patternsrc input=200,0 output=100,100 ! h5sink location=out.h5", "from 1 to 50" },
  { "unitarysrc modes=2 ! patternsrc input=2,1 output=1,2 ! bosonprob indistinguishability=0.5 ! h5sink "
    "location=out.h5",
    "at most one photon in each" },
  { FUSED ("over=problems"), "at least two problems" },
  { FUSED ("column=weight"), "column=weight" },
  { "unitarysrc count=1e4 ! bmctefused bins=pattern" SINK, "use over=problems" },
  { WEIGHTED " ! histreduce column=weight range=3,1" SINK, "range=3,1" },
  { WEIGHTED " ! histreduce column=weight bins=pair" SINK, "counts photons" },
  { WEIGHTED " ! histreduce column=permanent range=0,1" SINK, "complex" },
  { WEIGHTED " ! h5sink columns=wieght location=out.h5", "needs the column 'wieght'" },
  {},
};

static const Case chains[] = {
  { "unitarysrc ! modesampler ! ryser ! histreduce" SINK,
    "ryser: needs the column 'matrix', but is given only 'modes'; put gather or matrixsrc before it" },
  { "unitarysrc ! modesampler ! gather ! bmcteweight ! histreduce" SINK, "put ryser before it" },
  { "unitarysrc ! modesampler ! queue ! gather ! gather ! histreduce" SINK, "already have" },
  { "unitarysrc ! modesampler ! gather ! ryser ! histreduce" SINK, "put bmcteweight before it" },
  { "unitarysrc ! bosonsampler transmission=0.5 ! bosonprob ! histreduce" SINK, "made with transmission below 1" },
  { "unitarysrc ! bosonsampler detector=threshold ! gather ! histreduce" SINK, "threshold detectors" },
  { "unitarysrc ! bosonsampler ! gather ! ryser ! bmcteweight ! histreduce" SINK,
    "only right for rows from modesampler" },
  { "unitarysrc ! bosonsampler postselect=[0]<2 ! bosonprob ! histreduce" SINK, "made with postselect" },
  { "unitarysrc ! gather ! histreduce" SINK, "takes a table of rows, but is given a problem" },
  { "unitarysrc ! modesampler" SINK, "it must follow histreduce" },
  { "unitarysrc" SINK, "takes a histogram" },
  { "unitarysrc ! modesampler ! bmctefused" SINK, "takes a problem" },
  { "unitarysrc ! bmctefused ! h5sink location=out.h5", "is given a histogram" },
  { "bmctefused" SINK, "nothing feeds it" },
  { "unitarysrc ! bmctefused", "goes nowhere" },
  { "fakesrc ! bmctefused" SINK, "plain bytes" },
  { "fakesrc ! histreduce" SINK, "plain bytes" },
  { "fakesrc" SINK, "plain bytes" },
  {},
};

static const Case files[] = {
  { "unitarysrc location=missing.npy ! bmctefused" SINK, "cannot read missing.npy: No such file" },
  { "unitarysrc location=out.h5 ! bmctefused" SINK, "cannot read out.h5" },
  { "h5src location=out.h5 ! histreduce" SINK, "cannot read out.h5" },
  { "unitarysrc location=. ! bmctefused" SINK, "not a regular file" },
  { "unitarysrc location=u.npy kind=fourier ! bmctefused" SINK, "choose one" },
  { "unitarysrc ! bmctefused ! tee name=t" SINK " t. ! histsink location=./out.h5", "another sink" },
  { "unitarysrc ! h5sink location=u.npy", "not written in that format" },
  { "unitarysrc ! bmctefused ! histsink", "location is not set" },
  { "unitarysrc ! bmctefused ! histsink location=missing/out.h5", "cannot write missing/out.h5: No such file" },
  { "unitarysrc ! bmctefused ! histsink location=out.h5/out.h5", "Not a directory" },
  { "unitarysrc ! bmctefused ! histsink location=.", "it is a folder" },
  {},
};

static const Case programs[] = {
  { PROGRAM ("SAMPLE(U) -> S; GATHER(U, T) -> M"), "step 2: GATHER uses 'T', which no earlier step gives" },
  { PROGRAM ("SAMPLE(U) -> S; RYSER_PERMANENT(S) -> A"), "cannot take 'S', which is the samples" },
  { PROGRAM ("SAMPLE; RYSER_PERMANENT"), "needs the matrices from GATHER" },
  { PROGRAM ("SAMPLE(U) -> S; GATHER(S) -> M"), "needs the unitary" },
  { PROGRAM ("SAMPLE(U) -> S; SAMPLE(U) -> T"), "appears twice" },
  { PROGRAM ("SAMPLE(U) -> S; SORT(S) -> T"), "SORT is not one of" },
  { PROGRAM ("SAMPLE(U -> S"), "is not a step" },
  { PROGRAM ("SAMPLE(U) -> S; GATHER; RYSER_PERMANENT; WEIGHT; REDUCE(S)"), "does not take the weights" },
  { PROGRAM ("SAMPLE; GATHER; RYSER_PERMANENT; REDUCE"), "permanents go unused" },
  { PROGRAM ("# nothing"), "no steps" },
  { PROGRAM ("missing.ir"), "missing.ir" },
  { "unitarysrc ! bmctebin program=\"SAMPLE; REDUCE\" weight=raw" SINK, "no WEIGHT step" },
  { "unitarysrc ! bmctebin program=SAMPLE bins=pair ! h5sink location=out.h5", "bins=pair" },
  { "unitarysrc ! bmctebin p=99" SINK, "p=99" },
  {},
};

static void
assert_only_earlier_file (void)
{
  g_autoptr (GDir) folder = g_dir_open (".", 0, NULL);
  g_autofree char *contents = NULL;

  g_assert_true (g_file_get_contents ("out.h5", &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "earlier");
  g_assert_cmpstr (g_dir_read_name (folder), ==, "out.h5");
  g_assert_null (g_dir_read_name (folder));
}

static void
test_cases (gconstpointer cases)
{
  for (const Case *bad = cases; bad->line != NULL; bad++) {
    assert_refused (bad->line, bad->cause);
    assert_only_earlier_file ();
  }
}

static void
test_missing_gpu (void)
{
  McDevice gpu;

  if (mc_device_open (&gpu, "cuda", 0, NULL)) {
    g_test_skip ("there is a GPU");
    return;
  }
  assert_refused (FUSED ("device=cuda"), "device=cuda: no GPU");
  assert_only_earlier_file ();
}

int
main (int argc, char **argv)
{
  start_tests (&argc, &argv);
  g_assert_true (g_file_set_contents ("out.h5", "earlier", -1, NULL));
  g_test_add_data_func ("/settings", settings, test_cases);
  g_test_add_data_func ("/chains", chains, test_cases);
  g_test_add_data_func ("/files", files, test_cases);
  g_test_add_data_func ("/programs", programs, test_cases);
  g_test_add_func ("/missing-gpu", test_missing_gpu);
  return run_tests ();
}
