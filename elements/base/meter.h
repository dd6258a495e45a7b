/* How far a run has got, and how fast it is going. Any thread may use it. */
#pragma once

#include "elements/base/schema.h"

G_BEGIN_DECLS

typedef struct {
  double done, total;           /* units, over all problems; the total is infinite for an endless run */
  double rate;                  /* units a second, lately; 0 until it is known */
  double seconds, seconds_left; /* the latter is infinite until the rate is known */
  gboolean is_watched;          /* someone else shows the time */
} GstMcReading;

typedef struct {
  double done;
  gint64 time;
} GstMcMilestone;

typedef enum {
  GST_MC_PROCESSED,    /* by a stage */
  GST_MC_WORKED_AHEAD, /* by the creator, which has yet to hand it on */
  GST_MC_MADE          /* by the creator */
} GstMcStride;

/* Later ones are not followed. */
#define GST_MC_MOST_WORKERS 32

typedef struct {
  gconstpointer who;
  double done;
} GstMcWorker;

/* It starts as zeros. Behind a queue a stage may be far from its creator, and then the slowest counts. */
typedef struct {
  /*< private >*/
  GMutex lock;
  guint64 first_unit, units_each;
  double total, time_limit, made, ahead;
  GstMcWorker workers[GST_MC_MOST_WORKERS];
  GstMcMilestone start, older, newer, last;
  gint64 announced;
  gboolean is_watched;
} GstMcMeter;

/* Each problem is so many units from the first. A time limit above 0 may end the run sooner. */
void gst_mc_meter_plan (GstMcMeter *meter, guint64 first_unit, guint64 units_each, double total, double time_limit);

/* That element has done everything before that place. TRUE a few times a second, when the reading is worth announcing.
 */
gboolean gst_mc_meter_advance (GstMcMeter *meter, gconstpointer who, guint64 problem, double unit, GstMcStride stride);

/* The run has ended, perhaps sooner than planned. */
void gst_mc_meter_finish (GstMcMeter *meter);

GstMcReading gst_mc_meter_read (GstMcMeter *meter);
double gst_mc_reading_share (const GstMcReading *reading);

/* Answers a query for the position or duration, in units, percent or time, if it is known. */
gboolean gst_mc_meter_answer (GstMcMeter *meter, GstQuery *query);

G_END_DECLS
