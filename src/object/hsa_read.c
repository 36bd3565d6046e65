/* Reading a linked or relocatable code object. */
#include "base/bits.h"
#include "base/report.h"
#include "object/dwarf.h"
#include "object/elf_file.h"
#include "object/hsa_elf.h"
#include "object/hsa_metadata.h"
#include "object/hsa_schema.h"
#include "object/link.h"

enum { SHARED_MEMORY_INDEX = 0xff00, OLDEST_VERSION = 3, NEWEST_VERSION = 6 };

typedef struct reader {
    lw_program *program;
    lw_report *report;
    lw_elf_file file;
    uint32_t *sections; /* the program's section for each of the file's, or LW_UNDEFINED */
    struct symbol_table {
        uint32_t *symbols; /* likewise */
        size_t count;
    } *tables; /* for each of the file's sections */
} reader;

static lw_status damaged(reader *r, const char *problem) {
    return lw_report_damage(r->report, r->program->name, problem);
}

static lw_status read_header(reader *r) {
    const GElf_Ehdr *header = &r->file.header;
    if (header->e_type != ET_REL && header->e_type != ET_DYN && header->e_type != ET_EXEC)
        return damaged(r, "it is neither linked nor relocatable");
    r->program->linked = header->e_type != ET_REL;
    if (header->e_ident[EI_OSABI] != LW_HSA_OS_ABI)
        return LW_OK;
    uint32_t version = header->e_ident[EI_ABIVERSION] + (uint32_t)LW_HSA_ABI_TO_VERSION;
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        return lw_report_fail(r->report, LW_UNSUPPORTED, r->program->name,
                              "code object version %u is not supported; versions 3 to 6 are",
                              version);
    /* Version 3 differs from 4 only in how it names a chip's features. */
    r->program->object_version = LW_MAX(version, 4);
    return LW_OK;
}

/* Linking several objects leaves a note from each. */
static lw_status read_metadata(reader *r, const uint8_t *bytes, size_t size) {
    lw_program *program = r->program;
    lw_node *root = lw_node_unpack(&program->arena, bytes, size);
    lw_node_error error;
    if (!root)
        return damaged(r, "its metadata is not MessagePack");
    if (!lw_hsa_check_metadata(root, &program->arena, &error))
        return damaged(r, error.message);
    if (!program->metadata) {
        program->metadata = root;
        return LW_OK;
    }
    lw_node *kernels = lw_node_get(program->metadata, "amdhsa.kernels");
    const lw_node *more = lw_node_get(root, "amdhsa.kernels");
    LW_EACH_NODE(kernel, more) {
        lw_node_append(kernels, kernel);
    }
    return LW_OK;
}

/* Takes the metadata out of a section of notes, and leaves the rest in `others`. */
static lw_status read_notes(reader *r, size_t index, lw_bytes *others) {
    Elf_Data *data = elf_getdata(elf_getscn(r->file.elf, index), NULL);
    if (!data)
        return damaged(r, "its notes cannot be read");
    const uint8_t *bytes = data->d_buf;
    bool hsa = r->file.header.e_ident[EI_OSABI] == LW_HSA_OS_ABI;
    lw_status status = LW_OK;
    for (size_t at = 0, next; at < data->d_size && status == LW_OK; at = next) {
        GElf_Nhdr note;
        size_t name, contents;
        next = gelf_getnote(data, at, &note, &name, &contents);
        if (!next)
            return damaged(r, "a note is cut short");
        if (hsa && note.n_type == LW_HSA_METADATA_NOTE &&
            note.n_namesz == sizeof LW_HSA_NOTE_OWNER &&
            memcmp(bytes + name, LW_HSA_NOTE_OWNER, note.n_namesz) == 0)
            status = read_metadata(r, bytes + contents, note.n_descsz);
        else
            lw_bytes_append(others, bytes + at, next - at);
    }
    return status;
}

