/* Ways to move data between lanes: DPP controls and ds_swizzle's patterns. */
#include "isa/amd/text.h"

/* The controls after quad_perm. Each covers `code + least` to `code + most`. */
static const struct row_control {
    const char *name;
    uint16_t code;
    uint8_t least, most;
} row_controls[] = {
    {"row_shl", 0x100, 1, 15},   {"row_shr", 0x110, 1, 15},        {"row_ror", 0x120, 1, 15},
    {"row_mirror", 0x140, 0, 0}, {"row_half_mirror", 0x141, 0, 0}, {"row_share", 0x150, 0, 15},
    {"row_xmask", 0x160, 0, 15},
};

static const char *const retired_controls[] = {"wave_shl", "wave_shr",  "wave_rol",
                                               "wave_ror", "row_bcast", "row_newbcast"};

static const struct row_control *find_row_control(unsigned control) {
    for (const struct row_control *next = row_controls;
         next < row_controls + LW_COUNT(row_controls); next++)
        if (control >= next->code + next->least && control <= next->code + next->most)
            return next;
    return NULL;
}

bool lw_amd_is_dpp_control(unsigned control) {
    return control <= UINT8_MAX || find_row_control(control);
}

static char *put_lanes(char *out, uint32_t lanes, unsigned count, unsigned width) {
    for (unsigned i = 0; i < count; i++) {
        *out++ = (char)('0' + lw_bit_field(lanes, i * width, width));
        *out++ = ',';
    }
    return out - 1;
}

static bool parse_lanes(lw_amd_parser *parser, unsigned count, unsigned width, int64_t *out) {
    *out = 0;
    for (unsigned i = 0; i < count; i++) {
        int64_t lane;
        if ((i && !lw_amd_expect(parser, ',')) ||
            !lw_amd_parse_integer(parser, "a lane", 0, count - 1, &lane))
            return false;
        *out |= lane << (i * width);
    }
    return true;
}

char *lw_amd_put_dpp_control(char *out, lw_amd_dpp dpp, uint32_t control) {
    if (dpp == LW_AMD_DPP8)
        return lw_amd_put(put_lanes(lw_amd_put(out, "dpp8:["), control, 8, 3), "]");
    const struct row_control *row = find_row_control(control);
    if (!row)
        return lw_amd_put(put_lanes(lw_amd_put(out, "quad_perm:["), control, 4, 2), "]");
    out = lw_amd_put(out, row->name);
    return row->most ? lw_amd_put_decimal(lw_amd_put(out, ":"), (int32_t)(control - row->code))
                     : out;
}

lw_amd_found lw_amd_parse_dpp_control(lw_amd_parser *parser, lw_span name, lw_amd_dpp *dpp,
                                      int64_t *out) {
    bool eight = lw_span_is(name, "dpp8");
    if (eight || lw_span_is(name, "quad_perm")) {
        *dpp = eight ? LW_AMD_DPP8 : LW_AMD_DPP16;
        bool parsed = lw_amd_expect(parser, ':') && lw_amd_expect(parser, '[') &&
                      parse_lanes(parser, eight ? 8 : 4, eight ? 3 : 2, out) &&
                      lw_amd_expect(parser, ']');
        return parsed ? LW_AMD_FOUND : LW_AMD_FAILED;
    }
    for (size_t i = 0; i < LW_COUNT(row_controls) && *name.start == 'r'; i++) {
        const struct row_control *row = &row_controls[i];
        if (!lw_span_is(name, row->name))
            continue;
        *dpp = LW_AMD_DPP16;
        *out = 0;
        if (row->most && !(lw_amd_expect(parser, ':') &&
                           lw_amd_parse_integer(parser, row->name, row->least, row->most, out)))
            return LW_AMD_FAILED;
        *out += row->code;
        return LW_AMD_FOUND;
    }
    if (lw_amd_find_name(name, retired_controls, LW_COUNT(retired_controls)) < 0)
        return LW_AMD_ABSENT;
    lw_amd_fail_fix(parser, name, "cross rows with v_permlanex16_b32 or ds_swizzle_b32",
                    "%s has no `%.*s`", parser->host->target.chip->name, LW_SPAN_ARGS(name));
    return LW_AMD_FAILED;
}

enum { QUAD_PERM, BITMASK_PERM, BROADCAST, SWAP, REVERSE, FFT, ROTATE };
static const char *const swizzle_modes[] = {"QUAD_PERM", "BITMASK_PERM", "BROADCAST", "SWAP",
                                            "REVERSE",   "FFT",          "ROTATE"};

enum { QUAD_MODE = 0x8000, ROTATE_MODE = 0xc000, FFT_MODE = 0xe000, ALL_LANES = 31 };

/* A lane reads from lane `((own & keep) | set) ^ flip`. */
static uint32_t bit_pattern(uint32_t keep, uint32_t set, uint32_t flip) {
    return keep | set << 5 | flip << 10;
}

/* How BITMASK_PERM writes what happens to one bit of the lane's number. */
static const struct {
    char letter;
    uint8_t keep, set, flip;
} bit_letters[] = {{'0', 0, 0, 0}, {'1', 0, 1, 0}, {'p', 1, 0, 0}, {'i', 1, 0, 1}};

static uint32_t letter_pattern(size_t letter, unsigned bit) {
    return bit_pattern(bit_letters[letter].keep, bit_letters[letter].set, bit_letters[letter].flip)
           << bit;
}

static bool is_power_of_two(uint32_t value) {
    return __builtin_popcount(value) == 1;
}

static char *put_mode(char *out, unsigned mode) {
    return lw_amd_put(lw_amd_put(lw_amd_put(out, "swizzle("), swizzle_modes[mode]), ",");
}

