#include "kernels/core/type.h"

static const struct {
  const char *name;
  gsize size;
} types[MC_TYPES] = {
  [MC_INT8] = { "int8", 1 },           [MC_TEXT] = { "str", sizeof (char *) },
  [MC_UINT32] = { "uint32", 4 },       [MC_FLOAT32] = { "float32", 4 },
  [MC_INT16] = { "int16", 2 },         [MC_INT32] = { "int32", 4 },
  [MC_INT64] = { "int64", 8 },         [MC_UINT64] = { "uint64", 8 },
  [MC_FLOAT64] = { "float64", 8 },     [MC_COMPLEX128] = { "complex128", 16 },
  [MC_COMPLEX64] = { "complex64", 8 },
};

gsize
mc_type_size (McType type)
{
  return types[type].size;
}

gboolean
mc_type_is_complex (McType type)
{
  return type == MC_COMPLEX64 || type == MC_COMPLEX128;
}

McComplex
mc_complex_at (McType type, const void *values, gsize index)
{
  const float *singles = values;
  return type == MC_COMPLEX64 ? (McComplex){ singles[2 * index], singles[2 * index + 1] }
                              : ((const McComplex *) values)[index];
}

const char *
mc_type_name (McType type)
{
  return types[type].name;
}

#define ORDER(type) ((*(const type *) left > *(const type *) right) - (*(const type *) left < *(const type *) right))

int
mc_type_compare (McType type, const void *left, const void *right)
{
  switch (type) {
  case MC_INT8:
    return ORDER (gint8);
  case MC_INT16:
    return ORDER (gint16);
  case MC_INT32:
    return ORDER (gint32);
  case MC_UINT32:
    return ORDER (guint32);
  case MC_FLOAT32:
    return ORDER (float);
  case MC_INT64:
    return ORDER (gint64);
  case MC_UINT64:
    return ORDER (guint64);
  default:
    return ORDER (double);
  }
}
