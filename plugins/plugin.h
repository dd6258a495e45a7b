/* Defines one of this project's plugins from its name, its description and its elements. */
#pragma once

#include "config.h"
#include "elements/base/plugin.h"

#define GST_MC_PLUGIN(name, description, ...) GST_MC_PLUGIN_DEFINE (name, description, VERSION, "LGPL", __VA_ARGS__)
