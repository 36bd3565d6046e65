/* A decoded AMD instruction. Operands are held by role, and whatever an encoding leaves implicit is
 * spelt out, so that a reader need not care which encoding it came from. */
#ifndef LW_ISA_AMD_INSTRUCTION_H
#define LW_ISA_AMD_INSTRUCTION_H

#include "isa/isa.h"

extern const lw_isa lw_amd_isa;
extern const struct lw_isa_meaning lw_amd_isa_meaning;

/* Values of lw_chip.generation. */
typedef enum lw_amd_generation {
    LW_AMD_RDNA2,
    LW_AMD_RDNA3,
    LW_AMD_RDNA3_5,
    LW_AMD_RDNA4,
    LW_AMD_GENERATIONS
} lw_amd_generation;

/* The table that lists an instruction. A VOP1, VOP2 or VOPC instruction keeps its family in its
 * VOP3 and DPP encodings. */
typedef enum lw_amd_family {
    LW_AMD_SOP1,
    LW_AMD_SOP2,
    LW_AMD_SOPC,
    LW_AMD_SOPK,
    LW_AMD_SOPP,
    LW_AMD_SMEM,
    LW_AMD_VOP1,
    LW_AMD_VOP2,
    LW_AMD_VOPC,
    LW_AMD_VOP3,
    LW_AMD_VOP3P,
    LW_AMD_VOPD,
    LW_AMD_VINTERP,
    LW_AMD_LDSDIR,
    LW_AMD_DS,
    LW_AMD_FLAT,
    LW_AMD_GLOBAL,
    LW_AMD_SCRATCH,
    LW_AMD_MUBUF,
    LW_AMD_MTBUF,
    LW_AMD_MIMG,
    LW_AMD_EXP,
    LW_AMD_FAMILIES
} lw_amd_family;

typedef enum lw_amd_role {
    /* The result. That includes a compare's mask (EXEC for v_cmpx), what a load brings, and the old
     * value from an atomic, which has none unless it returns one. */
    LW_AMD_DST,
    LW_AMD_CARRY, /* a second result that is a mask: v_add_co_u32, v_div_scale, v_mad_u64_u32 */
    /* Sources, in the order of the text; for stores and atomics, the data. SRC2 is also the mask of
     * v_cndmask and the carry in, and for v_fmac and its like a copy of DST. SOPK's register is
     * SRC0 where it is read (both DST and SRC0 for s_addk and s_mulk), and its number is the
     * modifier LW_AMD_IMMEDIATE. */
    LW_AMD_SRC0,
    LW_AMD_SRC1,
    LW_AMD_SRC2,
    LW_AMD_SRC3,    /* exports only */
    LW_AMD_ADDRESS, /* vector registers; for a buffer the index, then the offset */
    LW_AMD_BASE,    /* scalar registers: a base address, or a buffer's or an image's descriptor */
    LW_AMD_SOFFSET, /* a scalar added to the address */
    LW_AMD_SAMPLER,
    LW_AMD_ROLES
} lw_amd_role;

typedef enum lw_amd_type {
    LW_AMD_NONE, /* no such operand, or `off` */
    LW_AMD_B16,
    LW_AMD_F16,
    LW_AMD_BF16,
    LW_AMD_B32, /* also all data of memory instructions, whatever the count */
    LW_AMD_F32,
    LW_AMD_B64,
    LW_AMD_I64, /* as B64, but a literal is sign-extended */
    LW_AMD_F64,
    LW_AMD_PK_B16,
    LW_AMD_PK_F16,
    LW_AMD_PK_BF16,
    LW_AMD_MASK /* a bit for each lane: one register in wave32, two in wave64 */
} lw_amd_type;

/* Operand codes, which are those of RDNA3's nine-bit source field. */
enum {
    LW_AMD_SGPRS = 106,
    LW_AMD_VCC_LO = 106,
    LW_AMD_VCC_HI = 107,
    LW_AMD_TTMP0 = 108,
    LW_AMD_NULL = 124,
    LW_AMD_M0 = 125,
    LW_AMD_EXEC_LO = 126,
    LW_AMD_EXEC_HI = 127,
    LW_AMD_ZERO = 128,      /* then 1 to 64 */
    LW_AMD_MINUS_ONE = 193, /* then -2 to -16 */
    LW_AMD_SHARED_BASE = 235,
    LW_AMD_SHARED_LIMIT = 236,
    LW_AMD_PRIVATE_BASE = 237,
    LW_AMD_PRIVATE_LIMIT = 238,
    LW_AMD_FIRST_FLOAT = 240, /* 0.5, -0.5, 1, -1, 2, -2, 4, -4, 1/(2 pi) */
    LW_AMD_LAST_FLOAT = 248,
    LW_AMD_SCC = 253,
    LW_AMD_LITERAL = 255,
    LW_AMD_VGPR0 = 256,
    LW_AMD_CODES = 512
};

