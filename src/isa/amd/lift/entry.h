/* The state that a launch gives each wave; see lw_isa_meaning. */
#ifndef LW_ISA_AMD_LIFT_ENTRY_H
#define LW_ISA_AMD_LIFT_ENTRY_H

#include "isa/meaning.h"

void lw_amd_describe(const lw_dispatch *dispatch, uint8_t packet[LW_PACKET_BYTES]);
lw_core lw_amd_core(const lw_dispatch *dispatch);
void lw_amd_lift_entry(lw_builder *ir, const lw_dispatch *dispatch);

#endif
