/* What each processor supplies to census.c. */
#pragma once

#include "kernels/census/census.h"
#include "kernels/core/backend.h"

G_BEGIN_DECLS

typedef struct {
  uint64_t of[MC_POINTS][MC_POINTS]; /* [k][n] is n choose k */
} McBinomials;

/* Each item is a run of sets, which begins by finding its first from its number. */
typedef struct {
  const McBinomials *binomials;
  int size;
  uint64_t first, count, run;
  uint64_t *results; /* masks, or counts */
} McWalk;

typedef struct {
  int dims;
  const uint64_t *masks;
  McClassColumns columns;
} McClassifying;

typedef struct {
  MC_EACH (list, McWalk);
  MC_EACH (count, McWalk);
  MC_EACH (classify, McClassifying);
} McCensusBackend;

MC_DECLARE_BACKENDS (McCensusBackend, mc_census);

G_END_DECLS
