#include "elements/base/settings.h"

#include <math.h>

/* Hangs on a property's GParamSpec. */
typedef struct {
  const GstMcSetting *setting;
  gsize offset;
  GQuark typed;   /* the element's data that holds the text last set, */
  GQuark applied; /* and its copy that the running element reads */
} Slot;

static const Slot *
slot_of (GParamSpec *property)
{
  return g_param_spec_get_qdata (property, g_quark_from_static_string ("mc-slot"));
}

static char *
typed_text (gpointer element, const Slot *slot)
{
  GST_OBJECT_LOCK (element);
  const char *typed = g_object_get_qdata (element, slot->typed);
  char *text = g_strdup (typed != NULL ? typed : slot->setting->fallback);
  GST_OBJECT_UNLOCK (element);
  return text;
}

static void
set_property (GObject *element, guint id G_GNUC_UNUSED, const GValue *value, GParamSpec *property)
{
  char *text = G_VALUE_HOLDS_STRING (value) ? g_value_dup_string (value) : gst_value_serialize (value);

  GST_OBJECT_LOCK (element);
  g_object_set_qdata_full (element, slot_of (property)->typed, text, g_free);
  GST_OBJECT_UNLOCK (element);
}

static void
get_property (GObject *element, guint id G_GNUC_UNUSED, GValue *value, GParamSpec *property)
{
  g_autofree char *text = typed_text (element, slot_of (property));

  if (G_VALUE_HOLDS_STRING (value))
    g_value_set_string (value, text);
  else
    g_value_set_boolean (value, g_str_equal (text, "true"));
}

/* NULL where anything goes. */
static char *
allowed_values (const GstMcSetting *setting)
{
  if (setting->kind == GST_MC_COUNT)
    return g_strdup_printf ("a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT "%s", setting->least,
                            setting->most, setting->may_be_endless ? ", or inf" : "");
  if (setting->kind == GST_MC_REAL)
    return g_strdup_printf ("a number from %g to %g", setting->low, setting->high);
  if (setting->kind != GST_MC_CHOICE)
    return NULL;
  g_autofree char *list = g_strjoinv (", ", (char **) setting->choices);
  return g_strconcat ("one of ", list, NULL);
}

static GQuark
quark_for (const char *purpose, const GstMcSetting *setting)
{
  g_autofree char *name = g_strconcat (purpose, setting->name, NULL);
  return g_quark_from_string (name);
}

static void
install (GObjectClass *class, const GstMcSetting *setting, gsize offset)
{
  const GParamFlags flags = G_PARAM_READWRITE | GST_PARAM_MUTABLE_READY;
  const Slot slot = { setting, offset, quark_for ("mc-typed-", setting), quark_for ("mc-applied-", setting) };
  g_autofree char *allowed = allowed_values (setting);
  g_autofree char *blurb =
      allowed != NULL ? g_strdup_printf ("%s (%s)", setting->blurb, allowed) : g_strdup (setting->blurb);
  GParamSpec *property =
      setting->kind == GST_MC_FLAG
          ? g_param_spec_boolean (setting->name, setting->name, blurb, g_str_equal (setting->fallback, "true"), flags)
          : g_param_spec_string (setting->name, setting->name, blurb, setting->fallback, flags);

  g_param_spec_set_qdata_full (property, g_quark_from_static_string ("mc-slot"), g_memdup2 (&slot, sizeof slot),
                               g_free);
  /* The slot tells the properties apart, so the id need only be valid. */
  g_object_class_install_property (class, 1, property);
}

static void
install_table (GObjectClass *class, const GstMcSetting *table, gsize offset)
{
  for (const GstMcSetting *setting = table; setting != NULL && setting->name != NULL; setting++) {
    if (setting->kind == GST_MC_GROUP)
      install_table (class, setting->members, offset + setting->offset);
    else
      install (class, setting, offset + setting->offset);
  }
}

