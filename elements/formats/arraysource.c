#include "elements/formats/arraysource.h"
#include "elements/base/job.h"

#define MOST_AXES 3

G_DEFINE_ABSTRACT_TYPE (GstMcArraySource, gst_mc_array_source, gst_mc_creator_get_type ())

gboolean
gst_mc_array_source_is_fed (const GstMcArraySource *source)
{
  return source->pad != NULL && gst_pad_is_linked (source->pad);
}

gboolean
gst_mc_array_source_reads (const GstMcArraySource *source)
{
  return source->location != NULL || gst_mc_array_source_is_fed (source);
}

static gboolean
wait_for_end (GstMcArraySource *source, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (source));

  while (source->whole == NULL)
    if (!gst_mc_creator_wait (&source->creator, error))
      return FALSE;
  return TRUE;
}

/* Gives the rank, or −1. Typed caps have signed lengths. */
static int
read_shape (const GValue *lengths, guint64 shape[MOST_AXES])
{
  const int rank = lengths != NULL && GST_VALUE_HOLDS_ARRAY (lengths) ? (int) gst_value_array_get_size (lengths) : -1;

  for (int axis = 0; axis < MIN (rank, MOST_AXES); axis++) {
    g_autofree char *length = gst_value_serialize (gst_value_array_get_value (lengths, axis));
    if (length == NULL || !gst_mc_parse_count (length, &shape[axis]))
      return -1;
  }
  return rank;
}

static GstMcMatrixFile *
open_fed (GstMcArraySource *source, gboolean is_vector, GError **error)
{
  const GstStructure *form = source->caps != NULL ? gst_caps_get_structure (source->caps, 0) : NULL;
  const char *type = form != NULL ? gst_structure_get_string (form, "type") : NULL;
  guint64 shape[MOST_AXES] = {};
  const int rank = type != NULL ? read_shape (gst_structure_get_value (form, "shape"), shape) : -1;

  if (rank < 0) {
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT,
                 "is fed no array; that needs caps such as " GST_MC_ARRAY_TYPE ",type=complex128,shape=<4,4>");
    return NULL;
  }
  g_autofree char *digest = gst_mc_digest (g_bytes_get_data (source->whole, NULL), g_bytes_get_size (source->whole));
  g_autofree char *job =
      g_strdup_printf ("%s %s %d %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, digest, type, rank, shape[0], shape[1]);
  gst_mc_schema_set_text (&source->creator.stage.output, "job", job);
  return gst_mc_matrix_file_from_bytes (source->whole, type, rank, shape, is_vector, error);
}

GstMcMatrixFile *
gst_mc_array_source_open (GstMcArraySource *source, gboolean is_vector, GError **error)
{
  const gboolean is_fed = gst_mc_array_source_is_fed (source);

  if (is_fed && source->location == NULL && source->dataset == NULL)
    return wait_for_end (source, error) ? open_fed (source, is_vector, error) : NULL;
  if (!is_fed && source->location != NULL)
    return (is_vector ? gst_mc_vector_file_open : gst_mc_matrix_file_open) (source->location, source->dataset, error);
  g_set_error_literal (error, MC_ERROR, MC_ERROR_SETTING,
                       is_fed ? "is fed an array, so it takes no location or dataset" : "location is not set");
  return NULL;
}

static GstFlowReturn
chain (GstPad *pad G_GNUC_UNUSED, GstObject *parent, GstBuffer *buffer)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (parent));

  gst_adapter_push (((GstMcArraySource *) parent)->arrived, buffer);
  return GST_FLOW_OK;
}

/* The first caps hold for the whole array. */
static gboolean
take_event (GstPad *pad G_GNUC_UNUSED, GstObject *parent, GstEvent *taken)
{
  GstMcArraySource *source = (GstMcArraySource *) parent;
  g_autoptr (GstEvent) event = taken;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (source));
  const gsize bytes = gst_adapter_available (source->arrived);
  GstCaps *caps = NULL;

  if (source->whole != NULL)
    return TRUE;
  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    gst_event_parse_caps (event, &caps);
    if (bytes > 0)
      return source->caps != NULL && gst_caps_is_equal (caps, source->caps);
    gst_caps_replace (&source->caps, caps);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP) {
    gst_adapter_clear (source->arrived);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_EOS) {
    source->whole =
        bytes > 0 ? g_bytes_new_take (gst_adapter_take (source->arrived, bytes), bytes) : g_bytes_new ("", 0);
    g_cond_broadcast (&source->creator.fed);
  }
  return TRUE;
}

static gboolean
answer (GstPad *pad, GstObject *parent, GstQuery *query)
{
  return (GST_QUERY_TYPE (query) == GST_QUERY_CAPS || GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS)
         && gst_pad_query_default (pad, parent, query);
}

static GstPad *
request_pad (GstElement *element, GstPadTemplate *template G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
             const GstCaps *caps G_GNUC_UNUSED)
{
  GstMcArraySource *source = (GstMcArraySource *) element;

  if (source->pad != NULL)
    return NULL;
  source->pad = gst_mc_add_input (source, "array", chain, take_event, answer);
  return source->pad;
}

static void
release_pad (GstElement *element, GstPad *pad)
{
  ((GstMcArraySource *) element)->pad = NULL;
  gst_element_remove_pad (element, pad);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange change)
{
  GstMcArraySource *source = (GstMcArraySource *) element;
  const GstStateChangeReturn result =
      GST_ELEMENT_CLASS (gst_mc_array_source_parent_class)->change_state (element, change);

  if (change == GST_STATE_CHANGE_PAUSED_TO_READY) {
    g_clear_pointer (&source->file, gst_mc_matrix_file_free);
    gst_clear_caps (&source->caps);
    gst_adapter_clear (source->arrived);
    g_clear_pointer (&source->whole, g_bytes_unref);
  }
  return result;
}

static void
finalize (GObject *object)
{
  g_object_unref (((GstMcArraySource *) object)->arrived);
  G_OBJECT_CLASS (gst_mc_array_source_parent_class)->finalize (object);
}

static void
gst_mc_array_source_class_init (GstMcArraySourceClass *class)
{
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple (GST_MC_ARRAY_TYPE);

  G_OBJECT_CLASS (class)->finalize = finalize;
  class->change_state = change_state;
  class->request_new_pad = request_pad;
  class->release_pad = release_pad;
  gst_element_class_add_pad_template (class, gst_pad_template_new ("array", GST_PAD_SINK, GST_PAD_REQUEST, caps));
}

static void
gst_mc_array_source_init (GstMcArraySource *source)
{
  source->arrived = gst_adapter_new ();
}
