/* Writing a code object for a linker. */
#include "object/elf_draft.h"
#include "object/hsa_elf.h"
#include "object/link.h"

/* A local symbol need not be in the file, unless the linker is to make a GOT entry for it or may
 * move it within its section. */
static void refer_to_section(lw_program *program, lw_relocation *relocation) {
    lw_symbol symbol = program->symbols.items[relocation->symbol];
    if (symbol.binding != LW_BIND_LOCAL || symbol.section >= program->sections.count ||
        lw_relocation_uses_got(relocation->kind) ||
        (relocation->addend && (program->sections.items[symbol.section].flags & SHF_MERGE)))
        return;
    relocation->symbol = lw_program_section_symbol(program, symbol.section);
    relocation->addend = (int64_t)((uint64_t)relocation->addend + symbol.offset);
}

static void add_relocations(lw_elf_draft *draft, uint32_t index, uint32_t symbols,
                            const uint32_t *numbers) {
    const char *name =
        lw_arena_printf(&draft->program->arena, ".rela%s", lw_elf_section_at(draft, index)->name);
    uint32_t table = lw_elf_add_table(draft, name, SHT_RELA, SHF_INFO_LINK, symbols);
    draft->slots.items[table].info = draft->slots.items[index].number;
    lw_elf_list(draft, table);
    const lw_section *section = lw_elf_section_at(draft, index);
    for (size_t i = 0; i < section->relocations.count; i++) {
        const lw_relocation *relocation = &section->relocations.items[i];
        Elf64_Rela entry = {
            relocation->offset,
            ELF64_R_INFO(numbers[relocation->symbol], lw_hsa_relocation_type(relocation->kind)),
            relocation->addend};
        lw_bytes_append(&lw_elf_section_at(draft, table)->bytes, &entry, sizeof entry);
    }
}

lw_status lw_hsa_write_relocatable(const lw_program *program, lw_report *report, lw_bytes *out) {
    lw_elf_draft draft;
    lw_elf_begin(&draft, program, false);
    lw_program *copy = draft.program;
    uint32_t count = (uint32_t)copy->sections.count;
    /* Each section may gain a symbol. */
    uint32_t *numbers = lw_allocate(copy->symbols.count + count + 1, sizeof *numbers);
    for (uint32_t s = 0; s < count; s++) {
        lw_elf_list(&draft, s);
        lw_section *section = &copy->sections.items[s];
        for (size_t i = 0; i < section->relocations.count; i++) {
            refer_to_section(copy, &section->relocations.items[i]);
            numbers[section->relocations.items[i].symbol] = 1;
        }
    }
    uint32_t symbols = lw_elf_add_symbols(&draft, numbers);
    for (uint32_t s = 0; s < count; s++)
        if (copy->sections.items[s].relocations.count)
            add_relocations(&draft, s, symbols, numbers);
    lw_status status = lw_elf_finish(&draft, report, out);
    free(numbers);
    lw_elf_discard(&draft);
    return status;
}
