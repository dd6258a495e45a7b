/* Bars with error bars. Means need not be near 0, and are points on an axis that leaves it out. */
#include "elements/plot/numbers.h"
#include "elements/plot/scale.h"
#include "elements/plot/series.h"

#include <math.h>

#define BAR_COLOUR 0x5b9bd0
#define POINT_COLOUR 0x1f66a8
#define GRID_COLOUR 0xe6e6e6
#define BAR_SHARE 0.8
#define MOST_BAR_EMS 6
/* Of the room, for upright labels. */
#define MOST_LABEL_SHARE 0.35

typedef struct {
  GstMcFigure *figure;
  GstMcSeries series;
  GstMcScale across, up;
  gboolean has_points;
} Bars;

static const GstMcMark *
mark_at (const Bars *bars, guint index)
{
  return &g_array_index (bars->series.marks, GstMcMark, index);
}

static gboolean
is_drawn (McEstimate estimate, gboolean is_log)
{
  return isfinite (estimate.value) && (!is_log || estimate.value > 0);
}

static void
note_errors (const Bars *bars, gboolean is_log)
{
  guint without_value = 0;
  guint without_error = 0;
  guint with_error = 0;
  guint negative = 0;

  for (guint i = 0; i < bars->series.marks->len; i++) {
    const McEstimate estimate = mark_at (bars, i)->estimate;

    without_value += !isfinite (estimate.value);
    without_error += isfinite (estimate.value) && !isfinite (estimate.error);
    with_error += is_drawn (estimate, is_log) && isnormal (estimate.error);
    negative += is_log && estimate.value < 0;
  }
  if (without_value > 0)
    gst_mc_figure_note (bars->figure, "Bins with no finite value: %u.", without_value);
  if (negative > 0)
    gst_mc_figure_note (bars->figure, "Negative values, which this scale cannot show: %u.", negative);
  if (without_error > 0)
    gst_mc_figure_note (bars->figure, "Bins whose error is infinite or unknown, and not drawn: %u.", without_error);
  if (with_error > 0)
    gst_mc_figure_note (bars->figure, "Error bars reach one standard error each way.");
}

static GstMcScale
fit_heights (const Bars *bars, gboolean is_log)
{
  double low = bars->has_points || is_log ? INFINITY : 0;
  double high = bars->has_points ? -INFINITY : 0;

  for (guint i = 0; i < bars->series.marks->len; i++) {
    const McEstimate estimate = mark_at (bars, i)->estimate;
    const double error = isfinite (estimate.error) ? estimate.error : 0;

    if (is_drawn (estimate, is_log)) {
      low = fmin (low, estimate.value - (bars->has_points && !is_log ? error : 0));
      high = fmax (high, estimate.value + error);
    }
  }
  const double share = bars->has_points && bars->series.marks->len == 1 ? 1 : 0.06;
  const double margin = is_log || low > high ? 0 : share * (high - low);
  return gst_mc_scale_new (low - (bars->has_points ? margin : 0), high + margin, is_log, FALSE);
}

static double
x_at (const Bars *bars, double value)
{
  return gst_mc_scale_place (&bars->across, value, bars->figure->room.left, bars->figure->room.right);
}

static double
y_at (const Bars *bars, double value)
{
  return gst_mc_scale_place (&bars->up, value, bars->figure->room.bottom, bars->figure->room.top);
}

/* The pixels that a mark has to itself. */
static double
slot_of (const Bars *bars)
{
  return (bars->figure->room.right - bars->figure->room.left) * bars->series.width
         / (bars->across.high - bars->across.low);
}

static void
draw_grid (const Bars *bars)
{
  const GstMcFigure *figure = bars->figure;
  const double half = figure->line / 2;

  gst_mc_figure_colour (figure, GRID_COLOUR);
  for (int i = 0; i < bars->up.count; i++) {
    const double level =
        gst_mc_scale_place (&bars->up, bars->up.ticks[i], figure->room.bottom + half, figure->room.top - half);
    gst_mc_figure_fill (figure, (GstMcBox){ figure->room.left, level - half, figure->room.right, level + half });
  }
}

static void
draw_bar (const Bars *bars, const GstMcMark *mark)
{
  const GstMcFigure *figure = bars->figure;
  const double slot = slot_of (bars);
  const double middle = x_at (bars, mark->x);
  const double top = y_at (bars, mark->estimate.value);
  const gboolean touches = bars->series.touches || slot < 4 * figure->line;
  const double width = touches ? MAX (slot, figure->line) : round (MIN (BAR_SHARE * slot, MOST_BAR_EMS * figure->em));

  gst_mc_figure_colour (figure, BAR_COLOUR);
  if (round (top) < figure->room.bottom)
    gst_mc_figure_fill (figure, (GstMcBox){ middle - width / 2, top, middle + width / 2, figure->room.bottom });
}

static void
draw_point (const Bars *bars, const GstMcMark *mark)
{
  const GstMcFigure *figure = bars->figure;
  const double middle = round (x_at (bars, mark->x) - figure->line / 2) + figure->line / 2;

  gst_mc_figure_colour (figure, POINT_COLOUR);
  cairo_arc (figure->cairo, middle, y_at (bars, mark->estimate.value),
             CLAMP (slot_of (bars) / 3, 0.1 * figure->em, 0.25 * figure->em), 0, 2 * G_PI);
  cairo_fill (figure->cairo);
}

