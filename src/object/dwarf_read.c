/* Reading line tables with libdw. */
#include "object/dwarf.h"

#include <elfutils/libdw.h>

#include "object/elf_file.h"
#include "object/link.h"

/* Before linking, each section has this much of the address space to itself. */
enum { SECTION_SHIFT = 32 };

static bool has_lines(const lw_elf_file *file) {
    for (size_t i = 0; i < file->sections.count; i++)
        if (strcmp(file->sections.items[i].name, ".debug_line") == 0)
            return true;
    return false;
}

/* libdw does not apply relocations, so they are applied to the copy of the file that it reads. */
static void relocate_copy(const lw_program *program, const lw_elf_file *file,
                          const uint32_t *sections, uint8_t *copy) {
    for (size_t s = 0; s < file->sections.count; s++) {
        if (sections[s] == LW_UNDEFINED)
            continue;
        const lw_section *section = &program->sections.items[sections[s]];
        for (size_t i = 0; i < section->relocations.count; i++) {
            const lw_relocation *relocation = &section->relocations.items[i];
            uint64_t home = program->symbols.items[relocation->symbol].section;
            if (!(section->flags & LW_SECTION_LOADED))
                lw_relocate(program, section, relocation, (home + 1) << SECTION_SHIFT,
                            copy + file->sections.items[s].header.sh_offset);
        }
    }
}

static lw_section *locate(lw_program *program, uint64_t address, bool is_end, uint32_t *offset) {
    uint64_t index = program->linked ? lw_program_section_near(program, address - is_end)
                                     : (address >> SECTION_SHIFT) - 1;
    if (index >= program->sections.count)
        return NULL;
    lw_section *section = &program->sections.items[index];
    *offset = (uint32_t)(address - section->address);
    return (section->flags & LW_SECTION_CODE) && *offset <= section->bytes.size ? section : NULL;
}

static uint32_t source_named(lw_program *program, lw_map *sources, const char *name) {
    const size_t *known = lw_map_find(sources, lw_span_of(name));
    if (known)
        return (uint32_t)*known;
    uint32_t index = lw_program_add_source(program, name);
    lw_map_put(sources, lw_span_of(name), index);
    return index;
}

static void add_row(lw_program *program, lw_map *sources, Dwarf_Line *row) {
    Dwarf_Addr address;
    int number, column;
    bool is_end;
    if (dwarf_lineaddr(row, &address) != 0 || dwarf_lineno(row, &number) != 0 ||
        dwarf_linecol(row, &column) != 0 || dwarf_lineendsequence(row, &is_end) != 0)
        return;
    lw_line line = {0};
    lw_section *section = locate(program, address, is_end, &line.offset);
    const char *name = is_end ? NULL : dwarf_linesrc(row, NULL, NULL);
    if (!section)
        return;
    if (name && number > 0)
        line = (lw_line){line.offset, source_named(program, sources, name), (uint32_t)number,
                         (uint32_t)column};
    if (section->lines.count && LW_LAST(section->lines).offset == line.offset && !is_end)
        section->lines.count--;
    LW_PUSH(section->lines, line);
}

/* Where one table ends and another starts, the start comes last and so counts. */
static int compare_lines(const void *left, const void *right) {
    const lw_line *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static void read_tables(lw_program *program, Dwarf *dwarf) {
    lw_map sources = {0};
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *rows;
    size_t count;
    for (Dwarf_Off at = 0, next;
         dwarf_next_lines(dwarf, at, &next, &unit, NULL, NULL, &rows, &count) == 0; at = next)
        for (size_t i = 0; i < count; i++)
            add_row(program, &sources, dwarf_onesrcline(rows, i));
    lw_map_free(&sources);
    for (size_t i = 0; i < program->sections.count; i++) {
        lw_section *section = &program->sections.items[i];
        if (section->lines.count)
            qsort(section->lines.items, section->lines.count, sizeof(lw_line), compare_lines);
    }
}

void lw_dwarf_read_lines(lw_program *program, const lw_elf_file *file, const uint32_t *sections,
                         const void *bytes, size_t size) {
    if (!has_lines(file))
        return;
    lw_bytes copy = {0};
    lw_bytes_append(&copy, bytes, size);
    if (!program->linked)
        relocate_copy(program, file, sections, copy.data);
    Elf *elf = elf_memory((char *)copy.data, size);
    Dwarf *dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    if (dwarf)
        read_tables(program, dwarf);
    dwarf_end(dwarf);
    elf_end(elf);
    lw_bytes_free(&copy);
}
