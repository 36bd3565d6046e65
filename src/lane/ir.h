/* The lane IR: what machine instructions mean, in terms that no vendor owns.
 *
 * A wave's state is two arrays of 32-bit slots. A scalar slot holds one word; a vector slot holds
 * one word for each lane. Wider values take consecutive slots, low word first. A machine
 * instruction becomes a few operations, and the state is exact between instructions. */
#ifndef LW_LANE_IR_H
#define LW_LANE_IR_H

#include <stdbool.h>
#include <stdint.h>

#include "base/float_format.h"
#include "base/memory.h"

enum { LW_MAX_LANES = 64 };

/* Scalar slots: an instruction set's own registers, then those that every wave has, then
 * temporaries, which last for one instruction. */
enum {
    LW_SCALAR_REGISTERS = 256,
    LW_SLOT_EXEC = LW_SCALAR_REGISTERS, /* the active lanes: one word for each 32 lanes */
    LW_SLOT_MODE = LW_SLOT_EXEC + 2,    /* code is lifted anew for each value of this word */
    LW_SLOT_GROUP,                      /* x, y, z; read-only */
    LW_SLOT_WAVE = LW_SLOT_GROUP + 3,   /* the wave's index in its group; read-only */
    LW_SCALAR_TEMPORARIES = LW_SLOT_WAVE + 2,
    LW_SCALAR_SLOTS = LW_SCALAR_TEMPORARIES + 120
};

/* Vector slots, in the same order. */
enum {
    LW_VECTOR_REGISTERS = 256,
    LW_SLOT_LANE = LW_VECTOR_REGISTERS, /* 0, 1, 2, ...; read-only */
    LW_SLOT_THREAD,                     /* x, y, z within the group; read-only */
    LW_VECTOR_TEMPORARIES = LW_SLOT_THREAD + 3,
    LW_VECTOR_SLOTS = LW_VECTOR_TEMPORARIES + 64
};

typedef enum lw_value_kind { LW_NOTHING, LW_CONSTANT, LW_SCALAR, LW_VECTOR } lw_value_kind;

/* An operand. Constants and scalars are "uniform": the same in every lane. */
typedef struct lw_value {
    uint8_t kind;  /* lw_value_kind */
    uint8_t words; /* 1 or 2; up to 16 for memory and matrix operands */
    uint16_t slot;
    uint64_t constant;
} lw_value;

static inline bool lw_overlap(lw_value a, lw_value b) {
    return a.kind >= LW_SCALAR && a.kind == b.kind && a.slot < b.slot + b.words &&
           b.slot < a.slot + a.words;
}

/* How an operation reads its operands. A 16-bit float lies in the low half of a word: operations
 * ignore the high half, and leave zeros there. */
typedef enum lw_ir_type {
    LW_U32,
    LW_I32,
    LW_U64,
    LW_I64,
    LW_F16,
    LW_BF16,
    LW_F32,
    LW_F64,
    LW_IR_TYPE_COUNT
} lw_ir_type;

static inline bool lw_is_float(lw_ir_type type) {
    return type >= LW_F16;
}

static inline unsigned lw_type_words(lw_ir_type type) {
    return type == LW_U64 || type == LW_I64 || type == LW_F64 ? 2 : 1;
}

static inline lw_float_format lw_type_format(lw_ir_type type) {
    return type == LW_F16    ? LW_FORMAT_F16
           : type == LW_BF16 ? LW_FORMAT_BF16
           : type == LW_F32  ? LW_FORMAT_F32
                             : LW_FORMAT_F64;
}

/* A float operation's mode: one rounding, and any of the flags. Zero is IEEE's default. */
enum {
    LW_ROUND_NEAREST = 0,
    LW_ROUND_UP = 1,
    LW_ROUND_DOWN = 2,
    LW_ROUND_ZERO = 3,
    LW_ROUNDING = 3,
    LW_FLUSH_INPUTS = 4, /* subnormal operands count as zeros of their sign */
    LW_FLUSH_RESULT = 8,
    LW_PLAIN_NAN = 16 /* arithmetic on halves or singles gives only the positive, quiet NaN */
};

/* A condition is the set of relations under which it holds. */
typedef enum lw_condition {
    LW_NEVER = 0,
    LW_LT = 1,
    LW_EQ = 2,
    LW_LE = 3,
    LW_GT = 4,
    LW_NE = 5, /* for floats: and ordered */
    LW_GE = 6,
    LW_ORDERED = 7,
    LW_UNORDERED = 8,
    LW_ALWAYS = 15
} lw_condition;

