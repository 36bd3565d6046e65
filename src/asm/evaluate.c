/* The values of expressions: now, at the end, or from the pass before. */
#include <inttypes.h>

#include "asm/assembler.h"

enum { DEEPEST_EVALUATION = 2000 };

static int64_t compare(lw_operator op, int64_t a, int64_t b) {
    switch (op) {
    case LW_OP_EQUAL: return -(a == b);
    case LW_OP_UNEQUAL: return -(a != b);
    case LW_OP_LESS: return -(a < b);
    case LW_OP_AT_MOST: return -(a <= b);
    case LW_OP_GREATER: return -(a > b);
    case LW_OP_AT_LEAST: return -(a >= b);
    case LW_OP_BOTH: return a && b;
    case LW_OP_EITHER: return a || b;
    default: return !a;
    }
}

const char *lw_apply_operator(lw_operator op, int64_t left, int64_t right, int64_t *out) {
    uint64_t a = (uint64_t)left;
    uint64_t b = (uint64_t)right;
    if ((op == LW_OP_DIVIDE || op == LW_OP_REMAINDER) && !b)
        return "division by zero";
    switch (op) {
    case LW_OP_ADD: a += b; break;
    case LW_OP_SUBTRACT: a -= b; break;
    case LW_OP_MULTIPLY: a *= b; break;
    case LW_OP_DIVIDE: a = right == -1 ? 0 - a : (uint64_t)(left / right); break;
    case LW_OP_REMAINDER: a = right == -1 ? 0 : (uint64_t)(left % right); break;
    case LW_OP_SHIFT_LEFT: a <<= b & 63; break;
    case LW_OP_SHIFT_RIGHT: a >>= b & 63; break;
    case LW_OP_AND: a &= b; break;
    case LW_OP_OR: a |= b; break;
    case LW_OP_OR_NOT: a |= ~b; break;
    case LW_OP_XOR: a ^= b; break;
    default: a = (uint64_t)compare(op, left, right);
    }
    *out = (int64_t)a;
    return NULL;
}

static lw_value evaluate(lw_assembler *as, lw_node_id id, size_t depth);

static lw_value evaluate_symbol(lw_assembler *as, lw_symbol_id id, lw_node_id use, size_t depth) {
    lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    if (symbol->state != LW_VARIABLE)
        return (lw_value){
            .plus = id, .has_address = true, .missing = symbol->state == LW_UNSET ? use : 0};
    if (!symbol->value.node)
        return (lw_value){.number = symbol->value.number};
    if (symbol->cached)
        return as->results.items[symbol->cached - 1];
    if (symbol->evaluating)
        return (lw_value){.problem = "this is defined in terms of itself"};
    symbol->evaluating = true;
    lw_value result = evaluate(as, symbol->value.node, depth);
    symbol->evaluating = false;
    if (!result.problem && (as->at_end || !result.missing)) {
        LW_PUSH(as->results, result);
        symbol->cached = (uint32_t)as->results.count;
    }
    return result;
}

/* Whether there is no use in looking at the rest of the expression. */
static bool is_hopeless(const lw_assembler *as, const lw_value *value) {
    return value->problem || (value->missing && !as->at_end);
}

static lw_value needs_number(lw_value value) {
    if (!value.problem)
        value.problem = "an address can only have a number added, or another address taken away";
    return value;
}

static lw_value evaluate_call(lw_assembler *as, const lw_expression_node *call, size_t depth) {
    const lw_function *function = &as->isa->directives->functions[call->number];
    int64_t arguments[LW_MOST_FUNCTION_ARGUMENTS] = {0};
    lw_value result = {0};
    uint32_t count = 0;
    for (lw_node_id link = call->left; link; link = as->nodes.items[link].right) {
        lw_value value = evaluate(as, as->nodes.items[link].left, depth);
        if (!lw_is_number(&value))
            return needs_number(value);
        result.has_address |= value.has_address;
        arguments[count++] = value.number;
        if (count < (function->argument_count ? function->argument_count : 2))
            continue;
        if (!function->evaluate(as->host.parse.target, arguments, &arguments[0]))
            return (lw_value){.problem = "the function has no value for these arguments"};
        count = 1;
    }
    result.number = arguments[0];
    return result;
}

/* Two labels of one section leave just their distance. */
static void cancel(const lw_assembler *as, lw_symbol_id *plus, lw_symbol_id *minus,
                   lw_value *result) {
    const lw_asm_symbol *a = lw_asm_symbol_at(as, *plus);
    const lw_asm_symbol *b = lw_asm_symbol_at(as, *minus);
    if (a->state != LW_LABEL || b->state != LW_LABEL || a->out.section != b->out.section ||
        result->specifier)
        return;
    result->number = (int64_t)((uint64_t)result->number + a->out.offset - b->out.offset);
    *plus = *minus = 0;
}

static lw_value add(const lw_assembler *as, lw_value result, const lw_value *right, bool subtract) {
    lw_symbol_id plus = subtract ? right->minus : right->plus;
    lw_symbol_id minus = subtract ? right->plus : right->minus;
    if (right->specifier && (subtract || result.specifier))
        return needs_number(result);
    result.specifier = result.specifier ? result.specifier : right->specifier;
    lw_apply_operator(subtract ? LW_OP_SUBTRACT : LW_OP_ADD, result.number, right->number,
                      &result.number);
    cancel(as, &result.plus, &minus, &result);
    cancel(as, &plus, &result.minus, &result);
    if ((plus && result.plus) || (minus && result.minus))
        return needs_number(result);
    result.plus |= plus;
    result.minus |= minus;
    return result;
}

