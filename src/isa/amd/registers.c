/* The names of registers. */
#include "base/bytes.h"
#include "isa/amd/text.h"

/* The first name that fits is the one printed. A count of 0 fits any width. */
static const struct special {
    const char *name;
    uint8_t code, count;
} specials[] = {
    {"vcc_lo", LW_AMD_VCC_LO, 1},
    {"exec_lo", LW_AMD_EXEC_LO, 1},
    {"null", LW_AMD_NULL, 0},
    {"vcc", LW_AMD_VCC_LO, 2},
    {"exec", LW_AMD_EXEC_LO, 2},
    {"m0", LW_AMD_M0, 1},
    {"vcc_hi", LW_AMD_VCC_HI, 1},
    {"exec_hi", LW_AMD_EXEC_HI, 1},
    {"src_scc", LW_AMD_SCC, 0},
    {"src_shared_base", LW_AMD_SHARED_BASE, 0},
    {"src_shared_limit", LW_AMD_SHARED_LIMIT, 0},
    {"src_private_base", LW_AMD_PRIVATE_BASE, 0},
    {"src_private_limit", LW_AMD_PRIVATE_LIMIT, 0},
    {"scc", LW_AMD_SCC, 0},
    {"shared_base", LW_AMD_SHARED_BASE, 0},
    {"shared_limit", LW_AMD_SHARED_LIMIT, 0},
    {"private_base", LW_AMD_PRIVATE_BASE, 0},
    {"private_limit", LW_AMD_PRIVATE_LIMIT, 0},
};

/* Other chips have these, so they must not be taken for symbols. */
static const char *const retired[] = {
    "vccz",
    "src_vccz",
    "execz",
    "src_execz",
    "lds_direct",
    "src_lds_direct",
    "pops_exiting_wave_id",
    "src_pops_exiting_wave_id",
    "flat_scratch",
    "flat_scratch_lo",
    "flat_scratch_hi",
    "xnack_mask",
    "xnack_mask_lo",
    "xnack_mask_hi",
    "tba",
    "tba_lo",
    "tba_hi",
    "tma",
    "tma_lo",
    "tma_hi",
};

typedef struct file {
    const char *prefix;
    uint8_t length;
    uint16_t first, size;
} file;

static const file vectors = {"v", 1, LW_AMD_VGPR0, 256};
static const file scalars = {"s", 1, 0, LW_AMD_SGPRS};
static const file traps = {"ttmp", 4, LW_AMD_TTMP0, 16};

static char *put_numbered(char *out, const file *in, unsigned code, unsigned count) {
    int32_t index = (int32_t)(code - in->first);
    out = in->length == 1 ? lw_amd_put_bytes(out, in->prefix, 1) : lw_amd_put(out, in->prefix);
    if (count <= 1)
        return lw_amd_put_decimal(out, index);
    out = lw_amd_put_decimal(lw_amd_put(out, "["), index);
    out = lw_amd_put_decimal(lw_amd_put(out, ":"), index + (int32_t)count - 1);
    return lw_amd_put(out, "]");
}

char *lw_amd_put_register(char *out, unsigned code, unsigned count) {
    if (code >= LW_AMD_VGPR0)
        return put_numbered(out, &vectors, code, count);
    if (code >= LW_AMD_TTMP0 && code < LW_AMD_NULL)
        return put_numbered(out, &traps, code, count);
    for (size_t i = 0; code >= LW_AMD_SGPRS && i < LW_COUNT(specials); i++)
        if (specials[i].code == code && (!specials[i].count || specials[i].count == count))
            return lw_amd_put(out, specials[i].name);
    return put_numbered(out, &scalars, code, count);
}

void lw_amd_print_register(lw_target target, lw_register reg, lw_bytes *out) {
    (void)target;
    char text[32];
    char *end = lw_amd_put_register(text, reg.index + (reg.vector ? LW_AMD_VGPR0 : 0U), reg.count);
    if (reg.half)
        end = lw_amd_put(end, reg.half == 1 ? ".l" : ".h");
    lw_bytes_append(out, text, (size_t)(end - text));
}

