#include "elements/random/integrand.h"

#define FIRST_CHECK 16384
/* Doubts about the error may pass as a narrow peak is found, but never for a singularity. */
#define MOST_POINTS_IN_DOUBT (1 << 26)
/* With fewer, a run would often stop on an error that is small by luck. */
#define LEAST_SCRAMBLES_TO_STOP 16

const GstMcSetting gst_mc_integrand_settings[] = {
  GST_MC_SETTING ("expression", GST_MC_TEXT, GstMcIntegrand, text, NULL,
                  "The function, of x or of x0, x1 and so on, as in exp(-x0*x1); it must be set", .is_required = TRUE),
  GST_MC_SETTING ("lower", GST_MC_TEXT, GstMcIntegrand, lower_text, "0",
                  "The lower limit: one for all axes, or one for each, as in 0,-1"),
  GST_MC_SETTING ("upper", GST_MC_TEXT, GstMcIntegrand, upper_text, "1",
                  "The upper limit: one for all axes, or one for each, as in 2,pi/2"),
  GST_MC_SETTING ("tolerance", GST_MC_REAL, GstMcIntegrand, tolerance, "0",
                  "Stops once the standard error is no more than this; 0 never does", .high = G_MAXDOUBLE),
  GST_MC_SETTING ("relative-tolerance", GST_MC_REAL, GstMcIntegrand, relative_tolerance, "0",
                  "Stops once the standard error is no more than this share of the integral; 0 never does", .high = 1),
  {},
};

static GArray *
parse_limits (const char *name, const char *text, GError **error)
{
  GArray *limits = mc_parse_constants (text != NULL ? text : "", error);

  if (limits == NULL)
    g_prefix_error (error, "%s=%.60s: ", name, text != NULL ? text : "");
  return limits;
}

gboolean
gst_mc_integrand_check (GstMcIntegrand *integrand, GError **error)
{
  if (!mc_expression_parse (&integrand->expression, integrand->text, error)) {
    g_prefix_error (error, "expression=%.60s: ", integrand->text);
    return FALSE;
  }
  integrand->lower = parse_limits ("lower", integrand->lower_text, error);
  integrand->upper = integrand->lower != NULL ? parse_limits ("upper", integrand->upper_text, error) : NULL;
  if (integrand->upper == NULL)
    return FALSE;
  const guint limits = MAX (integrand->lower->len, integrand->upper->len);
  integrand->dims = limits > 1 ? MIN (limits, MC_MAX_DIMS) : MAX (1, integrand->expression.dims);
  return TRUE;
}

static gboolean
make_box (GstMcIntegrand *integrand, guint32 dims, GError **error)
{
  const GArray *ends[] = { integrand->lower, integrand->upper };
  double volume = 1;
  gboolean is_flat = FALSE;

  if (integrand->expression.dims > dims)
    return mc_fail (error, MC_ERROR_SETTING, "at position %d, the expression has x%u, but the points have dims=%u",
                    integrand->expression.highest_at, integrand->expression.dims - 1, dims);
  for (int end = 0; end < 2; end++)
    if (ends[end]->len != 1 && ends[end]->len != dims)
      return mc_fail (error, MC_ERROR_SETTING, "%s has %u limits, but the points have dims=%u", end ? "upper" : "lower",
                      ends[end]->len, dims);
  integrand->box = g_renew (McSide, integrand->box, dims);
  for (guint32 dim = 0; dim < dims; dim++) {
    const double lower = g_array_index (ends[0], double, dim % ends[0]->len);
    integrand->box[dim] = (McSide){ lower, g_array_index (ends[1], double, dim % ends[1]->len) - lower };
    volume *= integrand->box[dim].width;
    is_flat |= integrand->box[dim].width == 0;
  }
  return isnormal (volume) || (is_flat && volume == 0)
         || mc_fail (error, MC_ERROR_SETTING, "the volume of the box is beyond the range of a double");
}

