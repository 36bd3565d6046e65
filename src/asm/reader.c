/* The stack of texts being read, and their lines without comments. */
#include <errno.h>

#include "asm/assembler.h"
#include "base/file.h"
#include "base/text.h"

lw_frame *lw_asm_push(lw_assembler *as, lw_frame_kind kind, const char *name) {
    /* The last frame is kept for generated text, which pushes nothing itself. */
    if (as->depth + (kind != LW_FRAME_GENERATED) >= LW_MOST_NESTING) {
        lw_asm_error(as, (lw_span){0}, "macros, repeats and includes are nested %d deep",
                     LW_MOST_NESTING);
        lw_asm_fix(as, "end the recursion with `.if`");
        lw_asm_stop(as);
        return NULL;
    }
    lw_frame *frame = as->frame = &as->frames[as->depth++];
    frame->kind = kind;
    frame->was_used = true;
    frame->name = name;
    frame->rest = (lw_span){0};
    frame->statement = (lw_statement){0};
    frame->caller = 0;
    frame->row = frame->call = (lw_line){0};
    frame->condition_count = as->conditions.count;
    return frame;
}

void lw_asm_push_file(lw_assembler *as, uint32_t file) {
    lw_source_file *source = &as->files.items[file];
    if (!source->text.start)
        source->text = lw_plain_text(source->bytes, &source->converted);
    lw_span text = source->text;
    lw_frame *frame = lw_asm_push(as, LW_FRAME_FILE, NULL);
    if (!frame)
        return;
    frame->rest = text;
    frame->file = file;
    frame->next_line = 1;
    if (lw_span_starts_with(text, "\xef\xbb\xbf"))
        frame->rest.start += 3;
}

/* The first frame stays current after its end, so that late steps have a place to point at. */
void lw_asm_pop(lw_assembler *as) {
    as->depth--;
    as->frame = &as->frames[as->depth ? as->depth - 1 : 0];
}

static bool is_special(char c) {
    return c == '\n' || c == ';' || c == '/' || c == '"' || c == '\'' || !c;
}

/* The next byte that can end a statement or hide its end. Every byte of a source passes here. */
static const char *next_special(const char *at, const char *end) {
    typedef signed char chunk __attribute__((vector_size(16)));
    for (; end - at >= (ptrdiff_t)sizeof(chunk); at += sizeof(chunk)) {
        chunk c;
        memcpy(&c, at, sizeof c);
        chunk hits = (c == '\n') | (c == ';') | (c == '/') | (c == '"') | (c == '\'') | (c == 0);
        uint64_t halves[2];
        memcpy(halves, &hits, sizeof halves);
        if (halves[0] | halves[1])
            return at + (halves[0] ? lw_first_bit(halves[0]) : 64 + lw_first_bit(halves[1])) / 8;
    }
    while (at < end && !is_special(*at))
        at++;
    return at;
}

static const char *next_newline(const char *at, const char *end) {
    const char *newline = at < end ? memchr(at, '\n', (size_t)(end - at)) : NULL;
    return newline ? newline : end;
}

/* Copies the statement up to the end of a block comment, with spaces in place of the comment, so
 * that offsets in the copy are offsets in the source. */
static void blank_comment(lw_assembler *as, lw_span comment, lw_bytes *copy) {
    const char *copied = as->frame->statement.raw.start + copy->size;
    lw_bytes_append(copy, copied, (size_t)(comment.start - copied));
    lw_bytes_fill(copy, ' ', lw_span_length(comment));
    for (const char *c = comment.start; c < comment.end; c++)
        as->frame->next_line += *c == '\n';
}

static const char *refuse_text(lw_assembler *as, lw_span at, const char *message) {
    lw_statement *statement = &as->frame->statement;
    statement->raw.end = statement->text.end = at.end;
    lw_asm_error(as, at, "%s", message);
    lw_asm_stop(as);
    return at.start;
}

/* Goes on from a special byte to where the statement's text ends. */
static const char *find_text_end(lw_assembler *as, const char *at, const char *end) {
    lw_statement *statement = &as->frame->statement;
    lw_bytes *copy = &as->blanked[as->in_block];
    lw_bytes_truncate(copy, 0);
    for (; at < end && *at != '\n' && *at != ';'; at = next_special(at, end)) {
        lw_span rest = {at, end};
        if (!*at)
            return refuse_text(as, (lw_span){at, at + 1}, "this is not text: it has a zero byte");
        if (lw_span_starts_with(rest, "//"))
            break;
        if (lw_span_starts_with(rest, "/*")) {
            const char *close = memmem(at + 2, lw_span_length(rest) - 2, "*/", 2);
            if (!close)
                return refuse_text(as, (lw_span){at, at + 2}, "this comment has no closing `*/`");
            blank_comment(as, (lw_span){at, close + 2}, copy);
            at = close + 2;
        } else {
            at = *at == '/' ? at + 1 : lw_skip_quoted(at, end);
        }
    }
    if (copy->size) {
        blank_comment(as, (lw_span){at, at}, copy);
        statement->base = lw_bytes_text(copy);
    }
    return at;
}

bool lw_asm_read(lw_assembler *as) {
    lw_frame *frame = as->frame;
    lw_span rest = frame->rest;
    if (lw_span_empty(rest) || as->stopped)
        return false;
    lw_statement *statement = &frame->statement;
    statement->base = statement->raw.start = statement->text.start = rest.start;
    statement->line = frame->next_line++;
    const char *text_end =
        lw_scan_peek(&rest) == '#' ? rest.start : next_special(rest.start, rest.end);
    const char *line_end = text_end;
    if (text_end < rest.end && *text_end != '\n') {
        if (*text_end != '#')
            text_end = find_text_end(as, text_end, rest.end);
        line_end = next_newline(text_end, rest.end);
    }
    statement->raw.end = line_end;
    statement->text = lw_span_trim(
        (lw_span){statement->base, statement->base + (text_end - statement->raw.start)});
    frame->rest.start = line_end + (line_end < rest.end);
    return !as->stopped;
}

