#include "kernels/anneal/graph.h"
#include "kernels/core/host_memory.h"

#include <string.h>

#define UNCOLOURED G_MAXUINT32
/* Each colour costs every sweep a wait, so small graphs are worth recolouring: up to so many times and edge visits. */
#define MOST_RECOLOURINGS 32
#define RECOLOURING_VISITS 1'000'000

void
mc_graph_init (McGraph *graph, const McModel *model)
{
  /* Filling moves each variable's start on to the next one's, so the counts begin two places ahead. */
  guint32 *first = mc_host_new0 (guint32, model->variables + 2);

  for (gsize term = 0; term < model->terms; term++) {
    first[model->row[term] + 2] += mc_model_couples (model, term);
    first[model->column[term] + 2] += mc_model_couples (model, term);
  }
  for (gsize variable = 0; variable < model->variables; variable++)
    first[variable + 2] += first[variable + 1];
  *graph = (McGraph){ model->variables, first, mc_host_new0 (McNeighbour, first[model->variables + 1] + 1) };
  for (gsize term = 0; term < model->terms; term++) {
    if (mc_model_couples (model, term)) {
      graph->neighbours[first[model->row[term] + 1]++] = (McNeighbour){ model->column[term], term };
      graph->neighbours[first[model->column[term] + 1]++] = (McNeighbour){ model->row[term], term };
    }
  }
}

void
mc_graph_clear (McGraph *graph)
{
  g_free (graph->first);
  g_free (graph->neighbours);
}

/* Sorts by falling key and keeps the order of equals. Gives where each key's run ends, from the greatest key. */
static guint32 *
sort_falling (guint32 *order, gsize count, const guint32 *keys)
{
  g_autofree guint32 *unsorted = g_memdup2 (order, count * sizeof *order);
  guint32 most = 0;

  for (gsize i = 0; i < count; i++)
    most = MAX (most, keys[i]);
  guint32 *places = g_new0 (guint32, (gsize) most + 2);
  for (gsize i = 0; i < count; i++)
    places[most - keys[i] + 1]++;
  for (gsize key = 0; key <= most; key++)
    places[key + 1] += places[key];
  for (gsize i = 0; i < count; i++)
    order[places[most - keys[unsorted[i]]]++] = unsorted[i];
  return places;
}

/* Gives each variable in turn the least colour that no neighbour has. Gives the number of colours. */
static guint32
colour_greedily (const McGraph *graph, const guint32 *order, guint32 *colours)
{
  g_autofree guint32 *barred_for = g_new0 (guint32, graph->variables + 1);
  guint32 count = 0;

  memset (colours, 0xFF, graph->variables * sizeof *colours);
  for (guint32 turn = 1; turn <= graph->variables; turn++) {
    const guint32 variable = order[turn - 1];
    guint32 colour = 0;

    for (guint32 k = graph->first[variable]; k < graph->first[variable + 1]; k++)
      if (colours[graph->neighbours[k].to] != UNCOLOURED)
        barred_for[colours[graph->neighbours[k].to]] = turn;
    while (barred_for[colour] == turn)
      colour++;
    colours[variable] = colour;
    count = MAX (count, colour + 1);
  }
  return count;
}

/* In this order, a bipartite graph needs two colours. */
static void
order_by_breadth (const McGraph *graph, guint32 *order)
{
  g_autofree guint8 *seen = g_new0 (guint8, graph->variables + 1);
  gsize listed = 0;

  for (gsize root = 0, next = 0; root < graph->variables; root++) {
    if (!seen[root])
      order[listed++] = root;
    for (seen[root] = TRUE; next < listed; next++) {
      for (guint32 k = graph->first[order[next]]; k < graph->first[order[next] + 1]; k++) {
        if (!seen[graph->neighbours[k].to])
          order[listed++] = graph->neighbours[k].to;
        seen[graph->neighbours[k].to] = TRUE;
      }
    }
  }
}

static void
order_by_work (gsize variables, const guint32 *work, guint32 *order)
{
  for (gsize variable = 0; variable < variables; variable++)
    order[variable] = variable;
  g_free (sort_falling (order, variables, work));
}

/* Whole classes, last first, and in every other round from some other place in that cycle. */
static void
order_by_colour (gsize variables, guint32 *colours, guint32 count, guint32 round, guint32 *order)
{
  const guint32 shift = round % 2 != 0 ? 0 : (round * 0x9E3779B9 >> 16) % count;

  for (gsize variable = 0; variable < variables; variable++)
    colours[variable] = (colours[variable] + shift) % count;
  g_free (sort_falling (order, variables, colours));
}

GArray *
mc_graph_colour (const McGraph *graph, const guint32 *work, guint32 *order)
{
  g_autofree guint32 *colours = mc_host_new0 (guint32, graph->variables + 1);
  GArray *starts = g_array_new (FALSE, TRUE, sizeof (guint32));
  const guint32 recolourings = MIN (MOST_RECOLOURINGS, RECOLOURING_VISITS / (graph->first[graph->variables] + 1));

  order_by_breadth (graph, order);
  guint32 count = colour_greedily (graph, order, colours);
  /* Colouring whole classes in another order never needs more colours (Culberson's iterated greedy method). */
  for (guint32 round = 0; count > 2 && round <= recolourings; round++) {
    if (round == 0)
      order_by_work (graph->variables, work, order);
    else
      order_by_colour (graph->variables, colours, count, round, order);
    count = colour_greedily (graph, order, colours);
  }
  order_by_work (graph->variables, work, order);
  g_autofree guint32 *ends = sort_falling (order, graph->variables, colours);
  return g_array_append_vals (g_array_set_size (starts, 1), ends, count);
}
