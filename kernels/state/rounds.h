/* Turns the gates of a pass into rounds of steps. */
#pragma once

#include "kernels/state/agenda.h"
#include "kernels/state/pass.h"

typedef struct {
  const McGateBackend *backend;
  McType type;
  GArray *rounds, *steps; /* of McRound and McStep: the last pass */

  /*< private >*/
  GArray *phases;    /* put off until a gate needs them, when one of their controls is in a register or a lane */
  double growth;     /* of the state's length, through shears */
  guint64 registers; /* the qubits of this round */
} McPlanner;

G_GNUC_INTERNAL void mc_planner_init (McPlanner *planner, const McGateBackend *backend, McType type);
G_GNUC_INTERNAL void mc_planner_clear (McPlanner *planner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (McPlanner, mc_planner_clear)

/* All the gates' targets are among the qubits of the tile. The last pass gives the state its length back. */
G_GNUC_INTERNAL void mc_planner_plan (McPlanner *planner, McAgenda gates, guint64 tile, gsize effort, gboolean is_last);
