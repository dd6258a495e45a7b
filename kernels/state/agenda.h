/* Gates that are waiting, and the choice of the few qubits on which the most of them can run next. A gate may overtake
 * another if each qubit that they share is only a control in both. */
#pragma once

#include "kernels/state/simplify.h"

typedef struct {
  guint64 targets, controls;
  const McSimpleGate *gate;
} McEntry;

/* A view that shrinks from the front. */
typedef struct {
  McEntry *entries;
  gsize count;
  gsize horizon; /* how far ahead it looks */
} McAgenda;

/* `fixed` and then `room` more qubits from `among`. `effort` is about how many entries the search may read. */
G_GNUC_INTERNAL guint64 mc_agenda_choose (const McAgenda *agenda, guint64 fixed, guint64 among, int room, gsize effort);

/* Removes the gates that can run with their targets among `qubits`, and gives them in order. The view lasts until the
 * entries are freed. */
G_GNUC_INTERNAL McAgenda mc_agenda_take (McAgenda *agenda, guint64 qubits);
