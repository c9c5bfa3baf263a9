/* What the CPU libraries' calls for mpm and mpm3d share. A variant reorders its particles, so it
 * works on a copy. The caller's are replaced only at the end. */
#ifndef PARLAB_MPM_CALL_H
#define PARLAB_MPM_CALL_H

#include "core/team.h"
#include "library/mpm_request.h"

/* Copies the caller's particles, which are those from `first` on, out of `all`. Release the task's
 * two arrays afterwards, whatever the status. */
parlab_status pl_mpm_load(struct task *task, const struct mpm_call *call, int64_t first,
                          int64_t all);
/* These two are collective, and fill in call->stop. The second also gives the particles back to the
 * caller, so each must be on its first rank again. */
parlab_status pl_mpm_accept(const struct team *team, struct task *task,
                            const struct mpm_call *call);
parlab_status pl_mpm_return(const struct team *team, const struct task *task,
                            const struct mpm_call *call, int64_t first);

#endif
