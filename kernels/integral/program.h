/* An expression as statements for a machine with one accumulator. Both processors run the same statements. */
#pragma once

#include "kernels/core/error.h"

#include <stdint.h>

G_BEGIN_DECLS

/* Each is X (code, what the user types, its value). `a` is the accumulator and `b` the operand. A NaN is never lost,
 * except in the branch of a condition that is not taken. */
#define MC_UNLESS_NAN(value) (a != a || b != b ? a + b : (value))
/* clang-format off */
#define MC_UNARY_OPERATIONS(X) \
  X (NEGATE, "", -a) \
  X (SQUARE, "", a * a) \
  X (ABS, "abs", fabs (a)) \
  X (SIGN, "sign", a > 0 ? 1 : a < 0 ? -1 : a) \
  X (FLOOR, "floor", floor (a)) \
  X (CEIL, "ceil", ceil (a)) \
  X (SQRT, "sqrt", sqrt (a)) \
  X (CBRT, "cbrt", cbrt (a)) \
  X (EXP, "exp", exp (a)) \
  X (EXPM1, "expm1", expm1 (a)) \
  X (LOG, "log", log (a)) \
  X (LOG1P, "log1p", log1p (a)) \
  X (LOG2, "log2", log2 (a)) \
  X (LOG10, "log10", log10 (a)) \
  X (SIN, "sin", sin (a)) \
  X (COS, "cos", cos (a)) \
  X (TAN, "tan", tan (a)) \
  X (ASIN, "asin", asin (a)) \
  X (ACOS, "acos", acos (a)) \
  X (ATAN, "atan", atan (a)) \
  X (SINH, "sinh", sinh (a)) \
  X (COSH, "cosh", cosh (a)) \
  X (TANH, "tanh", tanh (a)) \
  X (ASINH, "asinh", asinh (a)) \
  X (ACOSH, "acosh", acosh (a)) \
  X (ATANH, "atanh", atanh (a)) \
  X (ERF, "erf", erf (a)) \
  X (ERFC, "erfc", erfc (a))
#define MC_BINARY_OPERATIONS(X) \
  X (ADD, "", a + b) \
  X (SUBTRACT, "", a - b) \
  X (SUBTRACT_FROM, "", b - a) \
  X (MULTIPLY, "", a * b) \
  X (DIVIDE, "", a / b) \
  X (DIVIDE_INTO, "", b / a) \
  X (POW, "pow", MC_UNLESS_NAN (pow (a, b))) \
  X (ATAN2, "atan2", atan2 (a, b)) \
  X (MIN, "min", MC_UNLESS_NAN (a < b ? a : b)) \
  X (MAX, "max", MC_UNLESS_NAN (a > b ? a : b)) \
  X (LESS, "", MC_UNLESS_NAN (a < b ? 1. : 0.)) \
  X (NOT_LESS, "", MC_UNLESS_NAN (a >= b ? 1. : 0.)) \
  X (GREATER, "", MC_UNLESS_NAN (a > b ? 1. : 0.)) \
  X (NOT_GREATER, "", MC_UNLESS_NAN (a <= b ? 1. : 0.)) \
  X (EQUAL, "", MC_UNLESS_NAN (a == b ? 1. : 0.)) \
  X (NOT_EQUAL, "", MC_UNLESS_NAN (a != b ? 1. : 0.)) \
  X (IF, "", b != b ? b : b != 0 ? a : 0) \
  X (UNLESS, "", b == 0 ? a : 0)
/* clang-format on */

#define MC_OPERATION_CODE(code, name, value) MC_OP_##code,
typedef enum {
  MC_UNARY_OPERATIONS (MC_OPERATION_CODE) MC_BINARY_OPERATIONS (MC_OPERATION_CODE)
      MC_OP_ADD_PRODUCT, /* a + b times a slot */
  MC_OP_LOAD,            /* of a constant */
  MC_OP_NONE
} McOperation;

/* In place of a slot. The slots are the variables, and then the temporaries. */
#define MC_CONSTANT 0xFFFF
#define MC_NO_SLOT 0xFFFF

/* It may store the accumulator, then load it, and then do one operation. */
typedef struct __attribute__ ((aligned (16))) {
  double constant;
  McOperation operation;
  uint32_t store, load, operand, factor;
} McStatement;

/* A node with no `left` is a constant or the variable in `slot`. Only binary operations have a `right`. */
typedef struct McNode {
  McOperation operation;
  uint32_t slot;
  double constant;
  const struct McNode *left, *right;
} McNode;

typedef struct {
  GArray *statements;
  uint32_t slots;
  gboolean is_constant, may_jump;
} McProgram;

/* Its variables are below `dims`. */
gboolean mc_program_compile (McProgram *program, const McNode *root, uint32_t dims, GError **error);
void mc_program_clear (McProgram *program);

/* Of constants, on the host. */
double mc_operate (McOperation operation, double a, double b);

double mc_program_cost (const McProgram *program);

G_END_DECLS
