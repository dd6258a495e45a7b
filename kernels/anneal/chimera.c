#include "kernels/anneal/chimera.h"
#include "kernels/random/philox.h"

#define SHORE (MC_CHIMERA_CELL / 2)

gsize
mc_chimera_terms (const McChimera *chimera)
{
  const gsize cells = chimera->rows * chimera->columns;
  return cells * (SHORE * SHORE + (chimera->fields ? MC_CHIMERA_CELL : 0))
         + SHORE * (2 * cells - chimera->rows - chimera->columns);
}

static double
draw (const McChimera *chimera, gsize first, gsize second)
{
  const McPhilox words = mc_draw ((McStream){ chimera->seed, MC_DRAW_COUPLING, 0 }, first << 32 | second, 0);
  const double u = mc_uniform (mc_word_of (words.word[0], 0), mc_word_of (words.word[1], 0));
  const double v = mc_uniform (mc_word_of (words.word[2], 0), mc_word_of (words.word[3], 0));

  if (chimera->distribution == MC_NORMAL)
    return sqrt (-2 * log (u)) * cos (2 * G_PI * v);
  return chimera->distribution == MC_UNIFORM ? 2 * u - 1 : copysign (1, u - 0.5);
}

/* The partners of a spin that are not before it. Gives their number. */
static int
list_partners (const McChimera *chimera, gsize spin, gsize *partners)
{
  const gsize cell = spin / MC_CHIMERA_CELL;
  const gboolean vertical = spin % MC_CHIMERA_CELL < SHORE;
  int count = 0;

  if (chimera->fields)
    partners[count++] = spin;
  for (int k = SHORE; vertical && k < MC_CHIMERA_CELL; k++)
    partners[count++] = cell * MC_CHIMERA_CELL + k;
  if (vertical ? cell / chimera->columns + 1 < chimera->rows : cell % chimera->columns + 1 < chimera->columns)
    partners[count++] = spin + MC_CHIMERA_CELL * (vertical ? chimera->columns : 1);
  return count;
}

void
mc_chimera_make (const McChimera *chimera, gint32 *row, gint32 *column, double *value)
{
  for (gsize spin = 0; spin < chimera->rows * chimera->columns * MC_CHIMERA_CELL; spin++) {
    gsize partners[SHORE + 2];
    const int count = list_partners (chimera, spin, partners);

    for (int i = 0; i < count; i++) {
      *row++ = (gint32) spin;
      *column++ = (gint32) partners[i];
      *value++ = draw (chimera, spin, partners[i]);
    }
  }
}
