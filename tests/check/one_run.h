/* Either run of a checked launch by itself, so that each can be judged alone. */
#ifndef LW_TESTS_CHECK_ONE_RUN_H
#define LW_TESTS_CHECK_ONE_RUN_H

#include "emu/observer.h"
#include "support/support.h"

/* Whether the screen would spare the launch a serial run. */
bool passes_screen(lw_device *device, const lw_launch *launch, unsigned jobs);

/* The serial run, with no screen before it. */
void run_precisely(lw_device *device, const lw_launch *launch, lw_report *report);

/* A serial run with this observer and no check. */
void run_observed(lw_device *device, const lw_launch *launch, lw_observer *observer);

#endif
