#include "kernels/integral/expression.h"
#include "kernels/random/generator.h"

#include <math.h>
#include <string.h>

/* Both bound the depth of recursion. */
#define MOST_NESTING 200
#define MOST_HEIGHT 5000

typedef struct {
  McNode node;
  int height;
} Branch;

typedef struct {
  McExpression *expression;
  const char *text, *next;
  int nesting;
  GError *error; /* after which every function gives a constant and takes nothing more */
} Parser;

static const McNode *parse_condition (Parser *parser);

static const McNode *
make_leaf (Parser *parser, uint32_t slot, double constant)
{
  Branch *leaf = g_new0 (Branch, 1);

  leaf->node = (McNode){ .operation = MC_OP_LOAD, .slot = slot, .constant = constant };
  g_ptr_array_add (parser->expression->nodes, leaf);
  return &leaf->node;
}

/* All before a mistake is ASCII, so bytes count characters. */
static const McNode *G_GNUC_PRINTF (3, 4) refuse (Parser *parser, const char *where, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  if (parser->error == NULL) {
    parser->error = g_error_new_valist (MC_ERROR, MC_ERROR_SETTING, format, arguments);
    g_prefix_error (&parser->error, "at position %d, ", (int) (where - parser->text) + 1);
  }
  va_end (arguments); /* NOLINT(clang-analyzer-security.VAList): it does not know C23's va_start */
  return make_leaf (parser, MC_CONSTANT, 0);
}

static const McNode *
expected (Parser *parser, const char *what)
{
  return *parser->next == '\0' ? refuse (parser, parser->next, "it ends where %s should be", what)
                               : refuse (parser, parser->next, "'%.12s' stands where %s should be", parser->next, what);
}

static gboolean
is_constant (const McNode *node)
{
  return node == NULL || (node->left == NULL && node->slot == MC_CONSTANT);
}

static const McNode *
make (Parser *parser, McOperation operation, const McNode *left, const McNode *right)
{
  if (is_constant (left) && is_constant (right))
    return make_leaf (parser, MC_CONSTANT, mc_operate (operation, left->constant, right != NULL ? right->constant : 0));
  Branch *branch = (Branch *) make_leaf (parser, MC_CONSTANT, 0);
  *branch = (Branch){ { .operation = operation, .left = left, .right = right },
                      1 + MAX (((const Branch *) left)->height, right != NULL ? ((const Branch *) right)->height : 0) };
  return branch->height <= MOST_HEIGHT
             ? &branch->node
             : refuse (parser, parser->next, "more than %d operations follow one another", MOST_HEIGHT);
}

static const McNode *
make_choice (Parser *parser, const McNode *condition, const McNode *yes, const McNode *no)
{
  return make (parser, MC_OP_ADD, make (parser, MC_OP_IF, yes, condition), make (parser, MC_OP_UNLESS, no, condition));
}

static gboolean
take (Parser *parser, const char *symbol)
{
  while (g_ascii_isspace (*parser->next))
    parser->next++;
  if (parser->error != NULL || strncmp (parser->next, symbol, strlen (symbol)) != 0)
    return FALSE;
  parser->next += strlen (symbol);
  return TRUE;
}

static void
require (Parser *parser, const char *symbol, const char *what)
{
  if (!take (parser, symbol))
    expected (parser, what);
}

/* MC_OP_NONE if there is none. NumPy's names count too. */
static McOperation
find_function (const char *name)
{
#define NAME(code, typed, value) typed,
  static const char *const names[] = { MC_UNARY_OPERATIONS (NAME) MC_BINARY_OPERATIONS (NAME) };
  g_autofree char *plain = g_str_has_prefix (name, "arc") ? g_strconcat ("a", name + 3, NULL)
                                                          : g_strdup (g_str_equal (name, "ln") ? "log" : name);
  McOperation operation = 0;

  while (operation < G_N_ELEMENTS (names) && !g_str_equal (names[operation], plain))
    operation++;
  return operation < G_N_ELEMENTS (names) ? operation : MC_OP_NONE;
}

