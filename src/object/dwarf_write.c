/* Writing a DWARF 5 line table, and the least compile unit that leads tools to it. */
#include "object/dwarf.h"

#include <dwarf.h>
#include <limits.h>
#include <unistd.h>

#include "base/bits.h"

enum { VERSION = 5, ADDRESS_SIZE = 8, LINE_BASE = -5, LINE_RANGE = 14, OPCODE_BASE = 13 };

typedef struct writer {
    lw_program *program;
    char directory[PATH_MAX];
    LW_LIST(const lw_source *) files; /* by number */
    uint32_t *numbers;                /* for each source */
} writer;

static void put_byte(lw_bytes *out, unsigned value) {
    lw_bytes_putc(out, (char)value);
}

static void put_fixed(lw_bytes *out, uint64_t value, size_t size) {
    lw_bytes_append(out, &value, size);
}

static void put_string(lw_bytes *out, const char *text) {
    lw_bytes_append(out, text, strlen(text) + 1);
}

static void put_unsigned(lw_bytes *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        put_byte(out, (value & 0x7f) | 0x80);
    put_byte(out, (unsigned)value);
}

static void put_signed(lw_bytes *out, int64_t value) {
    for (; value < -0x40 || value >= 0x40; value >>= 7)
        put_byte(out, (unsigned)(value & 0x7f) | 0x80);
    put_byte(out, (unsigned)(value & 0x7f));
}

/* A length that counts what follows it. */
static size_t begin_length(lw_bytes *out) {
    put_fixed(out, 0, 4);
    return out->size;
}

static void end_length(lw_bytes *out, size_t start) {
    lw_store32(out->data + start - 4, (uint32_t)(out->size - start));
}

static void put_reference(writer *w, lw_section *from, lw_relocation_kind kind, uint32_t section,
                          uint64_t offset) {
    uint32_t symbol = lw_program_section_symbol(w->program, section);
    LW_PUSH(from->relocations, (lw_relocation){from->bytes.size, kind, symbol, (int64_t)offset});
    put_fixed(&from->bytes, 0, kind == LW_ABS64 ? 8 : 4);
}

static uint32_t debug_section(writer *w, const char *name) {
    uint32_t index = lw_program_find_section(w->program, name);
    return index != LW_UNDEFINED ? index
                                 : lw_program_add_section(w->program, name, LW_SECTION_DATA, 0);
}

static bool has_contents(const lw_program *program, const char *name) {
    uint32_t index = lw_program_find_section(program, name);
    return index != LW_UNDEFINED && program->sections.items[index].bytes.size;
}

/* Files from `.file` keep their numbers. The others follow, if a line comes from them. */
static void number_files(writer *w) {
    const lw_program *program = w->program;
    for (size_t i = 0; i < program->sources.count; i++) {
        w->numbers[i] = i < program->numbered_sources ? (uint32_t)i : LW_UNDEFINED;
        if (i < program->numbered_sources)
            LW_PUSH(w->files, &program->sources.items[i]);
    }
    for (size_t s = 0; s < program->sections.count; s++) {
        const lw_section *section = &program->sections.items[s];
        for (size_t i = 0; i < section->lines.count; i++) {
            lw_line line = section->lines.items[i];
            if (!line.line || w->numbers[line.file] != LW_UNDEFINED)
                continue;
            w->numbers[line.file] = (uint32_t)w->files.count;
            LW_PUSH(w->files, &program->sources.items[line.file]);
        }
    }
}

static void put_files(const writer *w, lw_bytes *out) {
    static const uint8_t directory_format[] = {1, DW_LNCT_path, DW_FORM_string};
    static const uint8_t file_format[] = {2, DW_LNCT_path, DW_FORM_string, DW_LNCT_directory_index,
                                          DW_FORM_udata};
    lw_bytes_append(out, directory_format, sizeof directory_format);
    put_unsigned(out, 1);
    put_string(out, w->directory);
    lw_bytes_append(out, file_format, sizeof file_format);
    put_unsigned(out, w->files.count);
    for (size_t i = 0; i < w->files.count; i++) {
        put_string(out, w->files.items[i]->name);
        put_unsigned(out, 0);
    }
}

/* One special opcode moves a little way in both the code and the source, and adds the row. */
static void put_row(lw_bytes *out, uint32_t bytes, int64_t lines) {
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        put_byte(out, DW_LNS_advance_line);
        put_signed(out, lines);
        lines = 0;
    }
    if (bytes > (UINT8_MAX + 1 - OPCODE_BASE) / LINE_RANGE - 1) {
        put_byte(out, DW_LNS_advance_pc);
        put_unsigned(out, bytes);
        bytes = 0;
    }
    put_byte(out, (unsigned)(lines - LINE_BASE) + LINE_RANGE * bytes + OPCODE_BASE);
}

