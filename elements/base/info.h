/* An element is one constant GstMcInfo. Registering it makes the GObject type, the pad templates and the properties. */
#pragma once

#include "elements/base/run.h"
#include "elements/base/settings.h"
#include "elements/base/table.h"

G_BEGIN_DECLS

/* Hooks receive the element's own struct, which begins with that of its base class. All may be NULL. */
typedef struct {
  const char *name;
  const char *summary;
  GType (*base) (void);
  gsize size;             /* of the struct; 0 if it adds nothing to the base's */
  GstMcKind takes, gives; /* 0 for a source and for a sink */
  const GstMcSetting *settings;
  gboolean adds_columns; /* its `process` does, in place of the base class */

  /* The settings have their values. */
  gboolean (*start) (gpointer element, GError **error);
  /* Checks what arrives, and adds what the element gives. */
  gboolean (*describe) (gpointer element, GstMcSchema *schema, GError **error);
  /* A stage learns its device, while the run is still being set up. */
  void (*warm_up) (gpointer element, const McDevice *device);
  /* A creator meets a problem. The buffer is its own copy, which it may add to. */
  gboolean (*prepare) (gpointer element, GstBuffer *problem, GError **error);
  /* A creator whose work does not follow its slices does what unit `first` needs, and says how many units from there
   * are ready. None ends the problem early, as does lowering the creator's `units`. */
  gboolean (*work_ahead) (gpointer element, guint64 first, guint64 *ready, GError **error);
  /* Fills the columns that `describe` added, or counts the rows, or writes them out. */
  gboolean (*process) (gpointer element, GstMcTable *table, GError **error);
  /* A sink has had all that it will get. */
  gboolean (*finish) (gpointer element, GError **error);
  /* A sink's own part of a checkpoint, which may be floating. */
  GVariant *(*save) (gpointer element);
  gboolean (*restore) (gpointer element, GVariant *saved, GError **error);
  /* Also follows a failed start. */
  void (*stop) (gpointer element);
} GstMcInfo;

/* The list ends in NULL. */
gboolean gst_mc_register (GstPlugin *plugin, const GstMcInfo *const *elements);

const GstMcInfo *gst_mc_info_of (gpointer element);

/* Add the pads of the element's templates. Its output is `src`. */
GstPad *gst_mc_add_output (gpointer element);
GstPad *gst_mc_add_input (gpointer element, const char *name, GstPadChainFunction chain, GstPadEventFunction event,
                          GstPadQueryFunction query);

/* Checks that the element is linked, applies its settings and calls its `start`. */
gboolean gst_mc_start (gpointer element, GError **error);

/* Fails the run, which may be NULL, and posts the error unless it only follows from an earlier one. */
void gst_mc_report (gpointer element, GstMcRun *run, const GError *error);

/* The same for an error that it makes. */
void gst_mc_report_new (gpointer element, GstMcRun *run, McError code, const char *format, ...) G_GNUC_PRINTF (4, 5);

void gst_mc_warn (gpointer element, const char *message);
void gst_mc_inform (gpointer element, const char *message);

/* The buffer's table, if it has the columns that the caps promised. */
GstMcTable *gst_mc_expect_table (GstBuffer *buffer, const GstMcSchema *schema, GError **error);

G_END_DECLS
