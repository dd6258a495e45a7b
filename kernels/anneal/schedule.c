#include "kernels/anneal/schedule.h"
#include "kernels/core/host_memory.h"

#include <math.h>

/* Spin glasses freeze at a little below the spread of their local fields, and lower still if they are sparse. */
#define HOT_OVER_SPREAD 0.85
#define FREE_NEIGHBOURS 1.3
#define HOT_OVER_ORDERING 1.2
#define MEDIAN_GAP_OVER_HOT 5
#define LEAST_GAP_OVER_COLD 12
/* Gaps are counted from 2^32 down to 2^−64 of the largest coefficient, at so many bins for each factor of 2. */
#define BINS_IN_AN_OCTAVE 4
#define BINS (96 * BINS_IN_AN_OCTAVE)
#define OCTAVES_ABOVE 32
/* Spins that freeze before most do are kept apart, by how much earlier, in steps of one bin. */
#define ONSETS (24 * BINS_IN_AN_OCTAVE)
/* Less is the chance variation of an even model. */
#define LEAST_ONSET 1.5
#define GRID 256
#define CROWDING 0.7

typedef struct {
  double count, sum;
  int onset;
} Bin;

/* Sums over a spin's couplings, in units of the largest coefficient. */
typedef struct {
  double support; /* −Σ J·s·s' */
  double sizes, squares;
  double supported; /* Σ |J| times the other spin's support */
} Surroundings;

double
mc_curve_at (McCurve curve, double progress)
{
  const double place = progress * (double) (curve.count - 1);
  const gsize before = (gsize) place;

  if (before + 1 >= curve.count)
    return curve.values[curve.count - 1];
  const double *ends = curve.values + before;
  const double share = place - (double) before;
  if (!curve.is_geometric)
    return ends[0] + (ends[1] - ends[0]) * share;
  const double ratio = ends[1] / ends[0];
  return isnormal (ratio) ? ends[0] * pow (ratio, share) : pow (ends[0], 1 - share) * pow (ends[1], share);
}

static inline void
add_coupling (Surroundings *around, double coupling, int alignment)
{
  around->support -= coupling * alignment;
  around->sizes += fabs (coupling);
  around->squares += coupling * coupling;
}

/* A row's sums stay in registers while its terms last, or each term would wait for the last one's store. */
static Surroundings *
survey_minimum (const McModel *model, const McSurvey *survey, const gint8 *spins)
{
  Surroundings *around = mc_host_new0 (Surroundings, model->variables + 1);
  const double scaling = survey->factor / survey->largest;

  for (int pass = 0; pass < 2; pass++) {
    for (gsize term = 0; term < model->terms;) {
      const gint32 row = model->row[term];
      Surroundings own = around[row];

      for (; term < model->terms && model->row[term] == row; term++) {
        const gint32 column = model->column[term];
        const double coupling = column != row ? scaling * model->value[term] : 0;

        if (pass == 0) {
          add_coupling (&own, coupling, spins[row] * spins[column]);
          add_coupling (&around[column], coupling, spins[row] * spins[column]);
        } else {
          own.supported += fabs (coupling) * around[column].support;
          around[column].supported += fabs (coupling) * own.support;
        }
      }
      around[row] = own;
    }
  }
  return around;
}

/* Where a spin's neighbourhood freezes as a glass or, if its couplings mostly agree, orders. With Onsager's reaction
 * term, a mean support λ and a spread σ order where λ = T + σ²/T. */
static double
freezing_point (Surroundings around, double over_spread)
{
  const double support = around.sizes > 0 ? MIN (around.support, around.supported / around.sizes) : 0;
  const double excess = support * support - 4 * around.squares;

  return MAX (over_spread * sqrt (around.squares),
              support > 0 && excess > 0 ? HOT_OVER_ORDERING * (support + sqrt (excess)) / 2 : 0);
}

static double
hot_over_spread (const McSurvey *survey)
{
  return HOT_OVER_SPREAD * sqrt (1 - FREE_NEIGHBOURS / MAX (survey->degree, 2));
}

/* That of most spins. Here and below, energies are in units of the largest coefficient. */
static double
usual_freezing_point (const McSurvey *survey)
{
  return hot_over_spread (survey) * survey->spread / survey->largest;
}

