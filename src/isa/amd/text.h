/* Instructions as text. Each notation has its parser and its printer side by side, in one file. */
#ifndef LW_ISA_AMD_TEXT_H
#define LW_ISA_AMD_TEXT_H

#include "base/memory.h"
#include "isa/amd/codec.h"
#include "isa/syntax.h"

/* Printing. Each call writes at `out`, where there is room, and returns the end. */

static inline char *lw_amd_put_bytes(char *out, const char *text, size_t length) {
    memcpy(out, text, length); // NOLINT(bugprone-not-null-terminated-result)
    return out + length;
}

static inline char *lw_amd_put(char *out, const char *text) {
    return lw_amd_put_bytes(out, text, strlen(text));
}

char *lw_amd_put_decimal(char *out, int32_t value);
char *lw_amd_put_hex(char *out, uint32_t value);
char *lw_amd_put_signed_hex(char *out, int32_t value);
char *lw_amd_put_register(char *out, unsigned code, unsigned count);
char *lw_amd_put_immediate(char *out, lw_amd_notation notation, uint32_t value);
char *lw_amd_put_modifiers(char *out, const lw_amd_instruction *instruction);
char *lw_amd_put_dpp_control(char *out, lw_amd_dpp dpp, uint32_t control);
char *lw_amd_put_swizzle(char *out, uint32_t pattern);
char *lw_amd_put_buffer_format(char *out, uint32_t format);

uint32_t lw_amd_disassemble(lw_target target, const uint8_t *code, size_t available,
                            lw_printing *printing, lw_bytes *out);

bool lw_amd_is_dpp_control(unsigned control);
bool lw_amd_is_export_target(unsigned target);

/* Parsing. A call that returns false has reported why, unless it says otherwise. */

typedef struct lw_amd_parser {
    lw_parse_host *host;
    lw_span text; /* what is left of the statement */
    bool quiet;   /* while an encoding is tried that has another to fall back on */
} lw_amd_parser;

typedef enum lw_amd_found { LW_AMD_ABSENT, LW_AMD_FOUND, LW_AMD_FAILED } lw_amd_found;

typedef struct lw_amd_register {
    uint16_t code;
    uint8_t count; /* 0 for one that has any width, such as null */
    uint8_t half;  /* as in lw_register */
} lw_amd_register;

typedef enum lw_amd_written_kind {
    LW_AMD_WROTE_REGISTER,
    LW_AMD_WROTE_NUMBER,
    LW_AMD_WROTE_OFF,
    LW_AMD_WROTE_LIST /* of image addresses */
} lw_amd_written_kind;

/* An operand as it is written, before an encoding is chosen. */
typedef struct lw_amd_written {
    lw_span text;
    lw_amd_written_kind kind;
    bool neg, abs, sext, lit;
    lw_amd_register reg;
    lw_expression number;
} lw_amd_written;

typedef struct lw_amd_written_modifier {
    lw_span text;
    int64_t value;
    uint8_t modifier;
} lw_amd_written_modifier;

enum { LW_AMD_MOST_MODIFIERS = 16, LW_AMD_USUAL_FORMAT = 1 };

/* One mnemonic and what follows it. */
typedef struct lw_amd_statement {
    const lw_amd_row *row;
    lw_span mnemonic;
    unsigned variants; /* those that its suffix allows, a bit for each */
    lw_amd_dpp dpp;
    unsigned operand_count, modifier_count, address_count;
    uint64_t given; /* a bit for each modifier */
    lw_amd_written operands[LW_AMD_MOST_SLOTS];
    lw_amd_written_modifier modifiers[LW_AMD_MOST_MODIFIERS];
    lw_amd_register addresses[LW_AMD_ADDRESS_PARTS];
} lw_amd_statement;

/* scan.c */

LW_PRINTF(3) bool lw_amd_fail(lw_amd_parser *parser, lw_span at, const char *format, ...);
/* `fix` may be NULL. */
LW_PRINTF(4)
bool lw_amd_fail_fix(lw_amd_parser *parser, lw_span at, const char *fix, const char *format, ...);
/* Blames the next word or sign. */
bool lw_amd_expected(lw_amd_parser *parser, const char *what);
bool lw_amd_expect(lw_amd_parser *parser, char wanted);
/* Takes `name(`, or nothing. */
bool lw_amd_scan_call(lw_amd_parser *parser, const char *name);
/* Takes letters, digits and underscores. */
lw_span lw_amd_scan_word(lw_amd_parser *parser);
bool lw_amd_parse_number(lw_amd_parser *parser, bool stop_at_bar, lw_expression *out);
/* An integer that is known by now; `what` names it in an error. */
bool lw_amd_parse_integer(lw_amd_parser *parser, const char *what, int64_t least, int64_t most,
                          int64_t *out);
/* The index of a name in a table, where NULL marks a gap; -1 if it is not there. */
int lw_amd_find_name(lw_span name, const char *const *names, size_t count);
/* Takes one of these names. */
bool lw_amd_parse_name(lw_amd_parser *parser, const char *what, const char *const *names,
                       size_t count, int64_t *out);

/* registers.c */

/* A register's own name, or one that the host knows. */
lw_amd_found lw_amd_parse_register(lw_amd_parser *parser, lw_amd_register *out);
bool lw_amd_parse_host_register(lw_parse_host *host, lw_span *text, lw_register *out);

/* The other notations */

bool lw_amd_parse_immediate(lw_amd_parser *parser, lw_amd_notation notation, lw_expression *out);
/* With `only_valued`, a bare word such as `glc` is left to be an operand. */
lw_amd_found lw_amd_parse_modifier(lw_amd_parser *parser, lw_amd_statement *statement,
                                   bool only_valued);
const char *lw_amd_modifier_name(unsigned modifier);
/* NULL if no modifier is spelt much like this. */
const char *lw_amd_similar_modifier(lw_span name);
lw_amd_found lw_amd_parse_dpp_control(lw_amd_parser *parser, lw_span name, lw_amd_dpp *dpp,
                                      int64_t *out);
bool lw_amd_parse_swizzle(lw_amd_parser *parser, int64_t *out);
bool lw_amd_parse_buffer_format(lw_amd_parser *parser, int64_t *out);

/* The operand that each entry of op_sel and its like is about. Returns how many there are. */
unsigned lw_amd_listed_roles(const lw_amd_operation *operation, lw_amd_role roles[4]);

/* parse.c and assemble.c */

/* Stops at the end, or before the `::` of a dual issue. */
bool lw_amd_parse_statement(lw_amd_parser *parser, lw_amd_statement *out);
bool lw_amd_assemble(lw_parse_host *host, lw_span text, lw_encoded *out);

/* messages.c: why an operand does not fit. Each returns false. */

bool lw_amd_refuse_operand(lw_amd_parser *parser, const lw_amd_written *written,
                           const lw_amd_slot *slot, unsigned count, lw_amd_fault fault);
bool lw_amd_refuse_operand_count(lw_amd_parser *parser, const lw_amd_statement *statement,
                                 const lw_amd_form *form);
bool lw_amd_refuse_mnemonic(lw_amd_parser *parser, lw_span typed, lw_span without_suffix);

#endif
