/* The line table. Its rows come from `.loc` once there is one, and until then from the source. */
#include "asm/assembler.h"

#include "base/file.h"

/* Marks a row's file as one of `.file`'s numbers, until the program's sources are listed. */
#define NUMBERED_FILE 0x80000000U

enum { MOST_FILE_NUMBER = 65535 };

lw_line lw_asm_row(const lw_assembler *as) {
    const lw_frame *frame = as->frame;
    if (frame->row.line)
        return frame->row;
    const lw_statement *statement = &frame->statement;
    return (lw_line){.file = frame->file,
                     .line = statement->line,
                     .column = (uint32_t)(statement->text.start - statement->base) + 1};
}

/* A line that uses a macro gets an empty row before the macro's first, for breakpoints. */
static void add_calls(lw_assembler *as, lw_section *section) {
    for (lw_frame *frame = as->frames; frame <= as->frame; frame++) {
        frame->call.offset = (uint32_t)section->bytes.size;
        if (frame->call.line)
            LW_PUSH(section->lines, frame->call);
        frame->call.line = 0;
    }
}

void lw_asm_add_row(lw_assembler *as) {
    lw_section *section = lw_asm_section(as);
    if (!(section->flags & LW_SECTION_CODE))
        return;
    lw_line row = as->has_debug_line ? as->debug_line : lw_asm_row(as);
    row.offset = (uint32_t)section->bytes.size;
    if (!as->has_debug_line)
        add_calls(as, section);
    const lw_line *last = section->lines.count ? &LW_LAST(section->lines) : NULL;
    if (!last || last->line != row.line || last->column != row.column || last->file != row.file)
        LW_PUSH(section->lines, row);
}

/* The checksum and the text that may follow a file's name. */
static bool skip_file_details(lw_assembler *as, lw_span *text) {
    while (lw_scan_peek(text)) {
        lw_span before = *text;
        lw_span key = lw_scan_name(text);
        if (lw_span_is(key, "source") && lw_scan_peek(text) == '"') {
            text->start = lw_skip_quoted(text->start, text->end);
        } else if (lw_span_is(key, "md5") && lw_is_digit(lw_scan_peek(text))) {
            text->start++;
            lw_scan_name(text);
        } else {
            return lw_asm_expected(as, before, "`md5` or `source`, and its value");
        }
    }
    return true;
}

static bool take_path(lw_assembler *as, lw_span *text, lw_bytes *path) {
    if (!lw_asm_string(as, text, path))
        return false;
    if (lw_scan_peek(text) != '"')
        return true;
    if (lw_span_starts_with(*text, "\"/"))
        lw_bytes_truncate(path, 0);
    else if (path->size && path->data[path->size - 1] != '/')
        lw_bytes_putc(path, '/');
    return lw_asm_string(as, text, path);
}

static bool file(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    int64_t number = -1;
    lw_bytes path = {0};
    bool good = (lw_scan_peek(text) == '"' ||
                 lw_asm_constant_in(as, text, 0, MOST_FILE_NUMBER, "a file's number", &number)) &&
                take_path(as, text, &path) && skip_file_details(as, text);
    while (good && (int64_t)as->debug_files.count <= number)
        LW_PUSH(as->debug_files, NULL);
    if (good && number >= 0)
        as->debug_files.items[number] = lw_arena_string(&as->arena, lw_bytes_text(&path));
    lw_bytes_free(&path);
    return good;
}

static bool take_count(lw_assembler *as, lw_span *text, uint32_t *out) {
    int64_t value = 0;
    bool good = lw_asm_constant_in(as, text, 0, UINT32_MAX, "this number", &value);
    *out = (uint32_t)value;
    return good;
}

/* A row has no room for these. */
static bool skip_row_details(lw_assembler *as, lw_span *text) {
    while (lw_scan_peek(text)) {
        lw_span before = *text;
        lw_span key = lw_scan_name(text);
        if (lw_span_is(key, "is_stmt") || lw_span_is(key, "isa") ||
            lw_span_is(key, "discriminator")) {
            if (!take_count(as, text, &(uint32_t){0}))
                return false;
        } else if (!lw_span_is(key, "prologue_end") && !lw_span_is(key, "epilogue_begin") &&
                   !lw_span_is(key, "basic_block")) {
            return lw_asm_expected(as, before, "a flag such as `prologue_end` or `is_stmt 0`");
        }
    }
    return true;
}

static bool location(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    lw_span before = lw_span_trim(*text);
    lw_line row = {0};
    if (!take_count(as, text, &row.file))
        return false;
    if (row.file >= as->debug_files.count || !as->debug_files.items[row.file])
        return lw_asm_error(as, (lw_span){before.start, text->start},
                            "no `.file` above this line has this number");
    if ((lw_is_digit(lw_scan_peek(text)) && !take_count(as, text, &row.line)) ||
        (lw_is_digit(lw_scan_peek(text)) && !take_count(as, text, &row.column)))
        return false;
    row.file |= NUMBERED_FILE;
    as->debug_line = row;
    as->has_debug_line = true;
    return skip_row_details(as, text);
}

/* Unwind tables and lists of significant addresses change no code, and are left out. */
static bool leave_out(lw_assembler *as, lw_span *text, int variant) {
    (void)as, (void)variant;
    text->start = text->end;
    return true;
}

static void add_source(lw_assembler *as, const char *name, lw_span text) {
    uint32_t index = lw_program_add_source(as->program, name);
    lw_bytes *out = &as->program->sources.items[index].text;
    /* The metadata's messages are still to come, and quote their lines. */
    if (as->options->without_source_text && !as->program->metadata_line.line)
        return;
    if (text.start)
        lw_bytes_append(out, text.start, lw_span_length(text));
    else if (lw_read_regular_file(name, LW_MOST_OUTPUT_BYTES, out) != 0)
        lw_bytes_free(out);
}

/* The numbered files come first, so that other debug sections can go on using their numbers. */
void lw_asm_export_sources(lw_assembler *as) {
    lw_program *program = as->program;
    uint32_t numbered = (uint32_t)as->debug_files.count;
    for (size_t i = 0; i < numbered; i++) {
        const char *name = as->debug_files.items[i];
        add_source(as, name ? name : program->name, name ? (lw_span){0} : lw_span_of(""));
    }
    for (size_t i = 0; i < as->files.count; i++) {
        const lw_source_file *source = &as->files.items[i];
        add_source(as, source->name, source->text.start ? source->text : lw_span_of(""));
    }
    program->numbered_sources = numbered;
    program->metadata_line.file += numbered;
    for (size_t i = 0; i < program->kernels.count; i++)
        program->kernels.items[i].declared.file += numbered;
    for (size_t i = 0; numbered && i < program->sections.count; i++) {
        for (size_t j = 0; j < program->sections.items[i].lines.count; j++) {
            uint32_t *index = &program->sections.items[i].lines.items[j].file;
            *index = *index & NUMBERED_FILE ? *index & ~NUMBERED_FILE : *index + numbered;
        }
    }
}

const lw_asm_directive lw_debug_directives[] = {
    {".file", .run = file},
    {".loc", .run = location},
    {".addrsig", .run = leave_out},
    {".addrsig_sym", .run = leave_out},
    {".cfi_", .run = leave_out}, /* and every name that starts so */
    {0},
};