/* Tables that describe the file are made afresh when one is written. */
static bool holds_contents(const reader *r, const lw_elf_section *section) {
    uint32_t type = section->header.sh_type;
    if (r->program->linked &&
        (!(section->header.sh_flags & SHF_ALLOC) || strcmp(section->name, ".relro_padding") == 0))
        return false;
    return type == SHT_PROGBITS || type == SHT_NOBITS || type == SHT_NOTE ||
           type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY;
}

static lw_status read_section(reader *r, size_t index) {
    lw_program *program = r->program;
    const lw_elf_section *from = &r->file.sections.items[index];
    const GElf_Shdr *header = &from->header;
    uint64_t address = program->linked ? header->sh_addr : 0;
    if (LW_MAX(address, header->sh_addralign) > LW_LARGEST_IMAGE ||
        header->sh_size > LW_LARGEST_IMAGE - address)
        return damaged(r, "a section lies beyond 2 GB");
    if (header->sh_addralign & (header->sh_addralign - 1))
        return damaged(r, "a section's alignment is not a power of two");

    lw_bytes bytes = {0};
    if (header->sh_type == SHT_NOTE) {
        lw_status status = read_notes(r, index, &bytes);
        if (status != LW_OK || !bytes.size) {
            lw_bytes_free(&bytes);
            return status;
        }
    } else if (from->bytes) {
        lw_bytes_append(&bytes, from->bytes, header->sh_size);
    }
    uint64_t flags = header->sh_flags & ~(uint64_t)(SHF_GROUP | SHF_LINK_ORDER | SHF_INFO_LINK);
    r->sections[index] = lw_program_add_section(program, from->name, header->sh_type, flags);
    lw_section *section = &LW_LAST(program->sections);
    section->bytes = bytes;
    section->zero_size = from->bytes ? 0 : header->sh_size;
    section->alignment = LW_MAX(header->sh_addralign, 1);
    section->entry_size = header->sh_entsize;
    section->address = address;
    if (program->linked)
        program->image_size = LW_MAX(program->image_size, address + header->sh_size);
    return LW_OK;
}

static lw_status allocate_common(reader *r, const Elf64_Sym *from, lw_symbol *symbol) {
    lw_program *program = r->program;
    symbol->section = lw_program_find_section(program, ".bss.common");
    if (symbol->section == LW_UNDEFINED)
        symbol->section = lw_program_add_section(program, ".bss.common", LW_SECTION_ZEROS,
                                                 LW_SECTION_LOADED | LW_SECTION_WRITE);
    lw_section *section = &program->sections.items[symbol->section];
    uint64_t alignment = LW_MAX(from->st_value, 1);
    if (program->linked || LW_MAX(alignment, from->st_size) > LW_LARGEST_IMAGE ||
        (alignment & (alignment - 1)))
        return damaged(r, "a common symbol makes no sense");
    section->alignment = LW_MAX(section->alignment, alignment);
    symbol->offset = lw_align_up(section->zero_size, alignment);
    section->zero_size = symbol->offset + symbol->size;
    return LW_OK;
}

/* Clears `kept` for a symbol in a section that was left out. */
static lw_status locate_symbol(reader *r, const Elf64_Sym *from, lw_symbol *symbol, bool *kept) {
    symbol->section = from->st_shndx == SHN_ABS ? LW_ABSOLUTE : LW_UNDEFINED;
    symbol->offset = from->st_value;
    if (from->st_shndx == SHN_UNDEF || from->st_shndx == SHN_ABS)
        return LW_OK;
    if (from->st_shndx == SHN_COMMON)
        return allocate_common(r, from, symbol);
    if (from->st_shndx == SHARED_MEMORY_INDEX)
        return lw_report_fail(r->report, LW_UNSUPPORTED, r->program->name,
                              "`%s` is shared memory for a linker to place, which is not supported",
                              symbol->name);
    if (from->st_shndx >= r->file.sections.count)
        return damaged(r, "a symbol is in a section that does not exist");
    symbol->section = r->sections[from->st_shndx];
    *kept = symbol->section != LW_UNDEFINED;
    if (!*kept)
        return LW_OK;
    const lw_section *section = &r->program->sections.items[symbol->section];
    symbol->offset -= section->address;
    if (symbol->kind == LW_SYMBOL_SECTION)
        symbol->name = section->name;
    return LW_OK;
}

