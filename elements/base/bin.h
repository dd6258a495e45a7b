/* The base class of elements that build a chain of others when they start, and hand their settings on to it. */
#pragma once

#include "elements/base/info.h"

G_BEGIN_DECLS

typedef GstBin GstMcBin;
typedef GstBinClass GstMcBinClass;

/* The bin is empty when the element's `start` is called. */
GType gst_mc_bin_get_type (void);

/* Links a new element to the end of the chain. The bin owns it. */
GstElement *gst_mc_bin_append (GstMcBin *bin, const char *factory, GError **error);

/* Gives each of the table's settings that the user has set to the element that has it. */
gboolean gst_mc_bin_pass_on (GstMcBin *bin, const GstMcSetting *table, GError **error);

G_END_DECLS
