/* Macros and repeats: text that is read again with arguments put in. */
#include <inttypes.h>

#include "asm/assembler.h"

/* An argument that doubles at each level of a recursion is stopped here. */
enum { LARGEST_GROWTH = 1 << 24 };

typedef struct substitution {
    const lw_macro_parameter *parameters;
    const lw_span *values;
    size_t count;
    uint64_t round;  /* `\+` */
    bool has_serial; /* `\@` */
} substitution;

static const lw_span *find_value(const substitution *with, lw_span name) {
    size_t length = lw_span_length(name);
    for (size_t i = 0; i < with->count; i++) {
        lw_span candidate = with->parameters[i].name;
        if (lw_span_length(candidate) == length && memcmp(candidate.start, name.start, length) == 0)
            return &with->values[i];
    }
    return NULL;
}

/* Takes a word, which may follow a backslash, and appends its value or else the word itself. */
static void substitute_word(const lw_assembler *as, const substitution *with, lw_span *text,
                            lw_bytes *out) {
    lw_span written = {text->start, text->start + (*text->start == '\\')};
    const char *name = written.end;
    while (written.end < text->end && lw_continues_name(*written.end))
        written.end++;
    const lw_span *value = find_value(with, (lw_span){name, written.end});
    text->start = written.end;
    if (as->alternate_macros && (value || name != written.start) && lw_span_starts_with(*text, "&"))
        text->start++;
    lw_span result = value ? *value : written;
    lw_bytes_append(out, result.start, lw_span_length(result));
}

static const char *next_word(const lw_assembler *as, lw_span text) {
    if (!as->alternate_macros) {
        const char *backslash = memchr(text.start, '\\', lw_span_length(text));
        return backslash ? backslash : text.end;
    }
    while (text.start < text.end && *text.start != '\\' && !lw_continues_name(*text.start))
        text.start++;
    return text.start;
}

static bool substitute(lw_assembler *as, const substitution *with, lw_span text, lw_bytes *out) {
    size_t limit = lw_span_length(text) + LARGEST_GROWTH;
    lw_bytes_truncate(out, 0);
    while (!lw_span_empty(text) && out->size <= limit) {
        const char *word = next_word(as, text);
        lw_bytes_append(out, text.start, (size_t)(word - text.start));
        text.start = word;
        bool serial = with->has_serial && lw_span_starts_with(text, "\\@");
        if (serial || lw_span_starts_with(text, "\\+")) {
            lw_bytes_printf(out, "%" PRIu64, serial ? as->macro_uses : with->round);
            text.start += 2;
        } else if (lw_span_starts_with(text, "\\()")) {
            text.start += 3;
        } else if (!lw_span_empty(text)) {
            substitute_word(as, with, &text, out);
        }
    }
    return out->size <= limit;
}

/* Makes the body the top frame's text. On failure the frame is left empty. */
static bool expand(lw_assembler *as, const lw_body *body, const substitution *with) {
    lw_frame *frame = as->frame;
    bool fits = substitute(as, with, body->text, &frame->expansion);
    as->frame--; /* a message belongs to the line that asked */
    if (!fits) {
        lw_asm_error(as, (lw_span){0}, "the arguments add more than %d bytes to the text",
                     LARGEST_GROWTH);
        lw_asm_stop(as);
    }
    fits = fits && lw_asm_spend(as, body->line_count, frame->expansion.size);
    as->frame++;
    const char *text = lw_bytes_text(&frame->expansion);
    frame->rest = (lw_span){text, text + (fits ? frame->expansion.size : 0)};
    frame->file = body->file;
    frame->next_line = body->line;
    return fits;
}

bool lw_asm_call_macro(lw_assembler *as, lw_macro *macro, lw_span *text) {
    if (!lw_asm_arguments(as, macro, text))
        return false;
    lw_asm_hide(as, LW_ECHO_COMMENT);
    lw_line caller = lw_asm_row(as);
    lw_frame *frame = lw_asm_push(as, LW_FRAME_MACRO, macro->name);
    if (!frame)
        return false;
    /* A macro from another file counts as one instruction of its user's. */
    if (macro->body.file != caller.file)
        frame->row = caller;
    else
        frame->call = caller;
    substitution with = {macro->parameters, as->arguments.items, macro->parameter_count,
                         macro->uses++, true};
    bool good = expand(as, &macro->body, &with);
    as->macro_uses++;
    return good;
}

static lw_span keep_text(lw_assembler *as, lw_span text) {
    const char *copy = lw_arena_text(&as->arena, text.start, lw_span_length(text));
    return (lw_span){copy, copy + lw_span_length(text)};
}

