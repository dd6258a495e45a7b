/* Random spin glasses on D-Wave's Chimera graph: a grid of cells, each a complete bipartite graph of 4 and 4 spins.
 * Spin 8·(row·columns + column) + k is also joined to its like in the next row if k < 4, else in the next column. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define MC_CHIMERA_CELL 8

/* On [−1, 1]; standard normal; ±1. */
typedef enum { MC_UNIFORM, MC_NORMAL, MC_BIMODAL } McDistribution;

typedef struct {
  gsize rows, columns;
  McDistribution distribution;
  gboolean fields; /* drawn like the couplings */
  guint64 seed;
} McChimera;

gsize mc_chimera_terms (const McChimera *chimera);
void mc_chimera_make (const McChimera *chimera, gint32 *row, gint32 *column, double *value);

G_END_DECLS
