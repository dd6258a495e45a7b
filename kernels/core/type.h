/* The element types of arrays and columns. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* MC_TEXT is a pointer to an interned string, and is only for problems, which stay on the host. */
typedef enum {
  MC_INT8,
  MC_INT16,
  MC_INT32,
  MC_UINT32,
  MC_INT64,
  MC_UINT64,
  MC_FLOAT32,
  MC_FLOAT64,
  MC_COMPLEX64,
  MC_COMPLEX128,
  MC_TEXT,
  MC_TYPES
} McType;

typedef struct {
  double re, im;
} McComplex;

gsize mc_type_size (McType type);

gboolean mc_type_is_complex (McType type);

/* Entry `index` of an array of either complex type. */
McComplex mc_complex_at (McType type, const void *values, gsize index);

/* NumPy's name for the type. */
const char *mc_type_name (McType type);

/* Orders two values of a real type, as strcmp does. */
int mc_type_compare (McType type, const void *left, const void *right);

G_END_DECLS