typedef enum lw_opcode {
    /* Each of these works lane by lane on sources a, b and c, and lw_evaluate defines it. The
     * result is a scalar when every source is uniform. Shift counts are one word, taken modulo the
     * type's width. A float result that is NaN is the first NaN source made quiet, or else the
     * quiet NaN with the sign bit set. */
    LW_MOVE,
    LW_ADD, /* integers or floats, as are the next five */
    LW_SUB,
    LW_MUL,
    LW_MAD, /* a * b + c; for floats, rounded once */
    LW_MIN, /* for floats: a NaN loses to a number, and -0 is below +0 */
    LW_MAX,
    LW_MUL_HIGH, /* 32-bit types: the product's upper word */
    LW_MAD_WIDE, /* 32-bit a and b, 64-bit c and result */
    LW_AND,
    LW_OR,
    LW_XOR,
    LW_AND_NOT, /* a & ~b */
    LW_SHL,
    LW_SHR,            /* arithmetic for signed types */
    LW_FUNNEL,         /* the low word of (a:b) >> (c & 31) */
    LW_EXTRACT,        /* 32-bit types: (a >> b) cut to (c & 31) bits, then extended by type */
    LW_BLEND,          /* (a & b) | (~a & c) */
    LW_COUNT_ONES,     /* these three give one word */
    LW_LEADING_ZEROS,  /* all ones if a is 0 */
    LW_TRAILING_ZEROS, /* all ones if a is 0 */
    LW_REVERSE,
    LW_TEST,   /* one word: 1 if a and b meet `condition`, else 0 */
    LW_CHOOSE, /* b if the word a is not zero, else c */
    LW_DIV,    /* floats only, from here to LW_COS_TURNS */
    LW_SQRT,
    LW_ROUND, /* to a whole number, by the mode's rounding */
    LW_SCALE, /* a * 2^b; b is one signed word */
    LW_RSQRT, /* these five are within 1 ulp, and the same on every host */
    LW_EXP2,
    LW_LOG2,
    LW_SIN_TURNS, /* sin(2 pi a) */
    LW_COS_TURNS,
    LW_CONVERT, /* from `source_type`, by the mode's rounding; a float saturates into an integer,
                   and NaN gives 0; an integer is cut or extended into another */
    LW_CALL,    /* `function`: for meanings that one vendor has */

    /* These take or give a mask: a scalar with one bit for each lane. A mask that they give is
     * zero for inactive lanes. */
    LW_BALLOT,     /* the lanes where a and b meet `condition` */
    LW_SELECT,     /* b in the lanes of mask a, c in the others */
    LW_ADD_CARRY,  /* a + b + this lane's bit of mask c */
    LW_CARRY_OUT,  /* the lanes where that sum overflows */
    LW_SUB_BORROW, /* a - b - this lane's bit of mask c */
    LW_BORROW_OUT,

    /* Across lanes. Lane numbers wrap, and inactive lanes can be read. */
    LW_LANE_TABLE, /* `table`, a word for each lane */
    LW_SHUFFLE,    /* a, as lane b has it; a scalar if b is uniform */
    LW_SCATTER,    /* each active lane sends a to lane b; the highest sender wins; others get 0 */
    LW_WAVE_CALL,  /* `wave_function`, such as a matrix multiply */

    /* A register chosen at run time: the uniform word b counts up from the register a. */
    LW_READ_INDEXED,
    LW_WRITE_INDEXED, /* gives it the value c */

    /* Memory; see lw_access. */
    LW_LOAD,
    LW_STORE,
    LW_ATOMIC,

    LW_CLOCK, /* 64 bits: the instructions that this wave has run */

    /* Control. One of these comes last in its instruction, and ends the block. */
    LW_JUMP,    /* to the address a */
    LW_BRANCH,  /* to the constant address a, if the uniform b and c meet `condition` */
    LW_BARRIER, /* waits for the group's other waves, apart from those that have ended */
    LW_YIELD,   /* lets other waves run */
    LW_END,
    LW_STOP, /* ends the launch; see lw_stop */
    LW_OPCODE_COUNT
} lw_opcode;

static inline bool lw_is_lanewise(lw_opcode opcode) {
    return opcode <= LW_CALL;
}

static inline bool lw_is_memory(lw_opcode opcode) {
    return opcode >= LW_LOAD && opcode <= LW_ATOMIC;
}

