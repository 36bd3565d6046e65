/* AMD's directives, and the descriptor that most of them fill. */
#ifndef LW_ISA_AMD_KERNEL_H
#define LW_ISA_AMD_KERNEL_H

#include "isa/amd/instruction.h"
#include "isa/directives.h"

extern const lw_isa_directives lw_amd_directives;

/* The 11 of gfx1100. */
static inline uint32_t lw_amd_major_version(const lw_chip *chip) {
    return chip->generation == LW_AMD_RDNA2 ? 10 : chip->generation == LW_AMD_RDNA4 ? 12 : 11;
}

/* `.amdhsa_kernel`, up to its end. */
bool lw_amd_parse_descriptor(lw_directive_host *host, lw_span *text);

bool lw_amd_print_descriptor(lw_target target, const lw_kernel *kernel, const uint8_t *bytes,
                             lw_bytes *out);

/* The descriptor of a short-form kernel. */
void lw_amd_print_short_descriptor(const lw_kernel *kernel, lw_bytes *out);

/* Where a short-form kernel finds `group_x`; y and z follow. In wave32, gfx1100 needs 16 SGPRs
 * initialised, so the three come last among them. */
enum { LW_AMD_FIRST_GROUP_ID = 13 };

#endif
