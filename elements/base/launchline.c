#include "elements/base/launchline.h"
#include "elements/base/info.h"

typedef struct {
  GString *text;
  const char *shard;
  int pairs;
} Line;

/* The nearest that is ours or a source: it looks through stock elements and the edges of bins. */
static GstElement *
element_before (GstPad *pad)
{
  g_autoptr (GstPad) peer = pad != NULL ? gst_pad_get_peer (pad) : NULL;
  g_autoptr (GstObject) owner = peer != NULL ? gst_object_get_parent (GST_OBJECT (peer)) : NULL;

  if (owner == NULL || GST_IS_PAD (owner))
    return owner != NULL ? element_before (GST_PAD (owner)) : NULL;
  if (gst_mc_info_of (owner) != NULL)
    return GST_ELEMENT (g_steal_pointer (&owner));
  g_autoptr (GstIterator) inputs = gst_pad_iterate_internal_links (peer);
  g_auto (GValue) input = G_VALUE_INIT;

  if (inputs != NULL && gst_iterator_next (inputs, &input) == GST_ITERATOR_OK)
    return element_before (g_value_get_object (&input));
  return GST_ELEMENT (g_steal_pointer (&owner));
}

static GstElement *
feeder_of (GstElement *element, const char *pad_name)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, pad_name);
  return element_before (pad);
}

/* Text that is not plain is quoted twice: for gst-launch, and for the shell. */
static void
append_setting (const char *name, const char *value, gpointer data)
{
  Line *line = data;

  if (line->shard != NULL && g_str_equal (name, "shard"))
    value = line->shard;
  if (g_regex_match_simple ("^[-+.,/:%@\\w]+\\z", value, G_REGEX_RAW, 0)) {
    g_string_append_printf (line->text, " %s=%s", name, value);
    return;
  }
  g_autoptr (GString) escaped = g_string_new (value);
  g_string_replace (escaped, "\\", "\\\\", 0);
  g_string_replace (escaped, "\"", "\\\"", 0);
  g_autofree char *argument = g_strdup_printf ("%s=\"%s\"", name, escaped->str);
  g_autofree char *quoted = g_shell_quote (argument);
  g_string_append_printf (line->text, " %s", quoted);
}

/* A stock source of an array, and the caps that it came with. */
static void
append_feeder (Line *line, GstElement *source, GstElement *fed)
{
  const GstElementFactory *factory = gst_element_get_factory (source);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (fed, "array");
  g_autoptr (GstCaps) caps = pad != NULL ? gst_pad_get_current_caps (pad) : NULL;
  g_autofree char *form = caps != NULL ? gst_caps_to_string (caps) : NULL;
  g_autofree char *location = NULL;

  g_string_append_printf (line->text, " %s", factory != NULL ? GST_OBJECT_NAME (factory) : G_OBJECT_TYPE_NAME (source));
  if (GST_IS_URI_HANDLER (source) && g_object_class_find_property (G_OBJECT_GET_CLASS (source), "location") != NULL)
    g_object_get (source, "location", &location, NULL);
  if (location != NULL)
    append_setting ("location", location, line);
  if (form != NULL) {
    g_string_append (line->text, " ! capsfilter");
    append_setting ("caps", form, line);
  }
}

static void
append_chain (Line *line, GstElement *last)
{
  const GstMcInfo *info = gst_mc_info_of (last);
  g_autoptr (GstElement) other = feeder_of (last, "other");
  g_autoptr (GstElement) before = feeder_of (last, info->takes == 0 ? "array" : "sink");
  const int pair = other != NULL ? ++line->pairs : 0;
  /* Only a source of problems has no share of the work, and takes nothing but its GPU from shard=auto. */
  Line own = { line->text, info->gives == GST_MC_PROBLEM ? "auto" : line->shard, 0 };

  if (other != NULL && gst_mc_info_of (other) != NULL) {
    append_chain (line, other);
    g_string_append_printf (line->text, " ! pair%d.other", pair);
  }
  if (before != NULL && gst_mc_info_of (before) != NULL)
    append_chain (line, before);
  else if (before != NULL)
    append_feeder (line, before, last);
  g_string_append_printf (line->text, "%s %s", before != NULL ? " !" : "", info->name);
  if (other != NULL)
    g_string_append_printf (line->text, " name=pair%d", pair);
  gst_mc_settings_list_given (last, append_setting, &own);
}

char *
gst_mc_launch_line (GstElement *last, const char *shard)
{
  Line line = { g_string_new ("gst-launch-1.0"), shard, 0 };

  append_chain (&line, last);
  return g_string_free (line.text, FALSE);
}
