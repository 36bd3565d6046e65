/* Source files, and the way between their lines and the code. */
#include "debug/symbols.h"

#include "base/bits.h"
#include "base/file.h"
#include "emu/memory.h"
#include "object/places.h"

static void split_lines(lw_source_lines *lines) {
    char *text = (char *)lines->text.data;
    for (size_t at = 0; at < lines->text.size;) {
        LW_PUSH(lines->starts, at);
        const char *newline = memchr(text + at, '\n', lines->text.size - at);
        size_t end = newline ? (size_t)(newline - text) : lines->text.size;
        text[end] = 0;
        if (end > at && text[end - 1] == '\r')
            text[end - 1] = 0;
        at = end + 1;
    }
}

static const lw_source_lines *lines_of(lw_symbols *symbols, const char *file) {
    for (size_t i = 0; file && i < symbols->program->sources.count; i++) {
        const lw_source *source = &symbols->program->sources.items[i];
        lw_source_lines *lines = &symbols->sources[i];
        if (!source->name || strcmp(source->name, file) != 0)
            continue;
        if (lines->read)
            return lines;
        lines->read = true;
        if (source->text.size)
            lw_bytes_append(&lines->text, source->text.data, source->text.size);
        else if (lw_read_regular_file(file, LW_LARGEST_SOURCE, &lines->text) != 0)
            return lines;
        split_lines(lines);
        return lines;
    }
    return NULL;
}

uint32_t lw_symbols_line_count(lw_symbols *symbols, const char *file) {
    const lw_source_lines *lines = lines_of(symbols, file);
    return lines ? (uint32_t)lines->starts.count : 0;
}

const char *lw_symbols_line_text(lw_symbols *symbols, const char *file, uint32_t line) {
    const lw_source_lines *lines = lines_of(symbols, file);
    if (!lines || !line || line > lines->starts.count)
        return NULL;
    return lw_bytes_text(&lines->text) + lines->starts.items[line - 1];
}

lw_place lw_symbols_place(lw_symbols *symbols, uint64_t address) {
    const lw_program *program = symbols->program;
    lw_place place = {.file = program->name};
    lw_label function;
    if (!lw_symbols_function(symbols, address, &function))
        return place;
    place.symbol = function.name;
    place.offset = address - function.address;
    uint64_t in_image = address - LW_IMAGE_ADDRESS;
    const lw_section *section =
        &program->sections.items[lw_program_section_near(program, in_image)];
    lw_line row = lw_section_line_at(section, in_image - section->address);
    if (row.line && row.file < program->sources.count) {
        place.file = program->sources.items[row.file].name;
        place.line = row.line;
        place.column = row.column;
        place.text = lw_symbols_line_text(symbols, place.file, row.line);
    }
    return place;
}

static const char *without_dots(const char *path) {
    while (path[0] == '.' && (path[1] == '/' || (path[1] == '.' && path[2] == '/')))
        path = strchr(path, '/') + 1;
    return path;
}

static bool ends_with_path(const char *path, const char *ending) {
    size_t length = strlen(path), wanted = strlen(ending);
    return wanted <= length && strcmp(path + length - wanted, ending) == 0 &&
           (wanted == length || path[length - wanted - 1] == '/');
}

const char *lw_symbols_find_file(lw_symbols *symbols, const char *path) {
    const char *found = NULL;
    for (size_t i = 0; i < symbols->program->sources.count; i++) {
        const char *name = symbols->program->sources.items[i].name;
        if (!name)
            continue;
        if (strcmp(name, path) == 0)
            return name;
        if (!found &&
            (ends_with_path(name, without_dots(path)) || ends_with_path(path, without_dots(name))))
            found = name;
    }
    return found;
}

static bool is_in_file(const lw_program *program, const lw_line *row, const char *file) {
    const char *name =
        row->file < program->sources.count ? program->sources.items[row->file].name : NULL;
    return row->line && name && strcmp(name, file) == 0;
}