static bool parse_parameter(lw_assembler *as, lw_span *text, lw_macro_parameter *out) {
    lw_span name = lw_scan_name(text);
    if (lw_span_empty(name))
        return lw_asm_expected(as, *text, "a parameter's name");
    *out = (lw_macro_parameter){.name = keep_text(as, name), .fallback = lw_span_of("")};
    if (lw_scan_char(text, ':')) {
        lw_span before = *text;
        lw_span qualifier = lw_scan_name(text);
        out->required = lw_span_is(qualifier, "req");
        out->variadic = lw_span_is(qualifier, "vararg");
        if (!out->required && !out->variadic)
            return lw_asm_expected(as, before, "`req` or `vararg`");
    }
    if (!lw_scan_char(text, '='))
        return true;
    lw_bytes_truncate(&as->argument_text, 0);
    bool good = lw_asm_argument(as, text, &as->argument_text);
    out->fallback = keep_text(as, lw_span_of(lw_bytes_text(&as->argument_text)));
    return good;
}

static bool parse_parameters(lw_assembler *as, lw_span *text, lw_macro *macro) {
    LW_LIST(lw_macro_parameter) parameters = {0};
    bool good = true;
    for (lw_scan_char(text, ','); good && lw_scan_peek(text); lw_scan_char(text, ',')) {
        lw_span rest = *text;
        lw_span name = lw_scan_name(&rest);
        for (size_t i = 0; good && i < parameters.count; i++) {
            if (parameters.items[i].variadic)
                good = lw_asm_error(as, name, "no parameter can follow a `vararg` one");
            else if (lw_span_is(name, parameters.items[i].name.start))
                good = lw_asm_error(as, name, "the macro has two parameters of this name");
        }
        lw_macro_parameter parameter = {0};
        good = good && parse_parameter(as, text, &parameter);
        LW_PUSH(parameters, parameter);
    }
    macro->parameter_count = parameters.count;
    macro->parameters =
        lw_arena_copy(&as->arena, parameters.items, parameters.count * sizeof *parameters.items);
    LW_LIST_FREE(parameters);
    return good;
}

static bool define(lw_assembler *as, lw_span *text, int variant) {
    static const char *const openers[] = {".macro", NULL};
    static const char *const closers[] = {".endm", ".endmacro", NULL};
    (void)variant;
    lw_macro macro = {0};
    lw_span name;
    bool good = lw_asm_name(as, text, &name) && parse_parameters(as, text, &macro);
    if (!lw_asm_read_body(as, openers, closers, &macro.body) || !good)
        return false;
    const size_t *index = lw_map_find(&as->macro_names, name);
    if (index && as->macros.items[*index].name) {
        const lw_body *first = &as->macros.items[*index].body;
        lw_asm_error(as, name, "the macro `%.*s` is already defined", LW_SPAN_ARGS(name));
        lw_asm_note(as, (lw_line){.file = first->file, .line = first->line - 1}, "it is here");
        return lw_asm_fix(as, "remove the first with `.purgem %.*s`", LW_SPAN_ARGS(name));
    }
    macro.name = keep_text(as, name).start;
    macro.body.text = keep_text(as, macro.body.text);
    lw_map_put(&as->macro_names, name, as->macros.count);
    LW_PUSH(as->macros, macro);
    return true;
}

static bool purge(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    lw_span name;
    if (!lw_asm_name(as, text, &name))
        return false;
    const size_t *index = lw_map_find(&as->macro_names, name);
    if (!index || !as->macros.items[*index].name)
        return lw_asm_error(as, name, "there is no macro `%.*s`", LW_SPAN_ARGS(name));
    as->macros.items[*index].name = NULL;
    return true;
}

/* Ends the innermost macro or repeat, and the conditionals that it opened. */
static bool leave(lw_assembler *as, lw_span *text, int variant) {
    (void)text, (void)variant;
    lw_frame *frame = as->frame;
    if (frame->kind == LW_FRAME_FILE)
        return lw_asm_error(as, (lw_span){0}, "there is no macro to leave");
    frame->rest.start = frame->rest.end;
    frame->repeat.done = frame->repeat.count;
    as->conditions.count = LW_MIN(as->conditions.count, frame->condition_count);
    return true;
}

static bool stray_end(lw_assembler *as, lw_span *text, int is_repeat) {
    (void)text;
    return lw_asm_error(as, (lw_span){0}, "there is no %s before this",
                        is_repeat ? "`.rept` or `.irp`" : "`.macro`");
}

static bool set_alternate(lw_assembler *as, lw_span *text, int on) {
    (void)text;
    as->alternate_macros = on;
    return true;
}

