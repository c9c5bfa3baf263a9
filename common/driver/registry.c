#include "driver/registry.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>

#include "driver/options.h"
#include "driver/status.h"

#ifndef DEFAULT_VARIANT /* a handout names another */
#define DEFAULT_VARIANT "tuned"
#endif

static const struct entry *first_entry(const struct problem *problem)
{
    const struct entry *entry = registry;
    while (entry->problem != problem)
        entry++;
    return entry;
}

const struct problem *next_problem(const struct problem *previous)
{
    const struct entry *entry = previous ? first_entry(previous) + 1 : registry;
    while (entry->problem && entry != first_entry(entry->problem))
        entry++;
    return entry->problem;
}

const struct problem *find_problem(const char *name)
{
    const struct entry *entry = registry;
    while (entry->problem && strcasecmp(entry->problem->name, name) != 0)
        entry++;
    return entry->problem;
}

static const struct entry *find_variant(const struct problem *problem, const char *name)
{
    for (const struct entry *entry = registry; entry->problem; entry++)
        if (entry->problem == problem && !strcasecmp(entry->variant->name, name))
            return entry;
    return NULL;
}

const struct entry *default_variant(const struct problem *problem)
{
    const struct entry *entry = find_variant(problem, DEFAULT_VARIANT);
    if (!entry)
        entry = find_variant(problem, "student");
    return entry ? entry : first_entry(problem);
}

static struct label variant_names(const struct problem *problem)
{
    struct label list = {""};
    for (const struct entry *entry = registry; entry->problem; entry++)
        if (entry->problem == problem)
            label_append(&list, ", ", entry->variant->name);
    return list;
}

static void choose(struct choice *chosen, const struct entry *entry, bool by_name)
{
    chosen->entry[chosen->count] = entry;
    chosen->by_name[chosen->count++] = by_name;
}

int choose_variants(const struct problem *problem, const struct list *names, struct choice *chosen)
{
    const struct entry *student = find_variant(problem, "student");
    chosen->count = 0;
    if (!names->count)
        choose(chosen, default_variant(problem), true);
    for (int i = 0; i < names->count; i++) {
        const char *name = names->item[i].text;
        const struct entry *named = find_variant(problem, name);
        if (!named && strcasecmp(name, "all") != 0)
            return fail(BAD_INPUT, "--variant '%s': %s here has %s", name, problem->name,
                        variant_names(problem).text);
        for (const struct entry *entry = registry; entry->problem; entry++) {
            if (named ? entry != named : entry->problem != problem || entry == student)
                continue;
            if (chosen->count == MOST_CHOSEN)
                return fail(BAD_INPUT, "--variant: the list is too long");
            choose(chosen, entry, named);
        }
    }
    return DONE;
}

int knob_count(const struct variant *variant)
{
    int count = 0;
    while (count < MAX_KNOBS && variant->knobs[count].name)
        count++;
    return count;
}

struct label knob_label(const struct knob *knob, int value)
{
    return knob->names ? label("%s=%s", knob->name, knob->names[value])
                       : label("%s=%d", knob->name, value);
}

struct label knob_range_label(const struct knob *knob)
{
    struct label list = {""};
    for (int i = 0; knob->names && i <= knob->max; i++)
        label_append(&list, ", ", knob->names[i]);
    return knob->names ? list : label("%d to %d", knob->min, knob->max);
}

struct label knobs_label(const struct variant *variant, const int *values)
{
    struct label list = {""};
    for (int i = 0; i < knob_count(variant); i++)
        label_append(&list, " ", knob_label(&variant->knobs[i], values[i]).text);
    return list;
}

struct label problem_names(void)
{
    struct label list = {""};
    for (const struct problem *p = next_problem(NULL); p; p = next_problem(p))
        label_append(&list, ", ", p->name);
    return list;
}

bool is_peer(const struct variant *variant)
{
    return !strncmp(variant->name, "peer-", 5);
}

const struct probe *find_probe(const char *name)
{
    const struct probe *const *probe = probes;
    while (*probe && strcasecmp((*probe)->name, name) != 0)
        probe++;
    return *probe;
}

struct label probe_names(void)
{
    struct label list = {""};
    for (const struct probe *const *probe = probes; *probe; probe++)
        label_append(&list, ", ", (*probe)->name);
    return list;
}