static gboolean
has_error (const McGeneratorOptions *options)
{
  return options->kind < MC_HALTON || options->scrambles > 1;
}

static gboolean
meets_tolerance (const GstMcIntegrand *integrand, McIntegralEstimate estimate)
{
  return estimate.error <= MAX (integrand->tolerance, integrand->relative_tolerance * fabs (estimate.value));
}

static McMoments
moments_of (const McIntegralTotals *totals)
{
  const McIntegralEstimate estimate = mc_integral_totals_estimate (totals);
  return (McMoments){ estimate.value * totals->count, estimate.value * totals->count, estimate.squares };
}

static gboolean
collect (gpointer data, McSums *increment, GstMcCounters *findings, GError **error G_GNUC_UNUSED)
{
  GstMcIntegrand *integrand = data;
  const McIntegralEstimate estimate = mc_integral_totals_estimate (&integrand->integral.totals);
  const McMoments now = moments_of (&integrand->integral.totals);
  const McMoments before = integrand->handed_over;

  integrand->handed_over = now;
  g_clear_pointer (&integrand->stage->reducer->memo, g_variant_unref);
  integrand->stage->reducer->memo =
      gst_mc_memo_new ("integral", &integrand->integral.totals, sizeof integrand->integral.totals);
  increment->moments[0] = (McMoments){ now.wx - before.wx, now.wwx - before.wwx, now.wwxx - before.wwxx };
  increment->totals.rows = integrand->integral.count - integrand->counted;
  integrand->counted = integrand->integral.count;
  gst_mc_counters_set_real (findings, "integral", estimate.value);
  gst_mc_counters_set_real (findings, "integral_error", estimate.error);
  gst_mc_counters_set_text (findings, "error_method", mc_integral_error_method (&integrand->integral.totals));
  gst_mc_counters_set_count (findings, "error_is_doubtful", estimate.is_doubtful);
  if (gst_mc_integrand_has_tolerance (integrand))
    gst_mc_counters_set_count (findings, "tolerance_met",
                               meets_tolerance (integrand, estimate) && !estimate.is_doubtful);
  return TRUE;
}

gboolean
gst_mc_integrand_describe (GstMcIntegrand *integrand, GstMcStage *stage, const McGenerator *generator,
                           const GstMcSchema *schema, GError **error)
{
  const guint32 dims = generator->options.dims;

  integrand->stage = stage;
  integrand->generator = *generator;
  integrand->start = gst_mc_schema_count (schema, "start");
  integrand->first = gst_mc_schema_count (schema, "first_sample");
  integrand->planned = integrand->first + gst_mc_schema_count (schema, "samples_per_problem");
  integrand->integral.count = 0;
  if (gst_mc_integrand_has_tolerance (integrand) && gst_mc_schema_count (schema, "shards") > 1)
    return mc_fail (error, MC_ERROR_SETTING, "shards cannot stop together at a tolerance; set samples instead");
  mc_program_clear (&integrand->program);
  if (generator->options.kind >= MC_HALTON && generator->options.scrambles < LEAST_SCRAMBLES_TO_STOP
      && gst_mc_integrand_has_tolerance (integrand))
    return mc_fail (error, MC_ERROR_SETTING,
                    "a tolerance on quasi-random points needs scramble=true, with at least %d scrambles",
                    LEAST_SCRAMBLES_TO_STOP);
  if (!make_box (integrand, dims, error)
      || !mc_program_compile (&integrand->program, integrand->expression.root, dims, error))
    return FALSE;
  stage->cost += mc_program_cost (&integrand->program);
  if (!gst_mc_stage_collect (stage, (GstMcBins){ .kind = MC_BINS_MEAN }, NULL, collect, "mc-integral", error))
    return FALSE;
  stage->reducer->collector = integrand;
  return TRUE;
}

/* Where the tolerance is next tested: at powers of two, which suit quasi-random points, and for others also at the
 * quarters between them. */
