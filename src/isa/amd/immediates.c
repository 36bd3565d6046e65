/* Operands that stand for a number in the instruction: counters, hardware registers, messages. */
#include "isa/amd/text.h"

/* `name(value)`, for some bits of the 16. */
typedef struct part {
    const char *name;
    uint8_t first, width;
} part;

static const part wait_counters[] = {{"vmcnt", 10, 6}, {"expcnt", 0, 3}, {"lgkmcnt", 4, 6}, {0}};

static const part dependency_counters[] = {{"depctr_hold_cnt", 7, 1}, {"depctr_sa_sdst", 0, 1},
                                           {"depctr_va_vdst", 12, 4}, {"depctr_va_sdst", 9, 3},
                                           {"depctr_va_ssrc", 8, 1},  {"depctr_va_vcc", 1, 1},
                                           {"depctr_vm_vsrc", 2, 3},  {0}};

static const part delay_parts[] = {{"instid0", 0, 4}, {"instskip", 4, 3}, {"instid1", 7, 4}, {0}};

static const part hwreg_parts[] = {{"id", 0, 6}, {"offset", 6, 5}, {"size", 11, 5}, {0}};

static const char *const delay_causes[] = {"NO_DEP",        "VALU_DEP_1",    "VALU_DEP_2",
                                           "VALU_DEP_3",    "VALU_DEP_4",    "TRANS32_DEP_1",
                                           "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1",
                                           "SALU_CYCLE_1",  "SALU_CYCLE_2",  "SALU_CYCLE_3"};

static const char *const delay_skips[] = {"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"};

static const char *const hardware_registers[64] = {
    [1] = "HW_REG_MODE",
    [2] = "HW_REG_STATUS",
    [3] = "HW_REG_TRAPSTS",
    [5] = "HW_REG_GPR_ALLOC",
    [6] = "HW_REG_LDS_ALLOC",
    [7] = "HW_REG_IB_STS",
    [15] = "HW_REG_SH_MEM_BASES",
    [18] = "HW_REG_PERF_SNAPSHOT_PC_LO",
    [19] = "HW_REG_PERF_SNAPSHOT_PC_HI",
    [20] = "HW_REG_FLAT_SCR_LO",
    [21] = "HW_REG_FLAT_SCR_HI",
    [23] = "HW_REG_HW_ID1",
    [24] = "HW_REG_HW_ID2",
    [27] = "HW_REG_PERF_SNAPSHOT_DATA",
    [29] = "HW_REG_SHADER_CYCLES",
};

static const char *const messages[256] = {
    [1] = "MSG_INTERRUPT",      [2] = "MSG_HS_TESSFACTOR",       [3] = "MSG_DEALLOC_VGPRS",
    [5] = "MSG_STALL_WAVE_GEN", [6] = "MSG_HALT_WAVES",          [9] = "MSG_GS_ALLOC_REQ",
    [15] = "MSG_SYSMSG",        [128] = "MSG_RTN_GET_DOORBELL",  [129] = "MSG_RTN_GET_DDID",
    [130] = "MSG_RTN_GET_TMA",  [131] = "MSG_RTN_GET_REALTIME",  [132] = "MSG_RTN_SAVE_WAVE",
    [133] = "MSG_RTN_GET_TBA",  [134] = "MSG_RTN_GET_TBA_TO_PC",
};

/* The one message that has operations. It is printed as a number. */
enum { SYSTEM_MESSAGE = 15 };
static const char *const system_operations[8] = {
    [1] = "SYSMSG_OP_ECC_ERR_INTERRUPT", [2] = "SYSMSG_OP_REG_RD", [4] = "SYSMSG_OP_TTRACE_PC"};

static const char *const versions[] = {[0] = "UC_VERSION_GFX7",
                                       [4] = "UC_VERSION_GFX10",
                                       [6] = "UC_VERSION_GFX11",
                                       [9] = "UC_VERSION_GFX12"};

