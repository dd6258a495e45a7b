#include "elements/base/resume.h"

/* Next to that of the load. */
#define QUERY_NUMBER 7768

GstMcPlace
gst_mc_place_of (const GstMcTable *table)
{
  return (GstMcPlace){ gst_mc_table_problem_index (table), table->first };
}

int
gst_mc_place_compare (GstMcPlace one, GstMcPlace other)
{
  return one.problem != other.problem ? mc_type_compare (MC_UINT64, &one.problem, &other.problem)
                                      : mc_type_compare (MC_UINT64, &one.unit, &other.unit);
}

static guint count_ends (GstPad *srcpad);

static gboolean
add_ends (GstPad *srcpad, gpointer ends)
{
  *(guint *) ends += count_ends (srcpad);
  return FALSE;
}

/* The sinks after a pad, through queues, tees and bins. */
static guint
count_ends (GstPad *srcpad)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (srcpad);
  guint ends = 0;

  if (peer != NULL)
    gst_pad_forward (peer, add_ends, &ends);
  return MAX (ends, 1);
}

void
gst_mc_resume_ask (GstMcResume *resume, GstPad *srcpad)
{
  const GstQueryType type = GST_QUERY_MAKE_TYPE (QUERY_NUMBER, GST_QUERY_TYPE_DOWNSTREAM | GST_QUERY_TYPE_SERIALIZED);
  g_autoptr (GstQuery) query =
      gst_query_new_custom (type, gst_structure_new ("mc-resume", "resume", G_TYPE_POINTER, resume, NULL));

  gst_mc_resume_clear (resume);
  resume->places = g_array_new (FALSE, FALSE, sizeof (GstMcPlace));
  gst_pad_peer_query (srcpad, query);
  if (resume->places->len < count_ends (srcpad))
    gst_mc_resume_answer (query, (GstMcPlace){}, NULL);
}

void
gst_mc_resume_clear (GstMcResume *resume)
{
  g_clear_pointer (&resume->memo, g_variant_unref);
  g_clear_pointer (&resume->places, g_array_unref);
  resume->from = (GstMcPlace){};
}

void
gst_mc_resume_answer (GstQuery *query, GstMcPlace place, GVariant *memo)
{
  const GstStructure *question = gst_query_get_structure (query);
  GstMcResume *resume = NULL;

  if (question == NULL || !gst_structure_has_name (question, "mc-resume")
      || !gst_structure_get (question, "resume", G_TYPE_POINTER, &resume, NULL))
    return;
  const int order = resume->places->len > 0 ? gst_mc_place_compare (place, resume->from) : -1;
  g_array_append_val (resume->places, place);
  if (order > 0 || (order == 0 && resume->memo != NULL))
    return;
  g_clear_pointer (&resume->memo, g_variant_unref);
  resume->memo = memo != NULL ? g_variant_ref (memo) : NULL;
  resume->from = place;
}

guint64
gst_mc_resume_room (const GstMcResume *resume, GstMcPlace place)
{
  guint64 room = G_MAXUINT64;

  for (guint i = 0; resume->places != NULL && i < resume->places->len; i++) {
    const GstMcPlace next = g_array_index (resume->places, GstMcPlace, i);
    if (next.problem == place.problem && next.unit >= place.unit)
      room = MIN (room, next.unit - place.unit);
  }
  return room;
}

GVariant *
gst_mc_memo_new (const char *name, gconstpointer bytes, gsize count)
{
  return g_variant_ref_sink (g_variant_new (
      "(s@at)", name,
      g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, bytes, count / sizeof (guint64), sizeof (guint64))));
}

gconstpointer
gst_mc_memo_bytes (GVariant *memo, const char *name, gsize *count)
{
  g_autoptr (GVariant) words = NULL;
  const char *own = NULL;

  if (memo == NULL)
    return NULL;
  /* Once flat, its parts are views that last as long as it does. */
  g_variant_get_data (memo);
  g_variant_get (memo, "(&s@at)", &own, &words);
  *count = g_variant_get_size (words);
  return g_str_equal (own, name) ? g_variant_get_data (words) : NULL;
}

gboolean
gst_mc_resume_recall (const GstMcResume *resume, GstMcPlace place, const char *name, gpointer bytes, gsize count)
{
  gsize found = 0;
  gconstpointer memo = gst_mc_memo_bytes (resume->memo, name, &found);

  if (memo == NULL || found != count || gst_mc_place_compare (place, resume->from) != 0)
    return FALSE;
  memcpy (bytes, memo, count);
  return TRUE;
}

GstEvent *
gst_mc_progress_new (GstMcPlace place, GVariant *memo)
{
  g_autoptr (GVariant) taken = memo;

  return gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM,
                               gst_structure_new ("mc-progress", "problem", G_TYPE_UINT64, place.problem, "unit",
                                                  G_TYPE_UINT64, place.unit, "memo", G_TYPE_VARIANT, taken, NULL));
}

GVariant *
gst_mc_progress_parse (GstEvent *event, GstMcPlace *place)
{
  const GstStructure *fields = gst_event_get_structure (event);

  if (!gst_event_has_name (event, "mc-progress") || !gst_structure_get_uint64 (fields, "problem", &place->problem)
      || !gst_structure_get_uint64 (fields, "unit", &place->unit))
    return NULL;
  return g_value_get_variant (gst_structure_get_value (fields, "memo"));
}
