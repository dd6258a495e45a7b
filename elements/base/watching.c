/* How a stage tells of its run's progress. */
#include "elements/base/stage.h"
#include "elements/base/terminal.h"

static void
announce (GstMcStage *stage)
{
  if (!mc_may_continue (&stage->stop, NULL))
    return;
  const GstMcReading reading = gst_mc_meter_read (&stage->run->meter);
  GstStructure *progress =
      gst_structure_new ("mc-progress", "done", G_TYPE_DOUBLE, reading.done, "total", G_TYPE_DOUBLE, reading.total,
                         "rate", G_TYPE_DOUBLE, reading.rate, "seconds", G_TYPE_DOUBLE, reading.seconds, "seconds-left",
                         G_TYPE_DOUBLE, reading.seconds_left, NULL);

  gst_mc_terminal_show (&reading, reading.total > 1);
  gst_element_post_message (&stage->element, gst_message_new_element (GST_OBJECT (stage), progress));
}

void
gst_mc_stage_advance (GstMcStage *stage, guint64 problem, double unit)
{
  if (stage->run != NULL
      && gst_mc_meter_advance (&stage->run->meter, stage, problem, unit,
                               stage->is_creator ? GST_MC_WORKED_AHEAD : GST_MC_PROCESSED))
    announce (stage);
}

void
gst_mc_stage_note_rows (GstMcStage *stage, const GstMcTable *table, gboolean are_done)
{
  const gboolean is_problem = stage->output.kind == GST_MC_PROBLEM;
  const guint64 problem = is_problem ? table->first : gst_mc_table_problem_index (table);
  const guint64 unit = (is_problem ? 0 : table->first) + (are_done ? table->units : 0);

  if (stage->run != NULL
      && gst_mc_meter_advance (&stage->run->meter, stage, problem, (double) unit,
                               stage->is_creator ? GST_MC_MADE : GST_MC_PROCESSED)
      && (stage->announces || !is_problem))
    announce (stage);
}

static gboolean
pause_or_stop (gpointer data)
{
  GstMcStage *stage = data;

  gst_mc_stage_wait_while_paused (stage);
  return !mc_may_continue (&stage->stop, NULL);
}

static void
note_share (gpointer data, double share)
{
  GstMcStage *stage = data;
  gst_mc_stage_advance (stage, stage->watched.problem, stage->watched.first + share * stage->watched.units);
}

McStop
gst_mc_stage_watch (GstMcStage *stage, guint64 problem, double first, double units)
{
  stage->watched.problem = problem;
  stage->watched.first = first;
  stage->watched.units = units;
  note_share (stage, 0);
  return (McStop){ pause_or_stop, stage, note_share };
}

gboolean
gst_mc_stage_answer_progress (GstMcStage *stage, GstQuery *query)
{
  GST_OBJECT_LOCK (stage);
  g_autoptr (GstMcRun) run = stage->run != NULL ? gst_mc_run_ref (stage->run) : NULL;
  GST_OBJECT_UNLOCK (stage);
  return run != NULL && gst_mc_meter_answer (&run->meter, query);
}
