/* libdrm and RADV do not check every call that they make, and some failures crash them. */
#ifndef LW_CLI_DRIVER_CRASH_H
#define LW_CLI_DRIVER_CRASH_H

/* From now on, a fault in their own code is a message and status 2. Any other is still a crash. */
void cli_report_driver_crashes(void);

#endif