enum { FIRST_VERSION_BIT = 13 };
static const char *const version_bits[] = {"UC_VERSION_W64_BIT", "UC_VERSION_W32_BIT",
                                           "UC_VERSION_MDP_BIT"};

static const char *const export_targets[] = {
    "mrt0",           "mrt1",        "mrt2",        "mrt3",
    "mrt4",           "mrt5",        "mrt6",        "mrt7",
    "mrtz",           [12] = "pos0", "pos1",        "pos2",
    "pos3",           "pos4",        [20] = "prim", "dual_src_blend0",
    "dual_src_blend1"};

static const char channels[] = "xyzw";

static uint32_t largest(const part *of) {
    return (1U << of->width) - 1;
}

static uint32_t get_part(uint32_t value, const part *which) {
    return value >> which->first & largest(which);
}

static int64_t with_part(int64_t value, const part *which, int64_t contents) {
    return (value & ~((int64_t)largest(which) << which->first)) | contents << which->first;
}

static uint32_t all_bits(const part *parts) {
    uint32_t bits = 0;
    for (; parts->name; parts++)
        bits |= largest(parts) << parts->first;
    return bits;
}

bool lw_amd_is_export_target(unsigned target) {
    return target < LW_COUNT(export_targets) && export_targets[target];
}

/* A counter at its largest waits for nothing, and is left out unless all are. */
static char *put_counters(char *out, const part *counters, uint32_t value) {
    uint32_t idle = all_bits(counters);
    if (value & ~idle)
        return lw_amd_put_hex(out, value);
    for (const part *next = counters; next->name; next++) {
        if (value != idle && get_part(value, next) == largest(next))
            continue;
        out = lw_amd_put(lw_amd_put(out, next->name), "(");
        out = lw_amd_put(lw_amd_put_decimal(out, (int32_t)get_part(value, next)), ") ");
    }
    return out - 1;
}

static const char *const *delay_names(const part *of, size_t *count) {
    bool skips = of == &delay_parts[1];
    *count = skips ? LW_COUNT(delay_skips) : LW_COUNT(delay_causes);
    return skips ? delay_skips : delay_causes;
}

static char *put_delay(char *start, uint32_t value) {
    char *out = start;
    for (const part *next = delay_parts; next->name; next++) {
        size_t count;
        const char *const *names = delay_names(next, &count);
        uint32_t index = get_part(value, next);
        if (index >= count || value & ~all_bits(delay_parts))
            return lw_amd_put_hex(start, value);
        if (!index)
            continue;
        out = lw_amd_put(out == start ? out : lw_amd_put(out, " | "), next->name);
        out = lw_amd_put(lw_amd_put(lw_amd_put(out, "("), names[index]), ")");
    }
    return value ? out : lw_amd_put(out, "0");
}

static char *put_name(char *out, const char *name, uint32_t number) {
    return name ? lw_amd_put(out, name) : lw_amd_put_decimal(out, (int32_t)number);
}

static char *put_hwreg(char *out, uint32_t value) {
    uint32_t id = get_part(value, &hwreg_parts[0]);
    int32_t offset = (int32_t)get_part(value, &hwreg_parts[1]);
    int32_t size = (int32_t)get_part(value, &hwreg_parts[2]) + 1;
    out = put_name(lw_amd_put(out, "hwreg("), hardware_registers[id], id);
    if (offset || size != 32) {
        out = lw_amd_put_decimal(lw_amd_put(out, ", "), offset);
        out = lw_amd_put_decimal(lw_amd_put(out, ", "), size);
    }
    return lw_amd_put(out, ")");
}

static char *put_message(char *out, uint32_t value) {
    if (value >= LW_COUNT(messages))
        return lw_amd_put_decimal(out, (int32_t)value);
    const char *name = value == SYSTEM_MESSAGE ? NULL : messages[value];
    out = put_name(lw_amd_put(out, "sendmsg("), name, value);
    return lw_amd_put(out, name ? ")" : ", 0, 0)");
}

