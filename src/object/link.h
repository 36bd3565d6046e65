/* From sections to one image that a device can load. */
#ifndef LW_OBJECT_LINK_H
#define LW_OBJECT_LINK_H

#include "object/program.h"

/* Gives each loaded section its address and sets `image_size`; a linked program stays as it is.
 * Fails if something refers to a symbol that is not defined. */
lw_status lw_program_link(lw_program *program, lw_report *report);

/* Fills `image_size` zeroed bytes with the linked program, relocated to run at `base`. */
void lw_program_place(const lw_program *program, uint64_t base, uint8_t *image);

#endif
