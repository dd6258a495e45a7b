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

/* Table entries for a struct whose member `photons` is a GstMcPhotons. */
#define GST_MC_PHOTON_SETTINGS(type, most_photons)                                                                     \
  GST_MC_SETTING ("p", GST_MC_COUNT, type, photons.count, "6", "Photons, one in each of the first modes", .least = 1,  \
                  .most = (most_photons)),                                                                             \
      GST_MC_SETTING ("input", GST_MC_TEXT, type, photons.input, NULL,                                                 \
                      "Instead of p: the photons in every input mode, as in 1,1,0,1")

/* Each is called from the creator's hook of the same name. */
gboolean gst_mc_photons_start (GstMcPhotons *photons, gpointer element, int most, GError **error);
void gst_mc_photons_stop (GstMcPhotons *photons);

/* Checks them against the unitary, and adds the fact "photons". */
gboolean gst_mc_photons_describe (const GstMcPhotons *photons, GstMcCreator *creator, GstMcSchema *schema,
                                  GError **error);

/* Adds the column "input" to the problem, and hangs the circuit on it. */
gboolean gst_mc_photons_prepare (const GstMcPhotons *photons, GstMcCreator *creator, GstBuffer *problem,
                                 GError **error);

/* The circuit that these rows came from. */
const McCircuit *gst_mc_circuit_of (const GstMcTable *table);

GstMcColumn gst_mc_modes_column (gsize photons);

G_END_DECLS
