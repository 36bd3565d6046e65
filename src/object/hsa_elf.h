/* AMD's code objects: ELF files with their own chip numbers, relocations and note. */
#ifndef LW_OBJECT_HSA_ELF_H
#define LW_OBJECT_HSA_ELF_H

#include "object/program.h"

enum {
    LW_HSA_MACHINE = 224,
    LW_HSA_OS_ABI = 64,
    LW_HSA_ABI_TO_VERSION = 2, /* ELF's ABI version plus this is the code object version */
    LW_HSA_METADATA_NOTE = 32,
    LW_HSA_RELATIVE64 = 13 /* the relocation that adds the image's base */
};

#define LW_HSA_NOTE_OWNER "AMDGPU"

/* The chip that an AMD code object is for, supported or not. NULL if the bytes are no such file. */
const char *lw_hsa_chip_name(const void *bytes, size_t size, lw_arena *arena);
uint32_t lw_hsa_elf_flags(const lw_chip *chip);

uint32_t lw_hsa_relocation_type(lw_relocation_kind kind);
bool lw_hsa_relocation_kind(uint32_t type, lw_relocation_kind *kind);

/* Fills an empty program, whose target is set. */
lw_status lw_hsa_read(lw_program *program, const void *bytes, size_t size, lw_report *report);

/* Each appends a file. */
lw_status lw_hsa_write_loadable(const lw_program *program, lw_report *report, lw_bytes *out);
lw_status lw_hsa_write_relocatable(const lw_program *program, lw_report *report, lw_bytes *out);

#endif
