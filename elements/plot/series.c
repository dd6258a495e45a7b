#include "elements/plot/series.h"
#include "elements/plot/numbers.h"

#include <math.h>

/* More distinct numbers than this go on an axis instead of each having a label. */
#define MOST_LABELLED_NUMBERS 12
/* The axes' share of the figure's width, at least. */
#define USABLE_WIDTH 0.82
#define NO_BIN G_MAXSIZE

static const GstMcColumn *
key_column (const GstMcChart *chart)
{
  return gst_mc_schema_find (chart->schema, "key");
}

static gconstpointer
key_at (const GstMcChart *chart, gsize bin)
{
  return chart->histogram->sums->keys + bin * chart->histogram->sums->key_words;
}

static int
compare_keys (gconstpointer one, gconstpointer other, gpointer chart)
{
  const McSums *sums = ((const GstMcChart *) chart)->histogram->sums;
  return mc_sums_compare (sums, key_column (chart)->type, ((const GstMcMark *) one)->bin,
                          ((const GstMcMark *) other)->bin);
}

/* Ties go by their keys, because the order in which bins were met depends on the threads. */
static gboolean
outranks (const McSums *sums, McType type, gsize one, gsize other)
{
  return sums->moments[one].wx != sums->moments[other].wx ? sums->moments[one].wx > sums->moments[other].wx
                                                          : mc_sums_compare (sums, type, one, other) < 0;
}

static void
keep_largest (GArray *marks, const GstMcChart *chart, guint most)
{
  const McSums *sums = chart->histogram->sums;
  const McType type = key_column (chart)->type;

  for (gsize bin = 0; bin < sums->bins; bin++) {
    guint place = marks->len;
    while (place > 0 && outranks (sums, type, bin, g_array_index (marks, GstMcMark, place - 1).bin))
      place--;
    if (place == most)
      continue;
    g_array_set_size (marks, MIN (marks->len, most - 1));
    g_array_insert_vals (marks, place, &(GstMcMark){ .bin = bin }, 1);
  }
}

static void
list_by_label (GstMcSeries *series, const GstMcChart *chart, GstMcFigure *figure, guint most)
{
  const McSums *sums = chart->histogram->sums;
  double shown = 0;

  keep_largest (series->marks, chart, most);
  if (sums->bins <= most)
    g_array_sort_with_data (series->marks, compare_keys, (gpointer) chart);
  series->labels = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < series->marks->len; i++) {
    GstMcMark *mark = &g_array_index (series->marks, GstMcMark, i);

    mark->x = i;
    shown += gst_mc_histogram_at (chart->histogram, mark->bin).value;
    g_ptr_array_add (series->labels, gst_mc_captions_key (chart->schema, key_at (chart, mark->bin)));
  }
  series->low = -0.7;
  series->high = MAX (series->marks->len, 1) - 0.3;
  g_autofree char *all = gst_mc_count_text (sums->bins);
  if (sums->bins > most)
    gst_mc_figure_note (figure, "Only the %u largest of %s bins are shown. They hold %.3g%% of the whole.", most, all,
                        100 * shown);
}

/* Where the bins lie on an axis of numbers: at their keys, or evenly from `low`. */
typedef struct {
  const GstMcChart *chart;
  const GstMcColumn *key;
  gsize count;
  double low, step;
} Places;

static double
x_of (const Places *places, gsize bin)
{
  return places->key != NULL ? gst_mc_key_number (places->key->type, key_at (places->chart, bin), 0)
                             : places->low + ((double) bin + 0.5) * places->step;
}

static Places
places_of (const GstMcChart *chart)
{
  g_auto (GstMcLayout) layout = {};

  if (gst_mc_bins_kind (chart->schema) != MC_BINS_LINEAR)
    return (Places){ chart, key_column (chart), chart->histogram->sums->bins, -0.5, 1 };
  gst_mc_layout_init (&layout, chart->schema, chart->histogram->sums);
  return (Places){ chart, NULL, layout.shown, layout.low, (layout.high - layout.low) / (double) layout.shown };
}

/* From the first x to the last. */
static void
find_ends (GstMcSeries *series, const Places *places, GstMcFigure *figure)
{
  gsize unplaced = 0;

  series->low = G_MAXDOUBLE / 4;
  series->high = -G_MAXDOUBLE / 4;
  series->is_whole = !series->touches;
  for (gsize bin = 0; bin < places->count; bin++) {
    const double place = x_of (places, bin);

    if (fabs (place) < G_MAXDOUBLE / 4) {
      series->low = MIN (series->low, place);
      series->high = MAX (series->high, place);
      series->is_whole &= place == floor (place);
    } else {
      unplaced++;
    }
  }
  if (unplaced > 0)
    gst_mc_figure_note (figure, "Bins that have no place on the axis: %zu.", unplaced);
}

