/* From sections to one image that a device can load. */
#ifndef LW_OBJECT_LINK_H
#define LW_OBJECT_LINK_H

#include "object/program.h"

/* Gives each loaded section its address and sets `image_size`; a linked program stays as it is.
 * Fails if something refers to a symbol that is not defined. */
lw_status lw_program_link(lw_program *program, lw_report *report);

/* Fills `image_size` zeroed bytes with the linked program, relocated to run at `base`. */
void lw_program_place(const lw_program *program, uint64_t base, uint8_t *image);

/* The steps of linking, for writers of files that lay sections out in their own way. */

/* No image is larger, so that 32 bits reach across it. */
#define LW_LARGEST_IMAGE (UINT64_C(1) << 31)
lw_status lw_report_too_large(const lw_program *program, lw_report *report);

/* Adds a `.got` section with the addresses that are loaded from it, and points those loads there.
 */
void lw_program_add_got(lw_program *program);

/* Once sections have addresses: fails if a distance or an address cannot be had or does not fit.
 * With `imports`, a loader may still supply the addresses of undefined symbols. */
lw_status lw_program_check_references(const lw_program *program, bool imports, lw_report *report);

uint64_t lw_symbol_address(const lw_program *program, const lw_symbol *symbol, uint64_t base);

/* Applies a relocation to `bytes`, which are the section's or a copy of them. */
void lw_relocate(const lw_program *program, const lw_section *section,
                 const lw_relocation *relocation, uint64_t base, uint8_t *bytes);

static inline bool lw_relocation_is_absolute(lw_relocation_kind kind) {
    return kind <= LW_ABS64;
}

static inline bool lw_relocation_uses_got(lw_relocation_kind kind) {
    return kind >= LW_GOT_REL32;
}

static inline uint32_t lw_relocation_size(lw_relocation_kind kind) {
    return kind == LW_ABS64 || kind == LW_REL64 ? 8 : kind == LW_REL16 ? 2 : 4;
}

#endif
