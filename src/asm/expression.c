/* Parsing expressions, with llvm-mc's precedence. Numbers fold as they are read, so only addresses
 * and later definitions leave nodes behind. */
#include <strings.h>

#include "asm/assembler.h"

const lw_specifier lw_specifiers[] = {
    {"rel32@lo", LW_REL32_LO, 4, true},
    {"rel32@hi", LW_REL32_HI, 4, true},
    {"rel64", LW_REL64, 8, true},
    {"abs32@lo", LW_ABS32_LO, 4, false},
    {"abs32@hi", LW_ABS32_HI, 4, false},
    {"abs64", LW_ABS64, 8, false},
    {"gotpcrel", LW_GOT_REL32, 4, true},
    {"gotpcrel32@lo", LW_GOT_REL32_LO, 4, true},
    {"gotpcrel32@hi", LW_GOT_REL32_HI, 4, true},
};

typedef struct parser {
    lw_assembler *as;
    lw_span *text;
    size_t depth, brackets;
    bool stop_at_bar, saw_parameter;
} parser;

typedef struct binary_operator {
    lw_operator op;
    unsigned length, precedence; /* 0: none */
} binary_operator;

static bool parse_binary(parser *p, unsigned precedence, lw_term *out);

static lw_term add_node(lw_assembler *as, lw_expression_node node) {
    LW_PUSH(as->nodes, node);
    return (lw_term){.node = (lw_node_id)as->nodes.count - 1};
}

static lw_node_id node_of(lw_assembler *as, lw_term term) {
    return term.node ? term.node
                     : add_node(as, (lw_expression_node){LW_OP_NUMBER, .number = term.number}).node;
}

lw_term lw_asm_combine(lw_assembler *as, lw_operator op, lw_term left, lw_term right) {
    lw_term result = {0};
    if (!left.node && !right.node &&
        !lw_apply_operator(op, left.number, right.number, &result.number))
        return result;
    lw_expression_node node = {op, .left = node_of(as, left)};
    node.right = node_of(as, right);
    node.relative = op != LW_OP_SUBTRACT &&
                    (as->nodes.items[node.left].relative || as->nodes.items[node.right].relative);
    return add_node(as, node);
}

lw_term lw_asm_symbol_term(lw_assembler *as, lw_symbol_id id, lw_span at) {
    lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    if (symbol->state == LW_VARIABLE && !symbol->value.node)
        return symbol->value;
    symbol->referenced = true;
    lw_origin_id origin = symbol->state == LW_UNSET ? lw_asm_origin(as, at) : 0;
    return add_node(as, (lw_expression_node){LW_OP_SYMBOL, true, .origin = origin, .number = id});
}

static bool close_bracket(parser *p, char closer) {
    p->brackets--;
    return lw_scan_char(p->text, closer) ||
           lw_asm_expected(p->as, *p->text, closer == ')' ? "`)`" : "`]`");
}

static bool parse_offsetof(parser *p, lw_span word, lw_term *out) {
    lw_span before = *p->text;
    const lw_local *local = lw_asm_find_local(p->as, lw_scan_name(p->text));
    if (!local || local->kind != LW_LOCAL_PARAMETER) {
        lw_asm_expected(p->as, before, "one of this kernel's parameters");
        return lw_asm_suggest_name(p->as, lw_scan_name(&before));
    }
    *out = (lw_term){.number = local->offset};
    if (!close_bracket(p, ')'))
        return false;
    lw_asm_edit(p->as, (lw_span){word.start, p->text->start}, local->spelling, 0);
    return true;
}

static bool parse_call(parser *p, lw_span word, const lw_function *function, lw_term *out) {
    lw_assembler *as = p->as;
    int64_t index = function - as->isa->directives->functions;
    *out = add_node(as, (lw_expression_node){LW_OP_CALL, .number = index});
    lw_node_id last = 0;
    uint32_t count = 0;
    do {
        lw_term argument;
        if (!parse_binary(p, 1, &argument))
            return false;
        lw_node_id link =
            add_node(as, (lw_expression_node){LW_OP_ARGUMENT, .left = node_of(as, argument)}).node;
        *(last ? &as->nodes.items[last].right : &as->nodes.items[out->node].left) = link;
        last = link;
        count++;
    } while (lw_scan_char(p->text, ','));
    if (function->argument_count && count != function->argument_count)
        return lw_asm_error(as, word, "`%s` takes %u arguments", function->name,
                            function->argument_count);
    return close_bracket(p, ')');
}

static const lw_function *find_function(const lw_assembler *as, lw_span name) {
    const lw_function *function = as->isa ? as->isa->directives->functions : NULL;
    while (function && function->name && !lw_span_is(name, function->name))
        function++;
    return function && function->name ? function : NULL;
}

