/* Messages: where they point, and the chain of expansions that led there. */
#include "asm/assembler.h"
#include "base/text.h"

enum { MOST_REPEATED_ERRORS = 1000, CALLERS_SHOWN = 8, LONGEST_QUOTE = 200 };

static const char *line_end(lw_span text) {
    const char *newline =
        lw_span_empty(text) ? NULL : memchr(text.start, '\n', lw_span_length(text));
    const char *end = newline ? newline : text.end;
    return end > text.start && end[-1] == '\r' ? end - 1 : end;
}

/* Also gives the physical line, since a block comment can carry a statement over several. */
static lw_origin locate(const lw_frame *frame, lw_span at, lw_span *line) {
    const lw_statement *statement = &frame->statement;
    if (at.start < statement->base || at.start > statement->text.end)
        at = lw_span_trim(statement->text);
    const char *place = statement->raw.start + (at.start - statement->base);
    lw_origin origin = {.file = frame->file, .line = statement->line};
    *line = statement->raw;
    for (const char *c = line->start; statement->base != statement->raw.start && c < place; c++) {
        if (*c == '\n') {
            origin.line++;
            line->start = c + 1;
        }
    }
    origin.column = (uint32_t)(place - line->start) + 1;
    origin.length = (uint32_t)lw_span_length(at);
    return origin;
}

lw_origin lw_asm_plain_origin(const lw_assembler *as, lw_span at) {
    lw_span line;
    if (as->frame->kind == LW_FRAME_GENERATED)
        return as->origins.items[as->frame->caller];
    return locate(as->frame, at, &line);
}

lw_origin_id lw_asm_add_origin(lw_assembler *as, lw_origin origin) {
    LW_PUSH(as->origins, origin);
    return (lw_origin_id)as->origins.count - 1;
}

static lw_origin_id origin_in(lw_assembler *as, lw_frame *frame, lw_span at, const char *callee) {
    if (frame->kind == LW_FRAME_GENERATED)
        return frame->caller;
    if (frame > as->frames && !frame->caller) {
        lw_span word = frame[-1].statement.text;
        frame->caller = origin_in(as, frame - 1, lw_scan_name(&word), frame->name);
    }
    lw_span line;
    lw_origin origin = locate(frame, at, &line);
    origin.caller = frame->caller;
    origin.callee = callee;
    if (frame->kind != LW_FRAME_FILE)
        origin.expanded =
            lw_arena_text(&as->arena, line.start, (size_t)(line_end(line) - line.start));
    return lw_asm_add_origin(as, origin);
}

lw_origin_id lw_asm_origin(lw_assembler *as, lw_span at) {
    return origin_in(as, as->frame, at, NULL);
}

lw_line lw_asm_origin_line(const lw_assembler *as, lw_origin_id origin) {
    const lw_origin *o = &as->origins.items[origin];
    return (lw_line){.file = o->file, .line = o->line, .column = o->column};
}

static lw_span source_line(lw_source_file *file, uint32_t line) {
    if (!file->line_starts.count) {
        LW_PUSH(file->line_starts, file->text.start);
        for (const char *c = file->text.start; c < file->text.end; c++)
            if (*c == '\n')
                LW_PUSH(file->line_starts, c + 1);
    }
    if (!line || line > file->line_starts.count)
        return lw_span_of("");
    lw_span rest = {file->line_starts.items[line - 1], file->text.end};
    return (lw_span){rest.start, line_end(rest)};
}

/* Moves a caret from an expanded line to the line as written. Where the two differ, it covers the
 * whole difference, and the result is true. */
static bool map_to_source(lw_span written, lw_span expanded, lw_place *place) {
    size_t written_length = lw_span_length(written);
    size_t expanded_length = lw_span_length(expanded);
    size_t shorter = LW_MIN(written_length, expanded_length);
    size_t head = 0;
    size_t tail = 0;
    while (head < shorter && written.start[head] == expanded.start[head])
        head++;
    if (head == written_length && head == expanded_length)
        return false;
    while (head + tail < shorter && *(written.end - tail - 1) == *(expanded.end - tail - 1))
        tail++;
    size_t first = place->column - 1;
    size_t last = LW_MIN(first + place->length, expanded_length);
    size_t changed_end = expanded_length - tail;
    first = first >= changed_end ? first + written_length - expanded_length : LW_MIN(first, head);
    if (last > head)
        last = LW_MAX(last, changed_end) + written_length - expanded_length;
    place->column = (uint32_t)first + 1;
    place->length = last > first ? (uint32_t)(last - first) : 1;
    return true;
}

