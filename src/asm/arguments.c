/* Splitting a macro's arguments as llvm-mc does: at commas, and at spaces that no operator spans.
 */
#include <inttypes.h>

#include "asm/assembler.h"

static bool starts_operator(lw_span text) {
    char c = *text.start;
    if (c == '.') /* alone; otherwise it starts a name or a number */
        return text.start + 1 == text.end || !lw_continues_name(text.start[1]);
    return c && strchr("+-~/*=|^&!<>", c);
}

/* A word, a string or one mark. A string loses its quotes. */
static void take_token(lw_span *text, lw_bytes *out) {
    const char *start = text->start;
    bool quoted = *start == '"' || *start == '\'';
    text->start = quoted ? lw_skip_quoted(start, text->end) : start + 1;
    while (lw_continues_name(*start) && text->start < text->end && lw_continues_name(*text->start))
        text->start++;
    size_t length = (size_t)(text->start - start);
    size_t quote = *start == '"' && length > 1;
    lw_bytes_append(out, start + quote, length - 2 * quote);
}

bool lw_asm_argument(lw_assembler *as, lw_span *text, lw_bytes *out) {
    lw_scan_blanks(text);
    const char *start = text->start;
    size_t depth = 0;
    while (!lw_span_empty(*text) && (depth || *text->start != ',')) {
        const char *before = text->start;
        if (!depth && lw_scan_peek(text) && starts_operator(*text)) {
            take_token(text, out);
            lw_scan_blanks(text);
            continue;
        }
        if (text->start != before)
            break;
        depth += *before == '(';
        depth -= *before == ')' && depth;
        take_token(text, out);
    }
    return !depth ||
           lw_asm_error(as, (lw_span){start, text->start}, "this argument lacks a closing `)`");
}

/* After `.altmacro`, `<text>` quotes, and `!` in it takes the next character as it is. */
static bool take_angle_string(lw_span *text, lw_bytes *out) {
    size_t size = out->size;
    for (const char *c = text->start + 1; c < text->end; c++) {
        if (*c == '>') {
            text->start = c + 1;
            return true;
        }
        c += *c == '!' && c + 1 < text->end;
        lw_bytes_putc(out, *c);
    }
    lw_bytes_truncate(out, size);
    return false;
}

static bool take_value(lw_assembler *as, lw_span *text, bool variadic, lw_bytes *out) {
    int64_t number = 0;
    if (as->alternate_macros && lw_scan_char(text, '%')) {
        if (!lw_asm_constant(as, text, &number))
            return false;
        lw_bytes_printf(out, "%" PRId64, number);
        return true;
    }
    if (lw_scan_peek(text) == '<' && as->alternate_macros && take_angle_string(text, out))
        return true;
    if (!variadic)
        return lw_asm_argument(as, text, out);
    lw_bytes_append(out, text->start, lw_span_length(*text));
    text->start = text->end;
    return true;
}

/* Empty unless `name=` is next. */
static lw_span take_keyword(lw_span *text) {
    lw_span rest = *text;
    lw_span name = lw_scan_name(&rest);
    if (lw_span_empty(name) || !lw_scan_char(&rest, '=') || lw_span_starts_with(rest, "="))
        return (lw_span){0};
    *text = rest;
    return name;
}

static bool find_parameter(lw_assembler *as, const lw_macro *macro, lw_span name, size_t *index) {
    lw_suggestion suggestion = lw_suggest(name);
    for (*index = 0; *index < macro->parameter_count; ++*index) {
        const char *candidate = macro->parameters[*index].name.start;
        if (lw_span_is(name, candidate))
            return true;
        lw_suggest_offer(&suggestion, candidate);
    }
    lw_asm_error(as, name, "`%s` has no parameter `%.*s`", macro->name, LW_SPAN_ARGS(name));
    return lw_asm_did_you_mean(as, &suggestion);
}

static bool note_macro(lw_assembler *as, const lw_macro *macro) {
    lw_line line = {.file = macro->body.file, .line = macro->body.line - 1};
    return lw_asm_note(as, line, "the macro is defined here");
}

static bool apply_defaults(lw_assembler *as, const lw_macro *macro) {
    for (size_t i = 0; i < macro->parameter_count; i++) {
        const lw_macro_parameter *parameter = &macro->parameters[i];
        if (as->arguments.items[i].start)
            continue;
        if (parameter->required) {
            lw_asm_error(as, (lw_span){0}, "`%s` needs a value for `%s`", macro->name,
                         parameter->name.start);
            return note_macro(as, macro);
        }
        as->arguments.items[i] = parameter->fallback;
    }
    return true;
}

/* Chooses the parameter that the next argument is for. */
static bool choose_parameter(lw_assembler *as, const lw_macro *macro, lw_span *text, bool *by_name,
                             size_t *index) {
    lw_span keyword = take_keyword(text);
    if (!lw_span_empty(keyword)) {
        *by_name = true;
        return find_parameter(as, macro, keyword, index);
    }
    if (*by_name)
        return lw_asm_expected(as, *text, "`name=value`, since an earlier argument has a name");
    if (*index < macro->parameter_count)
        return true;
    lw_asm_error(as, lw_span_trim(*text), "too many arguments: `%s` takes %zu", macro->name,
                 macro->parameter_count);
    return note_macro(as, macro);
}

bool lw_asm_arguments(lw_assembler *as, const lw_macro *macro, lw_span *text) {
    /* The spans point into this buffer, so it must not move. Only `%x` outgrows its own text. */
    enum { LONGEST_NUMBER = 20 };
    lw_bytes *buffer = &as->argument_text;
    lw_bytes_truncate(buffer, 0);
    lw_bytes_reserve(buffer, lw_span_length(*text) * (as->alternate_macros ? LONGEST_NUMBER : 1));
    as->arguments.count = 0;
    while (macro && as->arguments.count < macro->parameter_count)
        LW_PUSH(as->arguments, (lw_span){0});

    bool by_name = false;
    bool more = lw_scan_peek(text) || !macro;
    for (size_t position = 0; more; position++) {
        size_t index = position;
        if (!macro)
            LW_PUSH(as->arguments, lw_span_of(""));
        else if (!choose_parameter(as, macro, text, &by_name, &index))
            return false;
        bool given = lw_scan_peek(text) && *text->start != ',';
        const char *start = lw_bytes_text(buffer) + buffer->size;
        if (!take_value(as, text, macro && macro->parameters[index].variadic, buffer))
            return false;
        lw_span value = {start, lw_bytes_text(buffer) + buffer->size};
        if (given || !lw_span_empty(value))
            as->arguments.items[index] = value;
        more = lw_scan_peek(text);
        lw_scan_char(text, ',');
    }
    return !macro || apply_defaults(as, macro);
}