static bool use_local(parser *p, lw_span name, const lw_local *local, lw_term *out) {
    if (local->kind == LW_LOCAL_REGISTER)
        return lw_asm_error(p->as, name, "`%s` names a register, and a number is needed here",
                            local->name);
    p->saw_parameter |= local->kind == LW_LOCAL_PARAMETER;
    lw_asm_edit(p->as, name, local->spelling, 0);
    *out = (lw_term){.number = local->offset};
    return true;
}

static bool parse_name(parser *p, lw_term *out) {
    lw_assembler *as = p->as;
    lw_span name;
    if (!lw_asm_name(as, p->text, &name))
        return false;
    lw_span rest = *p->text;
    if (lw_scan_char(&rest, '(')) {
        const lw_function *function = find_function(as, name);
        if (function || lw_span_is(name, "offsetof")) {
            *p->text = rest;
            p->brackets++;
            return function ? parse_call(p, name, function, out) : parse_offsetof(p, name, out);
        }
    }
    const lw_local *local = lw_asm_find_local(as, name);
    if (local)
        return use_local(p, name, local, out);
    lw_symbol_id id = lw_span_is(name, ".") ? lw_asm_label_here(as) : lw_asm_symbol_named(as, name);
    lw_asm_edit(as, name, NULL, id);
    *out = lw_asm_symbol_term(as, id, name);
    return true;
}

static bool parse_number(parser *p, lw_term *out) {
    const char *start = p->text->start;
    lw_number number;
    if (!lw_asm_number(p->as, p->text, &number))
        return false;
    *out = (lw_term){.number = (int64_t)number.integer};
    if (number.kind == LW_NUMBER_INTEGER || number.kind == LW_NUMBER_REAL)
        return true;
    lw_span word = {start, p->text->start};
    lw_symbol_id label =
        lw_asm_numbered_label(p->as, number.integer, number.kind == LW_NUMBER_FORWARD);
    if (!label)
        return lw_asm_error(p->as, word, "there is no label `%.*s:` above this line",
                            (int)lw_span_length(word) - 1, start);
    *out = lw_asm_symbol_term(p->as, label, word);
    return true;
}

static bool parse_specifier(parser *p, lw_term *term) {
    lw_span *text = p->text;
    lw_span name = {++text->start, text->start};
    while (text->start < text->end && (lw_continues_name(*text->start) || *text->start == '@'))
        name.end = ++text->start;
    lw_suggestion suggestion = lw_suggest(name);
    for (size_t i = 0; i < LW_COUNT(lw_specifiers); i++) {
        const char *candidate = lw_specifiers[i].name;
        if (strlen(candidate) == lw_span_length(name) &&
            strncasecmp(candidate, name.start, lw_span_length(name)) == 0) {
            *term =
                add_node(p->as, (lw_expression_node){LW_OP_SPECIFIER, lw_specifiers[i].relative,
                                                     node_of(p->as, *term), .number = (int64_t)i});
            return true;
        }
        lw_suggest_offer(&suggestion, candidate);
    }
    lw_asm_error(p->as, name, "unknown specifier `@%.*s`", LW_SPAN_ARGS(name));
    return lw_asm_did_you_mean(p->as, &suggestion);
}

static bool parse_primary(parser *p, char first, lw_term *out) {
    if (lw_starts_number(*p->text))
        return parse_number(p, out);
    if (lw_starts_name(first) || first == '"')
        return parse_name(p, out);
    if (first == '\'')
        return lw_asm_character(p->as, p->text, &out->number);
    if (first != '(' && first != '[')
        return lw_asm_expected(p->as, *p->text, "a value");
    p->text->start++;
    p->brackets++;
    return parse_binary(p, 1, out) && close_bracket(p, first == '(' ? ')' : ']');
}

static lw_term apply_sign(lw_assembler *as, char sign, lw_term term) {
    switch (sign) {
    case '-': return lw_asm_combine(as, LW_OP_SUBTRACT, (lw_term){0}, term);
    case '~': return lw_asm_combine(as, LW_OP_OR_NOT, (lw_term){0}, term);
    case '!': return lw_asm_combine(as, LW_OP_NOT, term, (lw_term){0});
    default: return term;
    }
}

static bool parse_unary(parser *p, lw_term *out) {
    *out = (lw_term){0};
    if (++p->depth > LW_MOST_NESTING)
        return lw_asm_error(p->as, (lw_span){0}, "the expression is nested too deeply");
    char first = lw_scan_peek(p->text);
    bool good = false;
    if (first == '-' || first == '+' || first == '~' || first == '!') {
        p->text->start++;
        good = parse_unary(p, out);
        *out = apply_sign(p->as, first, *out);
    } else {
        good = parse_primary(p, first, out) &&
               (!lw_span_starts_with(*p->text, "@") || parse_specifier(p, out));
    }
    p->depth--;
    return good;
}

static binary_operator angle_operator(char first, char second) {
    bool less = first == '<';
    if (second == first)
        return (binary_operator){less ? LW_OP_SHIFT_LEFT : LW_OP_SHIFT_RIGHT, 2, 6};
    if (second == '=')
        return (binary_operator){less ? LW_OP_AT_MOST : LW_OP_AT_LEAST, 2, 3};
    if (less && second == '>')
        return (binary_operator){LW_OP_UNEQUAL, 2, 3};
    return (binary_operator){less ? LW_OP_LESS : LW_OP_GREATER, 1, 3};
}