static void put_sequence(writer *w, lw_section *table, uint32_t index) {
    static const uint8_t set_address[] = {0, 1 + ADDRESS_SIZE, DW_LNE_set_address};
    static const uint8_t end_sequence[] = {0, 1, DW_LNE_end_sequence};
    const lw_section *code = &w->program->sections.items[index];
    lw_bytes *out = &table->bytes;
    lw_line state = {.offset = code->lines.items[0].offset, .file = LW_UNDEFINED, .line = 1};
    lw_bytes_append(out, set_address, sizeof set_address);
    put_reference(w, table, LW_ABS64, index, state.offset);
    for (size_t i = 0; i < code->lines.count; i++) {
        lw_line row = code->lines.items[i];
        if (row.offset >= code->bytes.size)
            break;
        if (i + 1 < code->lines.count && code->lines.items[i + 1].offset == row.offset &&
            row.line && code->lines.items[i + 1].line)
            continue;
        row.file = row.line ? w->numbers[row.file] : i ? state.file : 0;
        if (row.file != state.file) {
            put_byte(out, DW_LNS_set_file);
            put_unsigned(out, row.file);
        }
        if (row.column != state.column) {
            put_byte(out, DW_LNS_set_column);
            put_unsigned(out, row.column);
        }
        put_row(out, row.offset - state.offset, (int64_t)row.line - state.line);
        state = row;
    }
    put_byte(out, DW_LNS_advance_pc);
    put_unsigned(out, code->bytes.size - state.offset);
    lw_bytes_append(out, end_sequence, sizeof end_sequence);
}

static bool has_lines(const lw_section *section) {
    return section->lines.count && section->lines.items[0].offset < section->bytes.size;
}

static void put_line_table(writer *w, uint32_t index) {
    /* An instruction's least length, operations in one, and whether rows are statements; then how
     * special opcodes are formed, and the operand count of each standard one. */
    static const uint8_t parameters[] = {
        1, 1, 1, (uint8_t)LINE_BASE, LINE_RANGE, OPCODE_BASE, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    lw_section *table = &w->program->sections.items[index];
    lw_bytes *out = &table->bytes;
    size_t unit = begin_length(out);
    put_fixed(out, VERSION, 2);
    put_fixed(out, ADDRESS_SIZE, 2); /* and no segments */
    size_t header = begin_length(out);
    lw_bytes_append(out, parameters, sizeof parameters);
    put_files(w, out);
    end_length(out, header);
    for (uint32_t i = 0; i < w->program->sections.count; i++)
        if (has_lines(&w->program->sections.items[i]))
            put_sequence(w, table, i);
    end_length(out, unit);
}

/* Returns where the list starts. */
static size_t put_ranges(writer *w, uint32_t index) {
    lw_section *ranges = &w->program->sections.items[index];
    lw_bytes *out = &ranges->bytes;
    size_t unit = begin_length(out);
    put_fixed(out, VERSION, 2);
    put_fixed(out, ADDRESS_SIZE, 2);
    put_fixed(out, 0, 4); /* no table of offsets */
    size_t list = out->size;
    for (uint32_t i = 0; i < w->program->sections.count; i++) {
        if (!has_lines(&w->program->sections.items[i]))
            continue;
        put_byte(out, DW_RLE_start_length);
        put_reference(w, ranges, LW_ABS64, i, 0);
        put_unsigned(out, w->program->sections.items[i].bytes.size);
    }
    put_byte(out, DW_RLE_end_of_list);
    end_length(out, unit);
    return list;
}

static void put_compile_unit(writer *w, uint32_t lines) {
    static const uint8_t attributes[][2] = {
        {DW_AT_stmt_list, DW_FORM_sec_offset}, {DW_AT_low_pc, DW_FORM_addr},
        {DW_AT_ranges, DW_FORM_sec_offset},    {DW_AT_name, DW_FORM_string},
        {DW_AT_comp_dir, DW_FORM_string},      {DW_AT_producer, DW_FORM_string},
        {DW_AT_language, DW_FORM_data2},       {0, 0}};
    static const uint8_t abbreviation[] = {1, DW_TAG_compile_unit, DW_CHILDREN_no};
    uint32_t abbreviations = debug_section(w, ".debug_abbrev");
    uint32_t ranges = debug_section(w, ".debug_rnglists"), index = debug_section(w, ".debug_info");
    lw_section *info = &w->program->sections.items[index];
    lw_bytes *out = &info->bytes, *forms = &w->program->sections.items[abbreviations].bytes;

    size_t unit = begin_length(out);
    put_fixed(out, VERSION, 2);
    put_byte(out, DW_UT_compile);
    put_byte(out, ADDRESS_SIZE);
    put_reference(w, info, LW_ABS32, abbreviations, forms->size);
    put_unsigned(out, abbreviation[0]);
    put_reference(w, info, LW_ABS32, lines, 0);
    put_fixed(out, 0, ADDRESS_SIZE);
    put_reference(w, info, LW_ABS32, ranges, put_ranges(w, ranges));
    put_string(out, w->files.items[0]->name);
    put_string(out, w->directory);
    put_string(out, "lanewise");
    put_fixed(out, DW_LANG_Mips_Assembler, 2); /* what every assembler says */
    end_length(out, unit);

    lw_bytes_append(forms, abbreviation, sizeof abbreviation);
    lw_bytes_append(forms, attributes, sizeof attributes);
    put_byte(forms, 0);
}

void lw_dwarf_add_lines(lw_program *program) {
    if (has_contents(program, ".debug_line"))
        return;
    writer w = {.program = program,
                .numbers = lw_allocate(program->sources.count + 1, sizeof *w.numbers)};
    if (!getcwd(w.directory, sizeof w.directory))
        memcpy(w.directory, ".", 2);
    number_files(&w);
    if (w.files.count) {
        uint32_t lines = debug_section(&w, ".debug_line");
        put_line_table(&w, lines);
        if (!has_contents(program, ".debug_info"))
            put_compile_unit(&w, lines);
    }
    LW_LIST_FREE(w.files);
    free(w.numbers);
}
