/* Which GPU each rank has. */
#ifndef PARLAB_RUNTIME_DEVICES_H
#define PARLAB_RUNTIME_DEVICES_H

#include "driver/backend.h"

/* Collective. A rank without a GPU is no failure until one is opened. Returns a status. */
int pl_deal_devices(void);
int pl_device_of_rank(void);
void pl_describe_devices(struct writer *writer);

#endif
