#include "kernels/state/agenda.h"

#include <string.h>

/* The qubits of the gates that have been passed over. */
typedef struct {
  guint64 targets, controls;
} Blocked;

static gboolean
is_ready (Blocked blocked, const McEntry *entry)
{
  return ((entry->targets & blocked.controls) | ((entry->targets | entry->controls) & blocked.targets)) == 0;
}

/* Passes over the entry if it cannot run. */
static gboolean
runs (Blocked *blocked, const McEntry *entry, guint64 qubits)
{
  const gboolean can = is_ready (*blocked, entry) && (entry->targets & ~qubits) == 0;

  blocked->targets |= can ? 0 : entry->targets;
  blocked->controls |= can ? 0 : entry->controls;
  return can;
}

static gboolean
has_more (const McAgenda *agenda, gsize next, Blocked blocked, guint64 qubits)
{
  return next < MIN (agenda->count, agenda->horizon) && (qubits & ~(blocked.targets | blocked.controls)) != 0;
}

typedef struct {
  guint64 qubits;
  gsize gates;
} Choice;

/* Adds the qubits of the earliest gates, from `among`, until there are `most`. */
static Choice
fill (const McAgenda *agenda, guint64 qubits, guint64 among, int most, gsize *read)
{
  Choice choice = { qubits, 0 };
  Blocked blocked = {};
  gboolean has_room = __builtin_popcountll (qubits) < most;
  gsize next = 0;

  for (; has_more (agenda, next, blocked, has_room ? among | qubits : choice.qubits); next++) {
    const McEntry *entry = &agenda->entries[next];
    const guint64 lacking = entry->targets & ~choice.qubits;

    if (has_room && lacking != 0 && (lacking & ~among) == 0 && is_ready (blocked, entry)
        && __builtin_popcountll (choice.qubits | lacking) <= most) {
      choice.qubits |= lacking;
      has_room = __builtin_popcountll (choice.qubits) < most;
    }
    choice.gates += runs (&blocked, entry, choice.qubits) && entry->targets != 0;
  }
  *read += next + 1;
  return choice;
}

/* Exchanges one qubit at a time, while that lets more gates run. */
static Choice
climb (const McAgenda *agenda, Choice best, guint64 fixed, guint64 among, gsize effort, gsize *read)
{
  for (gsize before = 0; best.gates > before;) {
    const guint64 qubits = best.qubits;

    before = best.gates;
    for (guint64 out = qubits & ~fixed; out != 0 && *read < effort; out &= out - 1) {
      for (guint64 in = among & ~qubits; in != 0; in &= in - 1) {
        const Choice choice = fill (agenda, qubits ^ (out & -out) ^ (in & -in), 0, 0, read);
        best = choice.gates > best.gates ? choice : best;
      }
    }
  }
  return best;
}

guint64
mc_agenda_choose (const McAgenda *agenda, guint64 fixed, guint64 among, int room, gsize effort)
{
  const int most = __builtin_popcountll (fixed) + room;
  gsize read = 0;
  Choice best = fill (agenda, fixed, among, most, &read);

  best = climb (agenda, best, fixed, among, effort, &read);
  /* The earliest gates are spread all over, so it also starts from the lowest qubits and then from ever higher ones. */
  for (guint64 rest = among & ~fixed; __builtin_popcountll (rest) >= room && read < effort; rest &= rest - 1) {
    guint64 beyond = rest;
    for (int i = 0; i < room; i++)
      beyond &= beyond - 1;
    const Choice choice =
        climb (agenda, fill (agenda, fixed | (rest ^ beyond), 0, 0, &read), fixed, among, effort, &read);
    best = choice.gates > best.gates ? choice : best;
  }
  for (guint64 rest = among & ~best.qubits; __builtin_popcountll (best.qubits) < most; rest &= rest - 1)
    best.qubits |= rest & -rest;
  return best.qubits;
}

McAgenda
mc_agenda_take (McAgenda *agenda, guint64 qubits)
{
  g_autofree McEntry *left = g_new (McEntry, MIN (agenda->count, agenda->horizon) + 1);
  McAgenda taken = { agenda->entries, 0, agenda->horizon };
  Blocked blocked = {};
  gsize next = 0;

  for (; has_more (agenda, next, blocked, qubits); next++) {
    const McEntry entry = agenda->entries[next];
    if (runs (&blocked, &entry, qubits))
      taken.entries[taken.count++] = entry;
    else
      left[next - taken.count] = entry;
  }
  agenda->entries += taken.count;
  agenda->count -= taken.count;
  memcpy (agenda->entries, left, (next - taken.count) * sizeof *left);
  return taken;
}