static guint64
next_check (const GstMcIntegrand *integrand)
{
  const guint64 count = integrand->integral.count;
  const guint64 step =
      (G_GUINT64_CONSTANT (1) << (g_bit_storage (count) - 1)) / (integrand->generator.options.kind < MC_HALTON ? 4 : 1);

  if (!gst_mc_integrand_has_tolerance (integrand))
    return G_MAXUINT64;
  return count < FIRST_CHECK ? FIRST_CHECK : (count / step + 1) * step;
}

static void
warn_at_end (const GstMcIntegrand *integrand)
{
  const McIntegralEstimate estimate = mc_integral_totals_estimate (&integrand->integral.totals);

  if (isnan (estimate.error))
    gst_mc_warn (integrand->stage, has_error (&integrand->generator.options)
                                       ? "there are too few points for an error"
                                       : "the integral has no error, because the points are not random; set "
                                         "scramble=true, with several scrambles");
  else if (estimate.is_doubtful)
    gst_mc_warn (integrand->stage, "the error may be far too small: one point carries much of the variance, or all "
                                   "gave one value; look for a singularity or a narrow peak");
  else if (gst_mc_integrand_has_tolerance (integrand) && !meets_tolerance (integrand, estimate))
    gst_mc_warn (integrand->stage, "the samples ran out before the tolerance was met");
}

static gboolean
begin (GstMcIntegrand *integrand, const GstMcTable *table, GError **error)
{
  McIntegralTotals earlier;
  mc_integral_clear (&integrand->integral);
  integrand->handed_over = (McMoments){};
  integrand->counted = 0;
  if (!mc_integral_init (&integrand->integral, &table->device, &integrand->program, integrand->box,
                         &integrand->generator, error))
    return FALSE;
  integrand->integral.origin = integrand->start;
  if (gst_mc_resume_recall (&integrand->stage->resume, gst_mc_place_of (table), "integral", &earlier, sizeof earlier)) {
    integrand->counted = table->first - integrand->first;
    integrand->handed_over = moments_of (&earlier);
    mc_integral_restore (&integrand->integral, &earlier, integrand->counted);
  }
  return TRUE;
}

gboolean
gst_mc_integrand_add (GstMcIntegrand *integrand, const GstMcTable *table, gconstpointer values, GError **error)
{
  const gsize bytes = integrand->generator.options.dims * mc_type_size (integrand->generator.options.type);
  McIntegral *integral = &integrand->integral;

  if ((table->first == integrand->first || integral->count == 0) && !begin (integrand, table, error))
    return FALSE;
  for (gsize done = 0; done < table->rows;) {
    const guint64 check = next_check (integrand);
    const gsize some = MIN (table->rows - done, check - integral->count);

    if (!mc_integral_add (integral, values != NULL ? (const char *) values + done * bytes : NULL,
                          integrand->start + table->first + done, some, error))
      return FALSE;
    done += some;
    if (integral->count < check)
      break;
    const McIntegralEstimate estimate = mc_integral_totals_estimate (&integral->totals);
    if (meets_tolerance (integrand, estimate) && (!estimate.is_doubtful || check >= MOST_POINTS_IN_DOUBT)) {
      warn_at_end (integrand);
      gst_mc_stage_conclude (integrand->stage, table->rows - done);
      return TRUE;
    }
  }
  if (table->first + table->rows == integrand->planned)
    warn_at_end (integrand);
  return TRUE;
}

void
gst_mc_integrand_clear (GstMcIntegrand *integrand)
{
  mc_integral_clear (&integrand->integral);
  integrand->integral.count = 0;
  mc_program_clear (&integrand->program);
  mc_expression_clear (&integrand->expression);
  g_clear_pointer (&integrand->lower, g_array_unref);
  g_clear_pointer (&integrand->upper, g_array_unref);
  g_clear_pointer (&integrand->box, g_free);
}
