/* The version of the result files that this release writes. docs/results.md says when it changes. */
#pragma once

#define GST_MC_FORMAT_VERSION 1
