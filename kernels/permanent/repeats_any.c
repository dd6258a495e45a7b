#include "kernels/core/each.h"
#include "kernels/permanent/matrices.h"
#include "kernels/permanent/minors_plan.h"
#include "kernels/permanent/repeats.h"

#define BALANCING_ROUNDS 4

/* A matrix, or its transpose, with each line known by the first that equals it. */
typedef struct {
  const McMatrices *matrices;
  size_t matrix;
  bool transposed;
  uint8_t first_equal[MC_PERMANENT_MAX_SIZE], times[MC_PERMANENT_MAX_SIZE];
  int last; /* a line that repeats least: it multiplies the minors of the others */
  double terms;
} Lines;

MC_INLINE McComplex
entry_of (const Lines *lines, int line, int place)
{
  const McMatrices *matrices = lines->matrices;
  const double *stored = mc_matrices_row_start (matrices->entries, matrices->size, matrices, lines->matrix,
                                                lines->transposed ? place : line)
                         + (lines->transposed ? line : place) * MC_STORED_FIELD_OF (matrices->entries);
  McComplex entry = { stored[0], matrices->entries == MC_ENTRIES_COMPLEX ? stored[1] : 0 };

  if (matrices->entries == MC_ENTRIES_SQUARED)
    entry.re = stored[0] * stored[0] + stored[1] * stored[1];
  return entry;
}

MC_INLINE bool
are_equal (const Lines *lines, int one, int other)
{
  for (int place = 0; place < lines->matrices->size; place++) {
    const McComplex a = entry_of (lines, one, place);
    const McComplex b = entry_of (lines, other, place);
    if (a.re != b.re || a.im != b.im)
      return false;
  }
  return true;
}

MC_INLINE void
examine (Lines *lines, const McMatrices *matrices, size_t matrix, bool transposed)
{
  double leading[MC_PERMANENT_MAX_SIZE];

  lines->matrices = matrices;
  lines->matrix = matrix;
  lines->transposed = transposed;
  for (int line = 0; line < matrices->size; line++) {
    int equal = 0;
    leading[line] = entry_of (lines, line, 0).re;
    while (equal < line
           && !(leading[equal] == leading[line] && lines->times[equal] > 0 && are_equal (lines, equal, line)))
      equal++;
    lines->first_equal[line] = (uint8_t) equal;
    lines->times[line] = 0;
    lines->times[equal]++;
  }
  lines->last = 0;
  lines->terms = 0.25;
  for (int line = 0; line < matrices->size; line++) {
    lines->terms *= lines->times[line] + 1;
    if (lines->times[line] > 0 && lines->times[line] < lines->times[lines->last])
      lines->last = line;
  }
}

MC_INLINE void
examine_both_ways (Lines *best, const McMatrices *matrices, size_t matrix)
{
  Lines columns;

  examine (best, matrices, matrix, false);
  examine (&columns, matrices, matrix, true);
  if (columns.terms < best->terms)
    *best = columns;
}

MC_INLINE void
count_stage (const McRepeatsJob *job, size_t matrix)
{
  Lines lines;

  examine_both_ways (&lines, &job->matrices, matrix);
  mc_atomic_add (job->terms, lines.terms);
}

/* Scales a row or column by a power of two to a norm near 1, and gives the exponent taken out. */
MC_INLINE int
balance_line (McComplex *line, int size, int step, const uint8_t *weights, double *factor)
{
  double norm = 0;
  int exponent = 0;

  for (int k = 0; k < size; k++)
    norm += (weights != NULL ? weights[k] : 1) * (fabs (line[k * step].re) + fabs (line[k * step].im));
  (void) frexp (norm, &exponent);
  exponent = exponent < -1000 ? -1000 : exponent;
  const double scale = ldexp (1.0, -exponent);
  for (int k = 0; k < size; k++) {
    line[k * step].re *= scale;
    line[k * step].im *= scale;
  }
  *factor *= norm != 0;
  return exponent;
}