/* An empty row is a line that uses a macro, whose code follows. */
static bool is_macro_call(const lw_section *section, size_t index) {
    const lw_line *row = &section->lines.items[index];
    return index + 1 < section->lines.count && row[1].offset == row->offset && row[1].line;
}

static void note_macro_calls(lw_symbols *symbols, const char *file, uint32_t line) {
    const lw_program *program = symbols->program;
    for (size_t i = 0; i < program->sections.count; i++) {
        const lw_section *section = &program->sections.items[i];
        for (size_t j = 0; j < section->lines.count; j++) {
            const lw_line *row = &section->lines.items[j];
            if (row->line == line && is_macro_call(section, j) && is_in_file(program, row, file))
                LW_PUSH(symbols->addresses, LW_IMAGE_ADDRESS + section->address + row->offset);
        }
    }
}

static uint32_t next_line_with_code(const lw_program *program, const char *file, uint32_t line) {
    uint32_t best = UINT32_MAX;
    for (size_t i = 0; i < program->sections.count; i++) {
        const lw_section *section = &program->sections.items[i];
        for (size_t j = 0; j < section->lines.count; j++) {
            const lw_line *row = &section->lines.items[j];
            bool has_code = j + 1 < section->lines.count ? row[1].offset > row->offset
                                                         : row->offset < section->bytes.size;
            has_code |= is_macro_call(section, j);
            if (has_code && row->line >= line && row->line < best && is_in_file(program, row, file))
                best = row->line;
        }
    }
    return best;
}

/* A compiler scatters a line's instructions among others, and a wave should stop once for each
 * time that it passes through them. So only the first in each basic block counts. */
typedef struct line_finder {
    lw_symbols *symbols;
    const char *file;
    uint32_t line;
    lw_map branch_targets;
    bool seen_in_block, follows_on;
} line_finder;

static void note_branch_target(void *context, const lw_instruction *instruction) {
    const lw_op *control = lw_control_of(instruction);
    if (control && control->opcode <= LW_BRANCH && control->sources[0].kind == LW_CONSTANT)
        lw_map_put(context, lw_span_of_bytes(&control->sources[0].constant, sizeof(uint64_t)), 0);
}

static void note_line_start(void *context, const lw_instruction *instruction) {
    line_finder *finder = context;
    uint64_t address = instruction->address;
    lw_place place = lw_symbols_place(finder->symbols, address);
    bool is_target =
        lw_map_find(&finder->branch_targets, lw_span_of_bytes(&address, sizeof address));
    bool wanted = place.line == finder->line && strcmp(place.file, finder->file) == 0;
    finder->seen_in_block &= !is_target;
    lw_decoded decoded;
    if (wanted && lw_symbols_decode(finder->symbols, address, &decoded, NULL) &&
        (decoded.is_line || !(finder->seen_in_block || (finder->follows_on && !is_target))))
        LW_PUSH(finder->symbols->addresses, address);
    finder->seen_in_block = (finder->seen_in_block || wanted) && !lw_control_of(instruction);
    finder->follows_on = wanted;
}

size_t lw_symbols_line_addresses(lw_symbols *symbols, const char *file, uint32_t *line,
                                 const uint64_t **addresses) {
    symbols->addresses.count = 0;
    uint32_t found = next_line_with_code(symbols->program, file, *line);
    note_macro_calls(symbols, file, found);
    for (size_t i = 0; found != UINT32_MAX && i < symbols->functions.count; i++) {
        uint64_t from = symbols->functions.items[i].address;
        uint64_t to = from + symbols->functions.items[i].size;
        line_finder finder = {.symbols = symbols, .file = file, .line = found};
        lw_symbols_lift(symbols, from, to, note_branch_target, &finder.branch_targets);
        lw_symbols_lift(symbols, from, to, note_line_start, &finder);
        lw_map_free(&finder.branch_targets);
    }
    if (symbols->addresses.count)
        *line = found;
    *addresses = symbols->addresses.items;
    return symbols->addresses.count;
}
