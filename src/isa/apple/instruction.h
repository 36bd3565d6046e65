/* Apple's G13: the table of encodings, and an instruction taken apart by it. */
#ifndef LW_ISA_APPLE_INSTRUCTION_H
#define LW_ISA_APPLE_INSTRUCTION_H

#include "base/bits.h"
#include "isa/syntax.h"

enum {
    LW_APPLE_LANES = 32,
    LW_APPLE_REGISTERS = 128,
    LW_APPLE_UNIFORMS = 256,
    LW_APPLE_SHARED_BYTES = 32 * 1024,
    LW_APPLE_STACK_BYTES = 128 * 1024,
    LW_APPLE_MOST_OPERANDS = 16,
    LW_APPLE_SATURATE_BIT = 6,
    LW_APPLE_TRAP = 0x0008
};

__extension__ typedef unsigned __int128 lw_apple_bits;

/* Runs of an instruction's bits that make one number, lowest first. */
typedef struct lw_apple_field {
    struct {
        uint8_t first, count;
    } runs[3];
} lw_apple_field;

/* In the order in which they are printed. */
enum {
    LW_APPLE_CACHE = 1,
    LW_APPLE_DISCARD = 2,
    LW_APPLE_SX = 4,
    LW_APPLE_ABS = 8,
    LW_APPLE_NEG = 16,
    LW_APPLE_MODIFIER_COUNT = 5
};

extern const char *const lw_apple_modifiers[LW_APPLE_MODIFIER_COUNT];

/* Where an operand lies. `readings` has a letter for each number that `type` can hold, which says
 * how to read `value`; table.c lists the letters. */
typedef struct lw_apple_slot {
    const char *readings; /* NULL after a form's last slot */
    lw_apple_field value, type;
    const char *counts; /* of a tuple's registers: a hex digit for each number that `by` can hold */
    lw_apple_field by;
    lw_apple_field modifiers;
    uint8_t first_modifier;
    bool hinted;   /* the low two bits of a register's type mean plain, cache or discard */
    bool optional; /* source may leave it out, for zero */
    const char *const *names;
} lw_apple_slot;

/* What the lifter does with a form. */
typedef enum lw_apple_job {
    LW_APPLE_UNKNOWN,
    LW_APPLE_GRAPHICS,
    LW_APPLE_SYSTEM,
    LW_APPLE_MOVE,
    LW_APPLE_GET_SR,
    LW_APPLE_IADD,
    LW_APPLE_IMADD,
    LW_APPLE_BITFIELD,
    LW_APPLE_ASR,
    LW_APPLE_BITOP,
    LW_APPLE_BITS,
    LW_APPLE_CONVERT,
    LW_APPLE_FMADD,
    LW_APPLE_FADD,
    LW_APPLE_FMUL,
    LW_APPLE_FUNARY,
    LW_APPLE_SELECT,
    LW_APPLE_BALLOT,
    LW_APPLE_NEST,
    LW_APPLE_JUMP,
    LW_APPLE_CALL,
    LW_APPLE_RETURN,
    LW_APPLE_STOP,
    LW_APPLE_FAULT,
    LW_APPLE_SHUFFLE,
    LW_APPLE_REDUCE,
    LW_APPLE_MATRIX,
    LW_APPLE_WAIT,
    LW_APPLE_BARRIER,
    LW_APPLE_FENCE,
    LW_APPLE_DEVICE,
    LW_APPLE_THREADGROUP,
    LW_APPLE_STACK,
    LW_APPLE_STACK_ADJUST,
    LW_APPLE_ATOMIC,
    LW_APPLE_THREADGROUP_ATOMIC,
    LW_APPLE_UNIFORM_STORE,
    LW_APPLE_JOB_COUNT
} lw_apple_job;

typedef struct lw_apple_form {
    const char *name; /* NULL after the last */
    lw_apple_job job;
    uint8_t size, long_size, long_bit; /* with one size, `long_size` is 0 */
    bool saturates;
    uint64_t bits; /* every bit that no slot has */
    const lw_apple_slot *slots;
    uint64_t ignored; /* bits that are known to make no difference */
} lw_apple_form;

extern const lw_apple_form lw_apple_forms[];

