#include "elements/base/bin.h"

G_DEFINE_ABSTRACT_TYPE (GstMcBin, gst_mc_bin, GST_TYPE_BIN)

static void
set_target (GstMcBin *bin, const char *name, GstElement *inner)
{
  g_autoptr (GstPad) ghost = gst_element_get_static_pad (GST_ELEMENT (bin), name);
  g_autoptr (GstPad) target = inner != NULL ? gst_element_get_static_pad (inner, name) : NULL;

  gst_ghost_pad_set_target (GST_GHOST_PAD (ghost), target);
}

static void
empty (GstMcBin *bin)
{
  set_target (bin, "sink", NULL);
  set_target (bin, "src", NULL);
  while (bin->children != NULL) {
    gst_element_set_state (bin->children->data, GST_STATE_NULL);
    gst_bin_remove (bin, bin->children->data);
  }
}

GstElement *
gst_mc_bin_append (GstMcBin *bin, const char *factory, GError **error)
{
  GstElement *previous = bin->children != NULL ? bin->children->data : NULL;
  GstElement *element = gst_element_factory_make (factory, factory);

  if (element == NULL) {
    g_set_error (error, MC_ERROR, MC_ERROR_SETTING, "the element %s is not installed", factory);
    return NULL;
  }
  gst_bin_add (bin, element);
  set_target (bin, "src", element);
  if (previous != NULL)
    gst_element_link (previous, element);
  else
    set_target (bin, "sink", element);
  return element;
}

static gboolean
pass_on (GstMcBin *bin, const char *name, GError **error)
{
  g_autofree char *text = NULL;

  g_object_get (bin, name, &text, NULL);
  for (const GList *child = bin->children; child != NULL; child = child->next) {
    if (g_object_class_find_property (G_OBJECT_GET_CLASS (child->data), name) != NULL) {
      g_object_set (child->data, name, text, NULL);
      return TRUE;
    }
  }
  return mc_fail (error, MC_ERROR_SETTING, "%s=%s: none of its steps uses that setting", name, text);
}

gboolean
gst_mc_bin_pass_on (GstMcBin *bin, const GstMcSetting *table, GError **error)
{
  for (const GstMcSetting *setting = table; setting->name != NULL; setting++)
    if (setting->kind == GST_MC_GROUP
            ? !gst_mc_bin_pass_on (bin, setting->members, error)
            : gst_mc_settings_given (bin, setting->name) && !pass_on (bin, setting->name, error))
      return FALSE;
  return TRUE;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange change)
{
  g_autoptr (GError) error = NULL;

  if (change == GST_STATE_CHANGE_READY_TO_PAUSED) {
    empty (GST_BIN (element));
    if (!gst_mc_start (element, &error)) {
      gst_mc_report (element, NULL, error);
      return GST_STATE_CHANGE_FAILURE;
    }
  }
  return GST_ELEMENT_CLASS (gst_mc_bin_parent_class)->change_state (element, change);
}

static void
constructed (GObject *object)
{
  GstElement *element = GST_ELEMENT (object);

  G_OBJECT_CLASS (gst_mc_bin_parent_class)->constructed (object);
  for (const GList *item = gst_element_get_pad_template_list (element); item != NULL; item = item->next)
    gst_element_add_pad (
        element, gst_ghost_pad_new_no_target_from_template (GST_PAD_TEMPLATE_NAME_TEMPLATE (item->data), item->data));
}

static void
gst_mc_bin_class_init (GstMcBinClass *class)
{
  G_OBJECT_CLASS (class)->constructed = constructed;
  GST_ELEMENT_CLASS (class)->change_state = change_state;
}

static void
gst_mc_bin_init (GstMcBin *bin G_GNUC_UNUSED)
{
}
