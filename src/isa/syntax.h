/* One instruction, to and from text. The assembler owns lines, labels, macros and expressions; an
 * instruction set owns mnemonics and operands. */
#ifndef LW_ISA_SYNTAX_H
#define LW_ISA_SYNTAX_H

#include "base/span.h"
#include "isa/isa.h"

enum { LW_LONGEST_INSTRUCTION = 32 };

typedef enum lw_expression_kind {
    LW_INTEGER,
    LW_REAL,    /* a float literal, perhaps signed */
    LW_DEFERRED /* has an address or a later definition in it: only a fixup can use it */
} lw_expression_kind;

typedef struct lw_expression {
    lw_expression_kind kind;
    int64_t integer;
    double real;
    uint32_t handle;   /* LW_DEFERRED */
    bool is_parameter; /* a kernel parameter's name, with no offsetof() around it */
    lw_span text;
} lw_expression;

/* What the assembler offers while an instruction set parses a statement. Spans point into that
 * statement. */
typedef struct lw_parse_host lw_parse_host;
struct lw_parse_host {
    lw_target target;

    /* Takes an expression off the front of `text`. With `stop_at_bar`, a `|` outside brackets ends
     * it. On failure it has reported the error. */
    bool (*expression)(lw_parse_host *host, lw_span *text, bool stop_at_bar, lw_expression *out);

    /* A name from `.reg`, or one that the short form gives, such as `args`. */
    bool (*named_register)(lw_parse_host *host, lw_span name, lw_register *out);

    /* `fix` may be NULL. */
    void (*report)(lw_parse_host *host, lw_severity severity, lw_span at, const char *message,
                   const char *fix);
};

typedef enum lw_fixup_kind {
    LW_FIXUP_NONE,
    LW_FIXUP_WORD,     /* 32 bits at `offset` */
    LW_FIXUP_BRANCH16, /* 16 bits at `offset`: words from the end of the instruction */
    /* Bytes from the instruction's start. A number stands for that offset in the section. */
    LW_FIXUP_DISTANCE8,
    LW_FIXUP_DISTANCE32
} lw_fixup_kind;

typedef struct lw_encoded {
    uint8_t bytes[LW_LONGEST_INSTRUCTION];
    uint32_t size;
    struct {
        lw_fixup_kind kind;
        uint32_t offset;
        lw_expression value;
    } fixup;
    /* One more than the highest general register of each kind that it names. */
    uint32_t scalar_registers, vector_registers;
} lw_encoded;

/* How to print one instruction, and what was learnt about it. */
typedef struct lw_printing {
    /* If set, printed in place of the branch offset or of the 32-bit literal. */
    const char *branch_text, *literal_text;
    bool as_vendor; /* the vendor's text, even where that leaves out some bits */

    bool branches;
    int64_t branch_distance; /* in bytes, from the instruction's start */
    uint32_t literal_offset; /* where its 32-bit literal lies, or 0 */
} lw_printing;

typedef struct lw_isa_syntax {
    /* The statement has no label and no comment. On failure the error has been reported. */
    bool (*assemble)(lw_parse_host *host, lw_span statement, lw_encoded *out);

    /* Takes a register off the front of `text`, as `.reg` needs. If none is there, it returns false
     * and reports nothing. */
    bool (*parse_register)(lw_parse_host *host, lw_span *text, lw_register *out);
    void (*print_register)(lw_target target, lw_register reg, lw_bytes *out);

    /* Appends the instruction to `out`, unless that is NULL, and returns its size. Returns 0, and
     * appends nothing, for bytes that are no instruction or whose text would assemble to others. */
    uint32_t (*disassemble)(lw_target target, const uint8_t *code, size_t available,
                            lw_printing *printing, lw_bytes *out);
} lw_isa_syntax;

#endif
