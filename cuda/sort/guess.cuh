/* The first partition of 04_tuned.cu need not count its keys beforehand, because the sample tells
 * nearly how many go each way. Each way gets an eighth more room than that, so gaps remain:
 *
 *     | way 0 ...     | way 1 .....   | way 2 ...      |
 *
 * The scatter's cursors then give the exact counts. If a way has overflowed, the keys are scattered
 * again, without gaps. So a wrong guess costs time, but not the result. */
#ifndef PARLAB_SORT_GUESS_CUH
#define PARLAB_SORT_GUESS_CUH

#include "partition.cuh"

namespace partitioning
{

struct Guess {
    int64_t places[THREADS],
        gaps[THREADS]; /* for each way; a gap is all the room unused before it */
    int was_wrong;
};

static inline int64_t room_for(int64_t count)
{
    return count + count / 8;
}

/* Half of the spare room is shared out equally, and half by the ways' sizes. */
static __global__ __launch_bounds__(THREADS) void guess_places(Level level, Guess *guess,
                                                               const double *sample,
                                                               int64_t samples)
{
    const int way = threadIdx.x;
    if (way > level.ways)
        return;
    int64_t earlier = way < level.ways ? 0 : samples; /* samples that go an earlier way */
    const double splitter =
        way < level.ways ? level.splitters[way * (level.stride / level.ways)] : 0;
    for (int64_t end = samples; earlier < end;) {
        const int64_t middle = (earlier + end) / 2;
        if (isnan(sample[middle]) || sample[middle] >= splitter)
            end = middle;
        else
            earlier = middle + 1;
    }
    const double share = (17.0 * earlier / samples + (double)way / level.ways) / 18;
    guess->places[way] = min((int64_t)(share * level.room), level.room);
    if (way < level.ways)
        level.cursors[way] = guess->places[way];
}

/* Takes the place of scan_counts, after the scatter. */
static __global__ __launch_bounds__(THREADS) void judge_guess(Level level, Guess *guess)
{
    const int way = threadIdx.x;
    const int64_t place = way < level.ways ? guess->places[way] : 0;
    const int64_t end = way < level.ways ? level.cursors[way] : 0;
    const bool wrong = __syncthreads_or(way < level.ways && end > guess->places[way + 1]);
    const int64_t start = place_ways(level, end - place);
    guess->gaps[way] = wrong ? 0 : place - start;
    if (way == 0)
        guess->was_wrong = wrong;
}

} // namespace partitioning

#endif