static char *put_with_one(char *out, unsigned mode, uint32_t argument) {
    return lw_amd_put(lw_amd_put_decimal(put_mode(out, mode), (int32_t)argument), ")");
}

static char *put_with_two(char *out, unsigned mode, uint32_t first, uint32_t second) {
    out = lw_amd_put(lw_amd_put_decimal(put_mode(out, mode), (int32_t)first), ",");
    return lw_amd_put(lw_amd_put_decimal(out, (int32_t)second), ")");
}

static char *put_bit_pattern(char *start, uint32_t pattern) {
    uint32_t keep = lw_bit_field(pattern, 0, 5);
    uint32_t set = lw_bit_field(pattern, 5, 5);
    uint32_t flip = lw_bit_field(pattern, 10, 5);
    uint32_t group = 32 - keep;
    if (keep == ALL_LANES && !set && is_power_of_two(flip))
        return put_with_one(start, SWAP, flip);
    if (keep == ALL_LANES && !set && flip && is_power_of_two(flip + 1))
        return put_with_one(start, REVERSE, flip + 1);
    if (group > 1 && is_power_of_two(group) && set < group && !flip)
        return put_with_two(start, BROADCAST, group, set);
    char *out = lw_amd_put(put_mode(start, BITMASK_PERM), "\"");
    for (unsigned bit = 5; bit--;) {
        size_t letter = 0;
        while (letter_pattern(letter, bit) != (pattern & bit_pattern(1, 1, 1) << bit))
            if (++letter == LW_COUNT(bit_letters))
                return lw_amd_put_decimal(start, (int32_t)pattern);
        *out++ = bit_letters[letter].letter;
    }
    return lw_amd_put(out, "\")");
}

char *lw_amd_put_swizzle(char *out, uint32_t pattern) {
    if (pattern < QUAD_MODE)
        return put_bit_pattern(out, pattern);
    if ((pattern & ~0xffU) == QUAD_MODE)
        return lw_amd_put(put_lanes(put_mode(out, QUAD_PERM), pattern, 4, 2), ")");
    if ((pattern & ~0x1fU) == FFT_MODE)
        return put_with_one(out, FFT, pattern & ALL_LANES);
    if ((pattern & ~0x7e0U) == ROTATE_MODE)
        return put_with_two(out, ROTATE, lw_bit_field(pattern, 10, 1), lw_bit_field(pattern, 5, 5));
    return lw_amd_put_decimal(out, (int32_t)pattern);
}

static bool parse_group(lw_amd_parser *parser, int64_t least, int64_t most, uint32_t *out) {
    lw_scan_blanks(&parser->text);
    const char *start = parser->text.start;
    int64_t size;
    if (!lw_amd_parse_integer(parser, "a group's size", least, most, &size))
        return false;
    *out = (uint32_t)size;
    return is_power_of_two(*out) || lw_amd_fail(parser, (lw_span){start, parser->text.start},
                                                "a group's size must be a power of two");
}

static bool parse_bit_letters(lw_amd_parser *parser, int64_t *out) {
    lw_span *text = &parser->text;
    if (!lw_amd_expect(parser, '"'))
        return false;
    for (unsigned bit = 5; bit--; text->start++) {
        size_t letter = 0;
        while (lw_span_empty(*text) || bit_letters[letter].letter != *text->start)
            if (++letter == LW_COUNT(bit_letters))
                return lw_amd_expected(parser, "five of the letters 0, 1, p and i");
        *out |= letter_pattern(letter, bit);
    }
    return lw_amd_expect(parser, '"');
}

static bool parse_swizzle_arguments(lw_amd_parser *parser, int64_t mode, int64_t *out) {
    uint32_t group = 0;
    int64_t first = 0;
    int64_t second = 0;
    bool parsed;
    switch (mode) {
    case QUAD_PERM:
        parsed = parse_lanes(parser, 4, 2, &first);
        *out = QUAD_MODE | first;
        return parsed;
    case BITMASK_PERM: return parse_bit_letters(parser, out);
    case BROADCAST:
        parsed = parse_group(parser, 2, 32, &group) && lw_amd_expect(parser, ',') &&
                 lw_amd_parse_integer(parser, "a lane", 0, group - 1, &first);
        *out = bit_pattern(32 - group, (uint32_t)first, 0);
        return parsed;
    case SWAP:
        parsed = parse_group(parser, 1, 16, &group);
        *out = bit_pattern(ALL_LANES, 0, group);
        return parsed;
    case REVERSE:
        parsed = parse_group(parser, 2, 32, &group);
        *out = bit_pattern(ALL_LANES, 0, group - 1);
        return parsed;
    case FFT:
        parsed = lw_amd_parse_integer(parser, "a mask", 0, ALL_LANES, &first);
        *out = FFT_MODE | first;
        return parsed;
    default:
        parsed = lw_amd_parse_integer(parser, "a direction", 0, 1, &first) &&
                 lw_amd_expect(parser, ',') &&
                 lw_amd_parse_integer(parser, "a distance", 0, ALL_LANES, &second);
        *out = ROTATE_MODE | first << 10 | second << 5;
        return parsed;
    }
}

bool lw_amd_parse_swizzle(lw_amd_parser *parser, int64_t *out) {
    int64_t mode;
    *out = 0;
    return lw_amd_parse_name(parser, "a kind of swizzle", swizzle_modes, LW_COUNT(swizzle_modes),
                             &mode) &&
           lw_amd_expect(parser, ',') && parse_swizzle_arguments(parser, mode, out) &&
           lw_amd_expect(parser, ')');
}
