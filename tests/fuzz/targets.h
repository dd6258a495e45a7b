/* Every parser behind one kind of function, which aborts if the parser breaks a promise. */
#pragma once

#include <glib.h>

#define FUZZ_MOST_INPUTS 6
#define FUZZ_FILE "input"

typedef struct {
  const char *bytes;
  gsize size;
} FuzzInput;

typedef struct {
  const char *name;
  /* The bytes are followed by a NUL. Gives whether any reader accepted them. */
  gboolean (*parse) (FuzzInput input);
  FuzzInput seeds[FUZZ_MOST_INPUTS];  /* all valid */
  FuzzInput faults[FUZZ_MOST_INPUTS]; /* each once broke a parser */
} FuzzTarget;

/* Ends with an empty entry. The targets write FUZZ_FILE in the current folder, with .mtx or without. */
extern const FuzzTarget fuzz_targets[];
