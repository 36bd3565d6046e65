/* One operand's text, before any slot has a say in what it means. */
#include "isa/apple/instruction.h"
#include "lane/ir.h"

static bool take_digits(lw_span *text, unsigned base, int64_t *out) {
    static const char digits[] = "0123456789abcdef";
    const char *start = text->start;
    for (*out = 0; text->start < text->end && *out < INT64_MAX / 32; text->start++) {
        const char *digit = memchr(digits, *text->start | (*text->start >= 'A' ? 0x20 : 0), base);
        if (!digit)
            break;
        *out = *out * base + (digit - digits);
    }
    return text->start > start;
}

static bool take(lw_span *text, const char *prefix) {
    bool found = lw_span_starts_with(*text, prefix);
    text->start += found ? strlen(prefix) : 0;
    return found;
}

/* The numbers that a listing has. The assembler's expressions take every other kind. */
static bool scan_number(lw_span text, lw_apple_operand *out) {
    bool negative = take(&text, "-");
    if (!negative)
        take(&text, "+");
    unsigned base = take(&text, "0x") ? 16 : take(&text, "0b") ? 2 : 10;
    bool octal = base == 10 && lw_span_length(text) > 1 && text.start[0] == '0' &&
                 lw_is_digit(text.start[1]);
    int64_t whole = 0, fraction = 0;
    if (octal || !take_digits(&text, base, &whole))
        return false;
    lw_apple_operand number = {.kind = LW_APPLE_NUMBER, .number = negative ? -whole : whole};
    if (base == 10 && take(&text, ".")) {
        double scale = 1;
        for (size_t i = 0; i < lw_span_length(text); i++)
            scale *= 10;
        if (lw_span_length(text) > 6 || whole > 999 || !take_digits(&text, 10, &fraction))
            return false;
        double size = ((double)whole * scale + (double)fraction) / scale;
        number = (lw_apple_operand){.kind = LW_APPLE_REAL, .real = negative ? -size : size};
    }
    if (lw_span_empty(text))
        *out = number;
    return lw_span_empty(text);
}

static bool take_register(lw_span *text, lw_apple_operand *out) {
    bool uniform = take(text, "u");
    int64_t index = 0;
    if ((!uniform && !take(text, "r")) || !take_digits(text, 10, &index) ||
        index > 2 * LW_APPLE_UNIFORMS)
        return false;
    bool high = take(text, "h");
    *out = (lw_apple_operand){.kind = uniform ? LW_APPLE_UNIFORM : LW_APPLE_REGISTER,
                              .halves = high || take(text, "l"),
                              .first = (uint16_t)(2 * index + high),
                              .count = 1};
    return true;
}

static bool scan_registers(lw_span text, lw_apple_operand *out) {
    lw_apple_operand all, next;
    if (!take_register(&text, &all))
        return false;
    while (take(&text, "_")) {
        if (!take_register(&text, &next) || next.kind != all.kind || all.tail)
            return false;
        if (next.halves && !all.halves && next.first)
            all.tail = next.first;
        else if (next.halves == all.halves &&
                 next.first == all.first + all.count * (all.halves ? 1 : 2))
            all.count++;
        else
            return false;
    }
    unsigned limit = all.kind == LW_APPLE_UNIFORM ? LW_APPLE_UNIFORMS : LW_APPLE_REGISTERS;
    if (!lw_span_empty(text) || all.first >= 2 * limit)
        return false;
    *out = all;
    return true;
}

/* A special register is its number, its name, or the number and then the name in brackets. */
static bool scan_state(lw_span text, lw_apple_operand *out) {
    static const char *const files[] = {"sr", "ts", "ss", "cf"};
    lw_apple_operand state = {.kind = LW_APPLE_STATE};
    for (size_t i = 0; i < LW_COUNT(files) && !state.word; i++) {
        lw_span rest = text;
        if (!take(&rest, files[i]) || !take_digits(&rest, 10, &state.number))
            continue;
        if (!i && lw_scan_char(&rest, '(') && !lw_span_empty(lw_scan_name(&rest)))
            lw_scan_char(&rest, ')');
        state.word = lw_span_empty(rest) ? files[i] : NULL;
    }
    for (int number = 0; !state.word && number <= UINT8_MAX; number++)
        if (lw_apple_special_name(number) && lw_span_is(text, lw_apple_special_name(number)))
            state = (lw_apple_operand){.kind = LW_APPLE_STATE, .number = number, .word = files[0]};
    if (state.word)
        *out = state;
    return state.word;
}

