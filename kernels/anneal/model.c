#include "kernels/anneal/model.h"
#include "kernels/core/host_memory.h"

#include <math.h>
#include <string.h>

/* Sums of the terms must stay finite, and their reciprocals too. */
#define MOST_TOTAL 1e290
#define LEAST_LARGEST 1e-290
/* The unit is sought among these fractions of the least coefficient. */
#define MOST_DIVISOR 4
#define EXPONENTS 2048

const char *const mc_model_names[] = { "ising", "qubo", "maxcut", NULL };

/* With x = (1 − s)/2, a QUBO's x·x' is (1 − s − s' + s·s')/4. A cut is greatest where Σ w·s·s' is least. */
static gboolean
find_fields (const McModel *model, McSurvey *survey, GError **error)
{
  const double sign = model->maximise != (model->kind == MC_MAXCUT) ? -1 : 1;
  double total = 0;

  survey->factor = model->kind == MC_QUBO ? sign / 4 : sign;
  for (gsize term = 0; term < model->terms; term++) {
    const gsize row = model->row[term];
    const gsize column = model->column[term];
    const double value = survey->factor * model->value[term];

    if (row >= model->variables || column >= model->variables)
      return mc_fail (error, MC_ERROR_INPUT, "term %zu names a variable that the model does not have", term);
    total += fabs (model->value[term]);
    if (model->kind == MC_QUBO) {
      survey->fields[row] -= value;
      survey->fields[column] -= value;
    } else if (model->kind == MC_ISING && row == column) {
      survey->fields[row] += value;
    }
  }
  survey->total = total;
  return total + fabs (model->offset) <= MOST_TOTAL
         || mc_fail (error, MC_ERROR_INPUT, "the coefficients add up to more than %g; rescale them", MOST_TOTAL);
}

static void
note_size (double coefficient, double *least, double *largest)
{
  if (coefficient == 0)
    return;
  *least = MIN (*least, fabs (coefficient));
  *largest = MAX (*largest, fabs (coefficient));
}

static gboolean
is_multiple (double coefficient, double reciprocal)
{
  const double multiple = fabs (coefficient * reciprocal);
  return multiple < G_MAXINT32 && fabs (multiple - (gint32) (multiple + 0.5)) <= 1e-14 * multiple;
}

static gboolean
is_unit (const McModel *model, const McSurvey *survey, double unit)
{
  const double reciprocal = 1 / unit;

  for (gsize term = 0; term < model->terms; term++)
    if (mc_model_couples (model, term) && !is_multiple (survey->factor * model->value[term], reciprocal))
      return FALSE;
  for (gsize variable = 0; variable < model->variables; variable++)
    if (!is_multiple (survey->fields[variable], reciprocal))
      return FALSE;
  return TRUE;
}

static void
find_unit (const McModel *model, McSurvey *survey)
{
  double least = INFINITY;
  double largest = 0;
  gsize couplings = 0;

  for (gsize term = 0; term < model->terms; term++) {
    if (mc_model_couples (model, term)) {
      note_size (survey->factor * model->value[term], &least, &largest);
      couplings++;
    }
  }
  for (gsize variable = 0; variable < model->variables; variable++)
    note_size (survey->fields[variable], &least, &largest);
  if (largest == 0)
    largest = least = 1;
  survey->largest = largest;
  survey->couplings = couplings;
  for (int divisor = 1; divisor <= MOST_DIVISOR && survey->unit == 0; divisor++)
    if (is_unit (model, survey, least / divisor))
      survey->unit = least / divisor;
}

/* The first percentile of the linear terms or of the others, whichever is less, to a factor of 2. It is taken from the
 * file's own terms, because a QUBO's small costs vanish among its penalties in h. */
static double
small_size (const McModel *model)
{
  gsize counts[2][EXPONENTS] = { {} };
  gsize totals[2] = {};
  double small = INFINITY;

  for (gsize term = 0; term < model->terms; term++) {
    const int is_linear = model->row[term] == model->column[term];
    guint64 bits = 0;

    memcpy (&bits, &model->value[term], sizeof bits);
    counts[is_linear][bits >> 52 & (EXPONENTS - 1)] += model->value[term] != 0;
    totals[is_linear] += model->value[term] != 0;
  }
  for (int kind = 0; kind < 2; kind++) {
    int exponent = 0;
    for (gsize below = counts[kind][0]; totals[kind] > 0 && below <= totals[kind] / 100;)
      below += counts[kind][++exponent];
    if (totals[kind] > 0)
      small = MIN (small, ldexp (1, exponent - 1023));
  }
  return small;
}

static void
find_spread (const McModel *model, McSurvey *survey)
{
  g_autofree double *squares = mc_host_new0 (double, model->variables + 1);
  const double scaling = survey->factor / survey->largest;
  double sum = 0;
  double most = 0;
  gsize coupled = 0;

  for (gsize term = 0; term < model->terms; term++) {
    const double coupling = mc_model_couples (model, term) ? scaling * model->value[term] : 0;
    squares[model->row[term]] += coupling * coupling;
    squares[model->column[term]] += coupling * coupling;
  }
  for (gsize variable = 0; variable < model->variables; variable++) {
    const double field = survey->fields[variable] / survey->largest;
    sum += squares[variable];
    coupled += squares[variable] > 0;
    most = MAX (most, squares[variable] + field * field);
  }
  survey->spread = survey->largest * sqrt (sum / (double) MAX (coupled, 1));
  survey->degree = 2 * (double) survey->couplings / (double) MAX (coupled, 1);
  survey->range = survey->largest * sqrt (most) / (fabs (survey->factor) * small_size (model));
}

gboolean
mc_model_survey (const McModel *model, McSurvey *survey, GError **error)
{
  *survey = (McSurvey){};
  if (model->variables > MC_MAX_VARIABLES || model->terms > MC_MAX_TERMS)
    return mc_fail (error, MC_ERROR_INPUT, "a model has at most %d variables and %d terms", MC_MAX_VARIABLES,
                    MC_MAX_TERMS);
  survey->fields = mc_host_new0 (double, model->variables + 1);
  if (!find_fields (model, survey, error))
    return FALSE;
  find_unit (model, survey);
  if (survey->largest < LEAST_LARGEST)
    return mc_fail (error, MC_ERROR_INPUT, "every coefficient is below %g; rescale them", LEAST_LARGEST);
  find_spread (model, survey);
  return TRUE;
}

void
mc_survey_clear (McSurvey *survey)
{
  g_clear_pointer (&survey->fields, g_free);
}
