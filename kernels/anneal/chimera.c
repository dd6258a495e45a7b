#include "kernels/anneal/chimera.h"
#include "kernels/random/philox.h"

#define SHORE (MC_CHIMERA_CELL / 2)
#define VECTORS 2
#define AT_ONCE (VECTORS * MC_LANES)

gsize
mc_chimera_terms (const McChimera *chimera)
{
  const gsize cells = chimera->rows * chimera->columns;
  return cells * (SHORE * SHORE + (chimera->fields ? MC_CHIMERA_CELL : 0))
         + SHORE * (2 * cells - chimera->rows - chimera->columns);
}

static double
value_of (McDistribution distribution, const McPhilox *words, int lane)
{
  const double u = mc_uniform (mc_word_of (words->word[0], lane), mc_word_of (words->word[1], lane));
  const double v = mc_uniform (mc_word_of (words->word[2], lane), mc_word_of (words->word[3], lane));

  if (distribution == MC_NORMAL)
    return sqrt (-2 * log (u)) * cos (2 * G_PI * v);
  return distribution == MC_UNIFORM ? 2 * u - 1 : copysign (1, u - 0.5);
}

/* Up to AT_ONCE terms. The number of a term's sample is its row in the upper half, and its column in the lower. */
static void
draw (const McChimera *chimera, int count, const gint32 *row, const gint32 *column, double *value)
{
  McPhilox words[VECTORS];

  for (int i = 0; i < VECTORS; i++)
    words[i] = mc_counter_of ((McStream){ chimera->seed, MC_DRAW_COUPLING, 0 }, 0, 0);
  for (int i = 0; i < AT_ONCE; i++) {
    MC_LANE (words[i / MC_LANES].word[0], i % MC_LANES) = column[MIN (i, count - 1)];
    MC_LANE (words[i / MC_LANES].word[1], i % MC_LANES) = row[MIN (i, count - 1)];
  }
  mc_philox_several (words, VECTORS, chimera->seed);
  for (int i = 0; i < count; i++)
    value[i] = value_of (chimera->distribution, &words[i / MC_LANES], i % MC_LANES);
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
  gsize terms = 0;

  for (gsize spin = 0; spin < chimera->rows * chimera->columns * MC_CHIMERA_CELL; spin++) {
    gsize partners[SHORE + 2];
    const int count = list_partners (chimera, spin, partners);

    for (int i = 0; i < count; i++, terms++) {
      row[terms] = (gint32) spin;
      column[terms] = (gint32) partners[i];
    }
  }
  for (gsize term = 0; term < terms; term += AT_ONCE)
    draw (chimera, (int) MIN (AT_ONCE, terms - term), row + term, column + term, value + term);
}