static lw_amd_found place(lw_amd_parser *parser, const char *start, const file *in, int64_t first,
                          int64_t last, lw_amd_register *out) {
    lw_span text = {start, parser->text.start};
    if (last >= in->size)
        lw_amd_fail(parser, text, "`%.*s` is past the last register, %s%d", LW_SPAN_ARGS(text),
                    in->prefix, in->size - 1);
    else if (last < first)
        lw_amd_fail(parser, text, "a range of registers goes from the lowest to the highest");
    else if (last - first >= 32)
        lw_amd_fail(parser, text, "no operand has more than 32 registers");
    else {
        out->code = (uint16_t)(in->first + first);
        out->count = (uint8_t)(last - first + 1);
        return LW_AMD_FOUND;
    }
    return LW_AMD_FAILED;
}

static void scan_half(lw_span *text, lw_amd_register *out) {
    if (lw_span_length(*text) >= 2 && text->start[0] == '.' &&
        (text->start[1] == 'l' || text->start[1] == 'h')) {
        out->half = text->start[1] == 'l' ? 1 : 2;
        text->start += 2;
    }
}

static lw_amd_found parse_range(lw_amd_parser *parser, const char *start, const file *in,
                                lw_amd_register *out) {
    int64_t first;
    if (!lw_amd_parse_integer(parser, "a register's number", 0, INT32_MAX, &first))
        return LW_AMD_FAILED;
    int64_t last = first;
    if ((lw_scan_char(&parser->text, ':') &&
         !lw_amd_parse_integer(parser, "a register's number", 0, INT32_MAX, &last)) ||
        !lw_amd_expect(parser, ']'))
        return LW_AMD_FAILED;
    scan_half(&parser->text, out);
    return place(parser, start, in, first, last, out);
}

static lw_amd_found parse_numbered(lw_amd_parser *parser, const file *in, lw_amd_register *out) {
    const char *start = parser->text.start;
    lw_span rest = {start + in->length, parser->text.end};
    int64_t index = 0;
    for (; rest.start < rest.end && lw_is_digit(*rest.start); rest.start++)
        index = LW_MIN(index * 10 + (*rest.start - '0'), INT32_MAX);
    if (rest.start == start + in->length) {
        if (!lw_scan_char(&rest, '['))
            return LW_AMD_ABSENT;
        parser->text = rest;
        return parse_range(parser, start, in, out);
    }
    scan_half(&rest, out);
    if (rest.start < rest.end && lw_continues_name(*rest.start))
        return LW_AMD_ABSENT;
    parser->text = rest;
    return place(parser, start, in, index, index, out);
}

static bool find_host_name(lw_parse_host *host, lw_span name, lw_amd_register *out) {
    lw_register named;
    if (!host->named_register(host, name, &named)) {
        /* A half of a named register. */
        lw_span suffix = {name.end - LW_MIN(2, lw_span_length(name) - 1), name.end};
        scan_half(&suffix, out);
        if (!out->half || !host->named_register(host, (lw_span){name.start, name.end - 2}, &named))
            return false;
        named.half = out->half;
    }
    unsigned code = named.index + (named.vector ? LW_AMD_VGPR0 : 0U);
    bool any_width = lw_amd_kind(code) & (LW_AMD_IS_NULL | LW_AMD_IS_APERTURE | LW_AMD_IS_SCC);
    *out = (lw_amd_register){(uint16_t)code, (uint8_t)(any_width ? 0 : named.count), named.half};
    return true;
}

/* `pair[1]` or `quad[2:3]`, once the name has been taken. */
static lw_amd_found parse_part(lw_amd_parser *parser, lw_span name, lw_amd_register *out) {
    const char *close = memchr(name.end, ']', lw_span_length(parser->text));
    lw_span whole = {name.start, close ? close + 1 : name.end + 1};
    int last = LW_MAX(out->count, 1) - 1;
    parser->text.start = whole.end;
    if (close && find_host_name(parser->host, whole, out))
        return LW_AMD_FOUND;
    lw_amd_fail(parser, whole, "`%.*s` has no such part: its registers go from [0] to [%d]",
                LW_SPAN_ARGS(name), last);
    return LW_AMD_FAILED;
}