static uint8_t take_modifiers(lw_span *text) {
    for (unsigned i = 0; i < LW_APPLE_MODIFIER_COUNT; i++) {
        size_t length = strlen(lw_apple_modifiers[i]);
        if (lw_span_length(*text) > length &&
            memcmp(text->end - length, lw_apple_modifiers[i], length) == 0) {
            text->end -= length;
            return (uint8_t)(1U << i);
        }
    }
    return 0;
}

static char take_prefix(lw_span *text) {
    lw_span rest = *text;
    lw_span word = lw_scan_name(&rest);
    char next = lw_scan_peek(&rest);
    bool operand_follows = next == '(' || lw_continues_name(next);
    char prefix = (char)(lw_span_is(word, "pc") && (next == '+' || next == '-') ? 'j'
                         : lw_span_is(word, "lsl") && operand_follows           ? 'l'
                         : lw_span_is(word, "mask") && operand_follows          ? 'k'
                                                                                : 0);
    if (prefix)
        *text = rest;
    return prefix;
}

lw_apple_token lw_apple_scan(lw_span text) {
    lw_apple_token token = {.text = text, .body = text};
    uint8_t modifiers = 0;
    for (uint8_t next; (next = take_modifiers(&token.body));)
        modifiers |= next;
    token.prefix = take_prefix(&token.body);
    if (!scan_number(token.body, &token.value) && !token.prefix &&
        !scan_registers(token.body, &token.value))
        scan_state(token.body, &token.value);
    token.value.modifiers = modifiers;
    return token;
}

void lw_apple_look_up(lw_parse_host *host, lw_apple_token *token) {
    lw_register reg;
    if (!host || token->value.kind || token->prefix || token->looked_up)
        return;
    token->looked_up = true;
    if (!host->named_register(host, token->body, &reg))
        return;
    token->value.kind = reg.vector ? LW_APPLE_REGISTER : LW_APPLE_UNIFORM;
    token->value.halves = reg.half;
    token->value.first = (uint16_t)(2 * reg.index + (reg.half == 2));
    token->value.count = reg.count;
}

void lw_apple_evaluate(lw_parse_host *host, lw_apple_token *token) {
    lw_apple_look_up(host, token);
    if (!host || token->value.kind || token->evaluated)
        return;
    token->evaluated = token->failed = true;
    lw_span text = token->body;
    lw_expression value;
    if (!host->expression(host, &text, false, &value))
        return;
    if (lw_scan_peek(&text)) {
        host->report(host, LW_ERROR, text, "expected a comma or the end of the line", NULL);
        return;
    }
    if (value.is_parameter) {
        host->report(host, LW_ERROR, token->body,
                     "a parameter is a uniform register, and cannot be part of an expression",
                     "compute with it in an instruction");
        return;
    }
    token->failed = false;
    token->deferred = value;
    token->value.number = value.integer;
    token->value.real = value.real;
    if (value.kind != LW_DEFERRED)
        token->value.kind = value.kind == LW_REAL ? LW_APPLE_REAL : LW_APPLE_NUMBER;
}

bool lw_apple_parse_register(lw_parse_host *host, lw_span *text, lw_register *out) {
    lw_span rest = *text;
    lw_span name = lw_scan_name(&rest);
    lw_apple_operand found;
    if (scan_registers(name, &found) && !found.tail)
        *out = (lw_register){.vector = found.kind == LW_APPLE_REGISTER,
                             .half = (uint8_t)(found.halves ? 1 + found.first % 2 : 0),
                             .index = found.first / 2,
                             .count = found.count};
    else if (lw_span_is(name, "exec")) /* for the debugger: no instruction can name it */
        *out = (lw_register){.index = LW_SLOT_EXEC, .count = 1};
    else if (lw_span_empty(name) || !host->named_register(host, name, out))
        return false;
    *text = rest;
    return true;
}
