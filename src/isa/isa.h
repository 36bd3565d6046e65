/* An instruction set, as everything outside its own folder sees it. */
#ifndef LW_ISA_ISA_H
#define LW_ISA_ISA_H

#include "object/program.h"

typedef struct lw_isa {
    const char *name;
    const lw_chip *chips;
    size_t chip_count;
    uint32_t default_wave_size;
    bool one_wave_size;
    bool uses_container; /* object/container.h, in place of a format of the vendor's */

    const struct lw_isa_syntax *syntax;         /* isa/syntax.h: one instruction as text */
    const struct lw_isa_directives *directives; /* isa/directives.h: kernels as text */
    const struct lw_isa_meaning *meaning;       /* isa/meaning.h: running it */
    const struct lw_isa_addresses *addresses;   /* isa/addresses.h: for listings */
    const struct lw_isa_manual *manual;         /* isa/manual.h: for `explain` */
} lw_isa;

/* The instruction sets in turn; NULL after the last. */
const lw_isa *lw_isa_at(size_t index);

/* Finds a chip by name. If there is none, `why` gets a sentence, and the status says whether the
 * name is unknown (LW_USAGE_ERROR) or a real chip that is not supported (LW_UNSUPPORTED). */
lw_status lw_find_chip(lw_span name, const lw_chip **chip, lw_bytes *why);

/* Fails if the program asks for a wave size that its chip lacks. */
lw_status lw_check_wave_size(const lw_program *program, lw_report *report);

#endif
