/* An ELF file in the making: what linked and relocatable code objects have in common. */
#ifndef LW_OBJECT_ELF_DRAFT_H
#define LW_OBJECT_ELF_DRAFT_H

#include <elf.h>

#include "object/program.h"

/* What the file says of a section, beyond the program's own record. */
typedef struct lw_elf_slot {
    uint32_t number; /* in the file; 0 while it is not listed */
    uint32_t link;   /* another of the program's sections, or LW_UNDEFINED */
    uint32_t info;
    uint64_t offset; /* 0 lets lw_elf_finish choose */
} lw_elf_slot;

typedef struct lw_elf_draft {
    lw_program *program; /* a copy, to which the file's own tables are added as sections */
    size_t borrowed;     /* this many sections have the original's lines */
    bool linked;
    LW_LIST(lw_elf_slot) slots; /* for each of the program's sections */
    LW_LIST(uint32_t) order;    /* the sections that are listed */
    LW_LIST(Elf64_Phdr) segments;
} lw_elf_draft;

/* Copies the program, and adds its metadata note and line table. For a linked file, also its GOT.
 */
void lw_elf_begin(lw_elf_draft *draft, const lw_program *program, bool linked);
void lw_elf_discard(lw_elf_draft *draft);

static inline lw_section *lw_elf_section_at(const lw_elf_draft *draft, uint32_t section) {
    return &draft->program->sections.items[section];
}

/* The alignment and the size of an entry follow from the type. A string table starts with its
 * empty string, and a symbol table with its null symbol. */
uint32_t lw_elf_add_table(lw_elf_draft *draft, const char *name, uint32_t type, uint64_t flags,
                          uint32_t link);
/* Makes the section the file's next. */
void lw_elf_list(lw_elf_draft *draft, uint32_t section);

/* In a linked file, hidden symbols are local. */
bool lw_elf_is_local(const lw_elf_draft *draft, const lw_symbol *symbol);
/* Appends to a symbol table, and returns the symbol's number there. Local symbols go first. */
uint32_t lw_elf_put_symbol(lw_elf_draft *draft, uint32_t table, const lw_symbol *symbol);

/* Adds `.symtab`, with every symbol that has a name for the file and those whose `numbers` are not
 * 0. It sets the number of each. */
uint32_t lw_elf_add_symbols(lw_elf_draft *draft, uint32_t *numbers);

lw_status lw_elf_finish(lw_elf_draft *draft, lw_report *report, lw_bytes *out);

#endif