void
gst_mc_settings_install (GObjectClass *klass, const GstMcSetting *table)
{
  klass->set_property = set_property;
  klass->get_property = get_property;
  install_table (klass, table, 0);
}

gboolean
gst_mc_parse_real (const char *text, double *real)
{
  char *end = NULL;

  *real = g_ascii_strtod (text, &end);
  return end != text && *end == '\0';
}

/* Where a double would round it. */
static gboolean
parse_scientific (const char *text, guint64 *count)
{
  g_auto (GStrv) parts = g_regex_split_simple ("^\\+?(\\d+)\\.?(\\d*?)0*[eE]\\+?(\\d\\d?)$", text, G_REGEX_RAW, 0);
  const gssize zeros =
      g_strv_length (parts) > 3 ? g_ascii_strtoll (parts[3], NULL, 10) - (gssize) strlen (parts[2]) : -1;

  if (zeros < 0)
    return FALSE;
  g_autofree char *padding = g_strnfill (zeros, '0');
  g_autofree char *digits = g_strconcat (parts[1], parts[2], padding, NULL);
  return g_ascii_string_to_unsigned (digits, 10, 0, G_MAXUINT64, count, NULL);
}

gboolean
gst_mc_parse_count (const char *text, guint64 *count)
{
  double value = 0;

  if (g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, count, NULL))
    return TRUE;
  if (!gst_mc_parse_real (text, &value) || !(value >= 0 && value < 0x1p64) || value != floor (value))
    return FALSE;
  *count = (guint64) value;
  return value < 0x1p53 || parse_scientific (text, count);
}

GStrv
gst_mc_split_list (const char *text)
{
  g_autofree char *bare = g_strstrip (g_strdelimit (g_utf8_make_valid (text, -1), "[]()|<>", ' '));
  return g_regex_split_simple ("\\s*[,:]\\s*|\\s+", bare, 0, 0);
}

static gboolean
is_endless (const GstMcSetting *setting, const char *text)
{
  return setting->may_be_endless && text != NULL && g_ascii_strcasecmp (text, "inf") == 0;
}

/* Stores the value of a text that is allowed. */
static gboolean
parse (const GstMcSetting *setting, const char *text, gpointer value)
{
  switch (setting->kind) {
  case GST_MC_COUNT:
    *(guint64 *) value = text != NULL ? setting->most : setting->least;
    return (text == NULL || is_endless (setting, text) || gst_mc_parse_count (text, value))
           && *(guint64 *) value >= setting->least && *(guint64 *) value <= setting->most;
  case GST_MC_REAL:
    return gst_mc_parse_real (text, value) && *(double *) value >= setting->low && *(double *) value <= setting->high;
  case GST_MC_CHOICE:
    *(int *) value = -1;
    for (int i = 0; text != NULL && setting->choices[i] != NULL; i++)
      if (g_ascii_strcasecmp (text, setting->choices[i]) == 0)
        *(int *) value = i;
    return text == NULL || *(int *) value >= 0;
  case GST_MC_FLAG:
    *(gboolean *) value = g_str_equal (text, "true");
    return TRUE;
  default:
    *(const char **) value = text;
    return TRUE;
  }
}

/* Ends in NULL. */
static const Slot **
slots_of (gpointer element)
{
  guint count = 0;
  g_autofree GParamSpec **properties = g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &count);
  const Slot **slots = g_new0 (const Slot *, count + 1);

  for (guint i = 0, found = 0; i < count; i++)
    if (slot_of (properties[i]) != NULL)
      slots[found++] = slot_of (properties[i]);
  return slots;
}