static lw_value evaluate_binary(lw_assembler *as, const lw_expression_node *node, size_t depth) {
    lw_value left = evaluate(as, node->left, depth);
    if (is_hopeless(as, &left))
        return left;
    lw_value right = evaluate(as, node->right, depth);
    if (is_hopeless(as, &right))
        return right;
    left.has_address |= right.has_address;
    left.missing = left.missing ? left.missing : right.missing;
    if (node->op == LW_OP_ADD || node->op == LW_OP_SUBTRACT)
        return add(as, left, &right, node->op == LW_OP_SUBTRACT);
    if (!lw_is_number(&left) || !lw_is_number(&right))
        return needs_number(left);
    left.problem = lw_apply_operator(node->op, left.number, right.number, &left.number);
    return left;
}

static lw_value evaluate(lw_assembler *as, lw_node_id id, size_t depth) {
    const lw_expression_node *node = &as->nodes.items[id];
    if (++depth > DEEPEST_EVALUATION)
        return (lw_value){.problem = "this depends on too long a chain of later definitions"};
    lw_value value = {.number = node->number};
    switch (node->op) {
    case LW_OP_NUMBER: return value;
    case LW_OP_SYMBOL: return evaluate_symbol(as, (lw_symbol_id)node->number, id, depth);
    case LW_OP_CALL: return evaluate_call(as, node, depth);
    case LW_OP_SPECIFIER:
        value = evaluate(as, node->left, depth);
        value.specifier = &lw_specifiers[node->number];
        return value;
    default: return evaluate_binary(as, node, depth);
    }
}

lw_value lw_asm_evaluate(lw_assembler *as, lw_term term) {
    return term.node ? evaluate(as, term.node, 0) : (lw_value){.number = term.number};
}

lw_value lw_asm_evaluate_symbol(lw_assembler *as, lw_symbol_id id) {
    return evaluate_symbol(as, id, 0, 0);
}

bool lw_asm_explain(lw_assembler *as, const lw_value *value, lw_origin_id origin) {
    if (value->missing)
        return lw_asm_unknown_name(as, value->missing, origin);
    if (value->problem)
        return lw_asm_report(as, LW_ERROR, origin, "%s", value->problem);
    lw_asm_report(as, LW_ERROR, origin, "expected a number, not an address");
    return lw_asm_fix(as, "the distance between two labels of one section is a number");
}

bool lw_asm_constant(lw_assembler *as, lw_span *text, int64_t *out) {
    lw_scan_blanks(text);
    const char *start = text->start;
    lw_term term;
    if (!lw_asm_term(as, text, &term))
        return false;
    lw_value value = lw_asm_evaluate(as, term);
    *out = value.number;
    return lw_is_number(&value) ||
           lw_asm_explain(as, &value, lw_asm_origin(as, (lw_span){start, text->start}));
}

bool lw_asm_constant_in(lw_assembler *as, lw_span *text, int64_t least, int64_t most,
                        const char *what, int64_t *out) {
    lw_span before = lw_span_trim(*text);
    if (!lw_asm_constant(as, text, out))
        return false;
    if (*out >= least && *out <= most)
        return true;
    return lw_asm_error(as, (lw_span){before.start, text->start},
                        "%s is at %s %" PRId64 ", and this is %" PRId64, what,
                        *out < least ? "least" : "most", *out < least ? least : most, *out);
}

lw_kept lw_asm_keep_term(lw_assembler *as, lw_term term, lw_span at) {
    /* A name that was not defined has its place already. */
    lw_origin_id origin = as->nodes.items[term.node].origin;
    LW_PUSH(as->kept, (lw_kept_value){term, origin ? origin : lw_asm_origin(as, at)});
    return (lw_kept)as->kept.count - 1;
}

bool lw_asm_keep(lw_assembler *as, lw_span *text, lw_kept *out) {
    lw_span before = lw_span_trim(*text);
    lw_term term;
    if (!lw_asm_term(as, text, &term))
        return false;
    *out = lw_asm_keep_term(as, term, (lw_span){before.start, text->start});
    return true;
}

bool lw_asm_resolve(lw_assembler *as, lw_kept kept, int64_t *out) {
    lw_value value = lw_asm_evaluate(as, as->kept.items[kept].term);
    *out = value.number;
    return lw_is_number(&value) || lw_asm_explain(as, &value, as->kept.items[kept].origin);
}

bool lw_asm_guess(lw_assembler *as, lw_term term, lw_span at, int64_t *out) {
    lw_value value = lw_asm_evaluate(as, term);
    *out = value.number;
    if (!value.missing)
        return lw_is_number(&value) || lw_asm_explain(as, &value, lw_asm_origin(as, at));
    if (as->guessed.count == as->guesses->count)
        LW_PUSH(*as->guesses, 0);
    *out = as->guesses->items[as->guessed.count];
    LW_PUSH(as->guessed, lw_asm_keep_term(as, term, at));
    return true;
}

lw_kept lw_asm_revise_guesses(lw_assembler *as) {
    lw_kept wrong = 0;
    for (size_t i = 0; i < as->guessed.count && !as->stopped; i++) {
        int64_t value = 0;
        if (!lw_asm_resolve(as, as->guessed.items[i], &value))
            return 0;
        if (value != as->guesses->items[i])
            wrong = as->guessed.items[i];
        as->guesses->items[i] = value;
    }
    return wrong;
}
