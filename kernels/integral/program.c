#include "kernels/integral/program.h"

#include <math.h>

#define MOST_INSTRUCTIONS 100000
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

static void
emit (McProgram *program, McOperation operation, McInstruction operand)
{
  operand.operation = operation;
  program->slots = MAX (program->slots, (uint32_t) (operand.slot + 1));
  g_array_append_val (program->instructions, operand);
}

static const McInstruction nothing = { .slot = MC_CONSTANT };

/* The operation with its operands the other way round, or MC_OP_STORE if there is none. */
static McOperation
reversed (McOperation operation)
{
  if (operation == MC_OP_SUBTRACT || operation == MC_OP_DIVIDE)
    return operation + 1;
  return operation == MC_OP_ADD || operation == MC_OP_MULTIPLY ? operation : MC_OP_STORE;
}

static gboolean
is_whole_power (const McNode *node)
{
  const McNode *power = node->right;
  return node->does.operation == MC_OP_POW && power->left == NULL && power->does.slot == MC_CONSTANT
         && power->does.constant == floor (power->does.constant) && fabs (power->does.constant) >= 1
         && fabs (power->does.constant) <= MOST_MULTIPLIED_POWER;
}

static void
emit_power (McProgram *program, int power, McInstruction spare)
{
  const unsigned size = ABS (power);

  if ((size & (size - 1)) != 0)
    emit (program, MC_OP_STORE, spare);
  for (int bit = (int) g_bit_storage (size) - 2; bit >= 0; bit--) {
    emit (program, MC_OP_SQUARE, nothing);
    if (size >> bit & 1)
      emit (program, MC_OP_MULTIPLY, spare);
  }
  if (power < 0)
    emit (program, MC_OP_DIVIDE_INTO, (McInstruction){ .constant = 1, .slot = MC_CONSTANT });
}

/* Leaves the node's value in the accumulator. Slots from `spare` on are free. */
static void
emit_node (McProgram *program, const McNode *node, int32_t spare)
{
  const McOperation operation = node->does.operation;
  const McInstruction temporary = { .slot = spare };

  if (program->instructions->len > MOST_INSTRUCTIONS)
    return;
  if (node->left == NULL) {
    emit (program, MC_OP_LOAD, node->does);
  } else if (node->right == NULL || node->right->left == NULL) {
    emit_node (program, node->left, spare);
    if (node->right != NULL && is_whole_power (node))
      emit_power (program, (int) node->right->does.constant, temporary);
    else
      emit (program, operation, node->right != NULL ? node->right->does : nothing);
  } else if (reversed (operation) != MC_OP_STORE) {
    /* Left first, so that a long sum needs one temporary and not one for each term. */
    if (node->left->left != NULL) {
      emit_node (program, node->left, spare);
      emit (program, MC_OP_STORE, temporary);
    }
    emit_node (program, node->right, spare + (node->left->left != NULL));
    emit (program, reversed (operation), node->left->left != NULL ? temporary : node->left->does);
  } else {
    emit_node (program, node->right, spare);
    emit (program, MC_OP_STORE, temporary);
    emit_node (program, node->left, spare + 1);
    emit (program, operation, temporary);
  }
}

gboolean
mc_program_compile (McProgram *program, const McNode *root, uint32_t dims, GError **error)
{
  *program = (McProgram){ g_array_new (FALSE, FALSE, sizeof (McInstruction)), dims };
  emit_node (program, root, (int32_t) dims);
  return program->instructions->len <= MOST_INSTRUCTIONS
         || mc_fail (error, MC_ERROR_SETTING, "the expression takes more than the limit of %d steps",
                     MOST_INSTRUCTIONS);
}

void
mc_program_clear (McProgram *program)
{
  g_clear_pointer (&program->instructions, g_array_unref);
}

double
mc_program_cost (const McProgram *program)
{
  double cost = 2 * PLAIN_COST * (program->slots + 1.);

  for (guint i = 0; i < program->instructions->len; i++) {
    const McOperation operation = g_array_index (program->instructions, McInstruction, i).operation;
    cost +=
        (operation >= MC_OP_SQRT && operation < MC_OP_LOAD) || (operation >= MC_OP_DIVIDE && operation <= MC_OP_ATAN2)
            ? FUNCTION_COST
            : PLAIN_COST;
  }
  return cost;
}
