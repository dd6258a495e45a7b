#include "kernels/integral/integral.h"
#include "kernels/random/values.h"

#include <float.h>

/* Of the variance, in one point, once there are enough points to tell. */
#define DOUBTFUL_SHARE 0.02
#define LEAST_POINTS_TO_DOUBT 10000
#define MOST_COORDINATES_SHOWN 12
/* Rounding in the points, the functions and the sums, in units of the last place. */
#define ROUNDING 8

gboolean
mc_integral_init (McIntegral *integral, const McDevice *device, const McProgram *program, const McSide *box,
                  const McGenerator *generator, GError **error)
{
  const guint32 dims = generator->options.dims;
  const GArray *instructions = program->instructions;

  *integral = (McIntegral){
    .device = *device, .volume = 1, .cost = mc_program_cost (program), .box = g_memdup2 (box, dims * sizeof *box)
  };
  device = &integral->device;
  for (guint32 dim = 0; dim < dims; dim++)
    integral->volume *= box[dim].width;
  if (!mc_scratch_alloc (&integral->instructions, device, instructions->len * sizeof (McInstruction), error)
      || !mc_scratch_alloc (&integral->device_box, device, dims * sizeof *box, error)
      || !mc_scratch_alloc (&integral->device_sums, device, sizeof (McIntegralSums), error))
    return FALSE;
  integral->job = (McIntegralJob){ .instructions = integral->instructions.data,
                                   .length = instructions->len,
                                   .slots = program->slots,
                                   .box = integral->device_box.data,
                                   .generator = *generator,
                                   .sums = integral->device_sums.data };
  return mc_device_upload (device, integral->instructions.data, instructions->data,
                           instructions->len * sizeof (McInstruction), error)
         && mc_device_upload (device, integral->device_box.data, box, dims * sizeof *box, error);
}

void
mc_integral_clear (McIntegral *integral)
{
  mc_scratch_clear (&integral->instructions);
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
  g_auto (McScratch) made = { 0 };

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

static double
total_of (const double groups[MC_MAX_SCRAMBLES])
{
  double total = 0;

  for (int group = 0; group < MC_MAX_SCRAMBLES; group++)
    total += groups[group];
  return total;
}

gboolean
mc_integral_add (McIntegral *integral, const void *values, guint64 first, gsize count, GError **error)
{
  McIntegralJob *job = &integral->job;
  McIntegralSums sums;

  job->values = values;
  job->first = first;
  job->count = 1;
  if (integral->count == 0) {
    if (!sum_points (integral, job, &sums, error))
      return FALSE;
    job->shift = total_of (sums.groups);
    integral->first = first;
  }
  job->count = count;
  if (!sum_points (integral, job, &sums, error))
    return FALSE;
  for (int group = 0; group < MC_MAX_SCRAMBLES; group++) {
    const double term = sums.groups[group] + integral->lost[group];
    const double before = integral->sums.groups[group];
    integral->sums.groups[group] += term;
    integral->lost[group] = term - (integral->sums.groups[group] - before);
  }
  integral->sums.squares += sums.squares;
  integral->sums.largest_square = MAX (integral->sums.largest_square, sums.largest_square);
  integral->count += count;
  return (isfinite (integral->sums.squares)
          && isfinite (integral->volume * (fabs (job->shift) + sqrt (integral->sums.largest_square))))
         || mc_fail (error, MC_ERROR_INPUT, "the expression's values are too large to square and add; rescale it");
}

/* Each scramble gives an estimate of its own, and they are independent. */
static double
scramble_variance (const McIntegral *integral, double mean)
{
  const guint32 scrambles = integral->job.generator.options.scrambles;
  double spread = 0;

  if (scrambles < 2 || integral->count < scrambles)
    return NAN;
  for (guint32 scramble = 0; scramble < scrambles; scramble++) {
    const guint64 points = (integral->count + (integral->first + scrambles - 1 - scramble) % scrambles) / scrambles;
    double sum = 0;
    for (guint32 group = scramble; group < MC_MAX_SCRAMBLES; group += scrambles)
      sum += integral->sums.groups[group];
    spread += pow (sum / (double) points - mean, 2);
  }
  return spread / scrambles / (scrambles - 1);
}

McIntegralEstimate
mc_integral_estimate (const McIntegral *integral)
{
  const McIntegralSums *sums = &integral->sums;
  const double count = (double) integral->count;
  const double deviation = total_of (sums->groups) / count;
  const double mean = integral->job.shift + deviation;
  const double spread = MAX (0, sums->squares - count * deviation * deviation);
  const double variance = integral->job.generator.options.kind >= MC_HALTON ? scramble_variance (integral, deviation)
                          : count > 1                                       ? spread / count / (count - 1)
                                                                            : NAN;
  const double rounding = ROUNDING * DBL_EPSILON * (fabs (mean) + sqrt (sums->squares / count));

  return (McIntegralEstimate){ .value = integral->volume * mean,
                               .error = fabs (integral->volume) * hypot (sqrt (variance), rounding),
                               .squares = integral->volume * integral->volume * (spread + count * mean * mean),
                               .is_constant = sums->largest_square == 0,
                               .is_doubtful =
                                   count >= LEAST_POINTS_TO_DOUBT && sums->largest_square > DOUBTFUL_SHARE * spread };
}
