/* Waking OpenMP's threads, each on a core of its own. */
#ifndef PARLAB_WAKE_H
#define PARLAB_WAKE_H

/* Before parallel regions of so many threads. It does nothing if they are still awake. */
void pl_wake_team(int threads);
/* After those regions. */
void pl_note_team_awake(int threads);

#endif
