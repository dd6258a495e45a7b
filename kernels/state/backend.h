/* What each processor supplies, in each precision, for a state's sums, updates and samples. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/random/stream.h"
#include "kernels/state/state.h"

G_BEGIN_DECLS

/* Kernels take whole chunks of amplitudes, each for a team of threads. A smaller state is padded. */
#define MC_LEAST_QUBITS 12
#define MC_SUM_CHUNK (1 << MC_LEAST_QUBITS)

/* A state of at least MC_LEAST_QUBITS: the one given, or a copy with zeros after it. */
typedef struct {
  McState state;
  McScratch copy;
} McPadded;

/* A state that is about to be overwritten may never have been filled, and is not read. */
typedef enum { MC_KEEP_AMPLITUDES, MC_DISCARD_AMPLITUDES } McKeeping;

G_GNUC_INTERNAL gboolean mc_padded_open (McPadded *padded, const McState *state, McKeeping keeping, GError **error);
G_GNUC_INTERNAL gboolean mc_padded_write_back (const McPadded *padded, const McState *state, GError **error);
G_GNUC_INTERNAL void mc_padded_clear (McPadded *padded);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (McPadded, mc_padded_clear)

typedef enum { MC_UPDATE_SET, MC_UPDATE_SCALE, MC_UPDATE_ADD, MC_UPDATE_COLLAPSE, MC_UPDATES } McUpdateKind;

typedef struct {
  void *amplitudes;
  const void *other;
  McOutcome outcome;
  gboolean exclude;
  McComplex value;
} McUpdate;

typedef struct {
  const void *bra, *ket;
  McOutcome outcome;
  McComplex *sums; /* one for each chunk */
} McProducts;

typedef struct {
  const void *amplitudes;
  const uint64_t *indices;
  void *found;
  double *probabilities;
} McLookUp;

/* The sampler's tree. A leaf is some amplitudes, and a node holds the running sums of its branches' weights. */
#define MC_LEAF 32
#define MC_BRANCHES 16
#define MC_MOST_LEVELS 12

typedef struct {
  const void *amplitudes;
  double *levels[MC_MOST_LEVELS]; /* from the leaves up; the last holds only the total */
  int height;                     /* the levels of nodes, or those built so far */
  McSamples samples;
  const double *draws; /* in place of the stream's; or NULL */
  uint64_t *indices;
} McTree;

typedef struct {
  int team, leaf_team; /* the items in a chunk, and in a leaf */
  int update_chunk, samples_per_item;
  MC_EACH (update[MC_UPDATES], McUpdate);
  MC_EACH (norm, McProducts);
  MC_EACH (dot, McProducts);
  MC_EACH (look_up, McLookUp);
  MC_EACH (weigh_leaves, McTree);
  MC_EACH (weigh_nodes, McTree);
  MC_EACH (descend, McTree);
} McStateBackend;

MC_DECLARE_BACKENDS (McStateBackend, mc_state_single);
MC_DECLARE_BACKENDS (McStateBackend, mc_state_double);

/* The second half of mc_state_collapse, for an outcome of that norm. */
G_GNUC_INTERNAL gboolean mc_state_project (const McState *state, McOutcome outcome, double norm, GError **error);

G_GNUC_INTERNAL const McStateBackend *mc_state_backend (const McState *state);

G_END_DECLS