typedef struct lw_amd_operand {
    uint16_t code;
    uint8_t type;  /* lw_amd_type */
    uint8_t count; /* of 32-bit registers; 0 if the operand is absent */
    bool neg, abs; /* in VOP3P, `neg` is neg_lo */
    /* The high half: `.h`, or this operand's bit of op_sel. For v_permlane16 and v_permlanex16,
     * SRC0's is fetch-inactive and SRC1's is bound control. */
    bool high;
    /* VOP3P's neg_hi and op_sel_hi. For v_fma_mix, `abs` is set in place of `neg_hi`, and
     * `op_sel_hi` says that the source is an f16. */
    bool neg_hi, op_sel_hi;
} lw_amd_operand;

/* Whatever is no operand. Those that an encoding lacks are 0. */
typedef enum lw_amd_modifier {
    LW_AMD_IMMEDIATE, /* the 16 bits of SOPK and SOPP, not sign-extended; s_sendmsg_rtn's message */
    LW_AMD_CLAMP,
    LW_AMD_OMOD,     /* 1 multiplies by 2, 2 by 4, and 3 by 0.5 */
    LW_AMD_DPP_CTRL, /* DPP16's nine bits, or DPP8's eight selectors of three bits */
    LW_AMD_ROW_MASK,
    LW_AMD_BANK_MASK,
    LW_AMD_BOUND_CTRL,
    LW_AMD_FI,
    LW_AMD_OFFSET, /* sign-extended where it is signed; offset0 where there are two */
    LW_AMD_OFFSET1,
    LW_AMD_GDS,
    LW_AMD_GLC,
    LW_AMD_SLC,
    LW_AMD_DLC,
    LW_AMD_OFFEN,
    LW_AMD_IDXEN,
    LW_AMD_TFE,
    LW_AMD_FORMAT,
    LW_AMD_DMASK,
    LW_AMD_DIM,
    LW_AMD_UNORM,
    LW_AMD_R128,
    LW_AMD_A16,
    LW_AMD_D16,
    LW_AMD_LWE,
    LW_AMD_TARGET,
    LW_AMD_DONE,
    LW_AMD_ROW_EN,
    LW_AMD_ATTRIBUTE, /* four times the attribute, plus the channel */
    LW_AMD_WAIT,      /* wait_exp or wait_vdst */
    LW_AMD_MODIFIERS
} lw_amd_modifier;

typedef enum lw_amd_dpp { LW_AMD_NO_DPP, LW_AMD_DPP16, LW_AMD_DPP8 } lw_amd_dpp;

/* A row of the tables. */
typedef struct lw_amd_opcode {
    /* What it does, the same in every generation and encoding: "v_add_f32" for v_dual_add_f32 too.
     * `id` numbers these names from 0. The generated "isa/amd/opcode_ids.h" has them as an enum:
     * LW_AMD_V_ADD_F32 and so on, then LW_AMD_OPCODE_IDS. */
    const char *name;
    const char *mnemonic;
    uint16_t id;
    uint8_t family;              /* lw_amd_family */
    uint8_t generations;         /* a bit for each lw_amd_generation */
    uint8_t types[LW_AMD_ROLES]; /* lw_amd_type */
} lw_amd_opcode;

typedef struct lw_amd_operation {
    const lw_amd_opcode *opcode;
    const struct lw_amd_form *form; /* the encoding; see tables.h */
    lw_amd_operand operands[LW_AMD_ROLES];
} lw_amd_operation;

enum { LW_AMD_MORE_ADDRESSES = 4 };

typedef struct lw_amd_instruction {
    lw_amd_operation x;
    lw_amd_operation y; /* the second half of a dual issue; otherwise its opcode is NULL */
    int32_t modifiers[LW_AMD_MODIFIERS];
    uint32_t literal;
    uint8_t size; /* in bytes */
    uint8_t dpp;  /* lw_amd_dpp; it applies to SRC0 */
    /* An image's addresses after the first, when they are not in consecutive registers. */
    lw_amd_operand more_addresses[LW_AMD_MORE_ADDRESSES];
} lw_amd_instruction;

/* False if the bytes are too few or name no opcode. Like the hardware, it ignores unused bits and
 * enforces no operand rule: a code may be a reserved one, and a range may be misaligned or run past
 * the last register. */
bool lw_amd_decode(lw_target target, const uint8_t *code, size_t available,
                   lw_amd_instruction *out);

/* The rows of all generations in turn; NULL after the last. */
const lw_amd_opcode *lw_amd_opcode_at(size_t index);

static inline bool lw_amd_is_vgpr(lw_amd_operand operand) {
    return operand.code >= LW_AMD_VGPR0;
}

/* An inline constant or the literal. */
static inline bool lw_amd_is_constant(lw_amd_operand operand) {
    return (operand.code >= LW_AMD_ZERO && operand.code < LW_AMD_MINUS_ONE + 16) ||
           (operand.code >= LW_AMD_FIRST_FLOAT && operand.code <= LW_AMD_LAST_FLOAT) ||
           operand.code == LW_AMD_LITERAL;
}

/* The 32 or 64 bits that a constant operand supplies, before `high`, `abs` and `neg` apply. */
uint64_t lw_amd_constant(const lw_amd_instruction *instruction, lw_amd_operand operand);

/* Appends a register's name, such as `v[4:7]` or `vcc_lo`. In an lw_register, the index of a scalar
 * register is its operand code, and that of a vector register counts from v0. */
void lw_amd_print_register(lw_target target, lw_register reg, lw_bytes *out);

#endif
