/* From text to bits: a search for the bits that decode to the operands given, so that the two
 * directions cannot disagree. Slots share bits, such as a mask that sets a tuple's length. */
#include <math.h>

#include "base/suggest.h"
#include "isa/apple/instruction.h"
#include "lane/ir.h"

typedef struct draft {
    lw_apple_bits bits, settled;
} draft;

typedef struct search {
    lw_parse_host *host; /* NULL: plain text only, and no messages */
    lw_apple_token tokens[LW_APPLE_MOST_OPERANDS];
    size_t count;
    lw_apple_bits result;
    /* The furthest that any attempt came. */
    size_t reached;
    const lw_apple_slot *wanted;
} search;

static bool settle(draft *d, lw_apple_field field, uint64_t number) {
    lw_apple_bits mask = lw_apple_mask(field), bits = lw_apple_place(number, field);
    if ((d->bits ^ bits) & mask & d->settled)
        return false;
    d->bits |= bits;
    d->settled |= mask;
    return true;
}

static uint64_t float_bits(double real, unsigned width) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    lw_op op = {.opcode = LW_CONVERT, .type = width == 16 ? LW_F16 : LW_F32, .source_type = LW_F64};
    return lw_evaluate(&op, bits, 0, 0);
}

/* The token as a slot with this reading sees it. */
static lw_apple_operand interpret(search *s, lw_apple_token *token, const lw_apple_slot *slot,
                                  char reading) {
    unsigned width = lw_apple_width(slot->value);
    if (strchr("isbIf0zj", reading) || (token->prefix && token->prefix == reading))
        lw_apple_evaluate(s->host, token);
    else if (!strchr("eEnlk-!", reading))
        lw_apple_look_up(s->host, token);
    lw_apple_operand value = token->value;
    if (reading == 'f' && value.kind == LW_APPLE_NUMBER) {
        value.kind = LW_APPLE_REAL;
        value.real = (double)value.number;
    } else if (reading == 'I' && value.kind == LW_APPLE_REAL) {
        value.kind = LW_APPLE_NUMBER;
        value.number = (int64_t)float_bits(value.real, width);
    } else if (reading == 'I' && value.number < 0 &&
               lw_sign_extend((uint64_t)value.number, width) == value.number) {
        value.number &= (int64_t)lw_low_bits(width);
    }
    return value;
}

/* Whether the assembler is to fill in the slot later. */
static bool is_fixup(const lw_apple_token *token, const lw_apple_slot *slot) {
    bool deferred = token->deferred.kind == LW_DEFERRED;
    if (token->prefix || token->value.modifiers)
        return false;
    if (*slot->readings == 'j')
        return deferred || token->value.kind == LW_APPLE_NUMBER;
    return deferred && *slot->readings == 'I' && lw_apple_width(slot->value) == 32;
}

static bool agree(const lw_apple_token *token, const lw_apple_operand *given,
                  const lw_apple_operand *got) {
    if (got->kind == LW_APPLE_WORD)
        return lw_span_is(token->text, got->word);
    bool prefixed = strchr("lkj", got->reading);
    if (prefixed || token->prefix)
        return token->prefix == got->reading && given->kind == LW_APPLE_NUMBER &&
               given->number == got->number && !given->modifiers;
    if (given->kind != got->kind || given->modifiers != got->modifiers)
        return false;
    switch (got->kind) {
    case LW_APPLE_ABSENT: return false;
    case LW_APPLE_NUMBER: return given->number == got->number;
    case LW_APPLE_REAL:
        return given->real == got->real && !signbit(given->real) == !signbit(got->real);
    case LW_APPLE_STATE: return given->number == got->number && strcmp(given->word, got->word) == 0;
    default:
        return given->halves == got->halves && given->first == got->first &&
               given->count == got->count && given->tail == got->tail;
    }
}

/* The values that might give the operand, in turn; false after the last. */
static bool candidate(const lw_apple_slot *slot, char reading, const lw_apple_operand *given,
                      unsigned index, uint64_t *out) {
    const unsigned places[] = {given->first, given->first | 1U, given->first / 2U,
                               given->first / 4U};
    if (strchr("eEk", reading) || (reading == 'f' && given->kind == LW_APPLE_REAL)) {
        *out = index;
        return !(index >> lw_apple_width(slot->value));
    }
    if (reading != 'n' && lw_apple_is_register(given)) {
        *out = places[index % LW_COUNT(places)];
        return index < LW_COUNT(places);
    }
    *out = reading == 'n' ? 0 : (uint64_t)given->number;
    return !index;
}

static bool fill(search *s, const lw_apple_slot *slot, size_t at, draft d);

static bool has_name(const lw_apple_slot *slot, lw_span text) {
    for (size_t i = 0; slot->names && !(i >> lw_apple_width(slot->value)); i++)
        if (slot->names[i] && lw_span_is(text, slot->names[i]))
            return true;
    return false;
}

