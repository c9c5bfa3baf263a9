/* What the programs can be asked to do. Each returns a status; once a failure has been explained
 * to the user, it is REPORTED. */
#ifndef PARLAB_COMMANDS_H
#define PARLAB_COMMANDS_H

#include "driver/options.h"

enum { REPORTED = -1 }; /* exits as FAILED */

int command_run(const struct options *options);
int command_check(const struct options *options);
int command_probe(const struct options *options);
bool probe_is_offline(const struct options *options);

/* These need no team and no hardware. */
int command_list(const struct options *options);
int command_info(const struct options *options);
int command_help(const struct options *options);
int command_version(const struct options *options);

#endif
