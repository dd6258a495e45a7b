/* All that mcintegrate and integratefused share: their settings, their sums and when they stop. */
#pragma once

#include "elements/random/points.h"
#include "kernels/integral/expression.h"
#include "kernels/integral/integral.h"

G_BEGIN_DECLS

typedef struct {
  const char *text, *lower_text, *upper_text;
  double tolerance, relative_tolerance;
  guint32 dims; /* that the expression and the limits need; set by gst_mc_integrand_check */

  /*< private >*/
  GstMcStage *stage;
  McExpression expression;
  GArray *lower, *upper;
  McSide *box;
  McProgram program;
  McGenerator generator;
  guint64 start, first, planned; /* the stream's first point; this shard's range of samples */
  McIntegral integral;
  McMoments handed_over;
  guint64 counted;
} GstMcIntegrand;

extern const GstMcSetting gst_mc_integrand_settings[];

/* When the element starts. */
gboolean gst_mc_integrand_check (GstMcIntegrand *integrand, GError **error);

static inline gboolean
gst_mc_integrand_has_tolerance (const GstMcIntegrand *integrand)
{
  return integrand->tolerance > 0 || integrand->relative_tolerance > 0;
}

/* `schema` is the stage's output, with the facts of the points. */
gboolean gst_mc_integrand_describe (GstMcIntegrand *integrand, GstMcStage *stage, const McGenerator *generator,
                                    const GstMcSchema *schema, GError **error);

/* `values` is NULL where the generator makes the table's points. */
gboolean gst_mc_integrand_add (GstMcIntegrand *integrand, const GstMcTable *table, gconstpointer values,
                               GError **error);

void gst_mc_integrand_clear (GstMcIntegrand *integrand);

G_END_DECLS
