/* Where a memory instruction points, whichever memory it is for. */
#ifndef LW_ISA_AMD_LIFT_ADDRESS_H
#define LW_ISA_AMD_LIFT_ADDRESS_H

#include "isa/amd/lift/lift.h"

typedef struct lw_amd_place {
    lw_address address;
    /* Only through a buffer descriptor: how many bytes from there on are in range. */
    lw_value room;
} lw_amd_place;

lw_amd_place lw_amd_locate(lw_amd_lifter *l);

/* Some bytes from that place on, for the lanes where all of them are in range. */
lw_address lw_amd_reach(lw_amd_lifter *l, const lw_amd_place *place, unsigned first,
                        unsigned bytes);

/* The first or the second address of a ds_*_2addr instruction, whose offsets count `stride`
 * elements. */
lw_address lw_amd_either_address(lw_amd_lifter *l, unsigned which, unsigned stride);

/* The LDS address that M0 holds. */
static inline lw_value lw_amd_m0_address(lw_amd_lifter *l) {
    return lw_amd_op_by(l, LW_AND, lw_amd_read_register(l, LW_AMD_M0, 1), 0xffff);
}

/* Which half of a register a d16 instruction uses, as its rule's parameter. */
enum { LW_AMD_WHOLE, LW_AMD_D16_LOW, LW_AMD_D16_HIGH };

/* What a store takes from its registers, and what a load leaves in them. */
lw_value lw_amd_stored_data(lw_amd_lifter *l);
lw_value lw_amd_loaded_data(lw_amd_lifter *l, lw_value data);

#endif
