/* Reads a formula into a tree, with its constant parts worked out. Errors give the position, counted from 1. */
#pragma once

#include "kernels/integral/program.h"

G_BEGIN_DECLS

typedef struct {
  const McNode *root;
  uint32_t dims;  /* one more than the highest variable, or 0 */
  int highest_at; /* the position of that variable */

  /*< private >*/
  GPtrArray *nodes;
} McExpression;

/* Clear it even after a failure. */
gboolean mc_expression_parse (McExpression *expression, const char *text, GError **error);
void mc_expression_clear (McExpression *expression);

/* Finite constants separated by commas, in square brackets or without, as doubles. */
GArray *mc_parse_constants (const char *text, GError **error);

G_END_DECLS
