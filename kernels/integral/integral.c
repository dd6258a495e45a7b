#include "kernels/integral/integral.h"
#include "kernels/core/kahan.h"
#include "kernels/random/values.h"

#include <float.h>

/* The binary exponent of deviations that are rescaled. */
#define MOST_EXPONENT 300
/* In points: what all scrambles together may well miss of a jump. */
#define UNSEEN_AT_A_JUMP 1.5
#define MOST_COORDINATES_SHOWN 12

gboolean
mc_integral_init (McIntegral *integral, const McDevice *device, const McProgram *program, const McSide *box,
                  const McGenerator *generator, GError **error)
{
  const guint32 dims = generator->options.dims;
  const GArray *statements = program->statements;
  const gboolean is_quasi = generator->options.kind >= MC_HALTON;

  *integral = (McIntegral){ .device = *device,
                            .totals = { .volume = 1,
                                        .scale = 1,
                                        .scrambles = is_quasi ? MAX (1, generator->options.scrambles) : 0,
                                        .grid = generator->options.type == MC_FLOAT32 ? FLT_EPSILON / 2 : 0,
                                        .jumps = is_quasi && program->may_jump ? UNSEEN_AT_A_JUMP : 0,
                                        .is_constant = program->is_constant },
                            .cost = mc_program_cost (program),
                            .box = g_memdup2 (box, dims * sizeof *box) };
  device = &integral->device;
  for (guint32 dim = 0; dim < dims; dim++)
    integral->totals.volume *= box[dim].width;
  if (!mc_scratch_alloc (&integral->statements, device, statements->len * sizeof (McStatement), error)
      || !mc_scratch_alloc (&integral->device_box, device, dims * sizeof *box, error)
      || !mc_scratch_alloc (&integral->device_sums, device, sizeof (McIntegralSums), error))
    return FALSE;
  integral->job = (McIntegralJob){ .statements = integral->statements.data,
                                   .length = statements->len,
                                   .slots = program->slots,
                                   .box = integral->device_box.data,
                                   .scale = 1,
                                   .generator = *generator,
                                   .sums = integral->device_sums.data };
  return mc_device_upload (device, integral->statements.data, statements->data, statements->len * sizeof (McStatement),
                           error)
         && mc_device_upload (device, integral->device_box.data, box, dims * sizeof *box, error);
}

void
mc_integral_clear (McIntegral *integral)
{
  mc_scratch_clear (&integral->statements);
  mc_scratch_clear (&integral->device_box);
  mc_scratch_clear (&integral->device_sums);
  g_clear_pointer (&integral->box, g_free);
}

static gboolean
refuse_point (const McIntegral *integral, const McIntegralJob *job, guint64 point, GError **error)
{
  const McGeneratorOptions *options = &job->generator.options;
  const gsize bytes = options->dims * mc_type_size (options->type);
  g_autofree gpointer values = g_malloc (bytes);
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (McScratch) made = {};

  if (job->values == NULL
      && !(mc_scratch_alloc (&made, &integral->device, bytes, error)
           && mc_generate (&integral->device, &job->generator, point, 1, made.data, error)))
    return FALSE;
  if (!mc_device_download (&integral->device, values,
                           job->values != NULL ? (const char *) job->values + (point - job->first) * bytes : made.data,
                           bytes, error))
    return FALSE;
  for (guint32 dim = 0; dim < MIN (options->dims, MOST_COORDINATES_SHOWN); dim++) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    const double x =
        mc_into_box (integral->box[dim], mc_unit_at (options->type, values, dim, job->generator.is_centred));
    g_string_append_printf (text, "x%u=%s, ", dim, g_ascii_dtostr (number, sizeof number, x));
  }
  return mc_fail (error, MC_ERROR_INPUT, "the expression is not finite at %s%swhich is point %" G_GUINT64_FORMAT,
                  text->str, options->dims > MOST_COORDINATES_SHOWN ? "…, " : "", point);
}

static gboolean
sum_points (const McIntegral *integral, const McIntegralJob *job, McIntegralSums *sums, GError **error)
{
  const McDevice *device = &integral->device;
  const double cost = integral->cost + (job->values == NULL ? mc_generator_cost (&job->generator.options) : 0);

  return mc_device_zero (device, job->sums, sizeof *sums, error)
         && MC_BACKEND (mc_integral, device)->add (device, job, cost, error)
         && mc_device_download (device, sums, job->sums, sizeof *sums, error)
         && (sums->fault == 0 || refuse_point (integral, job, ~sums->fault, error));
}

static void
rescale (McIntegral *integral, double scale)
{
  const int exponent = ilogb (scale) - ilogb (integral->job.scale);

  for (int group = 0; group < MC_MAX_SCRAMBLES; group++)
    integral->lost[group] = ldexp (integral->lost[group], exponent);
  mc_integral_totals_rescale (&integral->totals, scale);
  integral->job.scale = scale;
}

/* Sums them again if they call for another scale, as products of likelihoods may. */
static gboolean
sum_in_range (McIntegral *integral, McIntegralSums *sums, GError **error)
{
  for (int attempt = 0; attempt < 3; attempt++) {
    if (!sum_points (integral, &integral->job, sums, error))
      return FALSE;
    const double largest = MAX (sums->largest, integral->totals.largest);
    if (largest == 0 || (isfinite (largest) && ABS (ilogb (largest)) < MOST_EXPONENT))
      return TRUE;
    rescale (integral,
             isfinite (largest) ? ldexp (1, CLAMP (ilogb (integral->job.scale) - ilogb (largest), -1000, 1000)) : 1);
  }
  return mc_fail (error, MC_ERROR_INPUT, "the expression's values differ by more than a double can hold; rescale it");
}

gboolean
mc_integral_add (McIntegral *integral, const void *values, guint64 first, gsize count, GError **error)
{
  McIntegralJob *job = &integral->job;
  McIntegralSums sums;

  job->values = values;
  /* Shards that make their own points all take one shift, and so add up as one run does. */
  job->first = values != NULL ? first : integral->origin;
  job->count = 1;
  if (integral->count == 0) {
    if (!sum_points (integral, job, &sums, error))
      return FALSE;
    job->shift = integral->totals.shift = mc_groups_total (sums.groups);
    integral->totals.first_scramble = (double) (first % MAX (1, job->generator.options.scrambles));
  }
  job->first = first;
  job->count = count;
  if (!sum_in_range (integral, &sums, error))
    return FALSE;
  for (int group = 0; group < MC_MAX_SCRAMBLES; group++)
    mc_kahan_add (&integral->totals.groups[group], &integral->lost[group], sums.groups[group]);
  integral->totals.squares += sums.squares;
  integral->totals.largest = MAX (integral->totals.largest, sums.largest);
  integral->count += count;
  integral->totals.count = (double) integral->count;
  return isfinite (mc_integral_totals_estimate (&integral->totals).value)
         || mc_fail (error, MC_ERROR_INPUT, "the integral is beyond the range of a double");
}

void
mc_integral_restore (McIntegral *integral, const McIntegralTotals *totals, guint64 count)
{
  integral->totals = *totals;
  integral->count = count;
  integral->job.shift = totals->shift;
  integral->job.scale = totals->scale;
}