static void begin_block(lw_assembler *as) {
    as->block_start = as->frame->statement;
    as->in_block = true;
}

static bool end_block(lw_assembler *as, bool closed, const char *closer) {
    as->frame->statement = as->block_start;
    as->in_block = false;
    if (closed)
        return true;
    lw_span text = as->block_start.text;
    lw_span opener = lw_scan_name(&text);
    lw_asm_error(as, opener, "`%.*s` has no `%s`", LW_SPAN_ARGS(opener), closer);
    return lw_asm_stop(as);
}

bool lw_asm_block_line(lw_assembler *as, const char *end, lw_span *line) {
    if (!as->in_block)
        begin_block(as);
    bool more = lw_asm_read(as);
    if (more) {
        lw_asm_echo(as);
        lw_span rest = *line = as->frame->statement.text;
        if (!lw_span_is(lw_scan_name(&rest), end))
            return true;
        lw_asm_nothing_more(as, rest);
    }
    end_block(as, more, end);
    return false;
}

bool lw_is_among(lw_span word, const char *const *words) {
    while (*words && !lw_span_is(word, *words))
        words++;
    return *words != NULL;
}

bool lw_asm_read_body(lw_assembler *as, const char *const *openers, const char *const *closers,
                      lw_body *out) {
    lw_frame *frame = as->frame;
    *out = (lw_body){.text = frame->rest, .file = frame->file, .line = frame->next_line};
    size_t depth = 1;
    begin_block(as);
    while (depth && lw_asm_read(as)) {
        lw_span rest = frame->statement.text;
        if (lw_scan_peek(&rest) != '.')
            continue;
        lw_span word = lw_scan_name(&rest);
        depth += lw_is_among(word, openers);
        depth -= lw_is_among(word, closers);
        if (!depth)
            lw_asm_nothing_more(as, rest);
    }
    out->text.end = frame->statement.raw.start;
    out->line_count = frame->statement.line - out->line;
    return end_block(as, !depth, *closers);
}

bool lw_asm_spend(lw_assembler *as, uint64_t lines, uint64_t bytes) {
    bool lines_fit = lines <= LW_MOST_EXPANDED_LINES - as->expanded_lines;
    if (lines_fit && bytes <= LW_MOST_EXPANDED_BYTES - as->expanded_bytes) {
        as->expanded_lines += lines;
        as->expanded_bytes += bytes;
        return true;
    }
    lw_asm_error(as, (lw_span){0}, "macros, repeats and includes expand to more than %d %s",
                 lines_fit ? LW_MOST_EXPANDED_BYTES : LW_MOST_EXPANDED_LINES,
                 lines_fit ? "bytes" : "lines");
    return lw_asm_stop(as);
}

/* Each file is read once, however often it is included. Returns 0 or an errno. */
static int open_in(lw_assembler *as, lw_span directory, const char *name, uint32_t *file) {
    bool slash = !lw_span_empty(directory) && directory.end[-1] != '/';
    lw_bytes path = {0};
    lw_bytes_printf(&path, "%.*s%s%s", LW_SPAN_ARGS(directory), slash ? "/" : "", name);
    int error = 0;
    for (*file = 0; *file < as->files.count; ++*file)
        if (strcmp(as->files.items[*file].name, lw_bytes_text(&path)) == 0)
            break;
    if (*file == as->files.count) {
        lw_source_file loaded = {.name = lw_arena_string(&as->arena, lw_bytes_text(&path))};
        error = lw_read_regular_file(loaded.name, LW_MOST_OUTPUT_BYTES, &loaded.storage);
        const char *text = lw_bytes_text(&loaded.storage);
        loaded.bytes = (lw_span){text, text + loaded.storage.size};
        if (error)
            lw_bytes_free(&loaded.storage);
        else
            LW_PUSH(as->files, loaded);
    }
    lw_bytes_free(&path);
    return error;
}

/* As llvm-mc does, here and then in each -I directory; and last beside the file that asks. */
static int search(lw_assembler *as, const char *name, uint32_t *file) {
    int error = open_in(as, lw_span_of(""), name, file);
    if (*name == '/')
        return error;
    for (size_t i = 0; error == ENOENT && i < as->options->include_directory_count; i++)
        error = open_in(as, lw_span_of(as->options->include_directories[i]), name, file);
    const char *asker = as->files.items[as->frame->file].name;
    const char *slash = strrchr(asker, '/');
    return error == ENOENT && slash ? open_in(as, (lw_span){asker, slash + 1}, name, file) : error;
}

bool lw_asm_load_file(lw_assembler *as, lw_span *text, uint32_t *file) {
    lw_bytes name = {0};
    lw_scan_blanks(text);
    const char *start = text->start;
    bool good = lw_asm_string(as, text, &name);
    int error = good ? search(as, lw_bytes_text(&name), file) : 0;
    if (error) {
        lw_asm_error(as, (lw_span){start, text->start}, "cannot read `%s`: %s",
                     lw_bytes_text(&name),
                     error == EINVAL ? "it is not a regular file" : strerror(error));
        if (error == ENOENT)
            lw_asm_fix(as, "name its directory with `-I DIR`");
        good = lw_asm_stop(as);
    }
    lw_bytes_free(&name);
    return good;
}