static inline bool lw_is_control(lw_opcode opcode) {
    return opcode >= LW_JUMP;
}

typedef enum lw_space {
    LW_GLOBAL,
    LW_SHARED,  /* the group's */
    LW_PRIVATE, /* the lane's */
    LW_GENERIC  /* any of them, by the address's upper word */
} lw_space;

/* The upper words of generic addresses that mean shared and private memory. */
enum { LW_SHARED_APERTURE = 0x10000, LW_PRIVATE_APERTURE = 0x20000 };

/* A memory operation's sources. Its address is base + offset + displacement: 64 bits wide in global
 * and generic space; in the others there is no base, and the sum wraps at 32 bits. */
enum {
    LW_BASE,      /* two words, or nothing */
    LW_OFFSET,    /* one unsigned word, or nothing */
    LW_DATA,      /* what is stored; for an atomic, the update's operand */
    LW_DATA_MORE, /* an atomic's second operand, or nothing */
    LW_ONLY,      /* a mask that narrows the active lanes, or nothing; the rest load zeros */
    LW_MAX_SOURCES
};

/* A pure function of one lane's operands. */
typedef uint64_t lw_lane_function(uint64_t a, uint64_t b, uint64_t c, uint32_t parameter);

/* A pure function of whole vectors: word w of lane l is at [w * lanes + l]. Absent sources are
 * NULL, and the result overlaps none of them. */
typedef void lw_wave_function(uint32_t *result, const uint32_t *const sources[3], unsigned lanes,
                              uint32_t parameter);

typedef struct lw_access {
    uint8_t space; /* lw_space */
    uint8_t bytes; /* 1, 2, or a multiple of 4 up to 64; narrow loads are zero-extended */
    bool scalar;   /* once for the wave, whatever lanes are active */
    bool coherent; /* bypasses caches, as atomic loads and stores do */
    /* An atomic gives the old value, and stores `update` of (old, LW_DATA, LW_DATA_MORE): a
     * lanewise opcode with the operation's type and mode. LW_MOVE stores LW_DATA. */
    uint8_t update;
    int32_t displacement;
} lw_access;

typedef enum lw_stop {
    LW_STOP_UNSUPPORTED, /* a valid instruction that has no meaning here */
    LW_STOP_INVALID,     /* bytes that are no instruction, or a use that the hardware forbids */
    LW_STOP_TRAP         /* the kernel asked to stop */
} lw_stop;

typedef struct lw_op {
    uint8_t opcode;      /* lw_opcode */
    uint8_t type;        /* lw_ir_type */
    uint8_t source_type; /* LW_CONVERT */
    uint8_t mode;        /* floats */
    uint8_t condition;   /* lw_condition */
    bool masked;         /* inactive lanes of a vector result keep their value */
    lw_access access;
    uint32_t parameter; /* for a function; the lw_stop */
    lw_value result;
    lw_value sources[LW_MAX_SOURCES];
    union {
        lw_lane_function *function;
        lw_wave_function *wave_function;
        const uint32_t *table;
        const char *message; /* LW_STOP */
    };
} lw_op;

enum { LW_LOW_HALF = 1, LW_HIGH_HALF = 2, LW_BOTH_HALVES = 3 };

/* Registers that an instruction reads or writes. */
typedef struct lw_register_use {
    uint8_t kind; /* LW_SCALAR or LW_VECTOR */
    uint8_t words;
    uint16_t slot;
    uint8_t halves;
} lw_register_use;

enum { LW_MAX_COUNTERS = 8, LW_NO_WAIT = 0xff };

/* One machine instruction. */
typedef struct lw_instruction {
    uint64_t address;
    uint8_t size;
    /* The queue in which it completes later, as an index into its instruction set's; 0 if it
     * completes at once. The emulator does all work at once: only the checker keeps count. */
    uint8_t queue;
    uint8_t waits[LW_MAX_COUNTERS]; /* until each counter is this low, or LW_NO_WAIT */
    uint32_t traits;                /* the instruction set's own classes, for its hazard rules */
    lw_register_use special[4];     /* operands that those rules single out */
    const lw_op *ops;
    const lw_register_use *reads, *writes;
    uint16_t op_count, read_count, write_count;
} lw_instruction;

/* What a lanewise operation gives for one lane. One-word values are zero-extended. */
uint64_t lw_evaluate(const lw_op *op, uint64_t a, uint64_t b, uint64_t c);

#endif
