/* What the build makes of the text in tables/. */
#ifndef LW_ISA_AMD_TABLES_H
#define LW_ISA_AMD_TABLES_H

#include "base/bits.h"
#include "isa/amd/instruction.h"

/* The encodings that one row may have. Each long one follows the short one that it widens. */
typedef enum lw_amd_variant {
    LW_AMD_SHORT,
    LW_AMD_LONG,
    LW_AMD_SHORT_DPP16,
    LW_AMD_LONG_DPP16,
    LW_AMD_SHORT_DPP8,
    LW_AMD_LONG_DPP8,
    LW_AMD_SECOND,    /* as the second half of a dual issue */
    LW_AMD_SCATTERED, /* with a list of image addresses */
    LW_AMD_VARIANTS
} lw_amd_variant;

/* What is special about a row. docs/amd-tables.md describes each. */
enum {
    LW_AMD_SHORT_ONLY = 1 << 0,
    LW_AMD_WITHOUT_DPP = 1 << 1,
    LW_AMD_SECOND_ONLY = 1 << 2,
    LW_AMD_CARRIES = 1 << 3,
    LW_AMD_MIX = 1 << 4,
    LW_AMD_TWO_OFFSETS = 1 << 5,
    LW_AMD_BARE = 1 << 6,
    LW_AMD_ACCUMULATES = 1 << 7,
    LW_AMD_UPDATES = 1 << 8,
    LW_AMD_ONE_SCALAR = 1 << 9,
    LW_AMD_READS_VCC = 1 << 10,
    LW_AMD_GDS_ONLY = 1 << 11,
    LW_AMD_SWIZZLES = 1 << 12,
    LW_AMD_ATOMIC = 1 << 13,
    LW_AMD_COMPARES = 1 << 14,
    LW_AMD_GATHERS = 1 << 15,
    LW_AMD_MULTISAMPLED = 1 << 16,
    LW_AMD_DISPLACED = 1 << 17,
    LW_AMD_BIASED = 1 << 18,
    LW_AMD_GRADIENTS = 1 << 19,
    LW_AMD_G16 = 1 << 20,
    LW_AMD_LEVEL = 1 << 21,
    LW_AMD_NO_COORDINATES = 1 << 22,
    LW_AMD_RAY = 1 << 23,
    LW_AMD_PERMUTES = 1 << 24,
    LW_AMD_SPLATS = 1 << 25
};

/* Kinds of operand code. */
enum {
    LW_AMD_IS_VGPR = 1 << 0,
    LW_AMD_IS_SGPR = 1 << 1, /* or a trap register */
    LW_AMD_IS_VCC = 1 << 2,
    LW_AMD_IS_EXEC_LO = 1 << 3,
    LW_AMD_IS_EXEC_HI = 1 << 4,
    LW_AMD_IS_M0 = 1 << 5,
    LW_AMD_IS_NULL = 1 << 6,
    LW_AMD_IS_APERTURE = 1 << 7,
    LW_AMD_IS_SCC = 1 << 8,
    LW_AMD_IS_INLINE = 1 << 9,
    LW_AMD_IS_LITERAL = 1 << 10,
    LW_AMD_IS_SCALAR_REGISTER = LW_AMD_IS_INLINE - LW_AMD_IS_SGPR
};

/* The booleans of an lw_amd_operand. */
typedef enum lw_amd_mark {
    LW_AMD_MARK_NEG,
    LW_AMD_MARK_ABS,
    LW_AMD_MARK_HIGH,
    LW_AMD_MARK_NEG_HI,
    LW_AMD_MARK_OP_SEL_HI,
    LW_AMD_MARKS
} lw_amd_mark;

/* Modifiers in the text only: lists that hold one mark of each operand. */
enum {
    LW_AMD_OP_SEL = LW_AMD_MODIFIERS,
    LW_AMD_OP_SEL_HI,
    LW_AMD_NEG_LO,
    LW_AMD_NEG_HI,
    LW_AMD_TEXT_MODIFIERS
};

#define LW_AMD_BIT(index) (UINT64_C(1) << (index))

/* How an operand is written. All but the first stand for a modifier. */
typedef enum lw_amd_notation {
    LW_AMD_AS_VALUE, /* a register or a constant */
    LW_AMD_AS_NUMBER,
    LW_AMD_AS_HEX,
    LW_AMD_AS_UNSIGNED,
    LW_AMD_AS_OPTIONAL,
    LW_AMD_AS_BRANCH,
    LW_AMD_AS_WAITCNT,
    LW_AMD_AS_DEPCTR,
    LW_AMD_AS_DELAY,
    LW_AMD_AS_HWREG,
    LW_AMD_AS_MESSAGE,
    LW_AMD_AS_VERSION,
    LW_AMD_AS_TARGET,
    LW_AMD_AS_ATTRIBUTE,
    LW_AMD_NOTATIONS
} lw_amd_notation;

/* A bit past the longest format, which reads as 0. */
enum { LW_AMD_NO_BIT = 127 };

