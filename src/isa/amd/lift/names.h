/* Patterns of instruction names, and which instructions run. */
#ifndef LW_ISA_AMD_LIFT_NAMES_H
#define LW_ISA_AMD_LIFT_NAMES_H

#include "isa/amd/instruction.h"

/* Whether a rule's `names` include this one. A last `*` stands for any ending. */
bool lw_amd_names_include(const char *names, const char *name);

bool lw_amd_runs(const lw_amd_opcode *opcode);
/* Why an opcode does not. */
const char *lw_amd_refusal(const lw_amd_opcode *opcode);

#endif
