/* An ELF file in memory, opened with libelf and checked so that its sections can be trusted. */
#ifndef LW_OBJECT_ELF_FILE_H
#define LW_OBJECT_ELF_FILE_H

#include <gelf.h>

#include "base/memory.h"
#include "lanewise.h"

typedef struct lw_elf_section {
    GElf_Shdr header;
    const char *name;
    const uint8_t *bytes; /* NULL if it takes no room in the file */
} lw_elf_section;

typedef struct lw_elf_file {
    Elf *elf;
    GElf_Ehdr header;
    LW_LIST(lw_elf_section) sections;
} lw_elf_file;

bool lw_is_elf(const void *bytes, size_t size);

/* Returns NULL, or what is wrong with the file. Close it in either case. */
const char *lw_elf_open(lw_elf_file *file, const void *bytes, size_t size);
void lw_elf_close(lw_elf_file *file);

/* Says that the file is damaged, and how. Returns LW_USAGE_ERROR. */
lw_status lw_report_damage(lw_report *report, const char *file, const char *problem);

#endif
