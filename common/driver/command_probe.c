/* `parlab PROBE`: turns the options into series, and hands over to the probe. */
#include <string.h>

#include "driver/commands.h"
#include "driver/record.h"
#include "driver/team.h"
#include "probes/probe.h"

enum { USUAL_REPEAT = 5 };
_Static_assert((int)MAX_SERIES >= MAX_LIST, "a list becomes a series");

static struct series series_for(const struct probe_option *option, const struct list *given)
{
    struct series series = {given->count > 0, given->count, .word = given->item[0].text};
    for (int i = 0; i < given->count; i++)
        series.at[i] = given->item[i].shape.size[0];
    for (int64_t value = option->from; !series.given && option->factor && value <= option->to;
         value *= option->factor)
        series.at[series.count++] = value;
    return series;
}

bool probe_is_offline(const struct options *options)
{
    const struct probe *probe = options->probe;
    for (int i = 0; probe && probe->offline_with && i < MAX_PROBE_OPTIONS; i++)
        if (options->probe_values[i].count && !strcmp(probe->options[i].name, probe->offline_with))
            return true;
    return false;
}

/* Ranks with different arguments would wait for each other forever. */
static int same_on_every_rank(const struct probing *probing)
{
    uint64_t sum = (uint64_t)probing->repeat;
    for (const char *c = probing->probe->name; *c; c++)
        sum = 31 * sum + *c;
    for (int i = 0; i < MAX_PROBE_OPTIONS; i++)
        for (int j = 0; j < probing->option[i].count; j++)
            sum = 31 * sum + probing->option[i].at[j];
    const double mine = (double)(sum % (UINT64_C(1) << 52));
    return team_min(mine) == team_max(mine) ? DONE : fail(BAD_INPUT, "the ranks' arguments differ");
}

int command_probe(const struct options *options)
{
    const struct probe *probe = options->probe;
    static struct probing probing;
    probing = (struct probing){probe, options,
                               .repeat = options->repeat ? options->repeat : USUAL_REPEAT};
    pl_isa_choose(&probing.isa);
    for (int i = 0; i < MAX_PROBE_OPTIONS; i++)
        probing.option[i] = series_for(&probe->options[i], &options->probe_values[i]);

    int status = same_on_every_rank(&probing);
    if (status)
        return status;
    if (probing.repeat > MAX_SAMPLES)
        return fail(BAD_INPUT, "--repeat %d: a probe takes at most %d", probing.repeat,
                    MAX_SAMPLES);
    if (team.ranks < probe->least_ranks)
        return fail(BAD_INPUT, "%s needs at least %d ranks, and has %d: mpirun -n %d %s %s",
                    probe->name, probe->least_ranks, team.ranks, probe->least_ranks,
                    backend.program, probe->name);
    if (oversubscribed(1))
        warning("%d ranks on a node share fewer CPUs, so these times are not the machine's",
                team.ranks_on_node);
    return (status = records_open(options)) ? status : probe->run(&probing);
}
