/* Results for people. Rows appear as their jobs finish, so the layout comes from the plan. */
#ifndef PARLAB_TABLE_H
#define PARLAB_TABLE_H

#include "driver/job.h"

/* Call it for rows 0, 1, 2... of the same jobs. */
void table_row(const struct job *jobs, int count, int row, const struct measurement *measurement);

#endif
