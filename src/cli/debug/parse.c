/* Reading an expression: C's operators, gdb's `@`, and several indices in one pair of brackets. */
#include "cli/debug/expression.h"

/* Bounds the depth of the tree too, and so of recursion. */
enum { MOST_TERMS = 500 };

typedef struct parser {
    cli_expression *expression;
    size_t launch;
    uint64_t pc;
    lw_span text;
    lw_report *report;
    unsigned terms;
} parser;

/* Each parsing function returns NULL once it has reported a mistake. */
static const cli_term *parse_choice(parser *in);

static const cli_term *expected(parser *in, const char *what) {
    if (lw_scan_peek(&in->text))
        cli_refuse(in->report, "expected %s, not `%.*s`", what, LW_SPAN_ARGS(in->text));
    else
        cli_refuse(in->report, "expected %s at the end of the expression", what);
    return NULL;
}

static const cli_term *make(parser *in, const char *start, cli_term term) {
    term.text = lw_span_trim((lw_span){start, in->text.start});
    return lw_arena_copy(&in->expression->arena, &term, sizeof term);
}

static bool has_room(parser *in) {
    if (++in->terms > MOST_TERMS)
        cli_refuse(in->report, "the expression is too long");
    return in->terms <= MOST_TERMS;
}

static const cli_term *parse_number(parser *in) {
    lw_span number = {in->text.start, in->text.start};
    bool hexadecimal = lw_span_starts_with(in->text, "0x");
    while (lw_continues_name(*number.end) ||
           (!hexadecimal && (*number.end == '-' || *number.end == '+') &&
            (number.end[-1] == 'e' || number.end[-1] == 'E')))
        number.end++;
    in->text.start = number.end;
    cli_term term = {CLI_TERM_CONSTANT, .value = cli_integer_value(0)};
    bool whole = cli_parse_unsigned(number, &term.value.bits);
    if (!whole || term.value.bits > INT64_MAX)
        term.value.layout.type = whole ? LW_TYPE_U64 : LW_TYPE_F64;
    bool real = number.start + strcspn(number.start, hexadecimal ? ".p" : ".eE") < number.end;
    if (whole || (real && !cli_parse_element(LW_TYPE_F64, number, &term.value.bits)))
        return make(in, number.start, term);
    cli_refuse(in->report, "`%.*s` is not a number that fits 64 bits", LW_SPAN_ARGS(number));
    return NULL;
}

static lw_type scan_type(lw_span *text) {
    static const struct {
        const char *name;
        lw_type type;
    } c_names[] = {{"float", LW_TYPE_F32},
                   {"double", LW_TYPE_F64},
                   {"int", LW_TYPE_I32},
                   {"unsigned", LW_TYPE_U32}};
    lw_span name = lw_scan_name(text);
    for (size_t i = 0; i < LW_COUNT(c_names); i++)
        if (lw_span_is(name, c_names[i].name))
            return c_names[i].type;
    return lw_type_from_name(name.start, lw_span_length(name));
}

static const cli_term *parse_primary(parser *in) {
    char first = lw_scan_peek(&in->text);
    const char *start = in->text.start;
    if (lw_scan_char(&in->text, '(')) {
        const cli_term *inner = parse_choice(in);
        return !inner || lw_scan_char(&in->text, ')') ? inner : expected(in, "`)`");
    }
    if (lw_is_digit(first) || (first == '.' && lw_is_digit(start[1])))
        return parse_number(in);
    if (!lw_starts_name(first))
        return expected(in, "a value");
    cli_term term = {0};
    return cli_resolve_name(in->expression->debug, in->launch, in->pc, &in->text, in->report,
                            &term) == LW_OK
               ? make(in, start, term)
               : NULL;
}

static const cli_term *parse_indices(parser *in, const char *start, const cli_term *term) {
    do {
        const cli_term *index = parse_choice(in);
        if (!index)
            return NULL;
        bool picks_lane =
            term->kind == CLI_TERM_PLACE && term->value.location.storage == LW_IN_VECTOR;
        if (!lw_scan_char(&in->text, ']') && !lw_scan_char(&in->text, ','))
            return expected(in, "`]`");
        term = make(
            in, start,
            (cli_term){picks_lane ? CLI_TERM_LANE_OF : CLI_TERM_INDEX, .operands = {term, index}});
    } while (in->text.start[-1] == ',');
    return term;
}