static lw_place place_of(lw_assembler *as, const lw_origin *origin, bool *differs) {
    lw_source_file *file = &as->files.items[origin->file];
    lw_span written = source_line(file, origin->line);
    lw_place place = {
        .file = file->name,
        .line = origin->line,
        .column = origin->column,
        .length = origin->length,
        .text = lw_arena_text(&as->arena, written.start, lw_span_length(written)),
    };
    *differs = origin->expanded && map_to_source(written, lw_span_of(origin->expanded), &place);
    return place;
}

static size_t count_callers(const lw_assembler *as, const lw_origin *origin,
                            const lw_origin **outermost) {
    size_t count = 0;
    for (; origin->caller; origin = &as->origins.items[origin->caller])
        count++;
    *outermost = origin;
    return count;
}

static void note_callers(lw_assembler *as, const lw_origin *origin, size_t count) {
    for (size_t i = 0; i < count; i++) {
        origin = &as->origins.items[origin->caller];
        if (i == CALLERS_SHOWN / 2 && count > CALLERS_SHOWN)
            lw_report_note(as->report, as->finding, NULL, "... and %zu more expansions",
                           count - CALLERS_SHOWN);
        if (i >= CALLERS_SHOWN / 2 && i + CALLERS_SHOWN / 2 < count)
            continue;
        bool differs = false;
        lw_place place = place_of(as, origin, &differs);
        if (origin->callee)
            lw_report_note(as->report, as->finding, &place, "in the expansion of `%s`",
                           origin->callee);
        else
            lw_report_note(as->report, as->finding, &place, "in the file included here");
    }
}

static const char *look_alike(int32_t code) {
    if (code == 0xa0 || (code >= 0x2000 && code <= 0x200d) || code == 0x202f || code == 0x3000)
        return "not a plain space";
    if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212)
        return "not a plain `-`";
    if (code >= 0x2018 && code <= 0x201f)
        return "not a plain quote";
    return code == '\033' ? "the start of a terminal's colour code" : "not printable ASCII";
}

/* Text from a web page or a terminal has characters that look right, or cannot be seen. */
static void note_odd_character(lw_assembler *as, const lw_place *place) {
    lw_span line = lw_span_of(place->text);
    size_t end = LW_MIN((size_t)place->column + place->length, lw_span_length(line));
    for (size_t i = place->column ? place->column - 1 : end; i < end; i++) {
        int32_t code = lw_first_character((lw_span){line.start + i, line.end});
        if (code == '"')
            return;
        if (code == '\t' || (code >= ' ' && code <= '~'))
            continue;
        if (code > 0)
            lw_report_note(as->report, as->finding, NULL, "the character U+%04X here is %s",
                           (unsigned)code, look_alike(code));
        else
            lw_report_note(as->report, as->finding, NULL, "the byte 0x%02x here is not UTF-8",
                           (uint8_t)line.start[i]);
        return;
    }
}

/* A repeat or a recursion would give one message many times. */
static bool is_news(lw_assembler *as, const lw_origin *origin, const lw_origin *outermost,
                    const char *message) {
    lw_bytes key = {0};
    lw_bytes_printf(&key, "%u:%u:%u:%u:%s", origin->file, origin->line, origin->column,
                    outermost->line, message);
    lw_span text = lw_span_of(lw_bytes_text(&key));
    bool news = !lw_map_find(&as->reported, text);
    lw_map_put(&as->reported, text, 0);
    lw_bytes_free(&key);
    return news;
}

