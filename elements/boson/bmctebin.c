/* bmctebin: compiles a BMCTE program into bmctefused where it can, and into the staged chain otherwise.
 *
 *   gst-launch-1.0 unitarysrc ! bmctebin program="SAMPLE(U) -> S; REDUCE(S) -> h" ! histsink location=out.h5
 */
#include "elements/base/bin.h"
#include "elements/boson/bmctefused.h"
#include "elements/boson/elements.h"
#include "elements/boson/program.h"

typedef struct {
  GstMcBin bin;
  const char *program;
  gboolean optimize;
  GstMcFused passed_on; /* only checked here; the elements inside get the text */
} Compiler;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("program", GST_MC_TEXT, Compiler, program, GST_MC_WHOLE_PROGRAM,
                  "Steps with ; between them, or a file that holds them; without REDUCE it gives a table"),
  GST_MC_SETTING ("optimize", GST_MC_FLAG, Compiler, optimize, "true",
                  "Runs a program that reaches REDUCE as bmctefused, which is faster"),
  GST_MC_SETTINGS (Compiler, passed_on, gst_mc_fused_settings),
  {},
};

/* histsink does the normalising. */
static const char *const stage_names[GST_MC_STEPS] = { "modesampler", "gather",     "ryser",
                                                       "bmcteweight", "histreduce", NULL };

static gboolean
read_program (const Compiler *self, GstMcProgram *program, GError **error)
{
  const gboolean is_file = g_file_test (self->program, G_FILE_TEST_EXISTS)
                           || (strpbrk (self->program, "./") != NULL && strpbrk (self->program, "(#") == NULL);
  g_autofree char *contents = NULL;

  if ((!is_file || g_file_get_contents (self->program, &contents, NULL, error))
      && gst_mc_program_parse (program, is_file ? contents : self->program, error))
    return TRUE;
  g_prefix_error (error, is_file || strpbrk (self->program, "(; \n") != NULL
                             ? "program: "
                             : "program: there is no such file, and as text, ");
  return FALSE;
}

static gboolean
build (Compiler *self, const GstMcProgram *program, GError **error)
{
  const char *column = self->passed_on.bins.column;

  if (self->optimize && program->has[GST_MC_STEP_REDUCE] && (column == NULL || g_str_equal (column, "modes"))) {
    GstElement *fused = gst_mc_bin_append (&self->bin, "bmctefused", error);
    if (fused != NULL && !program->weighted)
      g_object_set (fused, "weight", mc_weight_names[MC_WEIGHT_NONE], NULL);
    return fused != NULL;
  }
  for (GstMcStep step = 0; stage_names[step] != NULL; step++)
    if (program->has[step] && gst_mc_bin_append (&self->bin, stage_names[step], error) == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
start (gpointer element, GError **error)
{
  Compiler *self = element;
  GstMcProgram program;

  if (!read_program (self, &program, error))
    return FALSE;
  if (!program.has[GST_MC_STEP_WEIGHT] && gst_mc_settings_given (self, "weight"))
    return mc_fail (error, MC_ERROR_SETTING, "weight is set, but the program has no WEIGHT step");
  return build (self, &program, error) && gst_mc_bin_pass_on (&self->bin, gst_mc_fused_settings, error);
}

const GstMcInfo gst_mc_bmctebin = {
  .name = "bmctebin",
  .summary = "Estimates boson-sampling averages of each unitary by a program of steps, run as bmctefused or as a chain",
  .base = gst_mc_bin_get_type,
  .size = sizeof (Compiler),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_TABLE | GST_MC_HISTOGRAM,
  .settings = settings,
  .start = start,
};
