/* Raw dumps of a state in the layout of qsim's GPU code: 32 real parts, then their 32 imaginary parts, and so on, in
 * the machine's byte order. A state of fewer amplitudes is padded with zeros. Nothing tells the precision. */
#pragma once

#include "elements/base/settings.h"

G_BEGIN_DECLS

#define GST_MC_BLOCK 32

extern const char *const gst_mc_layout_names[];

#define GST_MC_LAYOUT_SETTING(type)                                                                                    \
  GST_MC_SETTING (                                                                                                     \
      "layout", GST_MC_CHOICE, type, layout, "auto",                                                                   \
      "With qsim, a state's file is a raw dump of qsim's GPU memory; auto means that for names ending in .qsim",       \
      .choices = gst_mc_layout_names)

/* By that setting and the location, which may be NULL. */
gboolean gst_mc_is_blocked (int layout, const char *location);

/* In place, between ordinary amplitudes and whole blocks. */
void gst_mc_block (McType type, gpointer amplitudes, gsize count);
void gst_mc_unblock (McType type, gpointer amplitudes, gsize count);

G_END_DECLS
