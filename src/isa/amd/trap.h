/* Entering a trap handler. Whoever owns the wave does that, once `s_trap` has stopped it. */
#ifndef LW_ISA_AMD_TRAP_H
#define LW_ISA_AMD_TRAP_H

#include "lane/ir.h"

/* STATUS.PRIV. It lies in a bit that MODE lacks, so that a handler's code is lifted apart. */
#define LW_AMD_IN_HANDLER UINT32_C(0x80000000)

/* The first words of `s_trap 0` and `s_icache_inv`. */
#define LW_AMD_S_TRAP UINT32_C(0xbf900000)
#define LW_AMD_S_ICACHE_INV UINT32_C(0xbfbc0000)

enum { LW_AMD_TRAP_ID_SHIFT = 48 }; /* in ttmp[0:1], above the pc */

/* Leaves a wave's scalar slots as the hardware and Linux's first-level handler do: ttmp[0:1] hold
 * the address of the `s_trap` and its number, ttmp12 STATUS, and ttmp[14:15] `memory`. */
void lw_amd_enter_trap(uint32_t slots[LW_SCALAR_SLOTS], unsigned lanes, uint64_t pc, uint8_t id,
                       uint64_t memory);

#endif
