#include "kernels/census/canonical.h"

#if __has_include(<nauty.h>)
#include <nauty.h>
#else
#include <nauty/nauty.h>
#endif
#include <string.h>

/* Points, and two hyperplanes for each linear form but 0. */
#define MOST_VERTICES (3 * MC_POINTS - 2)
#define MOST_WORDS SETWORDSNEEDED (MOST_VERTICES)

/* Walsh's, modulo 2³². Each round has the same shape, which compilers vectorise. */
static inline void
transform (uint32_t *values, int dims)
{
  const gsize half = (gsize) 1 << (dims - 1);
  uint32_t next[MC_POINTS];

  for (int round = 0; round < dims; round++) {
    for (gsize i = 0; i < half; i++) {
      next[2 * i] = values[i] + values[half + i];
      next[2 * i + 1] = values[i] - values[half + i];
    }
    memcpy (values, next, 2 * half * sizeof *values);
  }
}

/* A translation changes only the signs of a spectrum, so any odd function of it transforms back to an invariant. */
static inline void
sharpen (uint32_t *colours, int dims)
{
  transform (colours, dims);
  for (int i = 0; i < 1 << dims; i++) {
    const uint32_t square = colours[i] * colours[i] * 0x9E3779B1;
    colours[i] *= (square ^ square >> 13) | 1;
  }
  transform (colours, dims);
}

static inline void
colour (uint64_t set, int dims, uint32_t *colours)
{
  for (int point = 0; point < 1 << dims; point++)
    colours[point] = set >> point & 1;
  sharpen (colours, dims);
  for (int point = 0; point < 1 << dims; point++)
    colours[point] = (colours[point] ^ colours[point] >> 15) * 2 + (set >> point & 1);
  sharpen (colours, dims);
  for (int point = 0; point < 1 << dims; point++)
    colours[point] = colours[point] >> 1 | (uint32_t) (set >> point & 1) << 31;
}

void
mc_colour_points (uint64_t set, int dims, McColours *colours)
{
  if (dims == MC_MAX_DIMS)
    colour (set, MC_MAX_DIMS, colours->of);
  else
    colour (set, dims, colours->of);
}

/* The set in the coordinates of the first of the points that are affinely independent. 0 if they do not span. */
static uint64_t
in_frame (uint64_t set, int dims, const int *points, int count)
{
  int span[MC_POINTS] = { points[0] };
  uint64_t spanned = (uint64_t) 1 << points[0];
  uint64_t image = 0;
  int size = 1;

  for (const int *point = points; point < points + count; point++) {
    if (spanned >> *point & 1)
      continue;
    for (int i = 0; i < size; i++) {
      span[size + i] = span[i] ^ *point ^ points[0];
      spanned |= (uint64_t) 1 << span[size + i];
    }
    size *= 2;
  }
  for (int i = 0; size == 1 << dims && i < size; i++)
    image |= (set >> span[i] & 1) << i;
  return image;
}

/* nauty gives the group's order only as a double, but tells the index of each stabiliser in the last. */
static _Thread_local uint64_t group_order;

static void
note_level (int *lab G_GNUC_UNUSED, int *ptn G_GNUC_UNUSED, int level G_GNUC_UNUSED, int *orbits G_GNUC_UNUSED,
            statsblk *stats G_GNUC_UNUSED, int vertex G_GNUC_UNUSED, int index, int cell_size G_GNUC_UNUSED,
            int cells G_GNUC_UNUSED, int children G_GNUC_UNUSED, int n G_GNUC_UNUSED)
{
  group_order *= index;
}

/* Joins each point to the hyperplanes through it. The graph's symmetries are the affine maps. */
static gpointer
make_geometry (gpointer data)
{
  static graph geometries[MC_MAX_DIMS + 1][MOST_VERTICES * MOST_WORDS];
  const int dims = *(const int *) data;
  const int points = 1 << dims;
  const int words = SETWORDSNEEDED (3 * points - 2);

  for (int point = 0; point < points; point++) {
    for (int form = 1; form < points; form++) {
      const int plane = points + 2 * (form - 1) + __builtin_parity (form & point);
      ADDONEEDGE (geometries[dims], point, plane, words);
    }
  }
  return geometries[dims];
}

/* `labels` has the points in the order of their colours. */
static McOrbit
search (uint64_t set, int dims, const McColours *colours, int *labels)
{
  static GOnce geometries[MC_MAX_DIMS + 1];
  static const DEFAULTOPTIONS_GRAPH (defaults);
  const int points = 1 << dims;
  const int vertices = 3 * points - 2;
  optionblk options = defaults;
  int continues[MOST_VERTICES];
  int orbits[MOST_VERTICES];
  graph relabelled[MOST_VERTICES * MOST_WORDS];
  statsblk statistics;

  for (int i = 0; i < vertices; i++) {
    labels[i] = i < points ? labels[i] : i;
    continues[i] =
        i < points ? i + 1 < points && colours->of[labels[i]] == colours->of[labels[i + 1]] : i + 1 < vertices;
  }
  options.getcanon = TRUE;
  options.defaultptn = FALSE;
  options.userlevelproc = note_level;
  group_order = 1;
  densenauty (g_once (&geometries[dims], make_geometry, &dims), labels, continues, orbits, &options, &statistics,
              SETWORDSNEEDED (vertices), vertices, relabelled);
  uint64_t leaders = 0;
  for (int point = 0; point < points; point++)
    leaders |= (uint64_t) 1 << orbits[point];
  return (McOrbit){ in_frame (set, dims, labels, points), group_order, in_frame (leaders, dims, labels, points) };
}

McOrbit
mc_orbit_of (uint64_t set, int dims, const McColours *colours)
{
  int labels[MOST_VERTICES] = {};
  int unique[MC_POINTS];
  int count = 0;

  for (int point = 0; point < 1 << dims; point++) {
    int place = point;
    for (; place > 0 && colours->of[labels[place - 1]] > colours->of[point]; place--)
      labels[place] = labels[place - 1];
    labels[place] = point;
  }
  for (int i = 0; i < 1 << dims; i++)
    if ((i == 0 || colours->of[labels[i - 1]] != colours->of[labels[i]])
        && (i + 1 == 1 << dims || colours->of[labels[i + 1]] != colours->of[labels[i]]))
      unique[count++] = labels[i];
  /* Every symmetry fixes the points with a colour of their own. If those span the space, there is nothing to search. */
  const uint64_t image = count > 0 ? in_frame (set, dims, unique, count) : 0;
  return image != 0 ? (McOrbit){ image, 1, UINT64_MAX } : search (set, dims, colours, labels);
}

int
mc_orbit_threads (void)
{
  return HAVE_TLS ? MC_MAX_THREADS : 1;
}

void
mc_orbit_rest (void)
{
  nauty_freedyn ();
  nautil_freedyn ();
  naugraph_freedyn ();
}
