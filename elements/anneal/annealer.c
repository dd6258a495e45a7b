/* annealer: seeks a model's lowest states, or samples it at a temperature. Each row is one read.
 *
 *   gst-launch-1.0 isingsrc chimera=8x8 ! annealer reads=1000 ! histreduce ! histsink location=energies.h5
 */
#include "elements/anneal/effort.h"
#include "elements/anneal/elements.h"
#include "elements/anneal/recipe.h"
#include "elements/anneal/score.h"
#include "elements/base/creator.h"
#include "elements/formats/matrixfile.h"

#include <math.h>

/* The least that setting up takes on the host, for each spin. */
#define SETUP_BYTES 48

/* What carrying on from a checkpoint needs. */
typedef struct {
  GstMcScore score;
  guint64 end, wave_first;
  double round_sweeps; /* before that wave */
  double spent;
} Memo;

typedef struct {
  GstMcCreator creator;
  GstMcRecipe recipe;
  GstMcEffort effort;
  const char *target;

  McModel model;
  GstBuffer *problem; /* holds the model's arrays */
  McSolver *solver;
  McWave wave; /* whose rows are being handed on */
  double *energies;
  GstMcScore score;
  gint64 began; /* 0 before the first wave */
  double earlier_sweeps;
  guint64 end; /* of its shard */
} Annealer;

static const GstMcSetting settings[] = {
  GST_MC_SETTINGS (Annealer, recipe, gst_mc_recipe_settings),
  GST_MC_SETTINGS (Annealer, effort, gst_mc_effort_settings),
  GST_MC_SETTING ("target", GST_MC_TEXT, Annealer, target, NULL,
                  "An objective that counts as a success, as does any better one"),
  GST_MC_SETTINGS (Annealer, creator, gst_mc_creator_settings),
  {},
};

static gboolean
start (gpointer element, GError **error)
{
  Annealer *self = element;

  self->score = (GstMcScore){ .has_target = self->target != NULL };
  if (self->target != NULL && !(gst_mc_parse_real (self->target, &self->score.target) && isfinite (self->score.target)))
    return mc_fail (error, MC_ERROR_SETTING, "target=%s: must be a finite number", self->target);
  if (self->target == NULL && self->effort.stops_at_target)
    return mc_fail (error, MC_ERROR_SETTING, "stop-at-target needs a target");
  if (!gst_mc_recipe_check (&self->recipe, self, error))
    return FALSE;
  gst_mc_effort_check (&self->effort, self, &self->recipe.options);
  return TRUE;
}

static gboolean
describe_model (const GstMcSchema *problem, McModel *model, GError **error)
{
  const GstMcColumn *labels = gst_mc_schema_find (problem, "labels");
  const GstMcColumn *value = gst_mc_schema_find (problem, "value");
  const int kind = gst_mc_schema_choice (problem, "problem", mc_model_names, -1);

  if (labels == NULL || value == NULL || kind < 0)
    return mc_fail (error, MC_ERROR_INPUT, "needs an Ising, QUBO or Max-Cut model; it must follow isingsrc");
  *model = (McModel){ .kind = kind,
                      .maximise = g_str_equal (gst_mc_schema_text (problem, "sense"), "max"),
                      .variables = gst_mc_column_width (labels),
                      .terms = gst_mc_column_width (value) };
  gst_structure_get_double (problem->facts, "offset", &model->offset);
  return TRUE;
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Annealer *self = element;

  if (!describe_model (&self->creator.stage.input, &self->model, error))
    return FALSE;
  self->creator.time_limit = self->effort.time_limit;
  self->creator.is_open_ended = !self->effort.has_reads && gst_mc_effort_may_end_early (&self->effort);
  gst_mc_creator_plan (&self->creator, self->effort.reads, 10. * (double) self->model.variables);
  self->end = self->creator.units;
  if (self->creator.shard.count > 1 && gst_mc_effort_may_end_early (&self->effort))
    return mc_fail (error, MC_ERROR_SETTING,
                    "shards cannot stop together at a target or a time; give separate runs their own seeds instead");
  /* Such rounds follow the clock, and the last takes nearly all the time, so a checkpoint would hold nothing of use. */
  if (self->effort.has_rounds && self->effort.time_limit > 0 && !gst_mc_stage_keep_order (schema, error))
    return FALSE;
  if (self->score.has_target)
    gst_mc_schema_set_real (schema, "target", self->score.target);
  return gst_mc_schema_add (schema, (GstMcColumn){ "spins", MC_INT8, { { "variable", self->model.variables } } }, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ .name = "energy", .type = MC_FLOAT64 }, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ .name = "objective", .type = MC_FLOAT64 }, error)
         && (!gst_mc_effort_may_end_early (&self->effort)
             || gst_mc_schema_add (schema, (GstMcColumn){ .name = "sweeps", .type = MC_INT64 }, error));
}

