/* Defines a plugin from its name, its description and its elements. */
#pragma once

#include "config.h"
#include "elements/base/info.h"

#define GST_MC_PLUGIN(name, description, ...)                                                                          \
  static gboolean register_elements (GstPlugin *plugin)                                                                \
  {                                                                                                                    \
    return gst_mc_register (plugin, (const GstMcInfo *const[]){ __VA_ARGS__, NULL });                                  \
  }                                                                                                                    \
  GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, name, description, register_elements, VERSION, "LGPL",      \
                     PACKAGE, PACKAGE)
