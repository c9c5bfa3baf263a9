#include "driver/last_words.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/team.h"
#include "io/draft.h"

/* The first three strike one rank. A launcher sends the rest to all, so only rank 0 answers. */
enum { CRASHES = 3, SIGNALS = 5 };
static const int signals[SIGNALS] = {SIGSEGV, SIGBUS, SIGFPE, SIGINT, SIGTERM};
static struct sigaction earlier[SIGNALS];
static char words[1024];

static int watched(void)
{
    return team.rank == 0 ? SIGNALS : CRASHES;
}

void last_words_clear(void)
{
    for (int i = 0; i < watched(); i++)
        sigaction(signals[i], &earlier[i], NULL);
}

/* A crash happens again on return, now with whatever handler MPI or a sanitizer had set. */
static void speak(int number, siginfo_t *about, void *context)
{
    (void)context;
    write_all(STDERR_FILENO, words, strlen(words));
    last_words_clear();
    if (number == SIGINT || number == SIGTERM || about->si_code <= 0)
        raise(number);
}

void last_words_set(const struct job *job)
{
    char *command = job_command(job);
    snprintf(words, sizeof words, "\n%s: stopped by a signal during: %s\n", backend.program,
             command ? command : "");
    free(command);
    fflush(stdout);
    const struct sigaction action = {.sa_sigaction = speak, .sa_flags = SA_SIGINFO};
    for (int i = 0; i < watched(); i++) {
        sigaction(signals[i], NULL, &earlier[i]);
        if (earlier[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}
