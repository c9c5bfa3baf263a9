/* What parlab_mpm() and parlab_mpm3d() promise, and the same calls on a GPU. */
#include <fenv.h>

#include "mpm_cases.h"

static void test_mpm(int dims, __typeof__(parlab_mpm) *call)
{
    static struct simulation s;
    parlab_mpm_stop stop;
    parlab_options options = PARLAB_OPTIONS_INIT;
    options.threads = 3;

    /* Two calls equal one, whatever the caller's rounding. */
    prepare(&s, dims, 5);
    fesetround(FE_UPWARD);
    EXPECT(call(s.input, COUNT, &s.model, 10, NULL, NULL) == PARLAB_OK);
    EXPECT(call(s.input, COUNT, &s.model, STEPS - 10, &stop, &options) == PARLAB_OK);
    EXPECT(fegetround() == FE_UPWARD && !fesetround(FE_TONEAREST));
    EXPECT(s.steps == STEPS && same_bits(s.input, s.wanted, COUNT * s.columns));
    EXPECT(stop.steps == STEPS - 10 && stop.particle == -1 && !stop.why);

    s.input[5 * s.columns + 1] = s.wanted[5 * s.columns + 1] = NAN;
    EXPECT(call(s.input, COUNT, &s.model, 1, &stop, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(stop.particle == 5 && strstr(stop.why, "NaN"));
    EXPECT(same_bits(s.input, s.wanted, COUNT * s.columns));

    prepare(&s, dims, 20);
    EXPECT(call(s.input, COUNT, &s.model, STEPS, &stop, &options) == PARLAB_STOPPED);
    EXPECT(stop.steps == s.steps && s.steps < STEPS && strstr(stop.why, "outside the grid"));
    EXPECT(s.input[stop.particle * s.columns] > 12);
    EXPECT(same_bits(s.input, s.wanted, COUNT * s.columns));

    EXPECT(call(NULL, 0, &s.model, 1, NULL, NULL) == PARLAB_OK);
    EXPECT(call(NULL, 1, &s.model, 1, NULL, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(call(s.input, 1, NULL, 1, NULL, NULL) == PARLAB_INVALID_ARGUMENT);
    s.model.dt = 0;
    EXPECT(call(s.input, 1, &s.model, 1, &stop, NULL) == PARLAB_INVALID_ARGUMENT && !stop.why);
}
