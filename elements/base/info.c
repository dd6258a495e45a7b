#include "elements/base/info.h"

static GQuark
info_quark (void)
{
  return g_quark_from_static_string ("mc-info");
}

const GstMcInfo *
gst_mc_info_of (gpointer element)
{
  return g_type_get_qdata (G_OBJECT_TYPE (element), info_quark ());
}

static void
add_template (GstElementClass *class, const char *name, GstPadDirection direction, GstMcKind kinds)
{
  g_autoptr (GstCaps) caps = gst_mc_kinds_to_caps (kinds);
  gst_element_class_add_pad_template (class, gst_pad_template_new (name, direction, GST_PAD_ALWAYS, caps));
}

static void
class_init (gpointer class, gpointer data)
{
  const GstMcInfo *info = data;
  const char *role = info->gives == 0 ? "Sink/MonteCarlo" : "Filter/MonteCarlo";

  gst_element_class_set_metadata (class, info->name, info->takes == 0 ? "Source/MonteCarlo" : role, info->summary,
                                  "The gst-montecarlo developers");
  /* Every kind links, so that the wrong one gets an explanation instead of "could not link". */
  if (info->takes != 0)
    add_template (class, "sink", GST_PAD_SINK, GST_MC_ANY_KIND);
  if (info->gives != 0)
    add_template (class, "src", GST_PAD_SRC, info->gives);
  gst_mc_settings_install (class, info->settings);
}

static GType
define_type (const GstMcInfo *info)
{
  g_autofree char *name = g_strdup_printf ("GstMc%c%s", g_ascii_toupper (info->name[0]), info->name + 1);
  GTypeQuery base;

  g_type_query (info->base (), &base);
  const GTypeInfo definition = { .class_size = base.class_size,
                                 .class_init = class_init,
                                 .class_data = info,
                                 .instance_size = MAX (info->size, base.instance_size) };
  const GType type = g_type_register_static (base.type, name, &definition, 0);
  g_type_set_qdata (type, info_quark (), (gpointer) info);
  return type;
}

gboolean
gst_mc_register (GstPlugin *plugin, const GstMcInfo *const *elements)
{
  for (; *elements != NULL; elements++)
    if (!gst_element_register (plugin, (*elements)->name, GST_RANK_NONE, define_type (*elements)))
      return FALSE;
  return TRUE;
}

GstPad *
gst_mc_add_output (gpointer element)
{
  GstPad *pad = gst_pad_new_from_template (gst_element_get_pad_template (element, "src"), "src");

  gst_pad_use_fixed_caps (pad);
  gst_element_add_pad (element, pad);
  return pad;
}

GstPad *
gst_mc_add_input (gpointer element, const char *name, GstPadChainFunction chain, GstPadEventFunction event,
                  GstPadQueryFunction query)
{
  GstPad *pad = gst_pad_new_from_template (gst_element_get_pad_template (element, name), name);

  GST_PAD_SET_ACCEPT_TEMPLATE (pad);
  gst_pad_set_chain_function (pad, chain);
  gst_pad_set_event_function (pad, event);
  gst_pad_set_query_function (pad, query);
  gst_element_add_pad (element, pad);
  return pad;
}

gboolean
gst_mc_start (gpointer element, GError **error)
{
  const GstMcInfo *info = gst_mc_info_of (element);
  g_autoptr (GstPad) input = gst_element_get_static_pad (element, "sink");
  g_autoptr (GstPad) output = gst_element_get_static_pad (element, "src");

  if (!gst_mc_settings_apply (element, error))
    return FALSE;
  if (input != NULL && !gst_pad_is_linked (input))
    return mc_fail (error, MC_ERROR_SETTING, "nothing feeds it; a pipeline begins with a source such as unitarysrc");
  if (output != NULL && !gst_pad_is_linked (output))
    return mc_fail (error, MC_ERROR_SETTING,
                    "its output goes nowhere; a pipeline ends in a sink such as histsink or h5sink");
  return gst_mc_settings_check_required (element, error) && (info->start == NULL || info->start (element, error));
}

void
gst_mc_report (gpointer element, GstMcRun *run, const GError *error)
{
  static const GstResourceError codes[] = {
    [MC_ERROR_SETTING] = GST_RESOURCE_ERROR_SETTINGS,  [MC_ERROR_INPUT] = GST_RESOURCE_ERROR_READ,
    [MC_ERROR_OUTPUT] = GST_RESOURCE_ERROR_WRITE,      [MC_ERROR_DEVICE] = GST_RESOURCE_ERROR_FAILED,
    [MC_ERROR_INTERRUPTED] = GST_RESOURCE_ERROR_CLOSE,
  };
  g_autofree char *message = g_utf8_make_valid (error->message, -1);

  if (!gst_mc_run_fail (run))
    return;
  g_autoptr (GError) posted =
      g_error_new (GST_RESOURCE_ERROR, error->domain == MC_ERROR ? codes[error->code] : GST_RESOURCE_ERROR_FAILED,
                   "%s: %s", gst_mc_info_of (element)->name, message);
  gst_element_post_message (element, gst_message_new_error (element, posted, NULL));
}

void
gst_mc_report_new (gpointer element, GstMcRun *run, McError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autoptr (GError) error = g_error_new_valist (MC_ERROR, code, format, arguments);
  va_end (arguments);
  gst_mc_report (element, run, error);
}

void
gst_mc_warn (gpointer element, const char *message)
{
  g_autoptr (GError) posted =
      g_error_new (GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "%s: %s", gst_mc_info_of (element)->name, message);
  gst_element_post_message (element, gst_message_new_warning (element, posted, NULL));
}

/* gst-launch prints only the details. */
void
gst_mc_inform (gpointer element, const char *message)
{
  g_autofree char *valid = g_utf8_make_valid (message, -1);
  g_autoptr (GError) posted = g_error_new_literal (GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, valid);

  gst_element_post_message (element, gst_message_new_info (element, posted, valid));
}

GstMcTable *
gst_mc_expect_table (GstBuffer *buffer, const GstMcSchema *schema, GError **error)
{
  GstMcTable *table = gst_mc_table_of (buffer);

  if (table != NULL && schema->facts != NULL && table->count == schema->count)
    return table;
  g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "is given plain bytes, not the output of a Monte Carlo element");
  return NULL;
}