static void
forget_problem (Annealer *self)
{
  g_clear_pointer (&self->solver, mc_solver_free);
  g_clear_pointer (&self->energies, g_free);
  gst_clear_buffer (&self->problem);
}

static McWave
plan_wave (Annealer *self, guint64 first)
{
  McWave wave = gst_mc_effort_plan (&self->effort, self->solver, first);

  wave.reads = MIN (wave.reads, self->end - first);
  return wave;
}

static gboolean
prepare (gpointer element, GstBuffer *problem, GError **error)
{
  Annealer *self = element;
  const GstMcTable *table = gst_mc_table_of (problem);
  forget_problem (self);
  self->problem = gst_buffer_ref (problem);
  self->model.row = gst_mc_table_read (table, "row");
  self->model.column = gst_mc_table_read (table, "column");
  self->model.value = gst_mc_table_read (table, "value");
  if (!gst_mc_require_array_memory (self->model.variables * SETUP_BYTES, error)
      || !gst_mc_recipe_load (&self->recipe, &self->model, table, error))
    return FALSE;
  self->solver =
      mc_solver_new (&self->creator.device, &self->model, &self->recipe.options, &self->creator.stage.stop, error);
  if (self->solver == NULL)
    return FALSE;
  self->creator.units = self->end;
  self->began = 0;
  gst_mc_effort_begin (&self->effort, 0);
  self->wave = plan_wave (self, self->creator.begin / MC_GROUP * MC_GROUP);
  self->score = (GstMcScore){ .maximises = self->model.maximise,
                              .has_target = self->score.has_target,
                              .target = self->score.target,
                              .tolerance = mc_solver_facts (self->solver, self->wave.method).tolerance };
  return mc_solver_reserve (self->solver, &self->wave, error);
}

/* Groups of reads are the same in any wave, so where a run stops does not depend on the waves. */
static void
look_for_target (Annealer *self)
{
  McWave *wave = &self->wave;

  for (gsize read = MAX (self->creator.begin, wave->first) - wave->first;
       self->score.has_target && self->score.hits == 0 && read < wave->reads; read++) {
    if (gst_mc_score_is_hit (&self->score, mc_solver_objective (self->solver, self->energies[read]))) {
      self->score.seconds_to_target = gst_mc_seconds_since (self->began);
      if (self->effort.stops_at_target) {
        wave->reads = MIN (wave->reads, (read / MC_GROUP + 1) * MC_GROUP);
        self->creator.units = wave->first + wave->reads;
      }
      return;
    }
  }
}

/* Gives the first read of the first wave. That may be before `first`: reads are annealed in whole groups, and a round
 * that was being handed on is annealed again. */
static guint64
begin (Annealer *self, guint64 first)
{
  Memo memo = { self->score, self->end, first / MC_GROUP * MC_GROUP, 0, 0 };

  gst_mc_resume_recall (&self->creator.stage.resume, (GstMcPlace){ 0, first }, "annealer", &memo, sizeof memo);
  self->score = memo.score;
  self->creator.units = memo.end;
  self->effort.round_sweeps = memo.round_sweeps;
  self->began = g_get_monotonic_time () - (gint64) (memo.spent * G_USEC_PER_SEC);
  gst_mc_effort_begin (&self->effort, memo.spent);
  return memo.wave_first;
}

static GVariant *
make_memo (const Annealer *self, guint64 next)
{
  const gboolean is_midway = self->effort.has_rounds && next < self->wave.first + self->wave.reads;
  const Memo memo = { self->score, self->creator.units, is_midway ? self->wave.first : next / MC_GROUP * MC_GROUP,
                      is_midway ? self->earlier_sweeps : self->effort.round_sweeps,
                      gst_mc_seconds_since (self->began) };

  return gst_mc_memo_new ("annealer", &memo, sizeof memo);
}

