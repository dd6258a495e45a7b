#include "kernels/boson/postselect.h"

#include <string.h>

#define DEEPEST 64

typedef struct {
  const char *next;
  McRule *rule;
  int modes, conditions, depth;
} Parser;

static gboolean parse_group (Parser *parser, GError **error);

static gboolean
take (Parser *parser, const char *word)
{
  parser->next += strspn (parser->next, " \t\r\n");
  if (g_ascii_strncasecmp (parser->next, word, strlen (word)) != 0)
    return FALSE;
  parser->next += strlen (word);
  return TRUE;
}

static gboolean
expected (const Parser *parser, const char *what, GError **error)
{
  if (*parser->next == '\0')
    return mc_fail (error, MC_ERROR_SETTING, "expected %s at the end", what);
  return mc_fail (error, MC_ERROR_SETTING, "expected %s at '%s'", what, parser->next);
}

static gboolean
take_number (Parser *parser, const char *what, int *number, GError **error)
{
  char *end = NULL;

  take (parser, "");
  if (!g_ascii_isdigit (*parser->next))
    return expected (parser, what, error);
  const guint64 value = g_ascii_strtoull (parser->next, &end, 10);
  *number = (int) MIN (value, G_MAXINT16 - 1);
  parser->next = end;
  return TRUE;
}

static gboolean
emit (Parser *parser, McRuleStep step, GError **error)
{
  if (parser->rule->steps == MC_MAX_RULE_STEPS)
    return mc_fail (error, MC_ERROR_SETTING, "it has more than %d operations", MC_MAX_RULE_STEPS);
  parser->rule->step[parser->rule->steps++] = step;
  return TRUE;
}

static gboolean
parse_modes (Parser *parser, uint64_t bit, GError **error)
{
  do {
    int mode = 0;
    if (!take_number (parser, "a mode", &mode, error))
      return FALSE;
    if (mode >= parser->modes)
      return mc_fail (error, MC_ERROR_SETTING, "there is no mode %d: they go from 0 to %d", mode, parser->modes - 1);
    if (parser->rule->conditions_of_mode[mode] & bit)
      return mc_fail (error, MC_ERROR_SETTING, "mode %d is listed twice", mode);
    parser->rule->conditions_of_mode[mode] |= bit;
  } while (take (parser, ","));
  return take (parser, "]") || expected (parser, "',' or ']'", error);
}

static gboolean
parse_condition (Parser *parser, GError **error)
{
  /* The counts that pass, relative to the number given. */
  static const struct {
    const char *sign;
    int below, above;
  } comparisons[] = { { "==", 0, 0 },          { "!=", 0, 0 },           { "<=", -G_MAXINT16, 0 },
                      { ">=", 0, G_MAXINT16 }, { "<", -G_MAXINT16, -1 }, { ">", 1, G_MAXINT16 } };
  const int condition = parser->conditions++;
  int photons = 0;

  if (condition == MC_MAX_CONDITIONS)
    return mc_fail (error, MC_ERROR_SETTING, "it has more than %d conditions", MC_MAX_CONDITIONS);
  if (!parse_modes (parser, G_GUINT64_CONSTANT (1) << condition, error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (comparisons); i++)
    if (take (parser, comparisons[i].sign))
      return take_number (parser, "a number of photons", &photons, error)
             && emit (parser,
                      (McRuleStep){ MC_RULE_TEST, condition, (int16_t) (photons + comparisons[i].below),
                                    (int16_t) MIN (photons + comparisons[i].above, G_MAXINT16) },
                      error)
             && (comparisons[i].sign[0] != '!' || emit (parser, (McRuleStep){ .operation = MC_RULE_NOT }, error));
  return expected (parser, "==, !=, <, <=, > or >=", error);
}

static gboolean
parse_operand (Parser *parser, GError **error)
{
  gboolean parsed = FALSE;

  if (++parser->depth > DEEPEST)
    return mc_fail (error, MC_ERROR_SETTING, "it is nested more than %d deep", DEEPEST);
  if (take (parser, "!") || take (parser, "not"))
    parsed = parse_operand (parser, error) && emit (parser, (McRuleStep){ .operation = MC_RULE_NOT }, error);
  else if (take (parser, "("))
    parsed = parse_group (parser, error) && (take (parser, ")") || expected (parser, "')'", error));
  else
    parsed =
        take (parser, "[") ? parse_condition (parser, error) : expected (parser, "a condition such as [0,1]==1", error);
  parser->depth--;
  return parsed;
}

/* MC_RULE_TEST if there is none. */
static McRuleOperation
take_operator (Parser *parser)
{
  if (take (parser, "&&") || take (parser, "&") || take (parser, "and"))
    return MC_RULE_AND;
  if (take (parser, "||") || take (parser, "|") || take (parser, "or"))
    return MC_RULE_OR;
  return take (parser, "^") || take (parser, "xor") ? MC_RULE_XOR : MC_RULE_TEST;
}

static gboolean
parse_group (Parser *parser, GError **error)
{
  if (!parse_operand (parser, error))
    return FALSE;
  for (McRuleOperation first = take_operator (parser), next = first; next != MC_RULE_TEST;
       next = take_operator (parser)) {
    if (next != first)
      return mc_fail (error, MC_ERROR_SETTING, "different operators need parentheses to say which comes first");
    if (!parse_operand (parser, error) || !emit (parser, (McRuleStep){ .operation = next }, error))
      return FALSE;
  }
  return TRUE;
}

int
mc_rule_least_photons (const McRule *rule)
{
  int least[MC_MAX_CONDITIONS + 1] = {};
  int top = 0;

  for (const McRuleStep *step = rule->step; step < rule->step + rule->steps; step++) {
    if (step->operation == MC_RULE_TEST) {
      least[++top] = step->least;
    } else if (step->operation == MC_RULE_NOT) {
      least[top] = 0;
    } else if (top-- > 0) {
      least[top] = step->operation == MC_RULE_AND ? MAX (least[top], least[top + 1]) : MIN (least[top], least[top + 1]);
    }
  }
  return least[1];
}

gsize
mc_rule_bytes (int modes)
{
  return sizeof (McRule) + modes * sizeof (uint64_t);
}

McRule *
mc_rule_parse (const char *text, int modes, GError **error)
{
  g_autofree McRule *rule = g_malloc0 (mc_rule_bytes (modes));
  Parser parser = { text, rule, modes, 0, 0 };

  if (parse_group (&parser, error) && (*parser.next == '\0' || expected (&parser, "&, | or ^", error)))
    return g_steal_pointer (&rule);
  return NULL;
}