typedef struct lw_amd_bits {
    uint8_t first, width;
} lw_amd_bits;

/* One operand of a form. */
typedef struct lw_amd_slot {
    uint16_t kinds;      /* the codes that it takes */
    uint8_t fixed;       /* its code, if the encoding has no choice; otherwise 0 */
    uint8_t notation;    /* lw_amd_notation */
    uint8_t role;        /* lw_amd_role, or the lw_amd_modifier that its notation stands for */
    uint8_t type;        /* lw_amd_type */
    uint8_t counts[2];   /* registers, in wave32 and in wave64 */
    lw_amd_bits bits;    /* a width of 9 holds any code; less holds VGPRs or the others */
    uint8_t shift;       /* low bits of the code that are left out */
    uint8_t present_bit; /* clear when it is `off` */
    uint8_t mark_bits[LW_AMD_MARKS];
    uint8_t marks;      /* those that the text may set, a bit for each */
    bool marked;        /* some of mark_bits exist */
    bool takes_signs;   /* may be written -x and |x|, if only to change a constant */
    bool halved;        /* written v0.l or v0.h */
    bool half_in_index; /* bit 7 of a VGPR's number chooses the half */
    bool splats;        /* an inline constant fills both halves */
    bool hidden;        /* not written */
} lw_amd_slot;

typedef struct lw_amd_field {
    uint8_t modifier;
    lw_amd_bits bits; /* no width, for a list of marks */
    uint8_t bias;
    bool is_signed;
} lw_amd_field;

enum { LW_AMD_MOST_FIELDS = 12, LW_AMD_MOST_SLOTS = 5 };

typedef struct lw_amd_format {
    uint8_t size, variant;
    lw_amd_bits opcode, more_addresses;
    uint8_t field_count;
    lw_amd_field fields[LW_AMD_MOST_FIELDS]; /* in the order of the text */
} lw_amd_format;

/* A row in one of its encodings. */
typedef struct lw_amd_form {
    uint64_t bits;      /* the first 64, with every operand and modifier 0 */
    uint64_t modifiers; /* those that it takes, a bit for each */
    uint16_t row, first_slot;
    uint8_t slot_count, format;
} lw_amd_form;

typedef struct lw_amd_row {
    lw_amd_opcode opcode;
    uint32_t flags;

    uint16_t forms[LW_AMD_GENERATIONS][LW_AMD_VARIANTS]; /* form 0 stands for none */
} lw_amd_row;

/* Instructions whose bits match have their form at lw_amd_forms_by_opcode[first + opcode]. */
typedef struct lw_amd_pattern {
    uint64_t mask, value;
    lw_amd_bits opcode;
    uint16_t first;
} lw_amd_pattern;

/* A mnemonic or an alias, in a hash table with linear probing. */
typedef struct lw_amd_spelling {
    uint16_t text; /* an offset in lw_amd_spelling_text, where a zero byte ends it */
    uint16_t row;
    uint8_t length; /* 0 in an empty entry */
} lw_amd_spelling;

enum { LW_AMD_SPELLINGS = 8192, LW_AMD_PREFIX_BITS = 9 };

static inline uint32_t lw_amd_spelling_hash(const char *text, size_t length) {
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t hash = length;
    for (size_t i = 0; length < 8 && i < length; i++)
        hash = hash << 8 | (uint8_t)text[i];
    for (size_t i = 0; length >= 8 && i < length; i += 8)
        hash = (hash >> 29) + (hash + lw_load64(text + LW_MIN(i, length - 8))) * odd;
    return (uint32_t)(hash * odd >> 48) % LW_AMD_SPELLINGS;
}

extern const lw_amd_row lw_amd_rows[];
extern const size_t lw_amd_row_count;
extern const lw_amd_format lw_amd_formats[];
extern const lw_amd_form lw_amd_forms[];
extern const lw_amd_slot lw_amd_slots[];
extern const uint16_t lw_amd_forms_by_opcode[];
/* Lists that end with a mask of 0, the most specific pattern first. */
extern const lw_amd_pattern lw_amd_patterns[];
/* Where the list starts, by the highest bits of an instruction's first word. */
extern const uint16_t lw_amd_patterns_by_prefix[LW_AMD_GENERATIONS][1 << LW_AMD_PREFIX_BITS];
extern const lw_amd_spelling lw_amd_spellings[LW_AMD_SPELLINGS];
extern const char lw_amd_spelling_text[];

static inline const lw_amd_slot *lw_amd_slots_of(const lw_amd_form *form) {
    return &lw_amd_slots[form->first_slot];
}

static inline const lw_amd_format *lw_amd_format_of(const lw_amd_form *form) {
    return &lw_amd_formats[form->format];
}

static inline uint32_t lw_amd_flags_of(const lw_amd_form *form) {
    return lw_amd_rows[form->row].flags;
}

static inline bool lw_amd_takes(const lw_amd_form *form, unsigned modifier) {
    return form->modifiers >> modifier & 1;
}

#endif
