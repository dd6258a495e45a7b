#include "elements/boson/program.h"
#include "elements/base/settings.h"

/* A value is known by the step that gives it, or is one of these two. */
enum { UNITARY = GST_MC_STEPS, PHOTONS, VALUES };
#define SET(value) (1U << (value))

static const struct {
  const char *name; /* of the step or, for the last two, of the value */
  const char *noun;
  guint needs, may_take;
} values[VALUES] = {
  [GST_MC_STEP_SAMPLE] = { "SAMPLE", "the samples", SET (UNITARY), SET (PHOTONS) },
  [GST_MC_STEP_GATHER] = { "GATHER", "the matrices", SET (UNITARY) | SET (GST_MC_STEP_SAMPLE), 0 },
  [GST_MC_STEP_PERMANENT] = { "RYSER_PERMANENT", "the permanents", SET (GST_MC_STEP_GATHER), SET (PHOTONS) },
  [GST_MC_STEP_WEIGHT] = { "WEIGHT", "the weights", SET (GST_MC_STEP_PERMANENT),
                           SET (PHOTONS) | SET (GST_MC_STEP_GATHER) },
  [GST_MC_STEP_REDUCE] = { "REDUCE", "the histogram", SET (GST_MC_STEP_SAMPLE), SET (GST_MC_STEP_WEIGHT) },
  [GST_MC_STEP_NORMALIZE] = { "NORMALIZE", "the normalised histogram", SET (GST_MC_STEP_REDUCE), 0 },
  [UNITARY] = { "U", "the unitary U", 0, 0 },
  [PHOTONS] = { "p", "the number of photons p", 0, 0 },
};

/* NAME(OPERANDS) -> RESULT or RESULT = NAME(OPERANDS), after any blanks, separators and comments. What does not fit
 * falls to the last group. */
#define STEP_PATTERN                                                                                                   \
  "\\G(?:[\\s;,\\x{feff}]|#.*)*+(?:(?:(?<left>\\w+)\\h*=\\h*)?(?<name>\\w+)\\h*(?:\\((?<operands>[^()\\v]*)\\))?"      \
  "(?:\\h*(?:->|=>|→)\\h*(?<right>\\w+))?(?=[\\s;,#]|$)|(?<rest>[^;\\v]+))"

typedef struct {
  GstMcProgram *program;
  GHashTable *names; /* to a value + 1 */
  guint known;
} Reader;

static gboolean
read_operands (const Reader *reader, GstMcStep step, const char *text, guint *taken, GError **error)
{
  g_auto (GStrv) operands = gst_mc_split_list (text);

  for (char **operand = operands; *operand != NULL; operand++) {
    const int value = GPOINTER_TO_INT (g_hash_table_lookup (reader->names, *operand)) - 1;
    if (value < 0)
      return mc_fail (error, MC_ERROR_SETTING, "%s uses '%s', which no earlier step gives", values[step].name,
                      *operand);
    if (!((values[step].needs | values[step].may_take) & ~*taken & SET (value)))
      return mc_fail (error, MC_ERROR_SETTING, "%s cannot take '%s', which is %s", values[step].name, *operand,
                      values[value].noun);
    *taken |= SET (value);
  }
  /* Without operands, a step takes whatever it can. */
  if (operands[0] == NULL)
    *taken = (values[step].needs | values[step].may_take) & reader->known;
  return TRUE;
}

static gboolean
read_step (Reader *reader, const GMatchInfo *match, GError **error)
{
  g_autofree char *name = g_match_info_fetch_named (match, "name");
  g_autofree char *operands = g_match_info_fetch_named (match, "operands");
  g_autofree char *rest = g_match_info_fetch_named (match, "rest");
  GstMcStep step = 0;
  guint taken = 0;

  if (rest != NULL && *rest != '\0')
    return mc_fail (error, MC_ERROR_SETTING, "'%s' is not a step such as GATHER(U, S) -> M", rest);
  while (step < GST_MC_STEPS && g_ascii_strcasecmp (name, values[step].name) != 0)
    step++;
  if (step == GST_MC_STEPS)
    return mc_fail (error, MC_ERROR_SETTING,
                    "%s is not one of SAMPLE, GATHER, RYSER_PERMANENT, WEIGHT, REDUCE and NORMALIZE", name);
  if (reader->program->has[step])
    return mc_fail (error, MC_ERROR_SETTING, "%s appears twice", values[step].name);
  if (!read_operands (reader, step, operands != NULL ? operands : "", &taken, error))
    return FALSE;
  if (values[step].needs & ~taken) {
    const int missing = g_bit_nth_lsf (values[step].needs & ~taken, -1);
    return mc_fail (error, MC_ERROR_SETTING, "%s needs %s%s%s", values[step].name, values[missing].noun,
                    missing < GST_MC_STEPS ? " from " : "", missing < GST_MC_STEPS ? values[missing].name : "");
  }

  for (const char *const *side = (const char *const[]){ "left", "right", NULL }; *side != NULL; side++) {
    g_autofree char *result = g_match_info_fetch_named (match, *side);
    if (result != NULL && *result != '\0')
      g_hash_table_insert (reader->names, g_steal_pointer (&result), GINT_TO_POINTER (step + 1));
  }
  reader->known |= SET (step);
  reader->program->has[step] = TRUE;
  reader->program->weighted |= (taken & SET (GST_MC_STEP_WEIGHT)) != 0;
  return TRUE;
}

gboolean
gst_mc_program_parse (GstMcProgram *program, const char *text, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GRegex) regex = g_regex_new (STEP_PATTERN, 0, 0, NULL);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  Reader reader = { program, names, SET (UNITARY) | SET (PHOTONS) };

  *program = (GstMcProgram){};
  for (int value = UNITARY; value < VALUES; value++)
    g_hash_table_insert (names, g_strdup (values[value].name), GINT_TO_POINTER (value + 1));
  g_regex_match (regex, valid, 0, &match);
  for (int number = 1; g_match_info_matches (match); number++, g_match_info_next (match, NULL)) {
    if (!read_step (&reader, match, error)) {
      g_prefix_error (error, "step %d: ", number);
      return FALSE;
    }
  }
  if (!program->has[GST_MC_STEP_SAMPLE])
    return mc_fail (error, MC_ERROR_SETTING, "it has no steps");
  if (program->has[GST_MC_STEP_PERMANENT] && program->has[GST_MC_STEP_REDUCE] && !program->weighted)
    return mc_fail (error, MC_ERROR_SETTING,
                    "the permanents go unused: REDUCE does not take the weights from a WEIGHT step");
  return TRUE;
}