static char *put_version(char *out, uint32_t value) {
    uint32_t bits = value >> FIRST_VERSION_BIT;
    uint32_t version = lw_bit_field(value, 0, FIRST_VERSION_BIT);
    if (version > UINT8_MAX)
        return lw_amd_put_hex(out, value);
    for (int i = 1; i < __builtin_popcount(bits); i++)
        *out++ = '(';
    out = put_name(out, version < LW_COUNT(versions) ? versions[version] : NULL, version);
    for (; bits; bits &= bits - 1) {
        out = lw_amd_put(lw_amd_put(out, "|"), version_bits[lw_first_bit(bits)]);
        if (bits & (bits - 1))
            *out++ = ')';
    }
    return out;
}

char *lw_amd_put_immediate(char *out, lw_amd_notation notation, uint32_t value) {
    switch (notation) {
    case LW_AMD_AS_NUMBER:
        return value <= 64 ? lw_amd_put_decimal(out, (int32_t)value) : lw_amd_put_hex(out, value);
    case LW_AMD_AS_OPTIONAL:
    case LW_AMD_AS_BRANCH: return lw_amd_put_decimal(out, (int32_t)value);
    case LW_AMD_AS_WAITCNT: return put_counters(out, wait_counters, value);
    case LW_AMD_AS_DEPCTR: return put_counters(out, dependency_counters, value);
    case LW_AMD_AS_DELAY: return put_delay(out, value);
    case LW_AMD_AS_HWREG: return put_hwreg(out, value);
    case LW_AMD_AS_MESSAGE: return put_message(out, value);
    case LW_AMD_AS_VERSION: return put_version(out, value);
    case LW_AMD_AS_TARGET: return lw_amd_put(out, export_targets[value]);
    case LW_AMD_AS_ATTRIBUTE:
        out = lw_amd_put_decimal(lw_amd_put(out, "attr"), (int32_t)value / 4);
        return lw_amd_put_bytes(out, (char[]){'.', channels[value % 4]}, 2);
    default: return lw_amd_put_hex(out, value);
    }
}

static bool is_next_a_call(const lw_amd_parser *parser) {
    lw_span rest = parser->text;
    return !lw_span_empty(lw_scan_name(&rest)) && lw_scan_peek(&rest) == '(';
}

static const part *parse_part_name(lw_amd_parser *parser, const part *parts) {
    const char *names[8];
    size_t count = 0;
    for (; parts[count].name; count++)
        names[count] = parts[count].name;
    int64_t index;
    return lw_amd_parse_name(parser, "the name of a field", names, count, &index) ? &parts[index]
                                                                                  : NULL;
}

/* `vmcnt_sat(100)` waits for as large a count as there is. */
static const part *scan_saturating(lw_amd_parser *parser) {
    static const char *const names[] = {"vmcnt_sat", "expcnt_sat", "lgkmcnt_sat"};
    lw_span rest = parser->text;
    int index = lw_amd_find_name(lw_scan_name(&rest), names, LW_COUNT(names));
    if (index < 0)
        return NULL;
    parser->text = rest;
    return &wait_counters[index];
}

static bool parse_counters(lw_amd_parser *parser, const part *counters, int64_t *out) {
    uint32_t seen = 0;
    *out = all_bits(counters);
    do {
        const char *start = parser->text.start;
        lw_span rest = parser->text;
        lw_span name = lw_scan_name(&rest);
        if (counters == wait_counters && lw_span_is(name, "vscnt"))
            return lw_amd_fail_fix(parser, name, "write `s_waitcnt_vscnt null, N`",
                                   "stores are waited for by an instruction of their own");
        const part *saturating = counters == wait_counters ? scan_saturating(parser) : NULL;
        const part *next = saturating ? saturating : parse_part_name(parser, counters);
        int64_t count;
        if (!next || !lw_amd_expect(parser, '(') ||
            !lw_amd_parse_integer(parser, next->name, saturating ? INT64_MIN : 0,
                                  saturating ? INT64_MAX : largest(next), &count) ||
            !lw_amd_expect(parser, ')'))
            return false;
        if (counters != wait_counters && get_part(seen, next))
            return lw_amd_fail(parser, lw_span_trim((lw_span){start, parser->text.start}),
                               "%s is given twice", next->name);
        seen |= 1U << next->first;
        *out = with_part(*out, next, (int64_t)LW_MIN((uint64_t)count, largest(next)));
    } while (lw_scan_char(&parser->text, '&') || lw_scan_char(&parser->text, ',') ||
             lw_scan_peek(&parser->text));
    return true;
}

