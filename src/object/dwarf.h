/* DWARF line tables. */
#ifndef LW_OBJECT_DWARF_H
#define LW_OBJECT_DWARF_H

#include "object/program.h"

struct lw_elf_file;

/* Fills the sections' lines from the file that the program was read from. `sections` holds the
 * program's index for each of the file's. A table that cannot be read gives no lines. */
void lw_dwarf_read_lines(lw_program *program, const struct lw_elf_file *file,
                         const uint32_t *sections, const void *bytes, size_t size);

/* Writes the sections' lines into `.debug_line`, with relocations. Unless the program has its own
 * `.debug_info`, this adds the compile unit through which tools find the table. */
void lw_dwarf_add_lines(lw_program *program);

#endif
