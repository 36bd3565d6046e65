/* Moving values between lanes. */
#ifndef LW_ISA_AMD_LIFT_LANES_H
#define LW_ISA_AMD_LIFT_LANES_H

#include "isa/amd/lift/lift.h"

/* Fetches the first source from the lanes that DPP names, and sets `enabled`. */
lw_value lw_amd_apply_dpp(lw_amd_lifter *l, lw_value value);

/* The value in the first active lane, or in lane 0 if there is none. */
lw_value lw_amd_first_lane(lw_amd_lifter *l, lw_value value);

static inline lw_value lw_amd_lane_number(lw_amd_lifter *l) {
    return lw_ir_read(l->ir, lw_vector(LW_SLOT_LANE, 1));
}

#endif