MC_INLINE void
balance (McComplex *copy, int size, const uint8_t *times, McRepeatsScale *scale)
{
  for (int round = 0; round <= BALANCING_ROUNDS; round++) {
    for (int line = 0; line < size; line++)
      if (times[line] > 0)
        scale->exponent += times[line] * balance_line (copy + line * size, size, 1, NULL, &scale->factor);
    for (int place = 0; place < size && round < BALANCING_ROUNDS; place++)
      scale->exponent += balance_line (copy + place, size, size, times, &scale->factor);
  }
}

/* The sum gives a line that stands m times the radius √m, which cancels least for random phases. Entries of one sign
 * want m, and would lose ten digits. A further fourth root loses little in either case. */
MC_INLINE void
stretch (McComplex *line, int size, int times, double *factor)
{
  const double stretch = sqrt (sqrt ((double) times));

  for (int place = 0; place < size; place++) {
    line[place].re *= stretch;
    line[place].im *= stretch;
  }
  for (int i = 0; i < times; i++)
    *factor /= stretch;
}

MC_INLINE void
enter_stage (const McRepeatsJob *job, size_t matrix)
{
  const int size = job->matrices.size;
  McComplex *copy = job->copies + matrix * size * size;
  uint16_t rows[MC_PERMANENT_MAX_SIZE] = {};
  uint8_t columns[MC_PERMANENT_MAX_SIZE] = {};
  Lines lines;

  examine_both_ways (&lines, &job->matrices, matrix);
  McRepeatsScale scale = { 1, 0, lines.last };
  for (int line = 0; line < size; line++) {
    for (int place = 0; place < size; place++)
      copy[line * size + place] = entry_of (&lines, line, place);
    columns[line] = (uint8_t) line;
    rows[line] = lines.first_equal[line];
  }
  rows[lines.last] = rows[size - 1];
  balance (copy, size, lines.times, &scale);
  for (int line = 0; line < size; line++)
    if (lines.times[line] > 1)
      stretch (copy + line * size, size, lines.times[line], &scale.factor);
  job->scales[matrix] = scale;
  mc_minors_enter (&job->batch, (uint32_t) matrix, rows, columns);
}

MC_INLINE void
combine_stage (const McRepeatsJob *job, size_t entered)
{
  const int size = job->matrices.size;
  const McMinorsPlan *plan = job->batch.plans + entered;
  const McRepeatsScale scale = job->scales[plan->owner];
  const McComplex *row = job->copies + ((size_t) plan->owner * size + scale.last) * size;
  const McComplex *minors = job->batch.minors + entered * size;
  const McField field = MC_FIELD_OF (job->matrices.entries);
  double factor = scale.factor / (double) plan->terms;
  McComplex sum = { 0, 0 };

  for (int i = 0; i < plan->distinct; i++) {
    const double radius = sqrt ((double) plan->times[i]);
    for (int k = 1; k <= plan->times[i]; k++)
      factor *= k / radius;
    factor /= i < plan->distinct - 1 ? radius : 1;
  }
  for (int j = 0; j < size; j++) {
    sum.re += row[j].re * minors[j].re - row[j].im * minors[j].im;
    sum.im += row[j].re * minors[j].im + row[j].im * minors[j].re;
  }
  job->permanents[(size_t) plan->owner * field] = ldexp (sum.re * factor, scale.exponent);
  if (field == MC_COMPLEX)
    job->permanents[(size_t) plan->owner * field + 1] = ldexp (sum.im * factor, scale.exponent);
}

MC_DEFINE_EACH (count_terms, McRepeatsJob, count_stage)
MC_DEFINE_EACH (enter, McRepeatsJob, enter_stage)
MC_DEFINE_EACH (combine, McRepeatsJob, combine_stage)

const McRepeatsBackend MC_THIS_BACKEND (mc_repeats) = { count_terms, enter, combine };
