#include "elements/base/launchline.h"
#include "elements/base/info.h"

typedef struct {
  GString *text;
  const char *shard;
  int pairs;
} Line;

/* Looks through the edges of bins that are not ours. */
static GstElement *
element_before (GstPad *pad)
{
  g_autoptr (GstPad) peer = pad != NULL ? gst_pad_get_peer (pad) : NULL;
  g_autoptr (GstObject) owner = peer != NULL ? gst_object_get_parent (GST_OBJECT (peer)) : NULL;

  if (owner == NULL || GST_IS_PAD (owner))
    return owner != NULL ? element_before (GST_PAD (owner)) : NULL;
  if (!GST_IS_GHOST_PAD (peer) || gst_mc_info_of (owner) != NULL)
    return GST_ELEMENT (g_steal_pointer (&owner));
  g_autoptr (GstProxyPad) inner = gst_proxy_pad_get_internal (GST_PROXY_PAD (peer));
  return element_before (GST_PAD (inner));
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

static void
append_chain (Line *line, GstElement *last)
{
  const GstMcInfo *info = gst_mc_info_of (last);
  g_autoptr (GstElement) other = feeder_of (last, "other");
  g_autoptr (GstElement) before = feeder_of (last, info != NULL && info->takes == 0 ? "array" : "sink");
  const GstElementFactory *factory = gst_element_get_factory (last);
  const int pair = other != NULL ? ++line->pairs : 0;
  /* Only a source of problems has no share of the work, and takes nothing but its GPU from shard=auto. */
  Line own = { line->text, info != NULL && info->gives == GST_MC_PROBLEM ? "auto" : line->shard, 0 };

  if (other != NULL) {
    append_chain (line, other);
    g_string_append_printf (line->text, " ! pair%d.other", pair);
  }
  if (before != NULL)
    append_chain (line, before);
  if (info == NULL && before != NULL)
    return;
  g_string_append_printf (line->text, "%s %s", before != NULL ? " !" : "",
                          factory != NULL ? GST_OBJECT_NAME (factory) : G_OBJECT_TYPE_NAME (last));
  if (other != NULL)
    g_string_append_printf (line->text, " name=pair%d", pair);
  if (info != NULL)
    gst_mc_settings_list_given (last, append_setting, &own);
}

char *
gst_mc_launch_line (GstElement *last, const char *shard)
{
  Line line = { g_string_new ("gst-launch-1.0"), shard, 0 };

  append_chain (&line, last);
  return g_string_free (line.text, FALSE);
}
