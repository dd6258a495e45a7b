#include "elements/random/points.h"

static const char *const type_names[] = { "f64", "f32", "u32", NULL };
static const McType types[] = { MC_FLOAT64, MC_FLOAT32, MC_UINT32 };
static const char *const distribution_names[] = { "uniform", "normal", NULL };

const GstMcSetting gst_mc_points_settings[] = {
  GST_MC_SETTING (
      "generator", GST_MC_CHOICE, GstMcPoints, kind, "philox",
      "The sequence: philox for pseudo-random points, sobol or halton for quasi-random ones; the others are for study",
      .choices = mc_generator_names),
  GST_MC_SETTING ("dims", GST_MC_COUNT, GstMcPoints, dims, "1",
                  "The values in a point; unset, integratefused takes them from its limits or expression", .least = 1,
                  .most = MC_MAX_DIMS),
  GST_MC_SETTING ("samples", GST_MC_COUNT, GstMcPoints, samples, "1e6",
                  "How many points; unset, there are more where integratefused has a tolerance or rngsrc feeds a pipe",
                  .least = 1, .most = G_MAXINT64, .may_be_endless = TRUE),
  GST_MC_SETTING ("start", GST_MC_COUNT, GstMcPoints, start, "0",
                  "The number of the first point, from 0; earlier ones are skipped at no cost", .most = G_MAXINT64),
  GST_MC_SETTING ("type", GST_MC_CHOICE, GstMcPoints, type, "f64", "Doubles, floats or raw words",
                  .choices = type_names),
  GST_MC_SETTING ("distribution", GST_MC_CHOICE, GstMcPoints, distribution, "uniform",
                  "From 0 to 1, or standard normal", .choices = distribution_names),
  GST_MC_SEED_SETTING (GstMcPoints),
  GST_MC_SETTING ("scrambles", GST_MC_COUNT, GstMcPoints, scrambles, "32",
                  "How many independent scrambles take turns; a power of two", .least = 1, .most = MC_MAX_SCRAMBLES),
  GST_MC_SETTING ("lag", GST_MC_COUNT, GstMcPoints, lag, "22",
                  "The lag of generator=lfg, the lagged Fibonacci generator", .least = 2, .most = MC_MAX_LAG),
  GST_MC_SETTING ("base", GST_MC_COUNT, GstMcPoints, base, "2", "The first base of halton; the next primes follow",
                  .least = 2, .most = MC_MAX_BASE),
  GST_MC_SETTING ("state", GST_MC_TEXT, GstMcPoints, state, NULL,
                  "In place of a seed: one word for lcg or lfg, two for taus, or four for hybrid with the lcg's last"),
  {},
};

static gboolean
parse_state (const char *text, McGeneratorOptions *options, GError **error)
{
  g_auto (GStrv) words = gst_mc_split_list (text);
  const guint count = options->kind == MC_HYBRID ? 4 : options->kind == MC_TAUS ? 2 : 1;
  const guint first = count == 1 ? 3 : 0;

  if (g_strv_length (words) != count)
    return mc_fail (error, MC_ERROR_SETTING, "state=%s: generator=%s has %u words", text,
                    mc_generator_names[options->kind], count);
  for (guint i = 0; i < count; i++) {
    guint64 word = 0;
    if (!gst_mc_parse_count (words[i], &word) || word < mc_least_state[first + i] || word > G_MAXUINT32)
      return mc_fail (error, MC_ERROR_SETTING, "state=%s: word %u must be from %u to %u", text, i + 1,
                      mc_least_state[first + i], G_MAXUINT32);
    options->state[first + i] = word;
  }
  return TRUE;
}

static gboolean
check_companions (const GstMcPoints *points, gpointer element, GError **error)
{
  const gboolean is_quasi = points->kind >= MC_HALTON;
  const gboolean takes_state = points->kind != MC_PHILOX && !is_quasi && !gst_mc_settings_given (element, "seed");

  return gst_mc_settings_only_for (element, "lag", points->kind == MC_LFG, "generator=lfg", error)
         && gst_mc_settings_only_for (element, "base", points->kind == MC_HALTON, "generator=halton", error)
         && gst_mc_settings_only_for (element, "state", takes_state, "lcg, lfg, taus and hybrid, without a seed", error)
         && gst_mc_settings_only_for (element, "scramble", is_quasi || !points->scramble, "halton and sobol", error)
         && gst_mc_settings_only_for (element, "scrambles", is_quasi && points->scramble,
                                      "halton and sobol with scramble=true", error);
}

