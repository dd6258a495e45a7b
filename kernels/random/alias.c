#include "kernels/random/alias.h"

void
mc_alias_build (McAlias *cells, const double *weights, int outcomes)
{
  g_autofree double *fill = g_new (double, outcomes);
  /* Two stacks in one array: cells with room grow from the start, overfull ones from the end. */
  g_autofree int *stacks = g_new (int, outcomes);
  int with_room = 0;
  int overfull = outcomes;
  double total = 0;

  for (int i = 0; i < outcomes; i++)
    total += weights[i];
  for (int i = 0; i < outcomes; i++) {
    fill[i] = weights[i] / total * outcomes;
    stacks[fill[i] < 1 ? with_room++ : --overfull] = i;
    cells[i] = (McAlias){ 0, i };
  }
  while (with_room > 0 && overfull < outcomes) {
    const int taker = stacks[--with_room];
    const int giver = stacks[overfull];

    cells[taker] = (McAlias){ (uint32_t) (fill[taker] * 0x1p32), giver };
    fill[giver] = (fill[giver] + fill[taker]) - 1;
    if (fill[giver] < 1) {
      overfull++;
      stacks[with_room++] = giver;
    }
  }
}