static binary_operator next_operator(const parser *p, lw_span text) {
    char second = (char)(text.end - text.start > 1 ? text.start[1] : 0);
    switch (*text.start) {
    case '*': return (binary_operator){LW_OP_MULTIPLY, 1, 6};
    case '/': return (binary_operator){LW_OP_DIVIDE, 1, 6};
    case '%': return (binary_operator){LW_OP_REMAINDER, 1, 6};
    case '^': return (binary_operator){LW_OP_XOR, 1, 5};
    case '+': return (binary_operator){LW_OP_ADD, 1, 4};
    case '-': return (binary_operator){LW_OP_SUBTRACT, 1, 4};
    case '<':
    case '>': return angle_operator(*text.start, second);
    case '=': return (binary_operator){LW_OP_EQUAL, 2, second == '=' ? 3 : 0};
    case '!':
        return second == '=' ? (binary_operator){LW_OP_UNEQUAL, 2, 3}
                             : (binary_operator){LW_OP_OR_NOT, 1, 5};
    case '&':
        return second == '&' ? (binary_operator){LW_OP_BOTH, 2, 2}
                             : (binary_operator){LW_OP_AND, 1, 5};
    case '|':
        if (p->stop_at_bar && !p->brackets)
            return (binary_operator){0};
        return second == '|' ? (binary_operator){LW_OP_EITHER, 2, 1}
                             : (binary_operator){LW_OP_OR, 1, 5};
    default: return (binary_operator){0};
    }
}

/* Leaves the blanks after the expression, so that its span ends with its last character. */
static bool parse_binary(parser *p, unsigned precedence, lw_term *out) {
    if (!parse_unary(p, out))
        return false;
    for (lw_span rest = *p->text; lw_scan_peek(&rest); rest = *p->text) {
        binary_operator found = next_operator(p, rest);
        if (found.precedence < precedence)
            break;
        p->text->start = rest.start + found.length;
        lw_term right;
        if (!parse_binary(p, found.precedence + 1, &right))
            return false;
        *out = lw_asm_combine(p->as, found.op, *out, right);
    }
    return true;
}

/* Folds what needs no address, such as a call or a variable whose parts are now defined. */
static bool parse_whole(parser *p, lw_term *out) {
    lw_assembler *as = p->as;
    size_t node_count = as->nodes.count;
    lw_scan_blanks(p->text);
    const char *start = p->text->start;
    if (!parse_binary(p, 1, out))
        return false;
    if (!out->node)
        return true;
    lw_value value = lw_asm_evaluate(as, *out);
    if (value.problem && !value.missing)
        return lw_asm_explain(as, &value, lw_asm_origin(as, (lw_span){start, p->text->start}));
    if (lw_is_number(&value) && !value.has_address) {
        *out = (lw_term){.number = value.number};
        as->nodes.count = node_count;
    }
    return true;
}

bool lw_asm_term(lw_assembler *as, lw_span *text, lw_term *out) {
    return parse_whole(&(parser){.as = as, .text = text}, out);
}

/* Most operands are one number, perhaps signed. `*taken` says whether this one was. */
static bool take_lone_number(parser *p, lw_expression *out, bool *taken) {
    lw_span rest = *p->text;
    bool negative = lw_scan_char(&rest, '-');
    lw_number number;
    lw_scan_blanks(&rest);
    if (!lw_starts_number(rest))
        return true;
    if (!lw_asm_number(p->as, &rest, &number))
        return false;
    lw_span after = rest;
    bool alone =
        !lw_scan_peek(&after) || (*after.start != '@' && !next_operator(p, after).precedence);
    *taken = number.kind == LW_NUMBER_REAL || (number.kind == LW_NUMBER_INTEGER && alone);
    if (!*taken)
        return true;
    if (number.kind == LW_NUMBER_REAL) {
        out->kind = LW_REAL;
        out->real = negative ? -number.real : number.real;
    } else {
        out->integer = (int64_t)(negative ? 0 - number.integer : number.integer);
    }
    *p->text = rest;
    return true;
}

bool lw_asm_operand(lw_assembler *as, lw_span *text, bool stop_at_bar, lw_expression *out) {
    parser p = {.as = as, .text = text, .stop_at_bar = stop_at_bar};
    lw_scan_blanks(text);
    *out = (lw_expression){.text = *text};
    bool taken = false;
    if (!take_lone_number(&p, out, &taken))
        return false;
    if (!taken) {
        lw_term term;
        if (!parse_whole(&p, &term))
            return false;
        out->kind = term.node ? LW_DEFERRED : LW_INTEGER;
        out->integer = term.number;
        out->handle = term.node;
        out->is_parameter = p.saw_parameter;
    }
    out->text.end = text->start;
    return true;
}