/* Crowded ones have no caps, and let the bars show through. */
static void
draw_error (const Bars *bars, const GstMcMark *mark)
{
  const GstMcFigure *figure = bars->figure;
  const double line = figure->line;
  const double cap = floor (MIN (slot_of (bars) / 5, 0.3 * figure->em));
  const double left = round (x_at (bars, mark->x) - line / 2);
  const double top = y_at (bars, mark->estimate.value + mark->estimate.error) - line / 2;
  const double bottom = y_at (bars, mark->estimate.value - mark->estimate.error) - line / 2;

  gst_mc_figure_colour (figure, GST_MC_INK);
  if (cap < line)
    cairo_set_source_rgba (figure->cairo, 0, 0, 0, 0.25);
  gst_mc_figure_fill (figure, (GstMcBox){ left, top, left + line, bottom + line });
  if (cap < line)
    return;
  gst_mc_figure_fill (figure, (GstMcBox){ left - cap, top, left + line + cap, top + line });
  gst_mc_figure_fill (figure, (GstMcBox){ left - cap, bottom, left + line + cap, bottom + line });
}

static void
draw_marks (const Bars *bars)
{
  for (guint i = 0; i < bars->series.marks->len; i++) {
    const GstMcMark *mark = mark_at (bars, i);

    if (!is_drawn (mark->estimate, bars->up.is_log))
      continue;
    if (!bars->has_points)
      draw_bar (bars, mark);
    if (isnormal (mark->estimate.error))
      draw_error (bars, mark);
    if (bars->has_points)
      draw_point (bars, mark);
  }
}

/* The pixels that labels need if they must stand upright, or else 0. */
static double
upright_length (const Bars *bars)
{
  const GstMcFigure *figure = bars->figure;
  double longest = 0;

  for (guint i = 0; bars->series.labels != NULL && i < bars->series.labels->len; i++)
    longest = fmax (longest, gst_mc_figure_measure (figure, bars->series.labels->pdata[i], GST_MC_SMALL));
  if (longest + figure->em / 2 < 0.85 * slot_of (bars))
    return 0;
  return MIN (longest, MOST_LABEL_SHARE * (figure->room.bottom - figure->room.top));
}

static void
draw_labels (const Bars *bars, double upright, const char *name)
{
  const GstMcFigure *figure = bars->figure;
  const GstMcBox *box = &figure->room;
  const GstMcLettering style = upright > 0 ? (GstMcLettering){ GST_MC_SMALL, 1, 0.5, upright, .is_upright = TRUE }
                                           : (GstMcLettering){ .size = GST_MC_SMALL, .along = 0.5 };

  for (guint i = 0; i < bars->series.labels->len; i++)
    gst_mc_figure_write (figure, bars->series.labels->pdata[i], x_at (bars, i), box->bottom + 0.6 * figure->em, style);
  gst_mc_figure_write (figure, name, (box->left + box->right) / 2,
                       box->bottom + MAX (upright, 0.7 * figure->em) + 1.4 * figure->em,
                       (GstMcLettering){ .size = 1, .along = 0.5, .most = box->right - box->left });
}

/* In place of an axis with one place on it. */
static void
draw_reading (const Bars *bars)
{
  const GstMcFigure *figure = bars->figure;
  const GstMcBox *box = &figure->room;
  g_autofree char *reading = gst_mc_estimate_text (mark_at (bars, 0)->estimate);

  gst_mc_figure_write (figure, reading, (box->left + box->right) / 2, box->bottom + 1.2 * figure->em,
                       (GstMcLettering){ .size = 1.2, .along = 0.5, .most = box->right - box->left });
}

void
gst_mc_draw_bars (GstMcFigure *figure, const GstMcChart *chart)
{
  Bars bars = { figure, .has_points = gst_mc_bins_kind (chart->schema) == MC_BINS_MEAN };
  GstMcBox *room = &figure->room;

  gst_mc_series_init (&bars.series, chart, figure);
  note_errors (&bars, chart->is_log);
  gst_mc_figure_foot (figure);
  bars.across = gst_mc_scale_new (bars.series.low, bars.series.high, FALSE, bars.series.is_whole);
  bars.up = fit_heights (&bars, chart->is_log);
  const double upright = bars.series.labels != NULL ? upright_length (&bars) : 0;
  room->bottom -= GST_MC_EMS_UNDER * figure->em + MAX (0, upright - 0.7 * figure->em);
  gst_mc_scale_tick (&bars.up, (room->bottom - room->top) / ((chart->is_log ? 2 : 2.5) * figure->em));
  room->left += gst_mc_scale_room_beside (&bars.up, figure);
  *room = (GstMcBox){ round (room->left), round (room->top), round (room->right), round (room->bottom) };

  draw_grid (&bars);
  draw_marks (&bars);
  gst_mc_figure_frame (figure, *room);
  gst_mc_scale_draw_beside (&bars.up, figure, *room, FALSE, chart->captions->y_name);
  if (bars.series.labels != NULL)
    draw_labels (&bars, upright, chart->captions->x_name);
  else if (bars.has_points && bars.series.marks->len == 1)
    draw_reading (&bars);
  else
    gst_mc_scale_draw_under (&bars.across, figure, *room, chart->captions->x_name);
  gst_mc_series_clear (&bars.series);
}
