/* What `explain ID` says about each kind of finding. */
#ifndef LW_CLI_LESSONS_H
#define LW_CLI_LESSONS_H

#include "lanewise.h"

/* Appends the lesson, with a wrong and a right kernel. False if no finding has this id. */
bool cli_teach_finding(const char *id, lw_bytes *out);

#endif