static lw_symbol describe_symbol(const Elf64_Sym *from, const char *name) {
    unsigned type = ELF64_ST_TYPE(from->st_info), binding = ELF64_ST_BIND(from->st_info);
    return (lw_symbol){.name = name,
                       .size = from->st_size,
                       .kind = type <= STT_SECTION ? (lw_symbol_kind)type : LW_SYMBOL_PLAIN,
                       .binding = binding <= STB_WEAK ? (lw_binding)binding : LW_BIND_GLOBAL,
                       .visibility = (lw_visibility)ELF64_ST_VISIBILITY(from->st_other)};
}

/* The dynamic symbols repeat the others, unless those were stripped. */
static uint32_t add_symbol_once(lw_program *program, const lw_symbol *symbol) {
    uint32_t index = lw_program_find_symbol(program, lw_span_of(symbol->name));
    if (index != LW_UNDEFINED && program->symbols.items[index].section == symbol->section &&
        program->symbols.items[index].offset == symbol->offset)
        return index;
    return lw_program_add_symbol(program, symbol);
}

static lw_status read_symbols(reader *r, size_t index) {
    const lw_elf_section *from = &r->file.sections.items[index];
    struct symbol_table *table = &r->tables[index];
    table->count = from->header.sh_size / sizeof(Elf64_Sym);
    table->symbols = lw_allocate(table->count + 1, sizeof *table->symbols);
    for (size_t i = 0; i < table->count; i++) {
        Elf64_Sym entry;
        memcpy(&entry, from->bytes + i * sizeof entry, sizeof entry);
        table->symbols[i] = LW_UNDEFINED;
        if (!i || ELF64_ST_TYPE(entry.st_info) == STT_FILE)
            continue;
        const char *name = elf_strptr(r->file.elf, from->header.sh_link, entry.st_name);
        if (!name)
            return damaged(r, "a symbol has no name");
        lw_symbol symbol = describe_symbol(&entry, name);
        bool kept = true;
        lw_status status = locate_symbol(r, &entry, &symbol, &kept);
        if (status != LW_OK)
            return status;
        if (kept)
            table->symbols[i] = add_symbol_once(r->program, &symbol);
    }
    return LW_OK;
}

/* Sets the kind, the symbol and the addend. */
static lw_status read_reference(reader *r, const struct symbol_table *table, const Elf64_Rela *from,
                                lw_relocation *relocation) {
    lw_program *program = r->program;
    uint32_t type = (uint32_t)ELF64_R_TYPE(from->r_info);
    size_t symbol = ELF64_R_SYM(from->r_info);
    relocation->addend = from->r_addend;
    if (type == LW_HSA_RELATIVE64 && program->linked) {
        uint32_t section = lw_program_section_near(program, (uint64_t)from->r_addend);
        relocation->kind = LW_ABS64;
        relocation->symbol = lw_program_section_symbol(program, section);
        relocation->addend =
            (int64_t)((uint64_t)from->r_addend - program->sections.items[section].address);
        return LW_OK;
    }
    if (!lw_hsa_relocation_kind(type, &relocation->kind) ||
        (program->linked && lw_relocation_uses_got(relocation->kind)))
        return damaged(r, "a relocation is of an unknown type");
    if (!symbol)
        relocation->symbol = add_symbol_once(
            program, &(lw_symbol){.name = "", .section = LW_ABSOLUTE, .temporary = true});
    else if (symbol < table->count && table->symbols[symbol] != LW_UNDEFINED)
        relocation->symbol = table->symbols[symbol];
    else
        return damaged(r, "a relocation names a symbol that does not exist");
    return LW_OK;
}

