/* Pairs as a square of coloured cells, with a colour bar. */
#include "elements/plot/chart.h"
#include "elements/plot/numbers.h"
#include "elements/plot/scale.h"
#include "kernels/histogram/pairs.h"

#include <math.h>

/* For a cell whose value has no place on the scale. */
#define BLANK_COLOUR 0xd0d0d0
#define BAR_GAP_EMS 1.2
#define BAR_EMS 1.2
/* What the two scales are expected to need. */
#define SCALES_EMS 14

typedef struct {
  gsize modes, side; /* `side` is in cells */
  double *cells;     /* the lower triangle */
  double low, high;  /* `low` is the least above 0 */
  double largest_error;
  gboolean has_zeros;
} Map;

/* Each is lighter than the last, so the map also reads in grey. */
static guint32
colour_at (double share)
{
  static const guint32 stops[] = { 0x14123c, 0x2b3f8c, 0x1f78a4, 0x2fae96, 0x9cd662, 0xfdf3a0 };
  const int last = G_N_ELEMENTS (stops) - 1;
  const int stop = MIN ((int) (share * last), last - 1);
  const double onwards = share * last - stop;
  guint32 colour = 0;

  for (int shift = 0; shift < 24; shift += 8)
    colour |=
        (guint32) lround ((1 - onwards) * (stops[stop] >> shift & 0xff) + onwards * (stops[stop + 1] >> shift & 0xff))
        << shift;
  return colour;
}

/* Pairs that share a cell leave their largest value there. */
static void
fill_cells (Map *map, const GstMcHistogram *histogram)
{
  const gsize count = map->side * (map->side + 1) / 2;

  map->cells = g_new (double, count);
  for (gsize cell = 0; cell < count; cell++)
    map->cells[cell] = NAN;
  for (gsize row = 0; row < map->modes; row++) {
    for (gsize column = 0; column <= row; column++) {
      const McEstimate estimate = gst_mc_histogram_at (histogram, mc_pair_bin (row, column));
      double *cell = &map->cells[mc_pair_bin (row * map->side / map->modes, column * map->side / map->modes)];

      *cell = fmax (*cell, estimate.value);
      map->largest_error = fmax (map->largest_error, estimate.error);
    }
  }
  map->low = INFINITY;
  for (gsize cell = 0; cell < count; cell++) {
    map->low = map->cells[cell] > 0 ? fmin (map->low, map->cells[cell]) : map->low;
    map->has_zeros |= map->cells[cell] == 0;
    map->high = fmax (map->high, map->cells[cell]);
  }
}

static void
note_map (const Map *map, gboolean is_log, GstMcFigure *figure)
{
  if (map->side < map->modes)
    gst_mc_figure_note (figure, "Where several pairs share a place, only the largest is shown.");
  if (is_log && map->has_zeros)
    gst_mc_figure_note (figure, "Grey is 0.");
  if (isnan (map->cells[0])) {
    gst_mc_figure_note (figure, "No bin has a finite value.");
  } else if (isinf (map->largest_error)) {
    gst_mc_figure_note (figure, "The errors are infinite.");
  } else if (map->largest_error > 0) {
    g_autofree char *error = gst_mc_number_text (map->largest_error, (int) floor (log10 (map->largest_error)) - 1,
                                                 gst_mc_number_exponent (map->largest_error));
    gst_mc_figure_note (figure, "The largest standard error is %s.", error);
  }
}

/* Straight into the page's pixels, with row 0 at the bottom. */
static void
paint_cells (const Map *map, const GstMcScale *colours, const GstMcFigure *figure, GstMcBox box)
{
  cairo_surface_t *page = cairo_get_target (figure->cairo);
  const gsize pixels = (gsize) (box.right - box.left);
  const gsize count = map->side * (map->side + 1) / 2;
  g_autofree guint32 *paints = g_new (guint32, count);
  g_autofree gsize *cell_of = g_new (gsize, pixels);

  for (gsize cell = 0; cell < count; cell++)
    paints[cell] = isnan (map->cells[cell]) || (colours->is_log && map->cells[cell] <= 0)
                       ? BLANK_COLOUR
                       : colour_at (gst_mc_scale_place (colours, map->cells[cell], 0, 1));
  for (gsize pixel = 0; pixel < pixels; pixel++)
    cell_of[pixel] = (2 * pixel + 1) * map->side / (2 * pixels);
  cairo_surface_flush (page);
  for (gsize row = 0; row < pixels; row++) {
    guint32 *line = (guint32 *) (cairo_image_surface_get_data (page)
                                 + ((gsize) box.bottom - 1 - row) * cairo_image_surface_get_stride (page));
    for (gsize column = 0; column < pixels; column++)
      line[(gsize) box.left + column] = paints[mc_pair_bin (cell_of[row], cell_of[column])];
  }
  cairo_surface_mark_dirty (page);
}

static void
draw_colour_bar (const GstMcScale *colours, const GstMcFigure *figure, GstMcBox square, const char *name)
{
  const double left = round (square.right + BAR_GAP_EMS * figure->em);
  const GstMcBox bar = { left, square.top, round (left + BAR_EMS * figure->em), square.bottom };
  const int rows = (int) (bar.bottom - bar.top);

  for (int row = 0; row < rows; row++) {
    gst_mc_figure_colour (figure, colour_at ((row + 0.5) / rows));
    gst_mc_figure_fill (figure, (GstMcBox){ bar.left, bar.bottom - row - 1, bar.right, bar.bottom - row });
  }
  gst_mc_figure_frame (figure, bar);
  gst_mc_scale_draw_beside (colours, figure, bar, TRUE, name);
}

static double
largest_side (const GstMcFigure *figure)
{
  const GstMcBox *room = &figure->room;
  return floor (MIN (room->right - room->left - SCALES_EMS * figure->em,
                     room->bottom - room->top - GST_MC_EMS_UNDER * figure->em));
}

void
gst_mc_draw_heat_map (GstMcFigure *figure, const GstMcChart *chart)
{
  const GstMcBox *room = &figure->room;
  Map map = { .modes = gst_mc_schema_count (chart->schema, "modes") };

  /* The notes have yet to take their room. */
  map.side = MIN (map.modes, (gsize) (largest_side (figure) - 4 * figure->em));
  fill_cells (&map, chart->histogram);
  note_map (&map, chart->is_log, figure);
  GstMcScale modes = gst_mc_scale_new (-0.5, (double) map.modes - 0.5, FALSE, TRUE);
  GstMcScale colours = gst_mc_scale_new (chart->is_log ? map.low : 0, map.high, chart->is_log, FALSE);
  gst_mc_figure_foot (figure);

  const double side = largest_side (figure);
  gst_mc_scale_tick (&modes, side / (3.5 * figure->em));
  gst_mc_scale_tick (&colours, side / (2.5 * figure->em));
  const double before = gst_mc_scale_room_beside (&modes, figure);
  const double after = (BAR_GAP_EMS + BAR_EMS) * figure->em + gst_mc_scale_room_beside (&colours, figure);
  const double left = round ((room->left + room->right + before - side - after) / 2);
  const GstMcBox square = { left, round (room->top), left + side, round (room->top) + side };

  if (cairo_status (figure->cairo) == CAIRO_STATUS_SUCCESS)
    paint_cells (&map, &colours, figure, square);
  g_free (map.cells);
  gst_mc_figure_frame (figure, square);
  gst_mc_scale_draw_beside (&modes, figure, square, FALSE, chart->captions->y_name);
  gst_mc_scale_draw_under (&modes, figure, square, chart->captions->x_name);
  draw_colour_bar (&colours, figure, square, chart->captions->colour_name);
}
