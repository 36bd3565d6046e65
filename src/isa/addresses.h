/* Addresses in machine code, which a listing shows as symbols. */
#ifndef LW_ISA_ADDRESSES_H
#define LW_ISA_ADDRESSES_H

#include "isa/isa.h"

/* Instructions that add a constant distance to the program counter. Places are offsets in the code
 * that was searched. */
typedef struct lw_relative_address {
    size_t origin; /* the program counter's value */
    int64_t distance;
    size_t low, high; /* the literals with its halves; `high` is 0 if that half has none */
    int32_t excess;   /* how much more the distance is than its literals say */
} lw_relative_address;

typedef struct lw_isa_addresses {
    /* Finds the first from `*from` on, and moves that past the instruction that starts it. */
    bool (*find_relative)(lw_target target, const uint8_t *code, size_t size, size_t *from,
                          lw_relative_address *out);

    /* The size of the instructions at `code` that cannot be branches. It is quicker than
     * disassembling them. */
    size_t (*skip_straight)(lw_target target, const uint8_t *code, size_t size);

    /* What follows a symbol to ask for each lw_relocation_kind. */
    const char *const *specifiers;

    /* The directive that chooses the code object's version, with %u for it. */
    const char *version_directive;
} lw_isa_addresses;

extern const char *const lw_gnu_specifiers[];
extern const lw_isa_addresses lw_amd_addresses;

#endif