static bool admit_error(lw_assembler *as, bool news) {
    size_t limit = as->options->max_errors;
    if (as->status == LW_OK)
        as->status = LW_KERNEL_ERROR;
    if (!news) {
        as->stopped = ++as->repeated_errors > MOST_REPEATED_ERRORS;
        return false;
    }
    if (++as->error_count <= limit || !limit)
        return true;
    lw_report_add(as->report, LW_NOTE, NULL, &(lw_place){.file = as->program->name},
                  "there are more errors; `--max-errors 0` shows them all");
    return lw_asm_stop(as);
}

static void report(lw_assembler *as, lw_severity severity, lw_origin_id id, const char *format,
                   va_list arguments) {
    if (as->muted)
        return;
    as->finding = NULL;
    if (as->stopped)
        return;
    const lw_origin *origin = &as->origins.items[id];
    const lw_origin *outermost = NULL;
    size_t callers = count_callers(as, origin, &outermost);
    const char *message = lw_arena_vprintf(&as->arena, format, arguments);
    bool news = is_news(as, origin, outermost, message);
    if (severity == LW_ERROR ? !admit_error(as, news) : !news)
        return;
    bool differs = false;
    lw_place place = place_of(as, origin, &differs);
    as->finding = lw_report_add(as->report, severity, severity == LW_NOTE ? NULL : "syntax", &place,
                                "%s", message);
    if (differs) {
        lw_span text = lw_span_trim(lw_span_of(origin->expanded));
        lw_report_note(as->report, as->finding, NULL, "the line expands to `%.*s`",
                       (int)LW_MIN(lw_span_length(text), LONGEST_QUOTE), text.start);
    }
    if (severity == LW_ERROR)
        note_odd_character(as, &place);
    note_callers(as, origin, callers);
}

bool lw_asm_report(lw_assembler *as, lw_severity severity, lw_origin_id origin, const char *format,
                   ...) {
    va_list arguments;
    va_start(arguments, format);
    report(as, severity, origin, format, arguments);
    va_end(arguments);
    return false;
}

bool lw_asm_error(lw_assembler *as, lw_span at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(as, LW_ERROR, lw_asm_origin(as, at), format, arguments);
    va_end(arguments);
    return false;
}

bool lw_asm_fix(lw_assembler *as, const char *format, ...) {
    if (!as->finding)
        return false;
    va_list arguments;
    va_start(arguments, format);
    const char *fix = lw_arena_vprintf(&as->arena, format, arguments);
    va_end(arguments);
    lw_report_fix(as->report, as->finding, "%s", fix);
    return false;
}

bool lw_asm_did_you_mean(lw_assembler *as, const lw_suggestion *suggestion) {
    return suggestion->best && lw_asm_fix(as, "did you mean `%s`?", suggestion->best);
}

bool lw_asm_note(lw_assembler *as, lw_line line, const char *message) {
    if (!as->finding || !line.line)
        return false;
    bool differs = false;
    lw_origin origin = {.file = line.file, .line = line.line, .column = line.column};
    lw_place place = place_of(as, &origin, &differs);
    lw_report_note(as->report, as->finding, &place, "%s", message);
    return false;
}

bool lw_asm_stop(lw_assembler *as) {
    as->stopped = true;
    return false;
}

bool lw_asm_stop_unsupported(lw_assembler *as) {
    if (as->finding)
        as->finding->id = NULL;
    if (as->error_count == 1)
        as->status = LW_UNSUPPORTED;
    return lw_asm_stop(as);
}

bool lw_asm_unsupported(lw_assembler *as, lw_span at) {
    lw_asm_error(as, at, "`%.*s` is not supported", LW_SPAN_ARGS(at));
    return lw_asm_stop_unsupported(as);
}

bool lw_asm_expected(lw_assembler *as, lw_span text, const char *what) {
    lw_span word = lw_span_trim(text);
    if (lw_span_empty(word))
        return lw_asm_error(as, word, "expected %s at the end of the line", what);
    const char *end = word.start + 1;
    while (end < word.end && lw_continues_name(end[-1]) && lw_continues_name(*end))
        end++;
    return lw_asm_error(as, (lw_span){word.start, end}, "expected %s", what);
}