typedef enum lw_apple_kind {
    LW_APPLE_ABSENT,
    LW_APPLE_NUMBER,
    LW_APPLE_REAL,
    LW_APPLE_WORD,
    LW_APPLE_REGISTER,
    LW_APPLE_UNIFORM,
    LW_APPLE_STATE /* a numbered register of another kind, whose prefix is `word` */
} lw_apple_kind;

typedef struct lw_apple_operand {
    lw_apple_kind kind;
    char reading;
    uint8_t modifiers;
    bool halves;    /* its registers are 16 bits wide */
    uint16_t first; /* counted in halves */
    uint16_t count;
    uint16_t tail;  /* a half that follows whole registers, or 0 */
    int64_t number; /* also the code of a word */
    double real;
    const char *word;
} lw_apple_operand;

typedef struct lw_apple_instruction {
    const lw_apple_form *form;
    lw_apple_bits bits;
    uint32_t size, count;
    lw_apple_operand operands[LW_APPLE_MOST_OPERANDS];
} lw_apple_instruction;

/* decode.c */

unsigned lw_apple_width(lw_apple_field field);
uint32_t lw_apple_get(lw_apple_bits bits, lw_apple_field field);
/* The number, cut to the field's width, in its place. */
lw_apple_bits lw_apple_place(uint64_t number, lw_apple_field field);

static inline lw_apple_bits lw_apple_mask(lw_apple_field field) {
    return lw_apple_place(UINT64_MAX, field);
}

static inline uint32_t lw_apple_bits_at(const lw_apple_instruction *instruction, unsigned first,
                                        unsigned count) {
    return lw_bit_field((uint64_t)(instruction->bits >> first), 0, count);
}

static inline bool lw_apple_saturates(const lw_apple_instruction *instruction) {
    return instruction->form->saturates && lw_apple_bits_at(instruction, LW_APPLE_SATURATE_BIT, 1);
}

static inline bool lw_apple_is_register(const lw_apple_operand *operand) {
    return operand->kind == LW_APPLE_REGISTER || operand->kind == LW_APPLE_UNIFORM;
}

/* One more than the last whole register that the operand touches. */
static inline unsigned lw_apple_end(const lw_apple_operand *operand) {
    unsigned halves = operand->count * (operand->halves ? 1U : 2U) + (operand->tail ? 1U : 0U);
    return (operand->first + halves + 1) / 2;
}

bool lw_apple_read_slot(const lw_apple_slot *slot, lw_apple_bits bits, lw_apple_operand *out);
bool lw_apple_decode(const uint8_t *code, size_t available, lw_apple_instruction *out);

/* print.c */

/* The name of a special register, or NULL. */
const char *lw_apple_special_name(int64_t number);
void lw_apple_print_operand(const lw_apple_slot *slot, const lw_apple_operand *operand,
                            lw_bytes *out);
void lw_apple_print_register(lw_target target, lw_register reg, lw_bytes *out);
uint32_t lw_apple_disassemble(lw_target target, const uint8_t *code, size_t available,
                              lw_printing *printing, lw_bytes *out);

/* scan.c: one operand's text. */

typedef struct lw_apple_token {
    lw_span text;
    lw_span body;           /* without a prefix or modifiers */
    char prefix;            /* the reading that `lsl`, `mask` or `pc` asks for, or 0 */
    lw_apple_operand value; /* absent while the body is a name or an expression */
    bool looked_up, evaluated, failed;
    lw_expression deferred;
} lw_apple_token;

lw_apple_token lw_apple_scan(lw_span text);
/* A name means what its position allows, so these wait until a slot asks. */
void lw_apple_look_up(lw_parse_host *host, lw_apple_token *token);
void lw_apple_evaluate(lw_parse_host *host, lw_apple_token *token);
bool lw_apple_parse_register(lw_parse_host *host, lw_span *text, lw_register *out);

/* assemble.c */
bool lw_apple_assemble(lw_parse_host *host, lw_span statement, lw_encoded *out);
/* Appends what the slot takes, in words. */
void lw_apple_describe_slot(const lw_apple_slot *slot, lw_bytes *out);

extern const lw_isa lw_apple_isa;
extern const struct lw_isa_meaning lw_apple_meaning;
extern const struct lw_isa_manual lw_apple_manual;

#endif
