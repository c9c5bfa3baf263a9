/* A program linked with -ffast-math flushes subnormals to zero from start-up, and any caller may
 * have changed the rounding or enabled traps. The mode is per thread, so each sets its own. */
#ifndef PARLAB_FPMODE_H
#define PARLAB_FPMODE_H

#include <fenv.h>

/* Switches to IEEE defaults, and returns what to hand to fp_leave(). */
static inline fenv_t fp_enter(void)
{
    fenv_t before;
    fegetenv(&before);
    fesetenv(FE_DFL_ENV);
    return before;
}

static inline void fp_leave(const fenv_t *before)
{
    fesetenv(before);
}

#endif