/* With the slot's type settled: tries it as left out, then with the next token. */
static bool fill_value(search *s, const lw_apple_slot *slot, size_t at, draft d) {
    lw_apple_operand got;
    draft zero = d;
    bool named = at < s->count && has_name(slot, s->tokens[at].text);
    if (!named && settle(&zero, slot->value, 0) && lw_apple_read_slot(slot, zero.bits, &got) &&
        (got.kind == LW_APPLE_ABSENT || (slot->optional && at == s->count)) &&
        fill(s, slot + 1, at, zero))
        return true;
    if (at == s->count)
        return false;
    lw_apple_token *token = &s->tokens[at];
    char reading = slot->readings[lw_apple_get(d.bits, slot->type)];
    lw_apple_operand given = interpret(s, token, slot, reading);
    if (is_fixup(token, slot))
        return fill(s, slot + 1, at + 1, d);
    if (slot->first_modifier &&
        !settle(&d, slot->modifiers, given.modifiers / slot->first_modifier))
        return false;
    uint64_t value = 0;
    for (unsigned i = 0; candidate(slot, reading, &given, i, &value); i++) {
        draft next = d;
        if (!settle(&next, slot->value, value) || !lw_apple_read_slot(slot, next.bits, &got) ||
            !agree(token, &given, &got))
            continue;
        if (fill(s, slot + 1, at + 1, next))
            return true;
        if (!slot->names) /* only names can have two codes that later slots tell apart */
            return false;
    }
    return false;
}

static bool fill(search *s, const lw_apple_slot *slot, size_t at, draft d) {
    if (!slot->readings && at == s->count) {
        s->result = d.bits;
        return true;
    }
    if (at > s->reached || (at == s->reached && (!s->wanted || slot == s->wanted + 1))) {
        s->reached = at;
        s->wanted = slot;
    }
    if (!slot->readings)
        return false;
    for (uint64_t type = 0; !(type >> lw_apple_width(slot->type)); type++) {
        draft typed = d;
        if (slot->readings[type] == '!' || !settle(&typed, slot->type, type))
            continue;
        for (uint64_t by = 0; !(by >> lw_apple_width(slot->by)); by++) {
            draft counted = typed;
            bool is_tuple = strchr("HvVY", slot->readings[type]);
            if ((is_tuple ? settle(&counted, slot->by, by) : !by) &&
                fill_value(s, slot, at, counted))
                return true;
        }
    }
    return false;
}

static void describe_numbers(const lw_apple_slot *slot, lw_bytes *out) {
    unsigned width = lw_apple_width(slot->value);
    long long top = (long long)lw_low_bits(width);
    if (strchr(slot->readings, 's'))
        lw_bytes_printf(out, " from %lld to %lld", -(top / 2) - 1, top / 2);
    else
        lw_bytes_printf(out, " from 0 to %lld", top);
}

void lw_apple_describe_slot(const lw_apple_slot *slot, lw_bytes *out) {
    static const struct {
        const char *readings, *text;
    } kinds[] = {
        {"hz", "a 16-bit register"},
        {"wWdmo", "a 32-bit register"},
        {"pd", "a pair of registers"},
        {"HvV", "a register for each component, joined by `_`"},
        {"uU", "a 16-bit uniform"},
        {"xy", "a 32-bit uniform"},
        {"qQXY", "a pair of uniforms"},
        {"isbI", "a number"},
        {"0", "0"},
        {"f", "a float with four bits of fraction, up to 31.0"},
        {"j", "a label"},
        {"l", "`lsl N`"},
        {"k", "`mask M`, whose ones are its lowest bits"},
        {"n", "`None`"},
        {"R", "a special register, such as `sr80`"},
        {"tSc", "a state register"},
    };
    const char *separator = "";
    if (!lw_apple_width(slot->value)) {
        lw_bytes_puts(out, "`r0l`");
        return;
    }
    for (size_t i = 0; i < LW_COUNT(kinds); i++) {
        if (!strpbrk(slot->readings, kinds[i].readings))
            continue;
        lw_bytes_printf(out, "%s%s", separator, kinds[i].text);
        if (*kinds[i].readings == 'i')
            describe_numbers(slot, out);
        separator = " or ";
    }
    for (size_t i = 0; slot->names && !(i >> lw_apple_width(slot->value)); i++) {
        if (slot->names[i] && *slot->names[i]) {
            lw_bytes_printf(out, "%s%s", *separator ? separator : "one of ", slot->names[i]);
            separator = ", ";
        }
    }
}

static bool fail(lw_parse_host *host, lw_span at, const char *message, const char *fix) {
    if (host)
        host->report(host, LW_ERROR, at, message, fix);
    return false;
}