static const McNode *
parse_call (Parser *parser, McOperation operation)
{
  require (parser, "(", "a function's '('");
  const McNode *node = parse_condition (parser);

  if (operation < MC_OP_ADD) {
    node = make (parser, operation, node, NULL);
  } else {
    require (parser, ",", "',' and a second argument");
    do
      node = make (parser, operation, node, parse_condition (parser));
    while ((operation == MC_OP_MIN || operation == MC_OP_MAX) && take (parser, ","));
  }
  require (parser, ")", "')'");
  return node;
}

static const McNode *
parse_name (Parser *parser)
{
  const char *start = parser->next;
  McExpression *expression = parser->expression;
  guint64 variable = 0;

  while (g_ascii_isalnum (*parser->next) || *parser->next == '_')
    parser->next++;
  g_autofree char *name = g_ascii_strdown (start, parser->next - start);
  if (g_str_equal (name, "pi") || g_str_equal (name, "e"))
    return make_leaf (parser, MC_CONSTANT, *name == 'e' ? G_E : G_PI);
  if (find_function (name) != MC_OP_NONE)
    return parse_call (parser, find_function (name));
  if (*name != 'x'
      || (name[1] != '\0' && !g_ascii_string_to_unsigned (name + 1, 10, 0, MC_MAX_DIMS - 1, &variable, NULL)))
    return refuse (parser, start, "'%.40s' is no known function or constant, and variables are x or x0 to x%d", name,
                   MC_MAX_DIMS - 1);
  if (variable >= expression->dims) {
    expression->dims = variable + 1;
    expression->highest_at = (int) (start - parser->text) + 1;
  }
  return make_leaf (parser, variable, 0);
}

static const McNode *
parse_atom (Parser *parser)
{
  if (take (parser, "(")) {
    const McNode *inner = parse_condition (parser);
    require (parser, ")", "an operator or ')'");
    return inner;
  }
  const char *start = parser->next;
  if (parser->error == NULL && g_ascii_isalpha (*start))
    return parse_name (parser);
  /* strtod would read 0x1 as one number. */
  if (!g_ascii_isdigit (start[*start == '.']) || (start[0] == '0' && g_ascii_tolower (start[1]) == 'x'))
    return expected (parser, "a number, a name or '('");
  const double number = g_ascii_strtod (start, (char **) &parser->next);
  return isfinite (number) ? make_leaf (parser, MC_CONSTANT, number)
                           : refuse (parser, start, "the number is too large");
}

/* As in mathematics, −x^2 is −(x^2), and 2^3^2 is 2^9. */
static const McNode *
parse_power (Parser *parser)
{
  const McNode *node = NULL;

  if (++parser->nesting > MOST_NESTING) {
    node = refuse (parser, parser->next, "it is nested more than %d deep", MOST_NESTING);
  } else if (take (parser, "-")) {
    node = make (parser, MC_OP_NEGATE, parse_power (parser), NULL);
  } else if (take (parser, "+")) {
    node = parse_power (parser);
  } else {
    node = parse_atom (parser);
    if (take (parser, "^") || take (parser, "**"))
      node = make (parser, MC_OP_POW, node, parse_power (parser));
  }
  parser->nesting--;
  return node;
}

enum { EITHER, BOTH, COMPARISON, SUM, PRODUCT, LEVELS };

