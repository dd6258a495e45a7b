/* The photons that enter a unitary: the settings p and input, and the circuit that they make with each problem. */
#pragma once

#include "elements/base/creator.h"
#include "kernels/boson/circuit.h"

G_BEGIN_DECLS

typedef struct {
  guint64 count;
  const char *input;
  GArray *occupation; /* of int; NULL without `input` */
} GstMcPhotons;

/* The beginning of the struct of every creator that has them. */
typedef struct {
  GstMcCreator creator;
  GstMcPhotons photons;
} GstMcEmitter;

#define GST_MC_PHOTON_SETTINGS(most_photons)                                                                           \
  GST_MC_SETTING ("p", GST_MC_COUNT, GstMcEmitter, photons.count, "6", "Photons, one in each of the first modes",      \
                  .least = 1, .most = (most_photons)),                                                                 \
      GST_MC_SETTING ("input", GST_MC_TEXT, GstMcEmitter, photons.input, NULL,                                         \
                      "Instead of p: the photons in every input mode, as in 1,1,0,1")

#define GST_MC_VISIBILITY_SETTING(type, member)                                                                        \
  GST_MC_SETTING ("indistinguishability", GST_MC_REAL, type, member, "1",                                              \
                  "The Hong-Ou-Mandel visibility of any two photons", .high = 1)

/* Hooks for a GstMcEmitter. `describe` checks the photons against the unitary, and adds the fact "photons"; `prepare`
 * adds the column "input" to the problem. */
gboolean gst_mc_photons_start (gpointer element, GError **error);
gboolean gst_mc_photons_describe (gpointer element, GstMcSchema *schema, GError **error);
gboolean gst_mc_photons_prepare (gpointer element, GstBuffer *problem, GError **error);
void gst_mc_photons_stop (gpointer element);

/* The setting `input`, as an array of int with from 1 to `most` photons in all. */
GArray *gst_mc_photons_parse (const char *text, int most, guint64 *total, GError **error);

/* How many input modes have photons. */
int gst_mc_photons_lit_modes (const GstMcPhotons *photons);

/* The circuit that these rows came from. It is made on first use, and lasts as long as their problem. */
const McCircuit *gst_mc_circuit_of (const GstMcTable *table, GError **error);

GstMcColumn gst_mc_modes_column (gsize photons);

/* The column `modes`, if each row has every photon that entered a lossless unitary. */
const GstMcColumn *gst_mc_require_whole_patterns (const GstMcSchema *schema, GError **error);

G_END_DECLS
