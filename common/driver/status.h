/* Failures are noted where they happen, agreed between the ranks, and printed once. */
#ifndef PARLAB_STATUS_H
#define PARLAB_STATUS_H

#include "driver/label.h"

/* These are the exit codes. */
enum { DONE = 0, FAILED = 1, BAD_INPUT = 2, UNAVAILABLE = 77 };

/* Notes why, and evaluates to the status: `return fail(BAD_INPUT, "no such ...");`. */
#define fail(status, ...) (note_failure(__VA_ARGS__), (status))
void note_failure(const char *format, ...) PRINTF_LIKE(1);
const char *failure_message(void);

/* Every rank calls this after work that can fail on some ranks only. All then have the status and
 * the message of the first that failed, and so leave together. */
int agree(int status);

/* To standard error, from the first rank only. */
void say(const char *format, ...) PRINTF_LIKE(1);
#define warning(...) say("warning: " __VA_ARGS__)

#endif