static gboolean
check_options (const GstMcPoints *points, GError **error)
{
  const McGeneratorOptions *options = &points->options;
  const char *name = mc_generator_names[options->kind];
  const guint64 length = mc_generator_length (options);

  if ((points->scrambles & (points->scrambles - 1)) != 0)
    return mc_fail (error, MC_ERROR_SETTING, "scrambles=%u: must be a power of two", (guint) points->scrambles);
  if (options->kind >= MC_HALTON && options->dims > MC_MAX_QUASI_DIMS)
    return mc_fail (error, MC_ERROR_SETTING, "dims=%u: generator=%s has at most %d", options->dims, name,
                    MC_MAX_QUASI_DIMS);
  if (options->is_normal && options->type == MC_UINT32)
    return mc_fail (error, MC_ERROR_SETTING, "distribution=normal needs type=f64 or f32");
  if (options->is_normal && options->kind >= MC_HALTON && options->scrambles == 0 && points->start == 0)
    return mc_fail (error, MC_ERROR_SETTING,
                    "point 0 of %s is 0, whose normal value is infinite; set scramble=true or start=1", name);
  return (points->start <= length && points->samples <= length - points->start)
         || mc_fail (error, MC_ERROR_SETTING,
                     "start=%" G_GUINT64_FORMAT " and samples=%" G_GUINT64_FORMAT
                     " go beyond the period of generator=%s, which gives %" G_GUINT64_FORMAT " points of dims=%u",
                     points->start, points->samples, name, length, options->dims);
}

gboolean
gst_mc_points_check (GstMcPoints *points, gpointer element, GError **error)
{
  points->options =
      (McGeneratorOptions){ .kind = points->kind,
                            .type = types[points->type],
                            .is_normal = points->distribution != 0,
                            .dims = points->dims,
                            .lag = points->lag,
                            .base = points->base,
                            .scrambles = points->scramble && points->kind >= MC_HALTON ? points->scrambles : 0,
                            .seed = points->seed };
  mc_generator_seed (&points->options);
  if (gst_mc_settings_are_endless (element) && points->start < mc_generator_length (&points->options))
    points->samples = MIN (points->samples, mc_generator_length (&points->options) - points->start);
  return check_companions (points, element, error) && check_options (points, error)
         && (points->state == NULL || parse_state (points->state, &points->options, error));
}

void
gst_mc_points_leave_open (GstMcPoints *points, gpointer element, guint64 most)
{
  if (!gst_mc_settings_given (element, "samples"))
    points->samples = MIN (most, mc_generator_length (&points->options) - points->start);
}

gboolean
gst_mc_points_describe (GstMcPoints *points, GstMcCreator *creator, GstMcSchema *schema, GError **error)
{
  gst_mc_creator_plan (creator, points->samples, mc_generator_cost (&points->options));
  gst_mc_schema_set_text (schema, "generator", mc_generator_names[points->kind]);
  gst_mc_schema_set_text (schema, "distribution", distribution_names[points->distribution]);
  gst_mc_schema_set_count (schema, "start", points->start);
  gst_mc_schema_set_count (schema, "scrambles", points->options.scrambles);
  gst_mc_points_clear (points);
  return mc_generator_init (&points->generator, &points->tables, &creator->device, &points->options, error);
}

void
gst_mc_points_clear (GstMcPoints *points)
{
  mc_scratch_clear (&points->tables);
}

gboolean
gst_mc_points_in (const GstMcSchema *rows, McGenerator *generator, GError **error)
{
  const GstMcColumn *column = gst_mc_schema_require (rows, "u", "rngsrc", error);
  McGeneratorOptions options = { .scrambles = MIN (gst_mc_schema_count (rows, "scrambles"), MC_MAX_SCRAMBLES) };

  if (column == NULL)
    return FALSE;
  if (g_str_equal (gst_mc_schema_text (rows, "distribution"), "normal")
      || (column->type != MC_FLOAT64 && column->type != MC_FLOAT32 && column->type != MC_UINT32)
      || gst_mc_column_width (column) == 0 || gst_mc_column_width (column) > MC_MAX_DIMS
      || gst_mc_schema_count (rows, "problems") > 1)
    return mc_fail (error, MC_ERROR_INPUT, "needs one stream of uniform values, as from rngsrc distribution=uniform");
  options.kind = gst_mc_schema_choice (rows, "generator", mc_generator_names, MC_PHILOX);
  options.type = column->type;
  options.dims = gst_mc_column_width (column);
  *generator = (McGenerator){ .options = options, .is_centred = mc_is_centred (&options) };
  return TRUE;
}