gboolean
gst_mc_settings_apply (gpointer element, GError **error)
{
  g_autofree const Slot **slots = slots_of (element);

  for (const Slot **slot = slots; *slot != NULL; slot++) {
    const GstMcSetting *setting = (*slot)->setting;
    char *text = typed_text (element, *slot);

    g_object_set_qdata_full (element, (*slot)->applied, text, g_free);
    if (!parse (setting, text, (char *) element + (*slot)->offset)) {
      g_autofree char *allowed = allowed_values (setting);
      return mc_fail (error, MC_ERROR_SETTING, "%s=%s: must be %s", setting->name, text, allowed);
    }
  }
  return TRUE;
}

gboolean
gst_mc_settings_check_required (gpointer element, GError **error)
{
  g_autofree const Slot **slots = slots_of (element);

  for (const Slot **slot = slots; *slot != NULL; slot++)
    if ((*slot)->setting->is_required && g_object_get_qdata (element, (*slot)->applied) == NULL)
      return mc_fail (error, MC_ERROR_SETTING, "%s is not set", (*slot)->setting->name);
  return TRUE;
}

gboolean
gst_mc_settings_only_for (gpointer element, const char *name, gboolean applies, const char *where, GError **error)
{
  return applies || !gst_mc_settings_given (element, name)
         || mc_fail (error, MC_ERROR_SETTING, "%s is only for %s", name, where);
}

const GstMcSetting *
gst_mc_settings_find (gpointer element, const char *name)
{
  return slot_of (g_object_class_find_property (G_OBJECT_GET_CLASS (element), name))->setting;
}

gboolean
gst_mc_settings_given (gpointer element, const char *name)
{
  GParamSpec *property = g_object_class_find_property (G_OBJECT_GET_CLASS (element), name);
  return property != NULL && slot_of (property) != NULL
         && g_object_get_qdata (element, slot_of (property)->typed) != NULL;
}

void
gst_mc_settings_list_given (gpointer element, void (*take) (const char *name, const char *text, gpointer data),
                            gpointer data)
{
  g_autofree const Slot **slots = slots_of (element);

  for (const Slot **slot = slots; *slot != NULL; slot++) {
    const char *text = g_object_get_qdata (element, (*slot)->applied);
    if (text != NULL && gst_mc_settings_given (element, (*slot)->setting->name))
      take ((*slot)->setting->name, text, data);
  }
}

gboolean
gst_mc_settings_are_endless (gpointer element)
{
  g_autofree const Slot **slots = slots_of (element);

  for (const Slot **slot = slots; *slot != NULL; slot++)
    if (is_endless ((*slot)->setting, g_object_get_qdata (element, (*slot)->applied)))
      return TRUE;
  return FALSE;
}

void
gst_mc_settings_record (gpointer element, const char *prefix, GstMcWhich which, GstMcSchema *schema)
{
  g_autofree const Slot **slots = slots_of (element);

  for (const Slot **slot = slots; *slot != NULL; slot++) {
    const GstMcSetting *setting = (*slot)->setting;
    gconstpointer value = (const char *) element + (*slot)->offset;
    g_autofree char *fact = g_strconcat (prefix, ".", setting->name, NULL);

    if ((which == GST_MC_GIVEN_SETTINGS && !gst_mc_settings_given (element, setting->name))
        || (which == GST_MC_JOB_SETTINGS && setting->is_incidental))
      continue;
    if (setting->kind == GST_MC_COUNT)
      gst_mc_schema_set_count (schema, fact, *(const guint64 *) value);
    else if (setting->kind == GST_MC_REAL)
      gst_mc_schema_set_real (schema, fact, *(const double *) value);
    else if (setting->kind == GST_MC_FLAG)
      gst_structure_set (schema->facts, fact, G_TYPE_BOOLEAN, *(const gboolean *) value, NULL);
    else if (setting->kind == GST_MC_CHOICE && *(const int *) value >= 0)
      gst_mc_schema_set_text (schema, fact, setting->choices[*(const int *) value]);
    else if (setting->kind == GST_MC_TEXT && *(const char *const *) value != NULL)
      gst_mc_schema_set_text (schema, fact, *(const char *const *) value);
  }
}
