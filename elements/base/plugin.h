/* Makes a plugin of a list of elements. */
#pragma once

#include "elements/base/info.h"

/* The file must be libgstNAME.so. `licence` is one that GST_PLUGIN_DEFINE knows, such as "LGPL" or "BSD", and as there,
 * PACKAGE must be defined as the project's name. The last arguments are the addresses of the elements' GstMcInfo. */
#define GST_MC_PLUGIN_DEFINE(name, description, version, licence, ...)                                                 \
  static gboolean gst_mc_register_##name (GstPlugin *plugin)                                                           \
  {                                                                                                                    \
    return gst_mc_register (plugin, (const GstMcInfo *const[]) { __VA_ARGS__, NULL });                                 \
  }                                                                                                                    \
  GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, name, description, gst_mc_register_##name, version,         \
                     licence, PACKAGE, PACKAGE)
