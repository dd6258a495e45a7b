#include "elements/base/meter.h"

#include <math.h>

#define ANNOUNCING_INTERVAL (G_USEC_PER_SEC / 4)
/* The rate is taken over one to two of these, so that it forgets a pause. */
#define RATE_WINDOW ((gint64) 5 * G_USEC_PER_SEC)

void
gst_mc_meter_plan (GstMcMeter *meter, guint64 first_unit, guint64 units_each, double total, double time_limit)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&meter->lock);

  meter->first_unit = first_unit;
  meter->units_each = units_each;
  meter->total = total;
  meter->time_limit = time_limit;
}

/* Those who have done all that was made are only waiting for more. */
static double
slowest (GstMcMeter *meter, GstMcWorker latest)
{
  double least = MAX (latest.done, meter->made);
  gboolean is_known = FALSE;

  for (GstMcWorker *worker = meter->workers; worker < meter->workers + GST_MC_MOST_WORKERS; worker++) {
    if (worker->who == latest.who || (worker->who == NULL && !is_known)) {
      *worker = latest;
      is_known = TRUE;
    }
    if (worker->who != NULL && worker->done < meter->made)
      least = MIN (least, worker->done);
  }
  return MAX (least, meter->ahead);
}

gboolean
gst_mc_meter_advance (GstMcMeter *meter, gconstpointer who, guint64 problem, double unit, GstMcStride stride)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&meter->lock);
  const double done = (double) problem * (double) meter->units_each + MAX (0, unit - (double) meter->first_unit);

  meter->made = stride == GST_MC_MADE ? done : meter->made;
  meter->ahead = stride == GST_MC_WORKED_AHEAD ? done : meter->ahead;
  const GstMcMilestone now = { slowest (meter, (GstMcWorker){ who, done }), g_get_monotonic_time () };

  if (meter->start.time == 0) {
    meter->start = meter->older = meter->newer = now;
    meter->announced = now.time;
  }
  /* As when a second circuit begins on the same state. */
  if (now.done + 0.5 < meter->last.done && now.done <= meter->newer.done)
    meter->older = meter->newer = now;
  if (now.time - meter->newer.time > RATE_WINDOW && now.done > meter->newer.done) {
    meter->older = meter->newer;
    meter->newer = now;
  }
  meter->last = now;
  if (now.time - meter->announced < ANNOUNCING_INTERVAL)
    return FALSE;
  meter->announced = now.time;
  return TRUE;
}

void
gst_mc_meter_finish (GstMcMeter *meter)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&meter->lock);
  meter->total = meter->made;
}

static double
seconds_between (GstMcMilestone earlier, GstMcMilestone later)
{
  return (double) (later.time - earlier.time) / G_USEC_PER_SEC;
}

GstMcReading
gst_mc_meter_read (GstMcMeter *meter)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&meter->lock);
  GstMcReading reading = { .done = meter->last.done,
                           .total = meter->total,
                           .seconds = seconds_between (meter->start, meter->last),
                           .is_watched = meter->is_watched };

  if (meter->last.time > meter->older.time)
    reading.rate = MAX (0, reading.done - meter->older.done) / seconds_between (meter->older, meter->last);
  reading.seconds_left = reading.done >= reading.total ? 0 : (reading.total - reading.done) / reading.rate;
  if (meter->time_limit > 0)
    reading.seconds_left = CLAMP (meter->time_limit - reading.seconds, 0, reading.seconds_left);
  if (meter->time_limit > 0 && reading.seconds > 0)
    reading.total = MIN (reading.total, reading.done * (1 + reading.seconds_left / reading.seconds));
  return reading;
}

double
gst_mc_reading_share (const GstMcReading *reading)
{
  return reading->total > 0 ? MIN (1, reading->done / reading->total) : 0;
}

/* Infinite where it is unknown, and NaN for another format. */
static double
measure (const GstMcReading *reading, GstFormat format, gboolean of_whole)
{
  switch (format) {
  case GST_FORMAT_DEFAULT:
    return of_whole ? reading->total : reading->done;
  case GST_FORMAT_PERCENT:
    return isinf (reading->total) ? INFINITY : GST_FORMAT_PERCENT_MAX * (of_whole ? 1 : gst_mc_reading_share (reading));
  case GST_FORMAT_TIME:
    return GST_SECOND * (reading->seconds + (of_whole ? reading->seconds_left : 0));
  default:
    return NAN;
  }
}

gboolean
gst_mc_meter_answer (GstMcMeter *meter, GstQuery *query)
{
  const gboolean of_whole = GST_QUERY_TYPE (query) == GST_QUERY_DURATION;
  const GstMcReading reading = gst_mc_meter_read (meter);
  GstFormat format = GST_FORMAT_UNDEFINED;

  (of_whole ? gst_query_parse_duration : gst_query_parse_position) (query, &format, NULL);
  g_mutex_lock (&meter->lock);
  const gboolean is_planned = meter->units_each > 0;
  meter->is_watched |= format == GST_FORMAT_TIME;
  g_mutex_unlock (&meter->lock);

  const double value = measure (&reading, format, of_whole);
  if (!is_planned || isnan (value) || (!of_whole && value >= 0x1p63))
    return FALSE;
  (of_whole ? gst_query_set_duration : gst_query_set_position) (query, format, value < 0x1p63 ? (gint64) value : -1);
  return TRUE;
}
