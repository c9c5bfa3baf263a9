/* Every variant in this program, in ladder order. scripts/registry.sh generates the table from the
 * source list; help, list, check and every sweep read it. */
#ifndef PARLAB_REGISTRY_H
#define PARLAB_REGISTRY_H

#include "driver/label.h"
#include "probes/probe.h"
#include "problems/problem.h"

struct entry {
    const char *backend;
    const struct problem *problem;
    const struct variant *variant;
};

extern const struct entry registry[];      /* ends with an empty entry */
extern const struct probe *const probes[]; /* ends with NULL */

/* The problems, each once: pass NULL for the first. Returns NULL after the last. */
const struct problem *next_problem(const struct problem *previous);
const struct problem *find_problem(const char *name);
const struct entry *default_variant(const struct problem *problem);

/* The variants that a --variant list names. `all` is all but the student's, and no list at all is
 * the default variant. Returns a status. */
enum { MOST_CHOSEN = 256 };
struct choice {
    int count;
    const struct entry *entry[MOST_CHOSEN];
    bool by_name[MOST_CHOSEN];
};
struct list;
int choose_variants(const struct problem *problem, const struct list *names, struct choice *chosen);

int knob_count(const struct variant *variant);
struct label knob_label(const struct knob *knob, int value); /* NAME=VALUE */
struct label knob_range_label(const struct knob *knob);
struct label knobs_label(const struct variant *variant, const int *values); /* a=1 b=2 */

bool is_peer(const struct variant *variant);
const struct probe *find_probe(const char *name);
struct label problem_names(void);
struct label probe_names(void);

#endif
