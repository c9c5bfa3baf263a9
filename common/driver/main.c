/* The driver of all three programs. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fpmode.h"
#include "core/threads.h"
#include "driver/backend.h"
#include "driver/commands.h"
#include "driver/status.h"
#include "driver/team.h"

static int (*const commands[])(const struct options *) = {
    [COMMAND_RUN] = command_run,         [COMMAND_CHECK] = command_check,
    [COMMAND_PROBE] = command_probe,     [COMMAND_LIST] = command_list,
    [COMMAND_INFO] = command_info,       [COMMAND_HELP] = command_help,
    [COMMAND_VERSION] = command_version,
};

static int conclude(int status)
{
    if (status == DONE && (fflush(stdout) || ferror(stdout)))
        status = fail(FAILED, "cannot write to standard output: %s", strerror(errno));
    if (status != DONE && status != REPORTED)
        say("%s", failure_message());
    return status == REPORTED ? FAILED : status;
}

static int open_hardware(const struct options *options)
{
    enum isa isa;
    if (!pl_isa_choose(&isa))
        return fail(BAD_INPUT, "PARLAB_ISA=%s is not an instruction set of this CPU; see `%s info`",
                    getenv("PARLAB_ISA"), backend.program);
    return backend.open && !probe_is_offline(options) ? backend.open() : DONE;
}

int main(int argc, char **argv)
{
    fp_enter(); /* before any thread starts, so that all inherit it */
    omp_set_dynamic(0);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit becomes an error that we can explain */

    static struct options options;
    int status = parse_options(argc, argv, &options);
    const bool only_describes = options.command >= COMMAND_LIST;
    if (status == DONE && only_describes) {
        const bool another_copy_answers = backend.distributed && launch_from_environment().rank > 0;
        return another_copy_answers ? DONE : conclude(commands[options.command](&options));
    }

    /* Bad arguments wait for the team too: a launcher kills every rank once one has left, perhaps
     * before the message is out. */
    team.operations = backend.team;
    const int joined = team.operations->join();
    team.cpus = (int)team_min(omp_get_num_procs());
    status = agree(joined ? joined : status);
    if (status == DONE && !(status = agree(open_hardware(&options))))
        status = commands[options.command](&options);
    status = conclude(status);
    team.operations->leave();
    return status;
}
