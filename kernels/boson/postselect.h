/* A condition on the photons that are detected, as Perceval writes it: [0,1]==1 & ([2]>0 | !([3]==2)). */
#pragma once

#include "kernels/core/error.h"

#include <stdint.h>

G_BEGIN_DECLS

#define MC_MAX_CONDITIONS 64
#define MC_MAX_RULE_STEPS 256

typedef enum { MC_RULE_TEST, MC_RULE_NOT, MC_RULE_AND, MC_RULE_OR, MC_RULE_XOR } McRuleOperation;

/* A test passes if the photons in its modes number from `least` to `most`. */
typedef struct {
  uint8_t operation, condition;
  int16_t least, most;
} McRuleStep;

/* The steps are in postfix order. It is one block of memory, which can be copied to a device. */
typedef struct {
  int steps;
  McRuleStep step[MC_MAX_RULE_STEPS];
  uint64_t conditions_of_mode[]; /* a bit for each condition that lists the mode */
} McRule;

/* Free with g_free. */
McRule *mc_rule_parse (const char *text, int modes, GError **error);

/* No shot with fewer detections passes. */
int mc_rule_least_photons (const McRule *rule);

gsize mc_rule_bytes (int modes);

G_END_DECLS
