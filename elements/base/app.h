/* What an application needs to feed an appsrc and to read an appsink. Other languages reach it as GstMc, through
 * GObject introspection. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

gboolean gst_mc_push_array (GstElement *appsrc, const guint8 *data, gsize size, const char *type, const gsize *shape,
                            gsize rank);

GBytes *gst_mc_read_column (GstSample *sample, const char *name, const char **type, gsize **shape, gsize *rank,
                            GError **error);

GstStructure *gst_mc_read_facts (GstSample *sample);

G_END_DECLS
