/* Draws indices with probability |amplitude|² over the norm. */
#pragma once

#include "kernels/random/stream.h"
#include "kernels/state/state.h"

G_BEGIN_DECLS

/* Operations for one shot, as memory lets them go. */
#define MC_SHOT_COST 2000.0

typedef struct McShots McShots;

/* Takes the memory that it needs, 3.3% of a state in single precision. The state must outlast it, unchanged. */
McShots *mc_shots_new (const McState *state, GError **error);
void mc_shots_free (McShots *shots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (McShots, mc_shots_free)

/* Has the device load the code for such a state. */
void mc_shots_warm_up (const McState *state);

/* Goes over the state once, before any draw. Fails for a state of zeros. */
gboolean mc_shots_weigh (McShots *shots, double *norm, GError **error);

/* `draws`, unless NULL, are numbers in [0, 1) to use in place of the stream's. Both arrays are on the device. */
gboolean mc_shots_draw (const McShots *shots, McSamples samples, const double *draws, guint64 *indices, GError **error);

/* Draws the bits of the outcome's mask as sample `number` of the stream, and collapses the state onto them. */
gboolean mc_state_measure (const McState *state, McStream stream, guint64 number, McOutcome *outcome,
                           double *probability, GError **error);

G_END_DECLS