static int
compare_places (gconstpointer one, gconstpointer other)
{
  return mc_type_compare (MC_FLOAT64, &((const GstMcMark *) one)->x, &((const GstMcMark *) other)->x);
}

static void
keep_all (GstMcSeries *series, const Places *places)
{
  for (gsize bin = 0; bin < places->count; bin++)
    if (x_of (places, bin) >= series->low && x_of (places, bin) <= series->high)
      g_array_append_vals (series->marks, &(GstMcMark){ .x = x_of (places, bin), .bin = bin }, 1);
  g_array_sort (series->marks, compare_places);

  const GstMcMark *marks = (const GstMcMark *) series->marks->data;
  series->width = places->key != NULL && series->marks->len > 1 ? INFINITY : places->step;
  for (guint i = 1; places->key != NULL && i < series->marks->len; i++)
    series->width = MIN (series->width, marks[i].x - marks[i - 1].x);
}

/* Cuts the axis into so many strips, and keeps the largest bin of each. */
static void
keep_peaks (GstMcSeries *series, const Places *places, guint strips)
{
  const McMoments *moments = places->chart->histogram->sums->moments;
  g_autofree gsize *peaks = memset (g_new (gsize, strips), -1, strips * sizeof *peaks);

  series->width = (series->high - series->low) / (strips - 1);
  for (gsize bin = 0; bin < places->count; bin++) {
    const double strip = series->width > 0 ? (x_of (places, bin) - series->low) / series->width + 0.5 : 0;
    gsize *peak = strip >= 0 && strip < strips ? &peaks[(guint) strip] : NULL;

    if (peak != NULL && (*peak == NO_BIN || fabs (moments[bin].wx) > fabs (moments[*peak].wx)))
      *peak = bin;
  }
  for (guint strip = 0; strip < strips; strip++)
    if (peaks[strip] != NO_BIN)
      g_array_append_vals (series->marks, &(GstMcMark){ .x = series->low + strip * series->width, .bin = peaks[strip] },
                           1);
  series->touches = TRUE;
}

static void
list_by_number (GstMcSeries *series, const GstMcChart *chart, GstMcFigure *figure, guint most)
{
  const Places places = places_of (chart);
  g_autofree char *all = gst_mc_count_text (places.count);

  series->touches = gst_mc_bins_kind (chart->schema) == MC_BINS_LINEAR;
  find_ends (series, &places, figure);
  if (places.count <= most) {
    keep_all (series, &places);
  } else {
    keep_peaks (series, &places, most);
    gst_mc_figure_note (figure, "There are %s bins. Where several share a place, only the largest is shown.", all);
  }
  /* The lowest energy must not hide behind the frame. */
  const double margin =
      MAX (series->width * (series->touches ? 0.5 : 0.7), places.key != NULL ? (series->high - series->low) / 50 : 0);
  series->low -= margin;
  series->high += margin;
  if (gst_mc_bins_kind (chart->schema) != MC_BINS_LINEAR)
    return;
  const double below = gst_mc_histogram_at (chart->histogram, places.count).value;
  const double above = gst_mc_histogram_at (chart->histogram, places.count + 1).value;
  if (below + above > 0)
    gst_mc_figure_note (figure, "%.3g%% lies below the range, and %.3g%% above it.", 100 * below, 100 * above);
}

void
gst_mc_series_init (GstMcSeries *series, const GstMcChart *chart, GstMcFigure *figure)
{
  const McSums *sums = chart->histogram->sums;
  const GstMcColumn *key = key_column (chart);
  const double pixels = USABLE_WIDTH * (figure->room.right - figure->room.left);
  const double times = gst_mc_captions_show_counts (chart->schema) ? (double) sums->totals.rows : 1;

  *series = (GstMcSeries){ .marks = g_array_new (FALSE, FALSE, sizeof (GstMcMark)), .width = 1 };
  if (key == NULL
      || (gst_mc_bins_kind (chart->schema) == MC_BINS_DISTINCT && gst_mc_column_width (key) == 1
          && sums->bins > MOST_LABELLED_NUMBERS))
    list_by_number (series, chart, figure, (guint) (pixels / figure->line));
  else
    list_by_label (series, chart, figure, (guint) (pixels / (GST_MC_SMALL * figure->em) / 10) * 10);
  for (guint i = 0; i < series->marks->len; i++) {
    GstMcMark *mark = &g_array_index (series->marks, GstMcMark, i);
    const McEstimate estimate = gst_mc_histogram_at (chart->histogram, mark->bin);

    /* A count is not an estimate, even of a part. */
    mark->estimate = (McEstimate){ times * estimate.value, times == 1 ? estimate.error : 0 };
  }
}

void
gst_mc_series_clear (GstMcSeries *series)
{
  g_clear_pointer (&series->marks, g_array_unref);
  g_clear_pointer (&series->labels, g_ptr_array_unref);
}
