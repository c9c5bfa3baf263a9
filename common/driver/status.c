#include "driver/status.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "driver/backend.h"
#include "driver/progress.h"
#include "driver/team.h"

static struct {
    int status;
    char message[PATH_MAX + 512];
} failure;

void note_failure(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
}

const char *failure_message(void)
{
    return failure.message;
}

int agree(int status)
{
    const int first = team_first(status != DONE);
    if (first == team.ranks)
        return DONE;
    failure.status = status;
    team.operations->broadcast(&failure, sizeof failure, first);
    if (first > 0) {
        const __typeof__(failure) theirs = failure;
        note_failure("rank %d: %s", first, theirs.message);
    }
    return failure.status;
}

void say(const char *format, ...)
{
    if (team.rank != 0)
        return;
    char text[2 * sizeof failure.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    progress_clear();
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", backend.program, text);
}
