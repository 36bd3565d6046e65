/* Running a launch whose process has a trap handler. */
#ifndef LW_VGPU_TRAPS_H
#define LW_VGPU_TRAPS_H

#include "emu/machine.h"
#include "vgpu/launch.h"

/* Its waves may wait for the program, so the program's calls are answered meanwhile. */
lw_status vgpu_run_with_handler(lw_machine *machine, const vgpu_launch *launch, lw_report *report);

#endif
