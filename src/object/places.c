#include "object/places.h"

#include "base/file.h"

static const char *find_line(const lw_bytes *text, uint32_t line, lw_arena *arena) {
    const char *at = lw_bytes_text(text), *end = at + text->size;
    while (at < end) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const char *stop = newline ? newline : end;
        if (--line == 0)
            return lw_arena_text(arena, at, (size_t)(stop - at) - (stop > at && stop[-1] == '\r'));
        at = stop + 1;
    }
    return NULL;
}

static const char *read_line(const char *path, uint32_t line, lw_arena *arena) {
    lw_bytes text = {0};
    const char *found = lw_read_regular_file(path, LW_LARGEST_SOURCE, &text) == 0
                            ? find_line(&text, line, arena)
                            : NULL;
    lw_bytes_free(&text);
    return found;
}

lw_place lw_program_line_place(const lw_program *program, lw_line line, lw_arena *arena) {
    if (!line.line || line.file >= program->sources.count)
        return (lw_place){.file = program->name};
    const lw_source *source = &program->sources.items[line.file];
    return (lw_place){.file = source->name,
                      .line = line.line,
                      .column = line.column,
                      .text = source->text.size ? find_line(&source->text, line.line, arena)
                                                : read_line(source->name, line.line, arena)};
}

lw_line lw_section_line_at(const lw_section *section, uint64_t offset) {
    size_t low = 0, high = section->lines.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (section->lines.items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? section->lines.items[low - 1] : (lw_line){0};
}

/* The last kernel or function that starts at or before `offset`; failing that, the section. */
static void name_function(const lw_program *program, uint32_t section, uint64_t offset,
                          lw_place *place) {
    place->symbol = program->sections.items[section].name;
    place->offset = offset;
    for (size_t i = 0; i < program->symbols.count; i++) {
        const lw_symbol *symbol = &program->symbols.items[i];
        if (symbol->kind == LW_SYMBOL_FUNCTION && symbol->section == section &&
            offset - symbol->offset <= place->offset) {
            place->symbol = symbol->name;
            place->offset = offset - symbol->offset;
        }
    }
    for (size_t i = 0; i < program->kernels.count; i++) {
        const lw_kernel *kernel = &program->kernels.items[i];
        if (kernel->section == section && offset - kernel->offset <= place->offset) {
            place->symbol = kernel->name;
            place->offset = offset - kernel->offset;
        }
    }
}

lw_place lw_program_code_place(const lw_program *program, uint64_t address, lw_arena *arena) {
    uint32_t index = lw_program_section_near(program, address);
    if (index == LW_UNDEFINED || address < program->sections.items[index].address)
        return (lw_place){.file = program->name};
    const lw_section *section = &program->sections.items[index];
    uint64_t offset = address - section->address;
    lw_place place = lw_program_line_place(program, lw_section_line_at(section, offset), arena);
    name_function(program, index, offset, &place);
    return place;
}