static const cli_term *parse_postfix(parser *in) {
    const char *start = in->text.start;
    const cli_term *term = parse_primary(in);
    while (term && lw_scan_char(&in->text, '['))
        term = parse_indices(in, start, term);
    return term;
}

/* Takes `(f32)`, `(f32*)`, the `f32` of `f32(v1)`, or an operator. */
static bool scan_prefix(lw_span *text, cli_term *term) {
    char first = lw_scan_peek(text);
    if (first && strchr("-+!~*&", first)) {
        *term = (cli_term){CLI_TERM_UNARY, .operation = *text->start++};
        return true;
    }
    lw_span rest = *text;
    bool bracketed = lw_scan_char(&rest, '(');
    lw_type type = scan_type(&rest);
    bool pointer = bracketed && lw_scan_char(&rest, '*');
    if (!type || !(bracketed ? lw_scan_char(&rest, ')') : lw_scan_peek(&rest) == '('))
        return false;
    *term = (cli_term){pointer ? CLI_TERM_POINTER_CAST : CLI_TERM_CAST, .operation = (int)type};
    *text = rest;
    return true;
}

static const cli_term *parse_unary(parser *in) {
    const char *start = in->text.start;
    cli_term term;
    if (!has_room(in))
        return NULL;
    if (!scan_prefix(&in->text, &term))
        return parse_postfix(in);
    term.operands[0] = parse_unary(in);
    return term.operands[0] ? make(in, start, term) : NULL;
}

static const struct binary {
    char text[3];
    unsigned level;
} binaries[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7}, {"<<", 8},
                {">>", 8}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},  {">", 7},  {"@", 9},
                {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11}};

static const struct binary *peek_binary(lw_span *text) {
    lw_scan_blanks(text);
    for (size_t i = 0; i < LW_COUNT(binaries); i++)
        if (lw_span_starts_with(*text, binaries[i].text))
            return &binaries[i];
    return NULL;
}

static const cli_term *parse_binary(parser *in, unsigned lowest) {
    const char *start = in->text.start;
    const cli_term *left = parse_unary(in);
    for (const struct binary *next; left && (next = peek_binary(&in->text));) {
        if (next->level < lowest)
            break;
        in->text.start += strlen(next->text);
        const cli_term *right = parse_binary(in, next->level + 1);
        cli_term term = {CLI_TERM_BINARY, .operation = CLI_PAIR(next->text[0], next->text[1]),
                         .operands = {left, right}};
        left = right ? make(in, start, term) : NULL;
    }
    return left;
}

static const cli_term *parse_choice(parser *in) {
    const char *start = in->text.start;
    cli_term term = {CLI_TERM_CHOICE, .operands = {parse_binary(in, 1)}};
    if (!term.operands[0] || !lw_scan_char(&in->text, '?'))
        return term.operands[0];
    term.operands[1] = parse_choice(in);
    if (!term.operands[1])
        return NULL;
    term.operands[2] = lw_scan_char(&in->text, ':') ? parse_choice(in) : expected(in, "`:`");
    return term.operands[2] ? make(in, start, term) : NULL;
}

lw_status cli_expression_parse(cli_debug *debug, size_t launch, uint64_t pc, const char *text,
                               lw_report *report, cli_expression **parsed) {
    cli_expression *expression = lw_allocate(1, sizeof *expression);
    expression->debug = debug;
    parser in = {expression, launch, pc, lw_span_of(lw_arena_string(&expression->arena, text)),
                 report,     0};
    expression->root = parse_choice(&in);
    if (expression->root && lw_scan_peek(&in.text)) {
        expression->root = expected(&in, "an operator");
        if (report && *in.text.start == '=')
            cli_fix(report, "compare with `==`, or change a value with `set`");
    }
    if (!expression->root) {
        cli_expression_free(expression);
        return LW_USAGE_ERROR;
    }
    *parsed = expression;
    return LW_OK;
}

void cli_expression_free(cli_expression *expression) {
    if (expression)
        lw_arena_free(&expression->arena);
    free(expression);
}
