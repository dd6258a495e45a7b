/* Reads a BMCTE program and checks its data flow. */
#pragma once

#include "kernels/core/error.h"

G_BEGIN_DECLS

typedef enum {
  GST_MC_STEP_SAMPLE,
  GST_MC_STEP_GATHER,
  GST_MC_STEP_PERMANENT,
  GST_MC_STEP_WEIGHT,
  GST_MC_STEP_REDUCE,
  GST_MC_STEP_NORMALIZE,
  GST_MC_STEPS
} GstMcStep;

#define GST_MC_WHOLE_PROGRAM                                                                                           \
  "SAMPLE(U) -> S; GATHER(U, S) -> M; RYSER_PERMANENT(M) -> A; WEIGHT(A, p) -> w; REDUCE(w, S) -> histogram; "         \
  "NORMALIZE(histogram) -> output"

typedef struct {
  gboolean has[GST_MC_STEPS];
  gboolean weighted; /* REDUCE takes the weights */
} GstMcProgram;

gboolean gst_mc_program_parse (GstMcProgram *program, const char *text, GError **error);

G_END_DECLS
