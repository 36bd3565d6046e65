/* Integer steps and meanings that several units share. Each only gives its value. */
#ifndef LW_ISA_AMD_LIFT_ARITHMETIC_H
#define LW_ISA_AMD_LIFT_ARITHMETIC_H

#include "isa/amd/lift/lift.h"

/* The parameter of lw_amd_logic is LW_AND, LW_OR or LW_XOR, with any of these. */
enum { LW_AMD_NOT_FIRST = 0x100, LW_AMD_NOT_SECOND = 0x200, LW_AMD_NOT_RESULT = 0x400 };

lw_value lw_amd_logic(lw_amd_lifter *l, lw_value a, lw_value b);

/* For LW_U32 and LW_I32. */
lw_value lw_amd_add_saturating(lw_amd_lifter *l, lw_ir_type type, lw_value a, lw_value b);
lw_value lw_amd_subtract_saturating(lw_amd_lifter *l, lw_ir_type type, lw_value a, lw_value b);
lw_value lw_amd_between(lw_amd_lifter *l, lw_ir_type type, lw_value a, lw_value least,
                        lw_value most);

lw_amd_meaning lw_amd_move, lw_amd_invert, lw_amd_bitwise, lw_amd_field_mask, lw_amd_sign_bits;
/* The parameter is the opcode, which works in the name's last type. */
lw_amd_meaning lw_amd_unary, lw_amd_binary;
/* Extends the source from the name's last type. */
lw_amd_meaning lw_amd_extend;

#endif
