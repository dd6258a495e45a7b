#include "elements/base/spans.h"
#include "elements/base/settings.h"

#include <math.h>

gboolean
gst_mc_parse_span (const char *text, guint64 *first, guint64 *last)
{
  g_auto (GStrv) ends = g_strsplit (text, "-", 2);

  return ends[0] != NULL && gst_mc_parse_count (ends[0], first) && gst_mc_parse_count (ends[ends[1] != NULL], last)
         && *first <= *last;
}

static gboolean
add_span (const char *text, int group, const McBinning *binning, int32_t *group_of_mode, GError **error)
{
  guint64 first = 0;
  guint64 last = 0;

  if (!gst_mc_parse_span (text, &first, &last))
    return mc_fail (error, MC_ERROR_SETTING, "'%s' is not a mode or a span of modes such as 0-3", text);
  if (last >= (guint64) binning->modes)
    return mc_fail (error, MC_ERROR_SETTING, "there is no mode %" G_GUINT64_FORMAT ": they go from 0 to %d", last,
                    binning->modes - 1);
  for (guint64 mode = first; mode <= last; mode++) {
    if (group_of_mode[mode] >= 0)
      return mc_fail (error, MC_ERROR_SETTING, "mode %" G_GUINT64_FORMAT " is listed twice", mode);
    group_of_mode[mode] = group;
  }
  return TRUE;
}

gboolean
gst_mc_parse_groups (const char *text, McBinning *binning, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_auto (GStrv) groups = g_regex_split_simple ("[;|/]|(?<=[\\])])\\s*,?\\s*(?=[\\[(])", valid, 0, 0);
  int32_t *group_of_mode = g_new (int32_t, binning->modes);

  binning->group_of_mode = memset (group_of_mode, -1, binning->modes * sizeof *group_of_mode);
  if (strpbrk (text, ", ") != NULL && strpbrk (text, ";|/[(") == NULL)
    return mc_fail (error, MC_ERROR_SETTING, "could be one group or several; write [0,1],[2,3] or 0-1;2-3");
  if (strchr (text, ':') != NULL)
    return mc_fail (error, MC_ERROR_SETTING, "a span of modes is written 0-3, and includes both ends");
  for (char **group = groups; *group != NULL; group++) {
    g_auto (GStrv) spans = gst_mc_split_list (*group);
    for (char **span = spans; *span != NULL; span++)
      if (!add_span (*span, binning->groups, binning, group_of_mode, error))
        return FALSE;
    if (spans[0] == NULL && group[1] != NULL)
      return mc_fail (error, MC_ERROR_SETTING, "group %d is empty", binning->groups);
    binning->groups += spans[0] != NULL;
  }
  if (binning->groups < 1 || binning->groups > MC_MAX_KEY_WORDS)
    return mc_fail (error, MC_ERROR_SETTING, "must list from 1 to %d groups", MC_MAX_KEY_WORDS);
  return TRUE;
}

gboolean
gst_mc_parse_range (const char *text, McBinning *binning, GError **error)
{
  g_auto (GStrv) ends = gst_mc_split_list (text);

  if (g_strv_length (ends) == 2 && gst_mc_parse_real (ends[0], &binning->low)
      && gst_mc_parse_real (ends[1], &binning->high) && binning->low < binning->high
      && isfinite ((binning->high - binning->low) * binning->intervals))
    return TRUE;
  return mc_fail (error, MC_ERROR_SETTING, "range=%s: must be LOW,HIGH with LOW below HIGH", text);
}
