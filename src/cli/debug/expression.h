/* An expression's tree, between parse.c and evaluate.c. */
#ifndef LW_CLI_DEBUG_EXPRESSION_H
#define LW_CLI_DEBUG_EXPRESSION_H

#include "cli/debug/inside.h"

typedef enum cli_term_kind {
    CLI_TERM_CONSTANT,
    CLI_TERM_PLACE, /* a value whose wave and lane are still to be filled in */
    CLI_TERM_BUFFER,
    CLI_TERM_POSITION,
    CLI_TERM_LANE_OF,
    CLI_TERM_INDEX,
    CLI_TERM_CAST,
    CLI_TERM_POINTER_CAST,
    CLI_TERM_UNARY,
    CLI_TERM_BINARY,
    CLI_TERM_CHOICE
} cli_term_kind;

/* In the order of cli_position_names. */
typedef enum cli_position {
    CLI_AT_LANE,
    CLI_AT_THREAD,
    CLI_AT_WAVE,
    CLI_AT_GROUP,
    CLI_AT_MOMENT,
    CLI_AT_GROUP_X,
    CLI_AT_GROUP_Y,
    CLI_AT_GROUP_Z,
    CLI_POSITIONS
} cli_position;

extern const char *const cli_position_names[CLI_POSITIONS];

/* An operator is its character, or its two. */
#define CLI_PAIR(first, second) ((first) | (second) << 8)

typedef struct cli_term {
    cli_term_kind kind;
    lw_span text;
    int operation; /* or a cli_position, or an lw_type */
    const struct cli_term *operands[3];
    cli_value value;
    const cli_buffer *buffer;
} cli_term;

struct cli_expression {
    cli_debug *debug;
    lw_arena arena;
    const cli_term *root;
};

/* Calls `offer` with every name that an expression can use. */
void cli_each_name(cli_debug *debug, size_t launch, uint64_t pc,
                   void (*offer)(void *context, const char *name), void *context);

/* names.c: takes a name off the front of `text`, and fills in the term. */
lw_status cli_resolve_name(cli_debug *debug, size_t launch, uint64_t pc, lw_span *text,
                           lw_report *report, cli_term *term);

/* arithmetic.c: on numbers. */
cli_value cli_integer_value(uint64_t bits);
int64_t cli_value_integer(const cli_value *value);
bool cli_value_is_true(const cli_value *value);
/* Raw bits are read as the type; other numbers are converted to it. */
cli_value cli_value_cast(const cli_value *value, lw_type type);
cli_value cli_apply_unary(int operation, const cli_value *operand);
/* False for a division by zero. */
bool cli_apply_binary(int operation, cli_value left, cli_value right, cli_value *result);

#endif
