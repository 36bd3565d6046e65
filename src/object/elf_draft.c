#include "object/elf_draft.h"

#include "base/bits.h"
#include "base/report.h"
#include "object/dwarf.h"
#include "object/hsa_elf.h"
#include "object/hsa_metadata.h"
#include "object/link.h"
#include "object/node.h"

enum { NOTE_ALIGNMENT = 4, LARGEST_FILE_ALIGNMENT = 4096 };

static void pad(lw_bytes *bytes, uint64_t alignment) {
    lw_bytes_fill(bytes, 0, lw_align_up(bytes->size, alignment) - bytes->size);
}

/* Names, lines and sources still belong to the original. */
static lw_program *copy_program(const lw_program *from) {
    lw_program *to = lw_program_create(from->name);
    to->target = from->target;
    to->object_version = from->object_version ? from->object_version : LW_HSA_DEFAULT_VERSION;
    to->sources = from->sources;
    to->numbered_sources = from->numbered_sources;
    for (size_t i = 0; i < from->symbols.count; i++)
        LW_PUSH(to->symbols, from->symbols.items[i]);
    for (size_t s = 0; s < from->sections.count; s++) {
        const lw_section *original = &from->sections.items[s];
        lw_section copy = *original;
        copy.address = 0;
        copy.bytes = (lw_bytes){0};
        memset(&copy.relocations, 0, sizeof copy.relocations);
        lw_bytes_append(&copy.bytes, original->bytes.data, original->bytes.size);
        for (size_t i = 0; i < original->relocations.count; i++)
            LW_PUSH(copy.relocations, original->relocations.items[i]);
        LW_PUSH(to->sections, copy);
    }
    return to;
}

static void add_metadata_note(lw_program *program, const lw_node *metadata) {
    uint32_t index = lw_program_find_section(program, ".note");
    if (index == LW_UNDEFINED || program->sections.items[index].type != LW_SECTION_NOTE)
        index = lw_program_add_section(program, ".note", LW_SECTION_NOTE, 0);
    lw_section *section = &program->sections.items[index];
    section->flags |= LW_SECTION_LOADED;
    section->alignment = LW_MAX(section->alignment, (uint64_t)NOTE_ALIGNMENT);

    lw_bytes packed = {0};
    lw_node_pack(metadata, &packed);
    Elf64_Nhdr header = {sizeof LW_HSA_NOTE_OWNER, (uint32_t)packed.size, LW_HSA_METADATA_NOTE};
    pad(&section->bytes, NOTE_ALIGNMENT);
    lw_bytes_append(&section->bytes, &header, sizeof header);
    lw_bytes_append(&section->bytes, LW_HSA_NOTE_OWNER, sizeof LW_HSA_NOTE_OWNER);
    pad(&section->bytes, NOTE_ALIGNMENT);
    lw_bytes_append(&section->bytes, packed.data, packed.size);
    pad(&section->bytes, NOTE_ALIGNMENT);
    lw_bytes_free(&packed);
}

void lw_elf_begin(lw_elf_draft *draft, const lw_program *program, bool linked) {
    *draft = (lw_elf_draft){
        .program = copy_program(program), .borrowed = program->sections.count, .linked = linked};
    if (program->metadata)
        add_metadata_note(draft->program, program->metadata);
    lw_dwarf_add_lines(draft->program);
    if (linked)
        lw_program_add_got(draft->program);
    while (draft->slots.count < draft->program->sections.count)
        LW_PUSH(draft->slots, (lw_elf_slot){.link = LW_UNDEFINED});
}

void lw_elf_discard(lw_elf_draft *draft) {
    for (uint32_t i = 0; i < draft->borrowed; i++)
        lw_elf_section_at(draft, i)->lines.items = NULL;
    memset(&draft->program->sources, 0, sizeof draft->program->sources);
    lw_program_destroy(draft->program);
    LW_LIST_FREE(draft->slots);
    LW_LIST_FREE(draft->order);
    LW_LIST_FREE(draft->segments);
}

