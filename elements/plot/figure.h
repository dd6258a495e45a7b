/* The page that a chart is drawn on, in pixels, with its text. */
#pragma once

#include <cairo.h>
#include <glib.h>

G_BEGIN_DECLS

typedef struct {
  double left, top, right, bottom;
} GstMcBox;

typedef struct {
  cairo_t *cairo;
  double em, line; /* the size of ordinary text, and the width of a line */
  GstMcBox room;   /* what is still free; in the end, the inside of the axes */
  GString *notes;  /* what a reader must know about the chart */
} GstMcFigure;

/* Colours are 0xRRGGBB. */
#define GST_MC_INK 0x1a1a1a
#define GST_MC_FAINT_INK 0x595959
/* The size of labels and notes, in ems. */
#define GST_MC_SMALL 0.85

typedef struct {
  double size;          /* in ems */
  double along, across; /* where the anchor is: from the text's start (0) to its end (1), and its top to its foot */
  double most;          /* pixels; longer text is made smaller, and then cut. 0 for no limit */
  gboolean is_upright;  /* it reads upwards */
  gboolean is_faint;
} GstMcLettering;

/* A blank page. A failure shows in cairo_status. */
void gst_mc_figure_init (GstMcFigure *figure, int width, int height);
void gst_mc_figure_clear (GstMcFigure *figure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstMcFigure, gst_mc_figure_clear)

void gst_mc_figure_colour (const GstMcFigure *figure, guint32 colour);

/* Fills whole pixels, at least one each way. */
void gst_mc_figure_fill (const GstMcFigure *figure, GstMcBox box);

/* A line just outside the box. */
void gst_mc_figure_frame (const GstMcFigure *figure, GstMcBox box);

double gst_mc_figure_measure (const GstMcFigure *figure, const char *text, double size);
void gst_mc_figure_write (const GstMcFigure *figure, const char *text, double x, double y, GstMcLettering style);

/* Takes its room from the top. */
void gst_mc_figure_head (GstMcFigure *figure, const char *title, const char *subtitle);

void gst_mc_figure_note (GstMcFigure *figure, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Writes the notes, in room from the bottom. */
void gst_mc_figure_foot (GstMcFigure *figure);

G_END_DECLS
