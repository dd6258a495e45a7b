#include "elements/plot/figure.h"

#include <math.h>

/* The page is at least so many ems each way. */
#define EMS_WIDE 48.
#define EMS_HIGH 36.
#define CAPITAL_HEIGHT 0.73
#define SHRINKING_STEPS 5
#define MOST_CHARACTERS 400

void
gst_mc_figure_init (GstMcFigure *figure, int width, int height)
{
  cairo_surface_t *page = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  cairo_font_options_t *options = cairo_font_options_create ();
  const double size = MIN (width / EMS_WIDE, height / EMS_HIGH);

  *figure = (GstMcFigure){ cairo_create (page),
                           size,
                           MAX (1, round (size / 16)),
                           { size, size, width - 1.5 * size, height - 0.7 * size },
                           g_string_new (NULL) };
  cairo_surface_destroy (page);
  /* A screen's settings would put coloured fringes on a printed page. */
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_ON);
  cairo_set_font_options (figure->cairo, options);
  cairo_font_options_destroy (options);
  cairo_select_font_face (figure->cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  gst_mc_figure_colour (figure, 0xffffff);
  cairo_paint (figure->cairo);
}

void
gst_mc_figure_clear (GstMcFigure *figure)
{
  g_clear_pointer (&figure->cairo, cairo_destroy);
  if (figure->notes != NULL)
    g_string_free (g_steal_pointer (&figure->notes), TRUE);
}

void
gst_mc_figure_colour (const GstMcFigure *figure, guint32 colour)
{
  cairo_set_source_rgb (figure->cairo, (colour >> 16) / 255., (colour >> 8 & 0xff) / 255., (colour & 0xff) / 255.);
}

void
gst_mc_figure_fill (const GstMcFigure *figure, GstMcBox box)
{
  const double left = round (box.left);
  const double top = round (box.top);

  cairo_rectangle (figure->cairo, left, top, MAX (1, round (box.right) - left), MAX (1, round (box.bottom) - top));
  cairo_fill (figure->cairo);
}

void
gst_mc_figure_frame (const GstMcFigure *figure, GstMcBox box)
{
  const double line = figure->line;

  gst_mc_figure_colour (figure, GST_MC_INK);
  cairo_set_line_width (figure->cairo, line);
  cairo_rectangle (figure->cairo, box.left - line / 2, box.top - line / 2, box.right - box.left + line,
                   box.bottom - box.top + line);
  cairo_stroke (figure->cairo);
}

double
gst_mc_figure_measure (const GstMcFigure *figure, const char *text, double size)
{
  cairo_text_extents_t extents;

  cairo_set_font_size (figure->cairo, size * figure->em);
  cairo_text_extents (figure->cairo, text, &extents);
  return extents.x_advance;
}

/* One line that Cairo accepts, whatever was typed. */
static GString *
printable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *line = g_string_new (NULL);
  int count = 0;

  for (const char *next = valid; *next != '\0' && count < MOST_CHARACTERS; next = g_utf8_next_char (next), count++)
    g_string_append_unichar (line, g_unichar_isprint (g_utf8_get_char (next)) ? g_utf8_get_char (next) : ' ');
  return line;
}

/* Gives the size at which it then fits. */
static double
fit (const GstMcFigure *figure, GString *line, GstMcLettering style)
{
  for (int step = 0; step < SHRINKING_STEPS && gst_mc_figure_measure (figure, line->str, style.size) > style.most;
       step++)
    style.size *= 0.95;
  for (glong kept = g_utf8_strlen (line->str, -1) - 1;
       kept > 0 && gst_mc_figure_measure (figure, line->str, style.size) > style.most; kept--)
    g_string_append (g_string_truncate (line, g_utf8_offset_to_pointer (line->str, kept) - line->str), "…");
  return style.size;
}

void
gst_mc_figure_write (const GstMcFigure *figure, const char *text, double x, double y, GstMcLettering style)
{
  g_autoptr (GString) line = printable (text);

  if (style.most > 0)
    style.size = fit (figure, line, style);
  const double length = gst_mc_figure_measure (figure, line->str, style.size);
  cairo_save (figure->cairo);
  gst_mc_figure_colour (figure, style.is_faint ? GST_MC_FAINT_INK : GST_MC_INK);
  cairo_translate (figure->cairo, round (x), round (y));
  cairo_rotate (figure->cairo, style.is_upright ? -G_PI / 2 : 0);
  cairo_move_to (figure->cairo, round (-style.along * length),
                 round ((1 - style.across) * CAPITAL_HEIGHT * style.size * figure->em));
  cairo_show_text (figure->cairo, line->str);
  cairo_new_path (figure->cairo);
  cairo_restore (figure->cairo);
}

void
gst_mc_figure_head (GstMcFigure *figure, const char *title, const char *subtitle)
{
  GstMcBox *room = &figure->room;
  const double most = room->right - room->left;

  if (*title != '\0') {
    gst_mc_figure_write (figure, title, room->left, room->top, (GstMcLettering){ .size = 1.2, .most = most });
    room->top += 1.6 * figure->em;
  }
  gst_mc_figure_write (figure, subtitle, room->left, room->top,
                       (GstMcLettering){ .size = GST_MC_SMALL, .most = most, .is_faint = TRUE });
  room->top += 1.7 * figure->em;
}

void
gst_mc_figure_note (GstMcFigure *figure, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (figure->notes, format, arguments);
  va_end (arguments);
  g_string_append_c (figure->notes, '\n');
}

void
gst_mc_figure_foot (GstMcFigure *figure)
{
  g_auto (GStrv) notes = g_strsplit (g_strchomp (figure->notes->str), "\n", 0);
  GstMcBox *room = &figure->room;
  const GstMcLettering style = { .size = 0.75, .across = 1, .most = room->right - room->left, .is_faint = TRUE };

  for (guint i = g_strv_length (notes); i > 0; i--) {
    gst_mc_figure_write (figure, notes[i - 1], room->left, room->bottom, style);
    room->bottom -= 1.1 * figure->em;
  }
}