/* Gaps that may be rounding errors are free flips, and do not count. */
static void
count_gaps (const McModel *model, const McSurvey *survey, const guint32 *minima, const guint32 *site_of, int bit,
            Bin *bins)
{
  g_autofree gint8 *spins = g_new0 (gint8, model->variables + 1);
  const double usual = usual_freezing_point (survey);
  const double over_spread = hot_over_spread (survey);

  for (gsize variable = 0; variable < model->variables; variable++)
    spins[variable] = minima[site_of[variable]] >> bit & 1 ? -1 : 1;
  g_autofree Surroundings *around = survey_minimum (model, survey, spins);
  for (gsize variable = 0; variable < model->variables; variable++) {
    const double gap = 2 * (around[variable].support - spins[variable] * survey->fields[variable] / survey->largest);
    const double freezing = freezing_point (around[variable], over_spread);

    if (gap > 1e-14 * around[variable].sizes) {
      const int onset = freezing > LEAST_ONSET * usual && usual > 0
                            ? (int) MIN (log2 (freezing / usual) * BINS_IN_AN_OCTAVE, ONSETS - 1)
                            : 0;
      Bin *bin =
          &bins[(int) CLAMP (BINS + (log2 (gap) - OCTAVES_ABOVE) * BINS_IN_AN_OCTAVE, 0, BINS - 1) * ONSETS + onset];
      *bin = (Bin){ bin->count + 1, bin->sum + gap, onset };
    }
  }
}

/* The bins that are in use, by rising gap. */
static GArray *
find_gaps (const McModel *model, const McSurvey *survey, const guint32 *minima, const guint32 *site_of, int count)
{
  g_autofree Bin *bins = g_new0 (Bin, (gsize) BINS * ONSETS);
  GArray *used = g_array_new (FALSE, FALSE, sizeof (Bin));

  for (int bit = 0; bit < count; bit++)
    count_gaps (model, survey, minima, site_of, bit, bins);
  for (int i = 0; i < BINS * ONSETS; i++)
    if (bins[i].count > 0)
      g_array_append_val (used, bins[i]);
  return used;
}

/* 1 if there are no gaps. */
static double
gap_quantile (const GArray *gaps, double share)
{
  const Bin *bins = (const Bin *) gaps->data;
  double below = 0;

  for (guint i = 0; i < gaps->len; i++)
    below -= share * bins[i].count;
  for (guint i = 0; i < gaps->len; i++) {
    below += bins[i].count;
    if (below > 0)
      return bins[i].sum / bins[i].count;
  }
  return 1;
}

static double
onset_ratio (Bin bin)
{
  return exp2 ((double) bin.onset / BINS_IN_AN_OCTAVE);
}

/* Only spins that have begun to freeze count, and a gap well below T for less than its true share. `importance` also
 * counts spins for more if they freeze early, since their mistakes cost more. */
static double
heat_capacity (const GArray *gaps, double temperature, double usual, double least_hot, double *importance)
{
  double capacity = 0;

  *importance = 0;
  for (guint i = 0; i < gaps->len; i++) {
    const Bin bin = g_array_index (gaps, Bin, i);
    if (temperature <= MAX (least_hot, usual * onset_ratio (bin))) {
      const double x = MIN (bin.sum / bin.count / temperature, 100);
      const double excited = 1 / (1 + exp (x));
      const double share = bin.count * x * x * excited * (1 - excited) * MIN (x * x, 1);
      capacity += share;
      *importance += share * onset_ratio (bin);
    }
  }
  return capacity;
}

void
mc_cooling_fit (McCooling *cooling, const McModel *model, const McSurvey *survey, const guint32 *minima,
                const guint32 *site_of, int count)
{
  g_autoptr (GArray) gaps = find_gaps (model, survey, minima, site_of, count);
  const double usual = usual_freezing_point (survey);
  const double least_hot = MAX (usual, gap_quantile (gaps, 0.5) / MEDIAN_GAP_OVER_HOT);
  double lengths[GRID + 1] = {};
  double hot = least_hot;

  for (guint i = 0; i < gaps->len; i++)
    hot = MAX (hot, usual * onset_ratio (g_array_index (gaps, Bin, i)));
  const double span = log (MAX (4, hot * LEAST_GAP_OVER_COLD / gap_quantile (gaps, 0)));
  cooling->length = 0;
  for (int i = 0; i < GRID; i++) {
    double importance = 0;
    const double capacity = heat_capacity (gaps, hot * exp (-span * (i + 0.5) / GRID), usual, least_hot, &importance);
    cooling->length += span / GRID * sqrt (capacity / count);
    lengths[i + 1] = lengths[i] + 1e-9 + pow (importance / count, CROWDING);
  }
  for (int point = 0, i = 0; point < MC_COOLING_POINTS; point++) {
    const double length = lengths[GRID] * point / (MC_COOLING_POINTS - 1);
    while (i + 1 < GRID && lengths[i + 1] < length)
      i++;
    const double place = i + (length - lengths[i]) / (lengths[i + 1] - lengths[i]);
    cooling->betas[point] = exp (span * place / GRID) / (hot * survey->largest);
  }
}
