#include "isa/addresses.h"
#include "isa/amd/kernel.h"
#include "isa/amd/manual/manual.h"
#include "isa/amd/text.h"

static const lw_chip chips[] = {
    {"gfx1100", &lw_amd_isa, LW_AMD_RDNA3, 0x41},
    {"gfx1101", &lw_amd_isa, LW_AMD_RDNA3, 0x46},
    {"gfx1102", &lw_amd_isa, LW_AMD_RDNA3, 0x47},
    {"gfx1103", &lw_amd_isa, LW_AMD_RDNA3, 0x44},
    {"gfx11-generic", &lw_amd_isa, LW_AMD_RDNA3, 0x54},
};

static const lw_isa_syntax syntax = {
    .assemble = lw_amd_assemble,
    .parse_register = lw_amd_parse_host_register,
    .print_register = lw_amd_print_register,
    .disassemble = lw_amd_disassemble,
};

const lw_isa lw_amd_isa = {
    .name = "amd",
    .chips = chips,
    .chip_count = LW_COUNT(chips),
    .default_wave_size = 32,
    .syntax = &syntax,
    .meaning = &lw_amd_isa_meaning,
    .addresses = &lw_amd_addresses,
    .manual = &lw_amd_manual,
    .directives = &lw_amd_directives,
};
