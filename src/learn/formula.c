#include "learn/formula.h"

#include <math.h>

typedef enum operation {
    NUMBER,
    NAME,
    ELEMENT,
    CHOOSE,
    SUM,
    LARGEST,
    RANDOM,
    FLOOR,
    CEILING,
    BOTH,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    LESS,
    GREATER,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER
} operation;

struct lw_formula {
    operation operation;
    double number;
    size_t name;
    const lw_formula *operands[3];
};

/* Longer spellings come before their prefixes. */
static const struct infix {
    const char *text;
    int precedence;
    operation operation;
} infixes[] = {
    {"&&", 1, BOTH},     {"==", 2, EQUAL},   {"!=", 2, UNEQUAL}, {"<=", 2, AT_MOST},
    {">=", 2, AT_LEAST}, {"<", 2, LESS},     {">", 2, GREATER},  {"+", 3, ADD},
    {"-", 3, SUBTRACT},  {"*", 4, MULTIPLY}, {"/", 4, DIVIDE},   {"%", 4, REMAINDER},
};
enum { TIGHTEST = 5 };

static const struct function {
    const char *name;
    size_t operand_count;
    operation operation;
    bool counts; /* a counter's name comes before the operands */
} functions[] = {
    {"if", 3, CHOOSE, false},     {"sum", 3, SUM, true},      {"max", 3, LARGEST, true},
    {"random", 2, RANDOM, false}, {"floor", 1, FLOOR, false}, {"ceil", 1, CEILING, false},
};

typedef struct parser {
    lw_span *text;
    lw_names *names;
    lw_arena *arena;
    bool failed;
} parser;

size_t lw_names_find(const lw_names *names, lw_span name) {
    for (size_t i = 0; i < names->count; i++)
        if (lw_span_length(names->items[i]) == lw_span_length(name) &&
            memcmp(names->items[i].start, name.start, lw_span_length(name)) == 0)
            return i;
    return LW_MAX_NAMES;
}

size_t lw_names_declare(lw_names *names, lw_span name) {
    size_t place = lw_names_find(names, name);
    if (place < LW_MAX_NAMES || names->count == LW_MAX_NAMES || lw_span_empty(name))
        return place;
    names->items[names->count] = name;
    return names->count++;
}

static const lw_formula *parse(parser *p, int precedence);

static const lw_formula *keep(parser *p, lw_formula formula) {
    p->failed |= formula.name == LW_MAX_NAMES;
    return lw_arena_copy(p->arena, &formula, sizeof formula);
}

static void expect(parser *p, char wanted) {
    p->failed |= !lw_scan_char(p->text, wanted);
}

static const lw_formula *parse_call(parser *p, const struct function *function) {
    lw_formula call = {.operation = function->operation};
    expect(p, '(');
    if (function->counts)
        call.name = lw_names_declare(p->names, lw_scan_name(p->text));
    for (size_t i = 0; i < function->operand_count && !p->failed; i++) {
        if (i || function->counts)
            expect(p, ',');
        call.operands[i] = parse(p, 0);
    }
    expect(p, ')');
    return keep(p, call);
}

static const lw_formula *parse_name(parser *p) {
    lw_span name = lw_scan_name(p->text);
    for (size_t i = 0; i < LW_COUNT(functions); i++)
        if (lw_span_is(name, functions[i].name))
            return parse_call(p, &functions[i]);
    lw_formula use = {.operation = NAME, .name = lw_names_find(p->names, name)};
    if (lw_scan_char(p->text, '[')) {
        use.operation = ELEMENT;
        use.operands[0] = parse(p, 0);
        if (lw_scan_char(p->text, ','))
            use.operands[1] = parse(p, 0);
        expect(p, ']');
    }
    return keep(p, use);
}

static const lw_formula *parse_operand(parser *p) {
    if (lw_scan_char(p->text, '-')) {
        const lw_formula *zero = keep(p, (lw_formula){.operation = NUMBER});
        return keep(p, (lw_formula){SUBTRACT, .operands = {zero, parse(p, TIGHTEST)}});
    }
    if (lw_scan_char(p->text, '(')) {
        const lw_formula *inner = parse(p, 0);
        expect(p, ')');
        return inner;
    }
    if (!lw_is_digit(lw_scan_peek(p->text)))
        return parse_name(p);
    char *end = NULL;
    double number = (double)strtoull(p->text->start, &end, 0);
    p->text->start = end;
    return keep(p, (lw_formula){NUMBER, .number = number});
}

static const struct infix *next_infix(lw_span *text) {
    lw_scan_blanks(text);
    for (size_t i = 0; i < LW_COUNT(infixes); i++)
        if (lw_span_starts_with(*text, infixes[i].text))
            return &infixes[i];
    return NULL;
}

static const lw_formula *parse(parser *p, int precedence) {
    const lw_formula *left = parse_operand(p);
    for (;;) {
        const struct infix *infix = next_infix(p->text);
        if (!infix || infix->precedence <= precedence)
            return left;
        p->text->start += strlen(infix->text);
        left = keep(
            p, (lw_formula){infix->operation, .operands = {left, parse(p, infix->precedence)}});
    }
}

const lw_formula *lw_formula_parse(lw_span *text, lw_names *names, lw_arena *arena) {
    parser p = {text, names, arena, false};
    const lw_formula *formula = parse(&p, 0);
    return p.failed ? NULL : formula;
}

/* A 64-bit linear congruential generator, of which only the top half is used. */
static double draw(lw_scope *scope, double low, double high) {
    scope->random_state = scope->random_state * 6364136223846793005U + 1442695040888963407U;
    return low + floor((double)(scope->random_state >> 32) * 0x1p-32 * (high - low + 1));
}

static double element(const lw_named_value *array, double row, double column) {
    if (row < 0 || row >= (double)array->rows || column < 0 || column >= (double)array->columns)
        return 0;
    return array->elements[(size_t)row * array->columns + (size_t)column];
}

static double fold(const lw_formula *formula, lw_scope *scope, double first, double end) {
    double result = formula->operation == SUM ? 0 : -INFINITY;
    for (int64_t k = (int64_t)first; k < (int64_t)end; k++) {
        scope->bindings[formula->name].number = (double)k;
        double term = lw_formula_value(formula->operands[2], scope);
        result = formula->operation == SUM ? result + term : fmax(result, term);
    }
    return result;
}

double lw_formula_value(const lw_formula *formula, lw_scope *scope) {
    double a = formula->operands[0] ? lw_formula_value(formula->operands[0], scope) : 0;
    double b = formula->operands[1] ? lw_formula_value(formula->operands[1], scope) : 0;
    switch (formula->operation) {
    case NUMBER: return formula->number;
    case NAME: return scope->bindings[formula->name].number;
    case ELEMENT: return element(&scope->bindings[formula->name], a, b);
    case CHOOSE: return a != 0 ? b : lw_formula_value(formula->operands[2], scope);
    case SUM:
    case LARGEST: return fold(formula, scope, a, b);
    case RANDOM: return draw(scope, a, b);
    case FLOOR: return floor(a);
    case CEILING: return ceil(a);
    case BOTH: return a != 0 && b != 0;
    case EQUAL: return a == b;
    case UNEQUAL: return a != b;
    case AT_MOST: return a <= b;
    case AT_LEAST: return a >= b;
    case LESS: return a < b;
    case GREATER: return a > b;
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case DIVIDE: return a / b;
    default: return fmod(a, b);
    }
}
