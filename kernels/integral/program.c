#include "kernels/integral/program.h"

#include <math.h>

#define MOST_STATEMENTS 100000
/* Whole powers up to this are multiplied out. */
#define MOST_MULTIPLIED_POWER 32
#define PLAIN_COST 4
#define FUNCTION_COST 50

double
mc_operate (McOperation operation, double a, double b)
{
#define OPERATE(code, name, value)                                                                                     \
  case MC_OP_##code:                                                                                                   \
    return value;
  switch (operation) {
    MC_UNARY_OPERATIONS (OPERATE)
    MC_BINARY_OPERATIONS (OPERATE)
  default:
    return a;
  }
}

static gboolean
is_leaf (const McNode *node)
{
  return node->left == NULL;
}

static gboolean
is_variable (const McNode *node)
{
  return is_leaf (node) && node->slot != MC_CONSTANT;
}

/* The last statement, which has no operation yet. */
static McStatement *
open_statement (const McProgram *program)
{
  return &g_array_index (program->statements, McStatement, program->statements->len - 1);
}

static void
begin_statement (McProgram *program)
{
  const McStatement empty = { 0, MC_OP_NONE, MC_NO_SLOT, MC_NO_SLOT, MC_CONSTANT, MC_NO_SLOT };
  g_array_append_val (program->statements, empty);
}

/* `operand` is a leaf, or NULL. */
static void
emit (McProgram *program, McOperation operation, const McNode *operand)
{
  McStatement *statement = open_statement (program);

  if (operation == MC_OP_LOAD && is_variable (operand)) {
    statement->load = operand->slot;
    return;
  }
  program->may_jump |= (operation >= MC_OP_SIGN && operation <= MC_OP_CEIL) || operation == MC_OP_ATAN2
                       || (operation >= MC_OP_LESS && operation <= MC_OP_UNLESS);
  statement->operation = operation;
  statement->operand = operand != NULL ? operand->slot : MC_CONSTANT;
  statement->constant = operand != NULL ? operand->constant : 0;
  begin_statement (program);
}

static void
emit_store (McProgram *program, const McNode *temporary)
{
  if (open_statement (program)->load != MC_NO_SLOT || open_statement (program)->store != MC_NO_SLOT)
    begin_statement (program);
  open_statement (program)->store = temporary->slot;
  program->slots = MAX (program->slots, temporary->slot + 1);
}

/* The operation with its operands the other way round, or MC_OP_NONE. */
static McOperation
reversed (McOperation operation)
{
  if (operation == MC_OP_SUBTRACT || operation == MC_OP_DIVIDE)
    return operation + 1;
  return operation == MC_OP_ADD || operation == MC_OP_MULTIPLY ? operation : MC_OP_NONE;
}

/* The exponent, if the node is a power that is best multiplied out; else 0. */
static int
whole_power (const McNode *node)
{
  const gboolean is_whole = node->operation == MC_OP_POW && is_leaf (node->right) && !is_variable (node->right)
                            && node->right->constant == floor (node->right->constant)
                            && fabs (node->right->constant) <= MOST_MULTIPLIED_POWER;
  return is_whole ? (int) node->right->constant : 0;
}

static void
emit_power (McProgram *program, int power, const McNode *temporary)
{
  const unsigned size = ABS (power);

  if ((size & (size - 1)) != 0)
    emit_store (program, temporary);
  for (int bit = (int) g_bit_storage (size) - 2; bit >= 0; bit--) {
    emit (program, MC_OP_SQUARE, NULL);
    if (size >> bit & 1)
      emit (program, MC_OP_MULTIPLY, temporary);
  }
  if (power < 0)
    emit (program, MC_OP_DIVIDE_INTO, &(McNode){ .slot = MC_CONSTANT, .constant = 1 });
}

/* Whether the node is a variable times a leaf, as are the terms of linear and quadratic forms. */
static gboolean
is_simple_product (const McNode *node, const McNode **variable, const McNode **other)
{
  const gboolean is_square = whole_power (node) == 2;

  if ((!is_square && node->operation != MC_OP_MULTIPLY) || !is_leaf (node->left) || !is_leaf (node->right))
    return FALSE;
  *variable = is_variable (node->left) ? node->left : node->right;
  *other = is_square || !is_variable (node->left) ? node->left : node->right;
  return TRUE;
}

/* Leaves the node's value in the accumulator. Slots from `spare` on are free. */
static void
emit_node (McProgram *program, const McNode *node, uint32_t spare)
{
  const McOperation operation = node->operation;
  const McNode temporary = { .slot = spare };
  const McNode *variable = NULL;
  const McNode *other = NULL;

  if (program->statements->len > MOST_STATEMENTS)
    return;
  if (is_leaf (node)) {
    emit (program, MC_OP_LOAD, node);
  } else if (whole_power (node) != 0) {
    emit_node (program, node->left, spare);
    emit_power (program, whole_power (node), &temporary);
  } else if (node->right == NULL || is_leaf (node->right)) {
    emit_node (program, node->left, spare);
    emit (program, operation, node->right);
  } else if (operation == MC_OP_ADD && is_simple_product (node->right, &variable, &other)) {
    emit_node (program, node->left, spare);
    open_statement (program)->factor = variable->slot;
    emit (program, MC_OP_ADD_PRODUCT, other);
  } else if (reversed (operation) != MC_OP_NONE && is_leaf (node->left)) {
    emit_node (program, node->right, spare);
    emit (program, reversed (operation), node->left);
  } else {
    /* Left first where it can be, so that a long sum needs one temporary and not one for each term. */
    const gboolean left_first = reversed (operation) != MC_OP_NONE;
    emit_node (program, left_first ? node->left : node->right, spare);
    emit_store (program, &temporary);
    emit_node (program, left_first ? node->right : node->left, spare + 1);
    emit (program, left_first ? reversed (operation) : operation, &temporary);
  }
}

gboolean
mc_program_compile (McProgram *program, const McNode *root, uint32_t dims, GError **error)
{
  *program = (McProgram){ g_array_new (FALSE, FALSE, sizeof (McStatement)), dims, is_leaf (root) && !is_variable (root),
                          FALSE };
  begin_statement (program);
  emit_node (program, root, dims);
  if (open_statement (program)->load == MC_NO_SLOT)
    program->statements->len--;
  return program->statements->len <= MOST_STATEMENTS
         || mc_fail (error, MC_ERROR_SETTING, "the expression takes more than the limit of %d steps", MOST_STATEMENTS);
}

void
mc_program_clear (McProgram *program)
{
  g_clear_pointer (&program->statements, g_array_unref);
}

double
mc_program_cost (const McProgram *program)
{
  double cost = 2 * PLAIN_COST * (program->slots + 1.);

  for (guint i = 0; i < program->statements->len; i++) {
    const McOperation operation = g_array_index (program->statements, McStatement, i).operation;
    cost +=
        (operation >= MC_OP_SQRT && operation < MC_OP_ADD) || (operation >= MC_OP_DIVIDE && operation <= MC_OP_ATAN2)
            ? FUNCTION_COST
            : PLAIN_COST;
  }
  return cost;
}
