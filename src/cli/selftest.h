/* `devices --selftest`: the same instructions on a card and on the emulator. */
#ifndef LW_CLI_SELFTEST_H
#define LW_CLI_SELFTEST_H

#include "lanewise.h"

/* Prints the report on standard output. */
lw_status cli_selftest(const char *device, lw_report *report);

#endif
