#include "elements/anneal/recipe.h"
#include "elements/formats/spinfile.h"
#include "kernels/anneal/tempering.h"

#include <math.h>
#include <string.h>

#define MOST_SLICES 65536

enum { LINEAR, GEOMETRIC };
const char *const gst_mc_method_names[] = { "auto", "sa", "sqa", "pt", NULL };
static const char *const interpolation_names[] = { "linear", "geometric", NULL };
static const char *const report_names[] = { "best", "sample", NULL };

const GstMcSetting gst_mc_recipe_settings[] = {
  GST_MC_SETTING ("method", GST_MC_CHOICE, GstMcRecipe, method, "auto",
                  "sa is simulated annealing, sqa simulated quantum annealing and pt parallel tempering; auto takes "
                  "the one whose settings are given, or else sa, or pt for long searches of sparse models",
                  .choices = gst_mc_method_names),
  GST_MC_SETTING ("beta", GST_MC_TEXT, GstMcRecipe, beta, NULL,
                  "The inverse temperature: one value, or several from the first sweep to the last; unset, automatic"),
  GST_MC_SETTING ("interpolation", GST_MC_CHOICE, GstMcRecipe, interpolation, "linear",
                  "How beta goes from each value to the next", .choices = interpolation_names),
  GST_MC_SETTING ("trotter", GST_MC_COUNT, GstMcRecipe, trotter, "8", "The Trotter slices of method=sqa", .least = 1,
                  .most = MOST_SLICES),
  GST_MC_SETTING ("gamma", GST_MC_TEXT, GstMcRecipe, gamma, NULL,
                  "The transverse field of sqa: one value or several; unset, automatic"),
  GST_MC_SETTING ("s", GST_MC_TEXT, GstMcRecipe, s, NULL,
                  "The annealing fraction of sqa: one value or several; unset, from 0 to 1"),
  GST_MC_SETTING ("temperatures", GST_MC_COUNT, GstMcRecipe, temperatures, "0",
                  "The number of temperatures of method=pt; 0 chooses", .most = MC_MAX_TEMPERATURES),
  GST_MC_SETTING ("cluster-moves", GST_MC_FLAG, GstMcRecipe, cluster_moves, "true",
                  "Whether method=pt makes Houdayer's cluster moves in a sparse model"),
  GST_MC_SETTING ("report", GST_MC_CHOICE, GstMcRecipe, report, "best",
                  "What a read of sqa or pt gives: its lowest state, or the last of its first slice or coldest chain",
                  .choices = report_names),
  GST_MC_SETTING ("initial", GST_MC_TEXT, GstMcRecipe, initial, NULL,
                  "A file with a row of spins for each read to start from, in turn; or up, down or random",
                  .names_file = TRUE),
  GST_MC_SETTING ("precision", GST_MC_CHOICE, GstMcRecipe, precision, "auto",
                  "The arithmetic of the sweeps. Energies are always in double precision",
                  .choices = mc_precision_names),
  GST_MC_SEED_SETTING (GstMcRecipe),
  {},
};

static gboolean
parse_curve (const char *name, const char *text, double most, McCurve *curve, GError **error)
{
  if (text == NULL)
    return TRUE;
  g_auto (GStrv) items = gst_mc_split_list (text);
  double *values = g_new (double, g_strv_length (items) + 1);
  gboolean is_valid = items[0] != NULL;

  curve->values = values;
  for (; is_valid && items[curve->count] != NULL; values++)
    is_valid = gst_mc_parse_real (items[curve->count++], values) && *values >= 0 && *values <= most
               && (*values > 0 || !curve->is_geometric);
  return is_valid
         || mc_fail (error, MC_ERROR_SETTING, "%s=%.60s: must be one or more numbers %s %g, as in 0.1,1", name, text,
                     curve->is_geometric ? "above 0 (for interpolation=geometric) and up to" : "from 0 to", most);
}

static gboolean
imply_method (GstMcRecipe *recipe, gpointer element, GError **error)
{
  const struct {
    const char *name;
    gboolean is_set;
    McMethod method;
  } own[] = {
    { "trotter", gst_mc_settings_given (element, "trotter"), MC_SQA },
    { "gamma", recipe->gamma != NULL, MC_SQA },
    { "s", recipe->s != NULL, MC_SQA },
    { "temperatures", recipe->temperatures > 0, MC_PT },
    { "cluster-moves", gst_mc_settings_given (element, "cluster-moves"), MC_PT },
  };
  McMethod *method = &recipe->options.method;

  for (gsize i = 0; i < G_N_ELEMENTS (own); i++) {
    if (own[i].is_set && *method != MC_METHOD_AUTO && *method != own[i].method)
      return mc_fail (error, MC_ERROR_SETTING, "%s is only for method=%s, not %s", own[i].name,
                      gst_mc_method_names[own[i].method], gst_mc_method_names[*method]);
    *method = own[i].is_set ? own[i].method : *method;
  }
  return TRUE;
}

gboolean
gst_mc_recipe_check (GstMcRecipe *recipe, gpointer element, GError **error)
{
  McSolverOptions *options = &recipe->options;

  *options = (McSolverOptions){ .method = recipe->method,
                                .precision = recipe->precision,
                                .seed = recipe->seed,
                                .beta.is_geometric = recipe->interpolation == GEOMETRIC,
                                .slices = recipe->trotter,
                                .temperatures = recipe->temperatures,
                                .moves_clusters = recipe->cluster_moves,
                                .gives_sample = recipe->report != 0 };
  return gst_mc_settings_only_for (element, "interpolation", recipe->beta != NULL, "a given beta", error)
         && imply_method (recipe, element, error) && parse_curve ("beta", recipe->beta, 1e300, &options->beta, error)
         && parse_curve ("gamma", recipe->gamma, 1e300, &options->gamma, error)
         && parse_curve ("s", recipe->s, 1, &options->s, error);
}

gboolean
gst_mc_recipe_load (GstMcRecipe *recipe, const McModel *model, const GstMcTable *problem, GError **error)
{
  McSolverOptions *options = &recipe->options;
  const gboolean is_up = g_strcmp0 (recipe->initial, "up") == 0;

  g_clear_pointer ((gpointer *) &options->initial, g_free);
  if (recipe->initial == NULL || g_str_equal (recipe->initial, "random"))
    return TRUE;
  options->initial_rows = 1;
  if (is_up || g_str_equal (recipe->initial, "down"))
    options->initial = memset (g_malloc (model->variables + 1), is_up == (model->kind == MC_QUBO), model->variables);
  else
    options->initial = gst_mc_read_spins (recipe->initial, gst_mc_table_column (problem, "labels"),
                                          gst_mc_table_read (problem, "labels"), model->kind == MC_QUBO,
                                          &options->initial_rows, error);
  return options->initial != NULL;
}

void
gst_mc_recipe_clear (GstMcRecipe *recipe)
{
  const McSolverOptions *options = &recipe->options;

  g_free ((gpointer) options->beta.values);
  g_free ((gpointer) options->gamma.values);
  g_free ((gpointer) options->s.values);
  g_free ((gpointer) options->initial);
  recipe->options = (McSolverOptions){};
}
