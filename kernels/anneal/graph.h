/* The neighbours of each variable, and an order of the variables in which those of one colour share no coupling. */
#pragma once

#include "kernels/anneal/model.h"

G_BEGIN_DECLS

typedef struct {
  guint32 to, term;
} McNeighbour;

typedef struct {
  gsize variables;
  guint32 *first; /* of each variable's neighbours, and their end */
  McNeighbour *neighbours;
} McGraph;

void mc_graph_init (McGraph *graph, const McModel *model);
void mc_graph_clear (McGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (McGraph, mc_graph_clear)

/* Lists the variables by colour, and within a colour by falling `work`. Gives where each colour starts, and the end, as
 * guint32. */
GArray *mc_graph_colour (const McGraph *graph, const guint32 *work, guint32 *order);

G_END_DECLS
