#include "elements/plot/scale.h"
#include "elements/plot/numbers.h"

#include <math.h>

/* Differences of numbers within these stay finite and normal. */
#define LARGEST 1e300
#define SMALLEST 1e-280
/* Relative to its ends: ticks in a narrower range could not be told apart. */
#define NARROWEST 1e-13
/* Enough for any count, and fewer than down to the rounding error of a forbidden pattern. */
#define MOST_DECADES 20
#define TICK_EMS 0.35

static GstMcScale
decades (double low, double high)
{
  const double last = high > 0 ? ceil (log10 (CLAMP (high, SMALLEST, LARGEST))) : 0;
  const double first = low > 0 && low <= high ? ceil (log10 (low * 0.9)) - 1 : last - 1;

  return (GstMcScale){ pow (10, CLAMP (first, last - MOST_DECADES, last - 1)), pow (10, last), .is_log = TRUE };
}

GstMcScale
gst_mc_scale_new (double low, double high, gboolean is_log, gboolean is_whole)
{
  if (is_log)
    return decades (low, high);
  GstMcScale scale = { CLAMP (low, -LARGEST, LARGEST), CLAMP (high, -LARGEST, LARGEST), .is_whole = is_whole };
  const double size = MAX (fabs (scale.low), fabs (scale.high));

  if (!(low <= high) || size < SMALLEST)
    return (GstMcScale){ 0, 1, .is_whole = is_whole };
  if (scale.high - scale.low < NARROWEST * size) {
    scale.low -= size / 10;
    scale.high += size / 10;
  }
  return scale;
}

static void
add_tick (GstMcScale *scale, double value, char *label)
{
  if (scale->count < GST_MC_MOST_TICKS) {
    g_strlcpy (scale->labels[scale->count], label, sizeof *scale->labels);
    scale->ticks[scale->count++] = value;
  }
  g_free (label);
}

static void
tick_decades (GstMcScale *scale, double most)
{
  const int first = (int) lround (log10 (scale->low));
  const int last = (int) lround (log10 (scale->high));
  const int step = (int) ceil ((last - first) / most);

  for (int decade = first; decade <= last; decade++)
    if (decade % step == 0)
      add_tick (scale, pow (10, decade), decade == 0 ? g_strdup ("1") : gst_mc_power_text (decade));
}

/* A step is 1, 2 or 5 times a power of ten. */
static void
tick_evenly (GstMcScale *scale, double most)
{
  const double least = MAX ((scale->high - scale->low) / most, scale->is_whole);
  const int place = (int) floor (log10 (least * 2 * (1 - 1e-9)));
  const double leading = least / pow (10, place);
  const double step = pow (10, place) * (leading > 2 ? 5 : leading > 1 ? 2 : 1);
  const double first = ceil (scale->low / step - 1e-9);
  const int count = (int) (floor (scale->high / step + 1e-9) - first) + 1;
  const int exponent = gst_mc_number_exponent (MAX (fabs (first), fabs (first + count - 1)) * step);

  for (int i = 0; i < count; i++)
    add_tick (scale, (first + i) * step, gst_mc_number_text ((first + i) * step, place, exponent));
}

void
gst_mc_scale_tick (GstMcScale *scale, double most)
{
  scale->count = 0;
  (scale->is_log ? tick_decades : tick_evenly) (scale, CLAMP (most, 2, GST_MC_MOST_TICKS - 1));
}

double
gst_mc_scale_place (const GstMcScale *scale, double value, double from, double to)
{
  const double inside = fmin (fmax (value, scale->low), scale->high);
  const double share = scale->is_log ? log (inside / scale->low) / log (scale->high / scale->low)
                                     : (inside - scale->low) / (scale->high - scale->low);

  return from + share * (to - from);
}

/* In pixels. */
static double
longest_label (const GstMcScale *scale, const GstMcFigure *figure)
{
  double longest = 0;

  for (int i = 0; i < scale->count; i++)
    longest = fmax (longest, gst_mc_figure_measure (figure, scale->labels[i], GST_MC_SMALL));
  return longest;
}

double
gst_mc_scale_room_beside (const GstMcScale *scale, const GstMcFigure *figure)
{
  return longest_label (scale, figure) + 2.3 * figure->em;
}

/* Gives its height. */
static double
draw_level (const GstMcScale *scale, const GstMcFigure *figure, GstMcBox box, double value, double from, double length)
{
  const double level =
      gst_mc_scale_place (scale, value, box.bottom + figure->line / 2, box.top - figure->line / 2) - figure->line / 2;

  gst_mc_figure_colour (figure, GST_MC_INK);
  gst_mc_figure_fill (figure,
                      (GstMcBox){ MIN (from, from + length), level, MAX (from, from + length), level + figure->line });
  return level + figure->line / 2;
}

void
gst_mc_scale_draw_beside (const GstMcScale *scale, const GstMcFigure *figure, GstMcBox box, gboolean on_right,
                          const char *name)
{
  const double edge = on_right ? box.right : box.left;
  const double outwards = on_right ? figure->em : -figure->em;
  const gboolean has_every_decade = scale->is_log && scale->count == lround (log10 (scale->high / scale->low)) + 1;
  const double far = gst_mc_scale_room_beside (scale, figure) / figure->em - 0.6;

  for (int i = 0; i < scale->count; i++) {
    const double level = draw_level (scale, figure, box, scale->ticks[i], edge, TICK_EMS * outwards);

    gst_mc_figure_write (figure, scale->labels[i], edge + 0.6 * outwards, level,
                         (GstMcLettering){ .size = GST_MC_SMALL, .along = !on_right, .across = 0.5 });
    for (int times = 2; has_every_decade && i + 1 < scale->count && times < 10; times++)
      draw_level (scale, figure, box, times * scale->ticks[i], edge, 0.6 * TICK_EMS * outwards);
  }
  gst_mc_figure_write (figure, name, edge + far * outwards, (box.top + box.bottom) / 2,
                       (GstMcLettering){ 1, 0.5, 0.5, box.bottom - box.top, .is_upright = TRUE });
}

void
gst_mc_scale_draw_under (GstMcScale *scale, const GstMcFigure *figure, GstMcBox box, const char *name)
{
  const double width = box.right - box.left;

  gst_mc_scale_tick (scale, width / (3.5 * figure->em));
  gst_mc_scale_tick (scale, width / fmax (3.5 * figure->em, longest_label (scale, figure) + 1.5 * figure->em));
  for (int i = 0; i < scale->count; i++) {
    const double half = figure->line / 2;
    const double place = gst_mc_scale_place (scale, scale->ticks[i], box.left - half, box.right + half);
    const double overhang = gst_mc_figure_measure (figure, scale->labels[i], GST_MC_SMALL) / 2;

    gst_mc_figure_colour (figure, GST_MC_INK);
    gst_mc_figure_fill (figure,
                        (GstMcBox){ place - half, box.bottom, place + half, box.bottom + TICK_EMS * figure->em });
    gst_mc_figure_write (figure, scale->labels[i], MIN (place, box.right + figure->em - overhang),
                         box.bottom + 0.7 * figure->em, (GstMcLettering){ .size = GST_MC_SMALL, .along = 0.5 });
  }
  gst_mc_figure_write (figure, name, box.left + width / 2, box.bottom + 2.1 * figure->em,
                       (GstMcLettering){ .size = 1, .along = 0.5, .most = width });
}