static lw_amd_found parse_named(lw_amd_parser *parser, lw_amd_register *out) {
    lw_span rest = parser->text;
    lw_span name = lw_scan_name(&rest);
    *out = (lw_amd_register){0};
    if (lw_span_empty(name))
        return LW_AMD_ABSENT;
    for (size_t i = 0; i < LW_COUNT(specials); i++) {
        if (*specials[i].name == *name.start && lw_span_is(name, specials[i].name)) {
            *out = (lw_amd_register){specials[i].code, specials[i].count, 0};
            parser->text = rest;
            return LW_AMD_FOUND;
        }
    }
    if (find_host_name(parser->host, name, out)) {
        parser->text = rest;
        return lw_span_starts_with(rest, "[") ? parse_part(parser, name, out) : LW_AMD_FOUND;
    }
    if (lw_amd_find_name(name, retired, LW_COUNT(retired)) < 0)
        return LW_AMD_ABSENT;
    lw_amd_fail(parser, name, "%s has no register `%.*s`", parser->host->target.chip->name,
                LW_SPAN_ARGS(name));
    return LW_AMD_FAILED;
}

static lw_amd_found parse_single(lw_amd_parser *parser, lw_amd_register *out) {
    char first = lw_scan_peek(&parser->text);
    const file *in = first == 'v'                                                      ? &vectors
                     : first == 's'                                                    ? &scalars
                     : first == 't' && lw_span_starts_with(parser->text, traps.prefix) ? &traps
                                                                                       : NULL;
    out->half = 0;
    lw_amd_found found = in ? parse_numbered(parser, in, out) : LW_AMD_ABSENT;
    return found == LW_AMD_ABSENT ? parse_named(parser, out) : found;
}

/* `[s0, s1]` is `s[0:1]`. */
static bool parse_list(lw_amd_parser *parser, lw_amd_register *out) {
    out->count = 0;
    do {
        lw_scan_blanks(&parser->text);
        const char *start = parser->text.start;
        lw_amd_register next;
        lw_amd_found found = parse_single(parser, &next);
        if (found != LW_AMD_FOUND)
            return found == LW_AMD_ABSENT && lw_amd_expected(parser, "a register");
        if (!out->count)
            *out = (lw_amd_register){.code = next.code};
        bool follows =
            next.code == out->code + out->count && out->count < 32 &&
            (next.code == LW_AMD_EXEC_HI || lw_amd_kind(next.code) == lw_amd_kind(out->code));
        if (next.count > 1 || next.half || !follows)
            return lw_amd_fail(parser, (lw_span){start, parser->text.start},
                               "a list holds single registers, each the one after the last");
        out->count++;
    } while (lw_scan_char(&parser->text, ','));
    return lw_amd_expect(parser, ']');
}

lw_amd_found lw_amd_parse_register(lw_amd_parser *parser, lw_amd_register *out) {
    if (lw_scan_char(&parser->text, '['))
        return parse_list(parser, out) ? LW_AMD_FOUND : LW_AMD_FAILED;
    return parse_single(parser, out);
}

bool lw_amd_parse_host_register(lw_parse_host *host, lw_span *text, lw_register *out) {
    lw_amd_parser parser = {.host = host, .text = *text, .quiet = true};
    lw_amd_register found = {0};
    if (lw_amd_parse_register(&parser, &found) != LW_AMD_FOUND)
        return false;
    *text = parser.text;
    *out = (lw_register){.vector = found.code >= LW_AMD_VGPR0,
                         .half = found.half,
                         .index = found.code % LW_AMD_VGPR0,
                         .count = LW_MAX(found.count, 1)};
    return true;
}