static gboolean
work_ahead (gpointer element, guint64 first, guint64 *ready, GError **error)
{
  Annealer *self = element;
  McWave *wave = &self->wave;

  if (self->began == 0)
    *wave = (McWave){ .first = begin (self, first) };
  while (first >= wave->first + wave->reads && first < self->creator.units) {
    const gint64 now = g_get_monotonic_time ();

    self->earlier_sweeps = self->effort.round_sweeps;
    *wave = plan_wave (self, wave->first + wave->reads);
    if (wave->reads == 0)
      break;
    self->energies = g_renew (double, self->energies, wave->reads);
    const McStop stop = gst_mc_stage_watch (&self->creator.stage, self->creator.problems_done, (double) wave->first,
                                            (double) wave->reads);
    if (!mc_solver_run (self->solver, wave, self->energies, &stop, error))
      return FALSE;
    const double seconds = gst_mc_seconds_since (now);
    gst_mc_effort_learn (&self->effort, self->solver, wave, seconds);
    self->score.seconds += seconds;
    self->score.longest_wave = MAX (self->score.longest_wave, seconds);
    look_for_target (self);
  }
  *ready = MIN (*ready, CLAMP (wave->first + wave->reads, first, MAX (first, self->creator.units)) - first);
  return TRUE;
}

static gboolean
post_best (Annealer *self, const GstMcTable *table, GError **error)
{
  const GstMcScore *score = &self->score;
  const gsize variables = self->model.variables;
  const gint8 *row = (const gint8 *) gst_mc_table_read (table, "spins") + (score->best_read - table->first) * variables;
  gpointer spins = g_malloc (variables + 1);
  g_autoptr (GBytes) bytes = g_bytes_new_take (spins, variables);

  if (!mc_device_download (&table->device, spins, row, variables, error))
    return FALSE;
  GstStructure *best =
      gst_structure_new ("mc-best", "read", G_TYPE_UINT64, score->best_read, "energy", G_TYPE_DOUBLE,
                         score->best_energy, "objective", G_TYPE_DOUBLE, score->best_objective, "seconds",
                         G_TYPE_DOUBLE, gst_mc_seconds_since (self->began), "spins", G_TYPE_BYTES, bytes, NULL);
  gst_element_post_message (GST_ELEMENT (self), gst_message_new_element (GST_OBJECT (self), best));
  return TRUE;
}

static void
record (const Annealer *self, GstMcCounters *counters)
{
  const McSolverFacts facts = mc_solver_facts (self->solver, self->wave.method);

  gst_mc_score_record (&self->score, counters);
  gst_mc_counters_set_text (counters, "method", gst_mc_method_names[self->wave.method]);
  gst_mc_counters_set_text (counters, "precision", mc_precision_names[facts.precision]);
  gst_mc_counters_set_real (counters, "first_beta", facts.first_beta);
  gst_mc_counters_set_real (counters, "last_beta", facts.last_beta);
  if (self->wave.method == MC_SQA)
    gst_mc_counters_set_real (counters, "first_gamma", facts.first_gamma);
  if (self->wave.method == MC_PT)
    gst_mc_counters_set_count (counters, "temperatures", facts.temperatures);
}

static gboolean
fill_sweeps (const Annealer *self, GstMcTable *table, GError **error)
{
  gint64 *sweeps = gst_mc_table_stage (table, "sweeps", error);

  for (gsize row = 0; sweeps != NULL && row < table->rows; row++)
    sweeps[row] = self->wave.sweeps;
  return sweeps != NULL && gst_mc_table_commit (table, "sweeps", error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Annealer *self = element;
  const gsize first = table->first - self->wave.first;
  double *energy = gst_mc_table_stage (table, "energy", error);
  double *objective = energy != NULL ? gst_mc_table_stage (table, "objective", error) : NULL;
  gboolean has_best = FALSE;

  if (objective == NULL
      || !mc_solver_spins (self->solver, first, table->rows, gst_mc_table_write (table, "spins"), error))
    return FALSE;
  for (gsize row = 0; row < table->rows; row++) {
    energy[row] = self->energies[first + row];
    objective[row] = mc_solver_objective (self->solver, energy[row]);
    has_best |= gst_mc_score_add (&self->score, table->first + row, energy[row], objective[row]);
  }
  record (self, &table->counters);
  table->memo = make_memo (self, table->first + table->rows);
  return gst_mc_table_commit (table, "energy", error) && gst_mc_table_commit (table, "objective", error)
         && (gst_mc_table_column (table, "sweeps") == NULL || fill_sweeps (self, table, error))
         && (!has_best || post_best (self, table, error));
}

static void
stop (gpointer element)
{
  forget_problem (element);
  gst_mc_recipe_clear (&((Annealer *) element)->recipe);
}

const GstMcInfo gst_mc_annealer = {
  .name = "annealer",
  .summary =
      "Seeks the lowest states of isingsrc's model, or samples it; gives the columns spins, energy and objective",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Annealer),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = start,
  .describe = describe,
  .prepare = prepare,
  .work_ahead = work_ahead,
  .process = process,
  .stop = stop,
};