static lw_status read_relocation(reader *r, const GElf_Shdr *header, const Elf64_Rela *from) {
    lw_program *program = r->program;
    uint32_t index = program->linked ? lw_program_section_near(program, from->r_offset)
                                     : r->sections[header->sh_info];
    if (index == LW_UNDEFINED)
        return damaged(r, "a relocation lies outside every section");
    lw_section *section = &program->sections.items[index];
    lw_relocation relocation = {.offset = from->r_offset - section->address};
    lw_status status = read_reference(r, &r->tables[header->sh_link], from, &relocation);
    if (status != LW_OK)
        return status;
    uint32_t size = lw_relocation_size(relocation.kind);
    if (relocation.offset > section->bytes.size || size > section->bytes.size - relocation.offset)
        return damaged(r, "a relocation lies outside its section");
    if (header->sh_type == SHT_REL) { /* older compilers keep the addend in place */
        uint64_t addend = 0;
        memcpy(&addend, section->bytes.data + relocation.offset, size);
        relocation.addend = lw_sign_extend(addend, size * 8);
    }
    LW_PUSH(section->relocations, relocation);
    return LW_OK;
}

static lw_status read_relocations(reader *r, size_t index) {
    const lw_elf_section *from = &r->file.sections.items[index];
    const GElf_Shdr *header = &from->header;
    if (LW_MAX(header->sh_link, header->sh_info) >= r->file.sections.count)
        return damaged(r, "relocations are for a section that does not exist");
    if (r->program->linked ? !(header->sh_flags & SHF_ALLOC)
                           : r->sections[header->sh_info] == LW_UNDEFINED)
        return LW_OK;
    /* A compressed section's relocations are for its expanded form. */
    if (r->file.sections.items[header->sh_info].header.sh_flags & SHF_COMPRESSED)
        return LW_OK;
    size_t size = header->sh_type == SHT_REL ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
    lw_status status = LW_OK;
    for (size_t i = 0; i < header->sh_size / size && status == LW_OK; i++) {
        Elf64_Rela entry = {0};
        memcpy(&entry, from->bytes + i * size, size);
        if (ELF64_R_TYPE(entry.r_info))
            status = read_relocation(r, header, &entry);
    }
    return status;
}

static lw_status read_each(reader *r, uint32_t type, lw_status (*read)(reader *, size_t)) {
    lw_status status = LW_OK;
    for (size_t i = 0; i < r->file.sections.count && status == LW_OK; i++)
        if (r->file.sections.items[i].header.sh_type == type)
            status = read(r, i);
    return status;
}

static lw_status read_contents(reader *r) {
    lw_status status = read_header(r);
    for (size_t i = 0; i < r->file.sections.count && status == LW_OK; i++) {
        r->sections[i] = LW_UNDEFINED;
        if (holds_contents(r, &r->file.sections.items[i]))
            status = read_section(r, i);
    }
    if (status == LW_OK)
        status = read_each(r, SHT_SYMTAB, read_symbols);
    if (status == LW_OK)
        status = read_each(r, SHT_DYNSYM, read_symbols);
    if (status == LW_OK)
        status = read_each(r, SHT_RELA, read_relocations);
    if (status == LW_OK)
        status = read_each(r, SHT_REL, read_relocations);
    return status;
}

lw_status lw_hsa_read(lw_program *program, const void *bytes, size_t size, lw_report *report) {
    reader r = {.program = program, .report = report};
    const char *problem = lw_elf_open(&r.file, bytes, size);
    size_t count = r.file.sections.count;
    r.sections = lw_allocate(count + 1, sizeof *r.sections);
    r.tables = lw_allocate(count + 1, sizeof *r.tables);
    lw_status status = problem ? damaged(&r, problem) : read_contents(&r);
    if (status == LW_OK && program->linked)
        lw_bytes_append(&program->linked_file, bytes, size);
    if (status == LW_OK)
        status = lw_hsa_find_kernels(program, report);
    if (status == LW_OK)
        lw_dwarf_read_lines(program, &r.file, r.sections, bytes, size);
    for (size_t i = 0; i < count; i++)
        free(r.tables[i].symbols);
    free(r.tables);
    free(r.sections);
    lw_elf_close(&r.file);
    return status;
}
