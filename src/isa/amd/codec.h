/* Instructions as bits, and the rules that the bits alone do not enforce. */
#ifndef LW_ISA_AMD_CODEC_H
#define LW_ISA_AMD_CODEC_H

#include "base/bits.h"
#include "isa/amd/tables.h"

enum { LW_AMD_LONGEST = 16, LW_AMD_ADDRESS_PARTS = 1 + LW_AMD_MORE_ADDRESSES };

static inline bool lw_amd_is_vector_alu(const lw_amd_opcode *opcode) {
    return opcode->family >= LW_AMD_VOP1 && opcode->family <= LW_AMD_VOPD;
}

/* For a few hundred bytes gcc makes memset a `rep stos`, which takes a tenth of our time. */
__attribute__((always_inline)) static inline void lw_amd_clear(void *memory, size_t size) {
#pragma GCC unroll 16
    for (size_t done = 0; done < size; done += 64)
        memset((char *)memory + done, 0, LW_MIN(size - done, 64));
}

/* codec.c */

/* Returns the size. It leaves out what the form does not take. */
uint32_t lw_amd_encode(const lw_amd_instruction *instruction, uint8_t out[LW_AMD_LONGEST]);

/* One of LW_AMD_IS_VGPR and the rest; 0 for a reserved code. */
static inline unsigned lw_amd_kind(unsigned code) {
    extern const uint16_t lw_amd_scalar_kinds[LW_AMD_VGPR0];
    return code >= LW_AMD_VGPR0 ? LW_AMD_IS_VGPR : lw_amd_scalar_kinds[code];
}

/* memory.c: operands whose size depends on the rest of the instruction */

static inline bool lw_amd_sizes_vary(const lw_amd_opcode *opcode) {
    return opcode->family >= LW_AMD_FLAT && opcode->family <= LW_AMD_MIMG;
}

/* The registers that this operand needs; 0 if it must be absent. */
unsigned lw_amd_memory_count(const lw_amd_instruction *instruction, const lw_amd_slot *slot);
/* The size of each entry in a list of image addresses. Returns how many there are. */
unsigned lw_amd_address_parts(const lw_amd_instruction *instruction,
                              uint8_t counts[LW_AMD_ADDRESS_PARTS]);

/* constants.c */

static inline int32_t lw_amd_inline_integer(int code) {
    return code < LW_AMD_MINUS_ONE ? code - LW_AMD_ZERO : LW_AMD_MINUS_ONE - 1 - code;
}

/* The code that stands for these bits in an operand of this type, or else LW_AMD_LITERAL. */
unsigned lw_amd_inline_code(lw_amd_type type, uint64_t bits);
/* The code for an integer as source writes it, and the literal that would hold it. Returns 0 if it
 * does not fit. */
unsigned lw_amd_code_integer(const lw_amd_slot *slot, int64_t value, uint32_t *literal);
/* The same for a number with a point or an exponent. */
unsigned lw_amd_code_real(const lw_amd_slot *slot, double value, uint32_t *literal);
unsigned lw_amd_type_bits(lw_amd_type type);

/* rules.c */

typedef enum lw_amd_fault {
    LW_AMD_FITS,
    LW_AMD_WRONG_KIND,
    LW_AMD_MISALIGNED,
    LW_AMD_PAST_THE_END,
    LW_AMD_PAST_V127
} lw_amd_fault;

lw_amd_fault lw_amd_operand_fault(const lw_amd_slot *slot, const lw_amd_operand *operand);

typedef struct lw_amd_problem {
    const char *message, *fix;
    const lw_amd_operand *operand; /* the one at fault, or NULL */
    unsigned modifier;             /* otherwise this is */
} lw_amd_problem;

/* The rules that span operands and modifiers. On failure, `problem` says which is broken. */
bool lw_amd_check(lw_target target, const lw_amd_instruction *instruction, lw_amd_problem *problem);

#endif
