/* histplot: draws a histogram, with its errors, as a video frame.
 *
 *   gst-launch-1.0 unitarysrc ! bmctefused p=6 ! histplot ! pngenc ! filesink location=modes.png
 */
#include "elements/plot/chart.h"
#include "elements/plot/elements.h"

#define LEAST_WIDTH 160
#define MOST_PIXELS 8192

typedef struct {
  GstMcViewer viewer;
  guint64 width, height;
  const char *title, *x_name, *y_name;
  gboolean is_log;
  GstMcCaptions captions;
} Plotter;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("width", GST_MC_COUNT, Plotter, width, "960", "Pixels across; unset, a heat map takes fewer",
                  .least = LEAST_WIDTH, .most = MOST_PIXELS),
  GST_MC_SETTING ("height", GST_MC_COUNT, Plotter, height, "600", "Pixels down; text and lines grow with the frame",
                  .least = 120, .most = MOST_PIXELS),
  GST_MC_SETTING ("title", GST_MC_TEXT, Plotter, title, NULL, "Plain text above the chart; unset, it suits the bins"),
  GST_MC_SETTING ("x-label", GST_MC_TEXT, Plotter, x_name, NULL, "The name of the horizontal axis, likewise"),
  GST_MC_SETTING ("y-label", GST_MC_TEXT, Plotter, y_name, NULL, "The name of the vertical axis, likewise"),
  GST_MC_SETTING ("log", GST_MC_FLAG, Plotter, is_log, "false", "Puts heights or colours on a logarithmic scale"),
  GST_MC_LIVE_SETTING,
  {},
};

/* RGB, which both pngenc and jpegenc take. Its rows are padded to 4 bytes. */
static GstBuffer *
frame_of (cairo_surface_t *page)
{
  const gsize width = cairo_image_surface_get_width (page);
  const gsize height = cairo_image_surface_get_height (page);
  const gsize stride = GST_ROUND_UP_4 (3 * width);
  guint8 *frame = g_malloc0_n (height, stride);

  cairo_surface_flush (page);
  for (gsize row = 0; row < height; row++) {
    const guint32 *from =
        (const guint32 *) (cairo_image_surface_get_data (page) + row * cairo_image_surface_get_stride (page));
    guint8 *bytes = frame + row * stride;

    for (gsize column = 0; column < width; column++) {
      bytes[3 * column] = from[column] >> 16;
      bytes[3 * column + 1] = from[column] >> 8;
      bytes[3 * column + 2] = from[column];
    }
  }
  return gst_buffer_new_wrapped (frame, height * stride);
}

static GstBuffer *
show (gpointer element, const GstMcView *view, GError **error)
{
  const Plotter *self = element;
  const GstMcChart chart = { &self->viewer.input, &view->histogram, &self->captions, self->is_log };
  g_autofree char *status = gst_mc_captions_status (chart.schema, view);
  g_auto (GstMcFigure) figure = {};

  gst_mc_figure_init (&figure, (int) self->width, (int) self->height);
  gst_mc_figure_head (&figure, self->captions.title, status);
  (gst_mc_bins_kind (chart.schema) == MC_BINS_PAIR ? gst_mc_draw_heat_map : gst_mc_draw_bars) (&figure, &chart);
  if (cairo_status (figure.cairo) == CAIRO_STATUS_SUCCESS)
    return frame_of (cairo_get_target (figure.cairo));
  g_set_error (error, MC_ERROR, MC_ERROR_OUTPUT, "cannot draw: %s",
               cairo_status_to_string (cairo_status (figure.cairo)));
  return NULL;
}

typedef struct {
  gboolean is_still; /* an encoder of single pictures has been passed */
  gboolean is_found;
} Search;

/* Looks for such an encoder before a filesink, through queues, tees and bins. */
static gboolean
find_still_file (GstPad *srcpad, gpointer data)
{
  Search *search = data;
  Search onwards = *search;
  g_autoptr (GstPad) peer = gst_pad_get_peer (srcpad);
  g_autoptr (GstElement) next = peer != NULL ? gst_pad_get_parent_element (peer) : NULL;
  const char *role = next != NULL ? gst_element_get_metadata (next, GST_ELEMENT_METADATA_KLASS) : NULL;

  if (role != NULL && (strstr (role, "Encoder") != NULL || strstr (role, "Muxer") != NULL))
    onwards.is_still = strstr (role, "Image") != NULL;
  onwards.is_found = onwards.is_still && next != NULL && g_str_equal (G_OBJECT_TYPE_NAME (next), "GstFileSink");
  if (peer != NULL && !onwards.is_found)
    gst_pad_forward (peer, find_still_file, &onwards);
  return search->is_found = onwards.is_found;
}

/* filesink would write picture after picture, and every program would show only the first. */
static gboolean
check_one_frame_in_file (const GstMcViewer *viewer, GError **error)
{
  const guint64 problems = gst_mc_schema_count (&viewer->input, "problems");
  const char *advice = "but an image file holds one; put multifilesink location=frame-%d.png in place of filesink";
  Search search = {};

  if (!find_still_file (viewer->srcpad, &search))
    return TRUE;
  if (viewer->is_live)
    return mc_fail (error, MC_ERROR_SETTING, "live=true gives many frames, %s", advice);
  return problems <= 1 || gst_mc_histogram_averages (&viewer->input)
         || mc_fail (error, MC_ERROR_SETTING,
                     "%" G_GUINT64_FORMAT " problems give a frame each, %s, or average them with over=problems",
                     problems, advice);
}

static void
override (char **caption, const char *given)
{
  if (given == NULL)
    return;
  g_free (*caption);
  *caption = g_strdup (given);
}

static gboolean
describe (gpointer element, GstMcSchema *histogram, GError **error)
{
  Plotter *self = element;
  GstMcViewer *viewer = &self->viewer;

  gst_mc_captions_clear (&self->captions);
  self->captions = gst_mc_captions_of (histogram);
  override (&self->captions.title, self->title);
  override (&self->captions.x_name, self->x_name);
  override (&self->captions.y_name, self->y_name);
  if (gst_mc_bins_kind (histogram) == MC_BINS_PAIR && !gst_mc_settings_given (self, "width"))
    self->width = CLAMP (self->height * 6 / 5, LEAST_WIDTH, MOST_PIXELS);
  viewer->show = show;
  viewer->is_slow = TRUE;
  viewer->caps = gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, "RGB", "width", G_TYPE_INT,
                                      (int) self->width, "height", G_TYPE_INT, (int) self->height, "framerate",
                                      GST_TYPE_FRACTION, 0, 1, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);

  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (viewer->srcpad, viewer->caps);
  if (gst_caps_is_empty (taken))
    return mc_fail (
        error, MC_ERROR_SETTING,
        "what follows does not take RGB frames of %d×%d; put videoconvert after it, or set width and height",
        (int) self->width, (int) self->height);
  return check_one_frame_in_file (viewer, error);
}

static void
stop (gpointer element)
{
  gst_mc_captions_clear (&((Plotter *) element)->captions);
}

const GstMcInfo gst_mc_histplot = {
  .name = "histplot",
  .summary = "Draws a histogram as video frames: bars with errors, or a heat map of pairs",
  .base = gst_mc_viewer_get_type,
  .size = sizeof (Plotter),
  .takes = GST_MC_HISTOGRAM,
  .gives = GST_MC_PICTURE,
  .settings = settings,
  .describe = describe,
  .stop = stop,
};
