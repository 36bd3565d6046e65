/* The tables through which a loader finds a linked file's symbols and relocates it. */
#ifndef LW_OBJECT_ELF_DYNAMIC_H
#define LW_OBJECT_ELF_DYNAMIC_H

#include "object/elf_draft.h"

struct lw_elf_export {
    uint32_t symbol, hash;
    uint32_t rank; /* local, undefined, then by bucket */
    bool needed;   /* by a relocation */
};

typedef struct lw_elf_dynamic {
    uint32_t strings, symbols, gnu_hash, hash, relocations, dynamic; /* sections */
    LW_LIST(struct lw_elf_export) exports;
    uint32_t first_hashed, bucket_count; /* in the GNU hash table */
    uint32_t *numbers;                   /* of each of the program's symbols in `symbols` */
} lw_elf_dynamic;

/* Adds the tables to the draft, unlisted and empty, and chooses the symbols. */
void lw_elf_dynamic_begin(lw_elf_dynamic *tables, lw_elf_draft *draft);

/* Writes the tables. They hold addresses, which depend on their sizes, so this is called both
 * before and after the sections are laid out. */
void lw_elf_dynamic_fill(lw_elf_dynamic *tables, lw_elf_draft *draft);

void lw_elf_dynamic_free(lw_elf_dynamic *tables);

/* Whether it is left to the loader. */
bool lw_elf_is_dynamic(const lw_program *program, const lw_section *section,
                       const lw_relocation *relocation);

#endif
