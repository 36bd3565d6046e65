/* Finding what an opcode means, or why it does not run. */
#ifndef LW_ISA_AMD_LIFT_RULES_H
#define LW_ISA_AMD_LIFT_RULES_H

#include "isa/amd/lift/lift.h"
#include "isa/amd/lift/names.h"

/* The tables of rules in turn; NULL after the last. */
const lw_amd_rule *lw_amd_rule_table(size_t index);

/* NULL if the opcode has no meaning; lw_amd_refusal then says why. */
const lw_amd_rule *lw_amd_find_rule(const lw_amd_opcode *opcode);

/* Reasons that also apply to some forms of instructions that otherwise run. */
extern const char lw_amd_no_gds[], lw_amd_no_message[], lw_amd_no_register[];

void lw_amd_cover(lw_target target, lw_coverage_list *out);

/* The types that a name spells, first and last. */
void lw_amd_name_types(const char *name, lw_amd_number *first, lw_amd_number *last);

#endif
