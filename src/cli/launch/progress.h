/* A launch as a user at a terminal sees it: a progress line, and Ctrl-C. */
#ifndef LW_CLI_LAUNCH_PROGRESS_H
#define LW_CLI_LAUNCH_PROGRESS_H

#include "cli/launch/session.h"

lw_status cli_launch_with_progress(lw_device *device, cli_launch *launch, lw_report *report);

#endif
