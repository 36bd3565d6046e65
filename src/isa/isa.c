#include "isa/isa.h"

#include "base/bytes.h"
#include "base/report.h"
#include "isa/addresses.h"
#include "isa/amd/instruction.h"
#include "isa/apple/instruction.h"

static const lw_isa *const instruction_sets[] = {&lw_amd_isa, &lw_apple_isa};

/* Real targets that have no tables, each name between spaces. */
static const char unsupported[] =
    " gfx600 gfx601 gfx602 gfx700 gfx701 gfx702 gfx703 gfx704 gfx705 gfx801 gfx802 gfx803 gfx805"
    " gfx810 gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx940 gfx941 gfx942 gfx950"
    " gfx1010 gfx1011 gfx1012 gfx1013 gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"
    " gfx1150 gfx1151 gfx1152 gfx1153 gfx1200 gfx1201 gfx1250 gfx1251"
    " gfx9-generic gfx9-4-generic gfx10-1-generic gfx10-3-generic gfx12-generic g14"
    " native ";

const char *const lw_gnu_specifiers[] = {
    [LW_ABS32_LO] = "@abs32@lo",
    [LW_ABS32_HI] = "@abs32@hi",
    [LW_ABS32] = "",
    [LW_ABS64] = "",
    [LW_REL16] = "",
    [LW_REL32] = "@rel32",
    [LW_REL32_LO] = "@rel32@lo",
    [LW_REL32_HI] = "@rel32@hi",
    [LW_REL64] = "",
    [LW_GOT_REL32] = "@gotpcrel",
    [LW_GOT_REL32_LO] = "@gotpcrel32@lo",
    [LW_GOT_REL32_HI] = "@gotpcrel32@hi",
};

const lw_isa *lw_isa_at(size_t index) {
    return index < LW_COUNT(instruction_sets) ? instruction_sets[index] : NULL;
}

static bool is_real(lw_span name) {
    if (lw_span_starts_with(name, "sm_") && lw_span_length(name) > 4 && lw_is_digit(name.start[3]))
        return true;
    for (const char *at = unsupported + 1; *at; at = strchr(at, ' ') + 1)
        if (strcspn(at, " ") == lw_span_length(name) &&
            memcmp(at, name.start, lw_span_length(name)) == 0)
            return true;
    return false;
}

lw_status lw_find_chip(lw_span name, const lw_chip **chip, lw_bytes *why) {
    for (size_t i = 0; lw_isa_at(i); i++) {
        for (size_t j = 0; j < lw_isa_at(i)->chip_count; j++) {
            *chip = &lw_isa_at(i)->chips[j];
            if (lw_span_is(name, (*chip)->name))
                return LW_OK;
        }
    }
    *chip = NULL;
    bool real = is_real(name);
    lw_bytes_printf(why, real ? "target `%.*s` is not supported" : "unknown target `%.*s`",
                    LW_SPAN_ARGS(name));
    const char *separator = "; the supported targets are ";
    for (size_t i = 0; lw_isa_at(i); i++) {
        for (size_t j = 0; j < lw_isa_at(i)->chip_count; j++) {
            lw_bytes_printf(why, "%s%s", separator, lw_isa_at(i)->chips[j].name);
            separator = ", ";
        }
    }
    return real ? LW_UNSUPPORTED : LW_USAGE_ERROR;
}

lw_status lw_check_wave_size(const lw_program *program, lw_report *report) {
    const lw_chip *chip = program->target.chip;
    bool fits = program->target.wave_size == chip->isa->default_wave_size;
    for (size_t i = 0; i < program->kernels.count; i++)
        fits &= program->kernels.items[i].wave_size == chip->isa->default_wave_size;
    if (fits || !chip->isa->one_wave_size)
        return LW_OK;
    return lw_report_fail(report, LW_USAGE_ERROR, program->name, "a wave on %s always has %u lanes",
                          chip->name, chip->isa->default_wave_size);
}
