/* A line on the terminal that says what a long run is doing. Elsewhere it shows nothing. */
#ifndef PARLAB_PROGRESS_H
#define PARLAB_PROGRESS_H

#include "driver/label.h"

/* `done`, if not NULL, counts up to `total`, and must stay valid until the next call. */
void progress_show(struct label phase, const int64_t *done, int64_t total);
/* Call this before printing anything. */
void progress_clear(void);

#endif
