/* What `explain` needs from an instruction set. */
#ifndef LW_ISA_MANUAL_H
#define LW_ISA_MANUAL_H

#include "isa/isa.h"

typedef struct lw_isa_manual {
    /* False, having appended nothing, if the target has no instruction of this name. */
    bool (*explain_name)(lw_target target, lw_span name, lw_bytes *out);
    /* Explains the first instruction and returns its size; 0 if the bytes are none. */
    uint32_t (*explain_code)(lw_target target, const uint8_t *code, size_t available,
                             lw_bytes *out);
} lw_isa_manual;

/* Appends a paragraph, filled to 80 columns, with `label` in its margin. */
void lw_put_paragraph(lw_bytes *out, const char *label, const char *text);

enum { LW_LONGEST_DRAWING = 160 };

/* What each bit of an instruction is for. Neighbours with the same two strings make one field. */
typedef struct lw_bit_roles {
    const char *names[LW_LONGEST_DRAWING], *values[LW_LONGEST_DRAWING];
} lw_bit_roles;

/* Gives a role to those of these bits that have none yet. `value` may be NULL. */
void lw_name_bits(lw_bit_roles *roles, unsigned first, unsigned width, const char *name,
                  const char *value);
/* Draws each 32-bit word, with a line for each field. */
void lw_draw_bits(lw_bytes *out, const uint8_t *code, uint32_t size, const lw_bit_roles *roles);

#endif
