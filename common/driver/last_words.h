/* If a job crashes, or hangs until it is interrupted, says which job that was. */
#ifndef PARLAB_LAST_WORDS_H
#define PARLAB_LAST_WORDS_H

#include "driver/job.h"

void last_words_set(const struct job *job);
void last_words_clear(void);

#endif