/* MC_OP_NONE if none of the level's operators is next. */
static McOperation
take_operator (Parser *parser, int level)
{
  static const struct {
    const char *symbol;
    int level;
    McOperation operation;
  } operators[] = {
    { "||", EITHER, MC_OP_UNLESS },       { "&&", BOTH, MC_OP_IF },           { "<=", COMPARISON, MC_OP_NOT_GREATER },
    { ">=", COMPARISON, MC_OP_NOT_LESS }, { "==", COMPARISON, MC_OP_EQUAL },  { "!=", COMPARISON, MC_OP_NOT_EQUAL },
    { "<", COMPARISON, MC_OP_LESS },      { ">", COMPARISON, MC_OP_GREATER }, { "+", SUM, MC_OP_ADD },
    { "-", SUM, MC_OP_SUBTRACT },         { "*", PRODUCT, MC_OP_MULTIPLY },   { "/", PRODUCT, MC_OP_DIVIDE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (operators); i++)
    if (operators[i].level == level && take (parser, operators[i].symbol))
      return operators[i].operation;
  return MC_OP_NONE;
}

static const McNode *
parse_level (Parser *parser, int level)
{
  if (level == LEVELS)
    return parse_power (parser);
  const McNode *node = parse_level (parser, level + 1);

  for (McOperation operation = 0, count = 0; (operation = take_operator (parser, level)) != MC_OP_NONE; count++) {
    if (level == COMPARISON && count > 0)
      return refuse (parser, parser->next - 1, "comparisons are chained; join them with &&");
    const McNode *operand = parse_level (parser, level + 1);
    if (level > BOTH) {
      node = make (parser, operation, node, operand);
      continue;
    }
    const McNode *zero = make_leaf (parser, MC_CONSTANT, 0);
    operand = make (parser, MC_OP_NOT_EQUAL, operand, zero);
    /* a || b is 1 unless a is 0 and b is too. */
    node = level == BOTH ? make (parser, MC_OP_IF, operand, node)
                         : make (parser, MC_OP_EQUAL,
                                 make (parser, MC_OP_IF, make (parser, MC_OP_EQUAL, operand, zero),
                                       make (parser, MC_OP_EQUAL, node, zero)),
                                 zero);
  }
  return node;
}

static const McNode *
parse_condition (Parser *parser)
{
  const McNode *node = parse_level (parser, EITHER);

  if (!take (parser, "?"))
    return node;
  parser->nesting++;
  const McNode *yes = parse_condition (parser);
  require (parser, ":", "':'");
  node = make_choice (parser, node, yes, parse_condition (parser));
  parser->nesting--;
  return node;
}

static Parser
begin (McExpression *expression, const char *text)
{
  *expression = (McExpression){ .nodes = g_ptr_array_new_with_free_func (g_free) };
  return (Parser){ .expression = expression, .text = text, .next = text };
}

static gboolean
end (Parser *parser, GError **error)
{
  if (take (parser, "") && *parser->next != '\0')
    expected (parser, "an operator, such as * or +,");
  if (parser->error == NULL)
    return TRUE;
  g_propagate_error (error, parser->error);
  return FALSE;
}

gboolean
mc_expression_parse (McExpression *expression, const char *text, GError **error)
{
  Parser parser = begin (expression, text);

  expression->root = parse_condition (&parser);
  return end (&parser, error);
}

void
mc_expression_clear (McExpression *expression)
{
  g_clear_pointer (&expression->nodes, g_ptr_array_unref);
}

GArray *
mc_parse_constants (const char *text, GError **error)
{
  g_autoptr (GArray) constants = g_array_new (FALSE, FALSE, sizeof (double));
  McExpression expression;
  Parser parser = begin (&expression, text);
  const gboolean is_bracketed = take (&parser, "[");

  do {
    const char *start = parser.next;
    const McNode *node = parse_condition (&parser);
    if (!is_constant (node) || !isfinite (node->constant))
      refuse (&parser, start, "a limit must be a finite constant");
    g_array_append_vals (constants, &node->constant, 1);
  } while (take (&parser, ","));
  if (is_bracketed)
    require (&parser, "]", "']'");
  const gboolean is_read = end (&parser, error);
  mc_expression_clear (&expression);
  return is_read ? g_steal_pointer (&constants) : NULL;
}