static bool report_mismatch(const search *s, lw_span statement) {
    for (size_t i = 0; i < s->count; i++)
        if (s->tokens[i].failed)
            return false;
    bool missing = s->reached == s->count;
    lw_span at = missing ? (lw_span){statement.end, statement.end} : s->tokens[s->reached].text;
    if (!s->wanted->readings)
        return fail(s->host, at, "the instruction has no place for this operand", NULL);
    lw_bytes message = {0};
    lw_bytes_puts(&message, missing ? "an operand is missing: " : "expected ");
    lw_apple_describe_slot(s->wanted, &message);
    const lw_apple_operand *given = missing ? NULL : &s->tokens[s->reached].value;
    const char *fix = NULL;
    if (given && given->modifiers)
        fix = "check that this operand can have these modifiers";
    else if (given && s->wanted->hinted &&
             (given->kind == LW_APPLE_NUMBER || given->kind == LW_APPLE_REAL))
        fix = "put other constants in a register with `mov_imm`";
    else if (given && lw_apple_is_register(given))
        fix = "check that its width and count suit the other operands";
    fail(s->host, at, lw_bytes_text(&message), fix);
    lw_bytes_free(&message);
    return false;
}

static bool report_unknown(lw_parse_host *host, lw_span name) {
    lw_suggestion suggestion = lw_suggest(name);
    for (const lw_apple_form *form = lw_apple_forms; form->name; form++)
        lw_suggest_offer(&suggestion, form->name);
    lw_bytes message = {0}, fix = {0};
    lw_bytes_printf(&message, "unknown instruction `%.*s`", LW_SPAN_ARGS(name));
    if (suggestion.best)
        lw_bytes_printf(&fix, "did you mean `%s`?", suggestion.best);
    fail(host, name, lw_bytes_text(&message), fix.size ? lw_bytes_text(&fix) : NULL);
    lw_bytes_free(&message);
    lw_bytes_free(&fix);
    return false;
}

static bool split(search *s, lw_span text) {
    for (bool more = lw_scan_peek(&text); more; more = lw_scan_char(&text, ',')) {
        lw_span operand = {text.start, text.start};
        for (int depth = 0; operand.end < text.end && (depth > 0 || *operand.end != ',');
             operand.end++)
            depth += (*operand.end == '(') - (*operand.end == ')');
        text.start = operand.end;
        operand = lw_span_trim(operand);
        if (lw_span_empty(operand))
            return fail(s->host, operand, "expected an operand", NULL);
        if (s->count == LW_APPLE_MOST_OPERANDS)
            return fail(s->host, operand, "no instruction has this many operands", NULL);
        s->tokens[s->count++] = lw_apple_scan(operand);
    }
    return true;
}

static bool take_suffix(lw_span *name, const char *suffix) {
    size_t length = strlen(suffix);
    bool found = lw_span_length(*name) > length && memcmp(name->end - length, suffix, length) == 0;
    name->end -= found ? length : 0;
    return found;
}

static void note_tokens(const search *s, const lw_apple_form *form, lw_encoded *out) {
    for (size_t i = 0; i < s->count; i++) {
        const lw_apple_token *token = &s->tokens[i];
        uint32_t *count =
            token->value.kind == LW_APPLE_UNIFORM ? &out->scalar_registers : &out->vector_registers;
        if (lw_apple_is_register(&token->value))
            *count = LW_MAX(*count, lw_apple_end(&token->value));
        if (!is_fixup(token, &form->slots[i]))
            continue;
        bool near = lw_apple_width(form->slots[i].value) == 8;
        out->fixup.kind = form->job == LW_APPLE_MOVE ? LW_FIXUP_WORD
                          : near                     ? LW_FIXUP_DISTANCE8
                                                     : LW_FIXUP_DISTANCE32;
        out->fixup.offset = 2;
        out->fixup.value = token->deferred;
        out->fixup.value.integer = token->value.number;
        out->fixup.value.text = token->text;
    }
}

bool lw_apple_assemble(lw_parse_host *host, lw_span statement, lw_encoded *out) {
    statement = lw_span_trim(statement);
    lw_span whole_name = lw_scan_name(&statement), name = whole_name;
    bool padded = take_suffix(&name, ".long");
    bool saturated = take_suffix(&name, ".sat");
    search s = {.host = host};
    bool known = false;
    for (const lw_apple_form *form = lw_apple_forms; form->name; form++) {
        if (!lw_span_is(name, form->name) || (saturated && !form->saturates) ||
            (padded && !form->long_size))
            continue;
        if (!known && !split(&s, statement))
            return false;
        known = true;
        if (!fill(&s, form->slots, 0, (draft){0}))
            continue;
        lw_apple_bits bits = s.result | form->bits;
        bool is_long = padded || bits >> 8 * form->size;
        bits |= (uint64_t)is_long << form->long_bit | (uint64_t)saturated << LW_APPLE_SATURATE_BIT;
        out->size = is_long ? form->long_size : form->size;
        memcpy(out->bytes, &bits, sizeof bits);
        note_tokens(&s, form, out);
        return true;
    }
    return known ? report_mismatch(&s, statement) : report_unknown(host, whole_name);
}
