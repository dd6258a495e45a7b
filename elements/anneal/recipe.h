/* The annealer's settings that say how one read is made. */
#pragma once

#include "elements/base/settings.h"
#include "elements/base/table.h"
#include "kernels/anneal/solver.h"

G_BEGIN_DECLS

typedef struct {
  int method, precision, interpolation, report;
  guint64 trotter, temperatures, seed;
  gboolean cluster_moves;
  const char *beta, *gamma, *s, *initial;

  McSolverOptions options; /* what they come to */
} GstMcRecipe;

extern const char *const gst_mc_method_names[];
extern const GstMcSetting gst_mc_recipe_settings[];

/* When the element starts. Settles the method where the settings imply one. */
gboolean gst_mc_recipe_check (GstMcRecipe *recipe, gpointer element, GError **error);

/* Finds the initial states for a model. */
gboolean gst_mc_recipe_load (GstMcRecipe *recipe, const McModel *model, const GstMcTable *problem, GError **error);

void gst_mc_recipe_clear (GstMcRecipe *recipe);

G_END_DECLS
