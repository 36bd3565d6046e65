/* Naming a place in a program, for messages. Strings belong to the program or to `arena`. */
#ifndef LW_OBJECT_PLACES_H
#define LW_OBJECT_PLACES_H

#include "object/program.h"

enum { LW_LARGEST_SOURCE = 1 << 28 };

/* The row of the line table that covers an offset; zeros if there is none. */
lw_line lw_section_line_at(const lw_section *section, uint64_t offset);

/* The file, line and text of a row of the line table. */
lw_place lw_program_line_place(const lw_program *program, lw_line line, lw_arena *arena);

/* For an address in the linked image: its function and offset, and its source line if known. */
lw_place lw_program_code_place(const lw_program *program, uint64_t address, lw_arena *arena);

#endif
