/* AArch64's /proc/cpuinfo has no model name, so a core is named from its ID register. */
#ifndef PARLAB_CPU_NAME_H
#define PARLAB_CPU_NAME_H

#include "driver/label.h"

/* The core that this thread is on; empty on other architectures, or if Linux does not say. */
struct label arm_cpu_name(void);

#endif
