/* What the checker needs to know about RDNA beyond what instructions do. */
#ifndef LW_ISA_AMD_HAZARDS_H
#define LW_ISA_AMD_HAZARDS_H

#include "isa/amd/instruction.h"
#include "isa/meaning.h"

/* Bits of lw_instruction.traits. */
enum {
    LW_AMD_IS_VALU = 1 << 0,
    LW_AMD_IS_SALU = 1 << 1,
    LW_AMD_IS_TRANSCENDENTAL = 1 << 2,
    LW_AMD_IS_MATRIX = 1 << 3,
    LW_AMD_IS_CMPX = 1 << 4,
    LW_AMD_IS_PERMUTE = 1 << 5,
    LW_AMD_IS_V_NOP = 1 << 6,
    LW_AMD_IS_REAL_VALU = 1 << 7,  /* all but v_nop */
    LW_AMD_IS_FAR_JUMP = 1 << 8,   /* a call or a return */
    LW_AMD_WRITES_VGPR = 1 << 9,   /* of VALU instructions, as are the next two */
    LW_AMD_READS_MASK = 1 << 10,   /* other than exec */
    LW_AMD_READS_SCALAR = 1 << 11, /* a register or a literal */
    LW_AMD_SALU_WRITES_EXEC = 1 << 12,
    LW_AMD_AWAITS_VALU = 1 << 13, /* until every vector result is in its register */
    LW_AMD_AWAITS_SALU = 1 << 14,
    LW_AMD_SAVES_EXEC_32 = 1 << 15,
    LW_AMD_SAVES_EXEC_64 = 1 << 16
};

/* Sets `traits` and `special`. */
void lw_amd_classify(const lw_amd_instruction *decoded, lw_instruction *out);

/* Ends with a row of zeros. */
extern const lw_hazard_rule lw_amd_hazards[];

extern const lw_descriptor_rules lw_amd_descriptor_rules;

#endif