uint32_t lw_elf_add_table(lw_elf_draft *draft, const char *name, uint32_t type, uint64_t flags,
                          uint32_t link) {
    uint32_t index = lw_program_add_section(draft->program, name, type, flags);
    lw_section *table = lw_elf_section_at(draft, index);
    LW_PUSH(draft->slots, (lw_elf_slot){.link = link});
    table->alignment = 8;
    if (type == SHT_STRTAB) {
        table->alignment = 1;
        lw_bytes_putc(&table->bytes, 0);
    } else if (type == SHT_SYMTAB || type == SHT_DYNSYM) {
        table->entry_size = sizeof(Elf64_Sym);
        lw_bytes_fill(&table->bytes, 0, sizeof(Elf64_Sym));
        LW_LAST(draft->slots).info = 1;
    } else if (type == SHT_HASH) {
        table->alignment = table->entry_size = sizeof(Elf64_Word);
    } else if (type != SHT_GNU_HASH) {
        table->entry_size = type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Dyn);
    }
    return index;
}

void lw_elf_list(lw_elf_draft *draft, uint32_t section) {
    LW_PUSH(draft->order, section);
    draft->slots.items[section].number = (uint32_t)draft->order.count;
}

static uint32_t put_string(lw_elf_draft *draft, uint32_t table, const char *text) {
    lw_bytes *strings = &lw_elf_section_at(draft, table)->bytes;
    uint32_t offset = (uint32_t)strings->size;
    lw_bytes_append(strings, text, strlen(text) + 1);
    return offset;
}

bool lw_elf_is_local(const lw_elf_draft *draft, const lw_symbol *symbol) {
    bool hidden = symbol->visibility == LW_HIDDEN || symbol->visibility == LW_INTERNAL;
    return symbol->section != LW_UNDEFINED &&
           (symbol->binding == LW_BIND_LOCAL || (draft->linked && hidden));
}

uint32_t lw_elf_put_symbol(lw_elf_draft *draft, uint32_t table, const lw_symbol *symbol) {
    lw_elf_slot *slot = &draft->slots.items[table];
    bool local = lw_elf_is_local(draft, symbol);
    unsigned binding = local ? STB_LOCAL : symbol->binding == LW_BIND_WEAK ? STB_WEAK : STB_GLOBAL;
    Elf64_Sym entry = {.st_name = symbol->kind == LW_SYMBOL_SECTION
                                      ? 0
                                      : put_string(draft, slot->link, symbol->name),
                       .st_info = (uint8_t)ELF64_ST_INFO(binding, (unsigned)symbol->kind),
                       .st_other = (uint8_t)symbol->visibility,
                       .st_shndx = symbol->section == LW_ABSOLUTE ? SHN_ABS : SHN_UNDEF,
                       .st_value = lw_symbol_address(draft->program, symbol, 0),
                       .st_size = symbol->size};
    if (symbol->section < draft->slots.count)
        entry.st_shndx = (uint16_t)draft->slots.items[symbol->section].number;
    lw_bytes *entries = &lw_elf_section_at(draft, table)->bytes;
    lw_bytes_append(entries, &entry, sizeof entry);
    slot->info += local; /* the number of the first that is not local */
    return (uint32_t)(entries->size / sizeof entry) - 1;
}

static bool is_named_in_file(const lw_elf_draft *draft, const lw_symbol *symbol) {
    if (symbol->temporary || symbol->kind == LW_SYMBOL_SECTION)
        return false;
    if (symbol->section == LW_UNDEFINED)
        return symbol->binding != LW_BIND_LOCAL;
    return symbol->section == LW_ABSOLUTE || draft->slots.items[symbol->section].number;
}

uint32_t lw_elf_add_symbols(lw_elf_draft *draft, uint32_t *numbers) {
    uint32_t strings = lw_elf_add_table(draft, ".strtab", SHT_STRTAB, 0, LW_UNDEFINED);
    uint32_t table = lw_elf_add_table(draft, ".symtab", SHT_SYMTAB, 0, strings);
    lw_elf_list(draft, table);
    lw_elf_list(draft, strings);
    for (int locals = 1; locals >= 0; locals--) {
        for (size_t i = 0; i < draft->program->symbols.count; i++) {
            const lw_symbol *symbol = &draft->program->symbols.items[i];
            if (lw_elf_is_local(draft, symbol) == locals &&
                (numbers[i] || is_named_in_file(draft, symbol)))
                numbers[i] = lw_elf_put_symbol(draft, table, symbol);
        }
    }
    return table;
}

