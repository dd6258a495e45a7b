/* The table of backend.h for one processor and one precision. */
#pragma once

#include "kernels/core/each.h"
#include "kernels/state/tree.h"

MC_DEFINE_EACH (set, McUpdate, mc_set_amplitudes)
MC_DEFINE_EACH (scale, McUpdate, mc_scale_amplitudes)
MC_DEFINE_EACH (add, McUpdate, mc_add_amplitudes)
MC_DEFINE_EACH (collapse, McUpdate, mc_collapse_amplitudes)
MC_DEFINE_EACH (norm_chunks, McProducts, mc_norm_chunk)
MC_DEFINE_EACH (dot_chunks, McProducts, mc_dot_chunk)
MC_DEFINE_EACH (look_up, McLookUp, mc_look_up)
MC_DEFINE_EACH (weigh_leaves, McTree, mc_weigh_leaf)
MC_DEFINE_EACH (weigh_nodes, McTree, mc_weigh_node)
MC_DEFINE_EACH (descend, McTree, mc_descend)

#define MC_STATE_FUNCTIONS                                                                                             \
  { MC_TEAM, MC_LEAF_TEAM, MC_UPDATE_CHUNK, MC_DESCENTS, { set, scale, add, collapse }, norm_chunks, dot_chunks,       \
    look_up, weigh_leaves, weigh_nodes,     descend }
