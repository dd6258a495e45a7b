/* The settings of a stream of points, shared by rngsrc and integratefused, and what the caps say of such a stream. */
#pragma once

#include "elements/base/creator.h"
#include "kernels/random/generator.h"

G_BEGIN_DECLS

typedef struct {
  int kind, type, distribution;
  guint64 dims, samples, start, seed, scrambles, lag, base;
  const char *state;
  gboolean scramble; /* each element has its own setting for this */

  McGeneratorOptions options;
  McGenerator generator;
  McScratch tables;
} GstMcPoints;

extern const GstMcSetting gst_mc_points_settings[];

#define GST_MC_SCRAMBLE_SETTING(type, fallback)                                                                        \
  GST_MC_SETTING ("scramble", GST_MC_FLAG, type, points.scramble, fallback,                                            \
                  "Randomises a halton or sobol sequence, which gives integrals an error")

/* When the element starts. */
gboolean gst_mc_points_check (GstMcPoints *points, gpointer element, GError **error);

/* Unless the user has set them, makes the samples as many as the stream has, up to `most`. */
void gst_mc_points_leave_open (GstMcPoints *points, gpointer element, guint64 most);

/* Sets up the generator on the creator's device, plans its work and states the facts. */
gboolean gst_mc_points_describe (GstMcPoints *points, GstMcCreator *creator, GstMcSchema *schema, GError **error);

void gst_mc_points_clear (GstMcPoints *points);

/* What the column `u` of such rows holds, which must be uniform. The generator has no tables. */
gboolean gst_mc_points_in (const GstMcSchema *rows, McGenerator *generator, GError **error);

G_END_DECLS