static bool parse_delay(lw_amd_parser *parser, int64_t *out) {
    do {
        const part *next = parse_part_name(parser, delay_parts);
        if (!next || !lw_amd_expect(parser, '('))
            return false;
        size_t count;
        const char *const *names = delay_names(next, &count);
        int64_t index;
        if (!lw_amd_parse_name(parser, names == delay_skips ? "a distance" : "a kind of dependency",
                               names, count, &index) ||
            !lw_amd_expect(parser, ')'))
            return false;
        *out |= index << next->first;
    } while (lw_scan_char(&parser->text, '|'));
    return true;
}

/* A name from the table, which all start with `prefix`, or an index into it. */
static bool parse_id(lw_amd_parser *parser, const char *what, const char *prefix,
                     const char *const *names, size_t count, int64_t *out) {
    lw_scan_blanks(&parser->text);
    if (lw_span_starts_with(parser->text, prefix))
        return lw_amd_parse_name(parser, what, names, count, out);
    return lw_amd_parse_integer(parser, what, 0, (int64_t)count - 1, out);
}

static bool parse_hwreg_part(lw_amd_parser *parser, const part *which, int64_t *out) {
    int64_t value;
    int64_t least = which == &hwreg_parts[2]; /* a size is stored less 1 */
    if (which == &hwreg_parts[0]
            ? !parse_id(parser, "a hardware register", "HW_REG_", hardware_registers,
                        LW_COUNT(hardware_registers), &value)
            : !lw_amd_parse_integer(parser, which->name, least, least + largest(which), &value))
        return false;
    *out = with_part(*out, which, value - least);
    return true;
}

static bool parse_hwreg(lw_amd_parser *parser, bool by_name, int64_t *out) {
    *out = with_part(0, &hwreg_parts[2], 31);
    if (by_name) {
        do {
            const part *next = parse_part_name(parser, hwreg_parts);
            if (!next || !lw_amd_expect(parser, ':') || !parse_hwreg_part(parser, next, out))
                return false;
        } while (lw_scan_char(&parser->text, ','));
        return lw_amd_expect(parser, '}');
    }
    if (!parse_hwreg_part(parser, &hwreg_parts[0], out))
        return false;
    if (lw_scan_char(&parser->text, ',') &&
        !(parse_hwreg_part(parser, &hwreg_parts[1], out) && lw_amd_expect(parser, ',') &&
          parse_hwreg_part(parser, &hwreg_parts[2], out)))
        return false;
    return lw_amd_expect(parser, ')');
}

static bool parse_message(lw_amd_parser *parser, int64_t *out) {
    bool named = lw_scan_peek(&parser->text) && lw_span_starts_with(parser->text, "MSG_");
    if (!parse_id(parser, "a message", "MSG_", messages, LW_COUNT(messages), out))
        return false;
    int64_t operation = 0;
    int64_t stream = 0;
    bool needs_operation = named && *out == SYSTEM_MESSAGE;
    if (needs_operation && lw_scan_peek(&parser->text) != ',')
        return lw_amd_expected(parser, "`,` and an operation");
    if ((!named || needs_operation) && lw_scan_char(&parser->text, ',') &&
        (!parse_id(parser, "an operation", "SYSMSG_", system_operations,
                   LW_COUNT(system_operations), &operation) ||
         (!named && lw_scan_char(&parser->text, ',') &&
          !lw_amd_parse_integer(parser, "a stream", 0, 3, &stream))))
        return false;
    *out |= operation << 4 | stream << 8;
    return lw_amd_expect(parser, ')');
}

