/* AMD's instructions in words. Sources are a, b and c in the order of the text, and d is the
 * result. The first entry whose names match is the one used. */
#ifndef LW_ISA_AMD_MANUAL_MANUAL_H
#define LW_ISA_AMD_MANUAL_MANUAL_H

#include "isa/amd/tables.h"
#include "isa/manual.h"

typedef struct lw_amd_entry {
    const char *names; /* as in an lw_amd_rule */
    const char *does;
    const char *relative; /* on x86 or ARM; NULL if there is none */
} lw_amd_entry;

/* Each ends with a row of zeros. */
extern const lw_amd_entry lw_amd_scalar_entries[], lw_amd_vector_entries[], lw_amd_memory_entries[];

/* NULL if there is none. */
const lw_amd_entry *lw_amd_find_entry(const lw_amd_opcode *opcode);

/* drawing.c */
const char *lw_amd_slot_name(const lw_amd_slot *slot);
const char *lw_amd_field_name(unsigned modifier);
const char *lw_amd_encoding_name(const lw_amd_form *form);
void lw_amd_draw(lw_target target, const lw_amd_instruction *instruction, const uint8_t *code,
                 lw_bytes *out);

extern const lw_isa_manual lw_amd_manual;

#endif
