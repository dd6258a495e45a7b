#include "kernels/anneal/schedule.h"

#include <math.h>
/* Spin glasses freeze at a little below the spread of their local fields, and lower still if they are sparse. */
#define HOT_OVER_SPREAD 0.85
#define FREE_NEIGHBOURS 1.3
#define MEDIAN_GAP_OVER_HOT 5
#define LEAST_GAP_OVER_COLD 12
/* Gaps are counted from 2^32 down to 2^−64 of the largest coefficient, at so many bins for each factor of 2. */
#define BINS_IN_AN_OCTAVE 4
#define BINS (96 * BINS_IN_AN_OCTAVE)
#define OCTAVES_ABOVE 32
#define GRID 256
#define CROWDING 0.7

typedef struct {
  double count, sum;
} Bin;

double
mc_curve_at (McCurve curve, double progress)
{
  const double place = progress * (double) (curve.count - 1);
  const gsize before = (gsize) place;

  if (before + 1 >= curve.count)
    return curve.values[curve.count - 1];
  const double *ends = curve.values + before;
  return curve.is_geometric ? ends[0] * pow (ends[1] / ends[0], place - (double) before)
                            : ends[0] + (ends[1] - ends[0]) * (place - (double) before);
}

/* Gaps are in units of the largest coefficient. Those that may be rounding errors are free flips, and do not count. */
static void
count_gaps (const McModel *model, const McSurvey *survey, const guint32 *minima, const guint32 *site_of, int bit,
            Bin *bins)
{
  g_autofree double *fields = g_memdup2 (survey->fields, (model->variables + 1) * sizeof (double));
  g_autofree double *sizes = g_new0 (double, model->variables + 1);
  g_autofree gint8 *spins = g_new0 (gint8, model->variables + 1);

  for (gsize variable = 0; variable < model->variables; variable++)
    spins[variable] = minima[site_of[variable]] >> bit & 1 ? -1 : 1;
  for (gsize term = 0; term < model->terms; term++) {
    const double coupling = mc_model_couples (model, term) ? survey->factor * model->value[term] : 0;
    fields[model->row[term]] += coupling * spins[model->column[term]];
    fields[model->column[term]] += coupling * spins[model->row[term]];
    sizes[model->row[term]] += fabs (coupling);
    sizes[model->column[term]] += fabs (coupling);
  }
  for (gsize variable = 0; variable < model->variables; variable++) {
    const double gap = -2 * spins[variable] * fields[variable] / survey->largest;
    if (gap * survey->largest > 1e-14 * sizes[variable]) {
      Bin *bin = &bins[(int) CLAMP (BINS + (log2 (gap) - OCTAVES_ABOVE) * BINS_IN_AN_OCTAVE, 0, BINS - 1)];
      bin->count++;
      bin->sum += gap;
    }
  }
}

/* 1 if there are no gaps. */
static double
gap_quantile (const Bin *bins, double share)
{
  double below = 0;

  for (int i = 0; i < BINS; i++)
    below -= share * bins[i].count;
  for (int i = 0; i < BINS; i++) {
    below += bins[i].count;
    if (below > 0)
      return bins[i].sum / bins[i].count;
  }
  return 1;
}

/* A gap well below T has not begun to freeze, so it counts for less than its true share. */
static double
heat_capacity (const Bin *bins, double temperature)
{
  double capacity = 0;

  for (int i = 0; i < BINS; i++) {
    if (bins[i].count > 0) {
      const double x = bins[i].sum / bins[i].count / temperature;
      const double excited = 1 / (1 + exp (MIN (x, 100)));
      capacity += bins[i].count * MIN (x, 100) * MIN (x, 100) * excited * (1 - excited) * MIN (x * x, 1);
    }
  }
  return capacity;
}

void
mc_cooling_fit (McCooling *cooling, const McModel *model, const McSurvey *survey, const guint32 *minima,
                const guint32 *site_of, int count)
{
  Bin bins[BINS] = { { 0 } };
  double lengths[GRID + 1] = { 0 };

  for (int bit = 0; bit < count; bit++)
    count_gaps (model, survey, minima, site_of, bit, bins);
  const double freezing = HOT_OVER_SPREAD * survey->spread * sqrt (1 - FREE_NEIGHBOURS / MAX (survey->degree, 2));
  const double hot = MAX (freezing / survey->largest, gap_quantile (bins, 0.5) / MEDIAN_GAP_OVER_HOT);
  const double span = log (MAX (4, hot * LEAST_GAP_OVER_COLD / gap_quantile (bins, 0)));

  cooling->length = 0;
  for (int i = 0; i < GRID; i++) {
    const double capacity = heat_capacity (bins, hot * exp (-span * (i + 0.5) / GRID)) / count;
    cooling->length += span / GRID * sqrt (capacity);
    lengths[i + 1] = lengths[i] + 1e-9 + pow (capacity, CROWDING);
  }

  for (int point = 0, i = 0; point < MC_COOLING_POINTS; point++) {
    const double length = lengths[GRID] * point / (MC_COOLING_POINTS - 1);
    while (i + 1 < GRID && lengths[i + 1] < length)
      i++;
    const double place = i + (length - lengths[i]) / (lengths[i + 1] - lengths[i]);
    cooling->betas[point] = exp (span * place / GRID) / (hot * survey->largest);
  }
}