/* Names and numbers joined by `|`, where brackets make no difference. */
static bool parse_version(lw_amd_parser *parser, int64_t *out) {
    size_t open = 0;
    do {
        while (lw_scan_char(&parser->text, '('))
            open++;
        lw_span rest = parser->text;
        lw_span name = lw_scan_name(&rest);
        int version = lw_amd_find_name(name, versions, LW_COUNT(versions));
        int bit = lw_amd_find_name(name, version_bits, LW_COUNT(version_bits));
        lw_expression number = {.integer = bit < 0 ? version : 1 << (FIRST_VERSION_BIT + bit)};
        if (number.integer >= 0)
            parser->text = rest;
        else if (!lw_amd_parse_number(parser, true, &number))
            return false;
        if (number.kind != LW_INTEGER)
            return lw_amd_fail(parser, number.text, "expected a version, such as UC_VERSION_GFX11");
        *out |= number.integer;
        while (open && lw_scan_char(&parser->text, ')'))
            open--;
    } while (lw_scan_char(&parser->text, '|'));
    return !open || lw_amd_expect(parser, ')');
}

static bool parse_attribute(lw_amd_parser *parser, int64_t *out) {
    lw_span name = lw_amd_scan_word(parser);
    size_t length = lw_span_length(name);
    const char *channel =
        length >= 7 && name.end[-2] == '.' ? strchr(channels, name.end[-1]) : NULL;
    bool valid = channel && length <= 8 && lw_span_starts_with(name, "attr");
    for (size_t i = 4; valid && i < length - 2; i++) {
        valid = lw_is_digit(name.start[i]);
        *out = *out * 10 + (name.start[i] - '0');
    }
    if (!valid)
        return lw_amd_fail(parser, name, "expected an attribute and a channel, such as attr0.x");
    *out = *out * 4 + (channel - channels);
    return true;
}

static bool parse_symbolic(lw_amd_parser *parser, lw_amd_notation notation, lw_expression *out) {
    int64_t *value = &out->integer;
    if (notation == LW_AMD_AS_WAITCNT && is_next_a_call(parser))
        return parse_counters(parser, wait_counters, value);
    if (notation == LW_AMD_AS_DEPCTR && is_next_a_call(parser))
        return parse_counters(parser, dependency_counters, value);
    if (notation == LW_AMD_AS_DELAY && is_next_a_call(parser))
        return parse_delay(parser, value);
    if (notation == LW_AMD_AS_HWREG && lw_amd_scan_call(parser, "hwreg"))
        return parse_hwreg(parser, false, value);
    if (notation == LW_AMD_AS_HWREG && lw_scan_char(&parser->text, '{'))
        return parse_hwreg(parser, true, value);
    if (notation == LW_AMD_AS_MESSAGE && lw_amd_scan_call(parser, "sendmsg"))
        return parse_message(parser, value);
    if (notation == LW_AMD_AS_VERSION &&
        memmem(parser->text.start, lw_span_length(parser->text), "UC_VERSION_", 11))
        return parse_version(parser, value);
    if (notation == LW_AMD_AS_TARGET)
        return lw_amd_parse_name(parser, "an export target", export_targets,
                                 LW_COUNT(export_targets), value);
    if (notation == LW_AMD_AS_ATTRIBUTE)
        return parse_attribute(parser, value);

    const char *start = parser->text.start;
    lw_amd_register reg;
    lw_amd_found found = lw_amd_parse_register(parser, &reg);
    if (found == LW_AMD_FOUND)
        lw_amd_fail(parser, (lw_span){start, parser->text.start}, "expected %s, not a register",
                    notation == LW_AMD_AS_BRANCH ? "a label" : "a number");
    return found == LW_AMD_ABSENT && lw_amd_parse_number(parser, false, out);
}

bool lw_amd_parse_immediate(lw_amd_parser *parser, lw_amd_notation notation, lw_expression *out) {
    *out = (lw_expression){.kind = LW_INTEGER};
    lw_scan_blanks(&parser->text);
    return parse_symbolic(parser, notation, out);
}