static Elf64_Shdr section_header(const lw_elf_draft *draft, uint32_t index, uint32_t name) {
    const lw_section *section = lw_elf_section_at(draft, index);
    const lw_elf_slot *slot = &draft->slots.items[index];
    return (Elf64_Shdr){.sh_name = name,
                        .sh_type = section->type,
                        .sh_flags = section->flags & ~(uint64_t)(SHF_GROUP | SHF_LINK_ORDER),
                        .sh_addr = section->address,
                        .sh_offset = slot->offset,
                        .sh_size = lw_section_size(section),
                        .sh_link =
                            slot->link == LW_UNDEFINED ? 0 : draft->slots.items[slot->link].number,
                        .sh_info = slot->info,
                        .sh_addralign = section->alignment,
                        .sh_entsize = section->entry_size};
}

static Elf64_Ehdr file_header(const lw_elf_draft *draft, uint64_t section_headers) {
    const lw_program *program = draft->program;
    return (Elf64_Ehdr){.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                                    EV_CURRENT, LW_HSA_OS_ABI,
                                    (uint8_t)(program->object_version - LW_HSA_ABI_TO_VERSION)},
                        .e_type = draft->linked ? ET_DYN : ET_REL,
                        .e_machine = LW_HSA_MACHINE,
                        .e_version = EV_CURRENT,
                        .e_phoff = draft->linked ? sizeof(Elf64_Ehdr) : 0,
                        .e_shoff = section_headers,
                        .e_flags = lw_hsa_elf_flags(program->target.chip),
                        .e_ehsize = sizeof(Elf64_Ehdr),
                        .e_phentsize = draft->linked ? sizeof(Elf64_Phdr) : 0,
                        .e_phnum = (uint16_t)draft->segments.count,
                        .e_shentsize = sizeof(Elf64_Shdr),
                        .e_shnum = (uint16_t)(draft->order.count + 1),
                        .e_shstrndx = (uint16_t)draft->order.count};
}

/* Returns where the last section ends. */
static uint64_t assign_offsets(lw_elf_draft *draft) {
    uint64_t end = sizeof(Elf64_Ehdr);
    for (size_t i = 0; i < draft->segments.count; i++)
        end = LW_MAX(end, draft->segments.items[i].p_offset + draft->segments.items[i].p_filesz);
    for (size_t i = 0; i < draft->order.count; i++) {
        const lw_section *section = lw_elf_section_at(draft, draft->order.items[i]);
        lw_elf_slot *slot = &draft->slots.items[draft->order.items[i]];
        if (!slot->offset)
            slot->offset =
                lw_align_up(end, LW_MIN(section->alignment, (uint64_t)LARGEST_FILE_ALIGNMENT));
        end = LW_MAX(end, slot->offset + section->bytes.size);
    }
    return end;
}

lw_status lw_elf_finish(lw_elf_draft *draft, lw_report *report, lw_bytes *out) {
    uint32_t strings = lw_elf_add_table(draft, ".shstrtab", SHT_STRTAB, 0, LW_UNDEFINED);
    lw_elf_list(draft, strings);
    size_t count = draft->order.count;
    if (count + 1 >= SHN_LORESERVE)
        return lw_report_fail(report, LW_UNSUPPORTED, draft->program->name,
                              "an object with %zu sections is not supported", count);
    uint32_t *names = lw_allocate(count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] =
            put_string(draft, strings, lw_elf_section_at(draft, draft->order.items[i])->name);

    uint64_t headers = lw_align_up(assign_offsets(draft), sizeof(uint64_t));
    size_t start = out->size;
    lw_bytes_fill(out, 0, headers + (count + 1) * sizeof(Elf64_Shdr));
    uint8_t *file = out->data + start;
    Elf64_Ehdr header = file_header(draft, headers);
    memcpy(file, &header, sizeof header);
    if (draft->segments.count)
        memcpy(file + sizeof header, draft->segments.items,
               draft->segments.count * sizeof(Elf64_Phdr));
    for (size_t i = 0; i < count; i++) {
        const lw_bytes *bytes = &lw_elf_section_at(draft, draft->order.items[i])->bytes;
        Elf64_Shdr entry = section_header(draft, draft->order.items[i], names[i]);
        memcpy(file + headers + (i + 1) * sizeof entry, &entry, sizeof entry);
        memcpy(file + entry.sh_offset, lw_bytes_text(bytes), bytes->size);
    }
    free(names);
    return LW_OK;
}
