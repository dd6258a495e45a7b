/* An element's settings, declared once in a table that gives the properties, their checks and their record.
 *
 * Every property but a flag is a string, because GObject answers a number out of range with a warning and carries on
 * with the default. The text is checked when the element starts, and its value lands in the element's struct. */
#pragma once

#include "elements/base/schema.h"

G_BEGIN_DECLS

typedef enum {
  GST_MC_COUNT,  /* guint64, typed as 1000000 or 1e6; `least` if unset */
  GST_MC_REAL,   /* double, from `low` to `high` */
  GST_MC_CHOICE, /* int: the place among `choices`, or −1 if unset */
  GST_MC_FLAG,   /* gboolean */
  GST_MC_TEXT,   /* const char *, or NULL if unset */
  GST_MC_GROUP   /* a struct described by `members` */
} GstMcSettingKind;

/* A table ends with an empty entry. */
typedef struct GstMcSetting {
  const char *name;
  GstMcSettingKind kind;
  gsize offset;
  const char *fallback; /* the default, as it would be typed */
  const char *blurb;
  guint64 least, most;
  gboolean may_be_endless; /* a count that may be typed as inf, which gives `most` */
  gboolean names_file;     /* a text that may: the file's contents then decide the result, not its name */
  gboolean is_required;    /* the element does not start without it */
  gboolean is_incidental;  /* it says where or how the work is done, so a job stays the same without it */
  double low, high;
  const char *const *choices;
  const struct GstMcSetting *members;
} GstMcSetting;

/* Table entries. `member` is the field of the struct `type` that receives the value. */
#define GST_MC_SETTING(name_, kind_, type, member, fallback_, blurb_, ...)                                             \
  { .name = (name_),                                                                                                   \
    .kind = (kind_),                                                                                                   \
    .offset = offsetof (type, member),                                                                                 \
    .fallback = (fallback_),                                                                                           \
    .blurb = (blurb_),                                                                                                 \
    __VA_ARGS__ }
#define GST_MC_SETTINGS(type, member, table)                                                                           \
  GST_MC_SETTING (#member, GST_MC_GROUP, type, member, NULL, NULL, .members = (table))
#define GST_MC_SEED_SETTING(type)                                                                                      \
  GST_MC_SETTING ("seed", GST_MC_COUNT, type, seed, "0", "Decides every random draw", .most = G_MAXUINT64)

void gst_mc_settings_install (GObjectClass *klass, const GstMcSetting *table);

/* Checks every setting and stores its value. */
gboolean gst_mc_settings_apply (gpointer element, GError **error);

/* Fails for a required setting that is not given. */
gboolean gst_mc_settings_check_required (gpointer element, GError **error);

/* Fails for a setting that is given where it does not apply, with "NAME is only for WHERE". */
gboolean gst_mc_settings_only_for (gpointer element, const char *name, gboolean applies, const char *where,
                                   GError **error);

/* Whether the user set it, as against leaving the default. */
gboolean gst_mc_settings_given (gpointer element, const char *name);

/* Whether some count of its is inf. */
gboolean gst_mc_settings_are_endless (gpointer element);

typedef enum {
  GST_MC_ALL_SETTINGS,
  GST_MC_GIVEN_SETTINGS,
  GST_MC_JOB_SETTINGS /* all but the incidental */
} GstMcWhich;

/* Adds the stored values to the facts, each as PREFIX.SETTING. */
void gst_mc_settings_record (gpointer element, const char *prefix, GstMcWhich which, GstMcSchema *schema);

/* Calls back with the name of each setting that the user set, and its text as it was when the element started. */
void gst_mc_settings_list_given (gpointer element, void (*take) (const char *name, const char *text, gpointer data),
                                 gpointer data);

/* The entry behind a property. */
const GstMcSetting *gst_mc_settings_find (gpointer element, const char *name);

/* Read numbers as settings do. */
gboolean gst_mc_parse_real (const char *text, double *real);
gboolean gst_mc_parse_count (const char *text, guint64 *count);

/* Splits a list typed with commas, colons or blanks, in brackets or without. An empty place gives an empty item. */
GStrv gst_mc_split_list (const char *text);

G_END_DECLS
