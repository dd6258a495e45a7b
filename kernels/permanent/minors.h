/* All k permanents that k − 1 rows make with k columns less one, for a batch of such matrices. Rows that repeat
 * shorten the work from 2^(k−2) terms to about Π(repeats + 1)/2.
 *
 * A kernel enters matrices with mc_minors_enter, mc_minors_sum computes them, and another kernel reads the results. */
#pragma once

#include "kernels/permanent/permanent.h"

G_BEGIN_DECLS

/* So many columns fit in a GPU thread's registers. Batches are for more. */
#define MC_MINORS_MOST_ALONE 10
/* Up to here a GPU thread shares its warp with other matrices, which is faster if repeats are left as they are. */
#define MC_MINORS_MOST_UNMERGED 12

typedef struct __attribute__ ((aligned (16))) {
  uint64_t terms;
  uint32_t owner;   /* for the caller */
  uint8_t distinct; /* rows. The last is the one that is held fixed, */
  uint8_t singles;  /* and the first so many of the others do not repeat */
  uint8_t times[MC_PERMANENT_MAX_SIZE];
  uint8_t column[MC_PERMANENT_MAX_SIZE];
  uint16_t row[MC_PERMANENT_MAX_SIZE];
} McMinorsPlan;

typedef struct {
  double terms; /* only counted above MC_MINORS_MOST_UNMERGED columns */
  uint32_t count;
} McMinorsTotals;

/* All pointers are to the device's memory. */
typedef struct {
  const McComplex *table;
  int pitch;          /* entries from one of its rows to the next */
  gsize owner_stride; /* and from one owner's table to the next; 0 if they share it */
  int columns;
  McMinorsTotals *totals;
  McMinorsPlan *plans;
  /* [count][columns]: the permanent without that column, times plan.terms · Π times^(times/2 + ½)/times! over the rows,
   * where the fixed row has no ½. */
  McComplex *minors;
  const McComplex *roots; /* √m · exp(2πi·d/(m + 1)), at m(m + 1)/2 + d. Only repeats need it */
} McMinorsBatch;

/* Places the batch's arrays, with room for so many matrices of so many columns, in `memory`. */
gboolean mc_minors_alloc (McMinorsBatch *batch, McScratch *memory, const McDevice *device, gsize count, int columns,
                          GError **error);
gsize mc_minors_bytes_each (int columns);

/* Empties the batch, for matrices of so many columns. */
gboolean mc_minors_begin (McMinorsBatch *batch, const McDevice *device, int columns, GError **error);

/* `count` becomes the number of matrices that were entered. */
gboolean mc_minors_sum (const McMinorsBatch *batch, const McDevice *device, gsize *count, const McStop *stop,
                        GError **error);

/* Operations for one term. */
double mc_minors_term_cost (int columns);

G_END_DECLS
