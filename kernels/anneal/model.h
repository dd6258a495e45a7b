/* A quadratic function of two-valued variables, as its file gave it, and the Ising model that it amounts to. */
#pragma once

#include "kernels/core/error.h"

G_BEGIN_DECLS

#define MC_MAX_VARIABLES (1 << 25)
#define MC_MAX_TERMS (1 << 28)

typedef enum { MC_ISING, MC_QUBO, MC_MAXCUT } McModelKind;

/* Ends in NULL. */
extern const char *const mc_model_names[];

/* Term k joins the variables row[k] and column[k], or is linear if they are the same. Repeated terms add up. */
typedef struct {
  McModelKind kind;
  gboolean maximise;
  double offset;
  gsize variables, terms;
  const gint32 *row, *column;
  const double *value;
} McModel;

/* What the arithmetic and the schedule are chosen by. All is in terms of E = Σ J·s·s + Σ h·s, which is minimised. */
typedef struct {
  double *fields;  /* h */
  double factor;   /* J is this times the value of a term that joins two variables */
  gsize couplings; /* that are not 0 */
  double largest;  /* |J| or |h|; 1 if all are 0 */
  double unit;     /* of which each J and h is a whole multiple, or 0 */
  double spread;   /* the root mean square over coupled spins of √ΣJ² */
  double degree;   /* the mean number of couplings of those spins */
  double range;    /* the largest √(ΣJ² + h²), over the size of the small terms */
  double total;    /* Σ|value| */
} McSurvey;

gboolean mc_model_survey (const McModel *model, McSurvey *survey, GError **error);
void mc_survey_clear (McSurvey *survey);

static inline gboolean
mc_model_couples (const McModel *model, gsize term)
{
  return model->row[term] != model->column[term] && model->value[term] != 0;
}

G_END_DECLS
