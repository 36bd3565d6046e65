/* Which compiler a program came from. */
#ifndef LW_OBJECT_PRODUCER_H
#define LW_OBJECT_PRODUCER_H

#include "object/program.h"

/* Whether a tool has signed it with this text, such as "clang version". */
bool lw_program_made_by(const lw_program *program, const char *signature);

#endif