bool lw_asm_next_round(lw_assembler *as) {
    lw_frame *frame = as->frame;
    if (frame->kind != LW_FRAME_REPEAT || frame->repeat.done == frame->repeat.count)
        return false;
    const char *values = lw_bytes_text(&frame->repeat.values);
    lw_macro_parameter parameter = {.name = lw_span_of(values)};
    lw_span value = {0};
    substitution with = {&parameter, &value, .round = frame->repeat.done++};
    if (*values) {
        value = lw_span_of(values + frame->repeat.next_value);
        frame->repeat.next_value += lw_span_length(value) + 1;
        with.count = 1;
        with.has_serial = true;
    }
    return expand(as, &frame->repeat.body, &with);
}

static void add_value(lw_bytes *values, lw_span value) {
    lw_bytes_append(values, value.start, lw_span_length(value));
    lw_bytes_putc(values, 0);
}

enum { BY_COUNT, BY_VALUE, BY_CHARACTER };

/* `.irp` and `.irpc`: the parameter, then its values. */
static bool parse_values(lw_assembler *as, lw_span *text, int kind, lw_bytes *values,
                         int64_t *count) {
    lw_span name;
    if (!lw_asm_name(as, text, &name) || !lw_asm_comma(as, text) ||
        !lw_asm_arguments(as, NULL, text))
        return false;
    add_value(values, name);
    const lw_span *arguments = as->arguments.items;
    size_t used = as->arguments.count;
    while (used && lw_span_empty(arguments[used - 1]))
        used--;
    if (kind == BY_CHARACTER && used > 1)
        return lw_asm_error(as, (lw_span){0}, "`.irpc` takes one word or string");
    *count = (int64_t)(kind == BY_VALUE ? used : lw_span_length(arguments[0]));
    for (int64_t i = 0; i < *count; i++)
        add_value(values, kind == BY_VALUE
                              ? arguments[i]
                              : (lw_span){arguments[0].start + i, arguments[0].start + i + 1});
    return true;
}

/* Refuses at once what would pass the limits only after a long time. A repeat directly inside
 * others, with no conditional between, is taken to run in each of their rounds. */
static bool can_afford(lw_assembler *as, const lw_body *body, uint64_t count) {
    uint64_t lines = LW_MIN(count, UINT32_MAX) * body->line_count;
    for (const lw_frame *outer = as->frame;
         outer->kind == LW_FRAME_REPEAT && outer->condition_count == as->conditions.count; outer--)
        lines = LW_MIN(lines, UINT32_MAX) *
                LW_MIN(outer->repeat.count - outer->repeat.done + 1, UINT32_MAX);
    return lines <= LW_MOST_EXPANDED_LINES || lw_asm_spend(as, lines, 0);
}

static bool repeat(lw_assembler *as, lw_span *text, int kind) {
    static const char *const openers[] = {".rept", ".rep", ".irp", ".irpc", NULL};
    static const char *const closers[] = {".endr", NULL};
    const char *name = kind == BY_COUNT ? ".rept" : kind == BY_VALUE ? ".irp" : ".irpc";
    lw_bytes values = {0};
    int64_t count = 0;
    lw_body body;
    bool good = kind == BY_COUNT ? lw_asm_constant_in(as, text, 0, INT64_MAX, "a count", &count)
                                 : parse_values(as, text, kind, &values, &count);
    good = good && lw_asm_nothing_more(as, *text);
    good = lw_asm_read_body(as, openers, closers, &body) && good &&
           can_afford(as, &body, (uint64_t)count);
    lw_line row = as->frame->row;
    lw_frame *frame = good ? lw_asm_push(as, LW_FRAME_REPEAT, name) : NULL;
    if (!frame) {
        lw_bytes_free(&values);
        return false;
    }
    lw_bytes_free(&frame->repeat.values);
    frame->row = row;
    frame->repeat.body = body;
    frame->repeat.done = 0;
    frame->repeat.count = body.line_count ? (uint64_t)count : 0;
    frame->repeat.values = values;
    frame->repeat.next_value = strlen(lw_bytes_text(&values)) + 1;
    return true;
}

const lw_asm_directive lw_macro_directives[] = {
    {".macro", define, .echo = LW_ECHO_DROP},
    {".purgem", purge, .echo = LW_ECHO_DROP},
    {".exitm", leave, .echo = LW_ECHO_DROP},
    {".endm", stray_end, .variant = false},
    {".endmacro", stray_end, .variant = false},
    {".endr", stray_end, .variant = true},
    {".altmacro", set_alternate, true, .echo = LW_ECHO_DROP},
    {".noaltmacro", set_alternate, false, .echo = LW_ECHO_DROP},
    {".rept", repeat, BY_COUNT, .echo = LW_ECHO_COMMENT},
    {".rep", repeat, BY_COUNT, .echo = LW_ECHO_COMMENT},
    {".irp", repeat, BY_VALUE, .echo = LW_ECHO_COMMENT},
    {".irpc", repeat, BY_CHARACTER, .echo = LW_ECHO_COMMENT},
    {0},
};
