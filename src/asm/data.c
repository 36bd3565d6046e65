/* Directives that put numbers, strings and files into a section. */
#include <inttypes.h>

#include "asm/assembler.h"

typedef bool item_parser(lw_assembler *as, lw_span *text, int variant);

static bool each_item(lw_assembler *as, lw_span *text, item_parser *parse, int variant) {
    if (!lw_scan_peek(text))
        return true;
    do {
        lw_scan_blanks(text);
        if (!parse(as, text, variant))
            return false;
    } while (lw_scan_char(text, ','));
    return true;
}

bool lw_asm_misfit(lw_assembler *as, int64_t value, unsigned size, lw_origin_id origin) {
    return lw_asm_report(as, LW_ERROR, origin, "%" PRId64 " does not fit in %u bits", value,
                         size * 8);
}

static bool integer(lw_assembler *as, lw_span *text, int size) {
    lw_span at = *text;
    lw_term term;
    if (!lw_asm_term(as, text, &term))
        return false;
    at.end = text->start;
    if (!lw_fits(term.number, (unsigned)size)) {
        lw_asm_misfit(as, term.number, (unsigned)size, lw_asm_origin(as, at));
        return memchr(at.start, '.', lw_span_length(at)) &&
               lw_asm_fix(as, "a real number goes in `.float` or `.double`");
    }
    if (term.node && lw_asm_section(as)->type == LW_SECTION_ZEROS)
        return lw_asm_only_zeros(as);
    if (term.node)
        lw_asm_add_fixup(as, LW_FIELD_DATA, lw_asm_section(as)->bytes.size, (unsigned)size,
                         lw_asm_keep_term(as, term, at));
    return lw_asm_emit(as, &term.number, (size_t)size);
}

static bool integers(lw_assembler *as, lw_span *text, int size) {
    return each_item(as, text, integer, size);
}

static bool real(lw_assembler *as, lw_span *text, int size) {
    uint64_t bits = 0;
    return lw_asm_real(as, text, (size_t)size, &bits) && lw_asm_emit(as, &bits, (size_t)size);
}

static bool reals(lw_assembler *as, lw_span *text, int size) {
    return each_item(as, text, real, size);
}

/* Without the closing zero, strings may follow each other with no comma. */
static bool string(lw_assembler *as, lw_span *text, int zero) {
    lw_bytes bytes = {0};
    bool good = true;
    do
        good = lw_asm_string(as, text, &bytes);
    while (good && !zero && lw_scan_peek(text) == '"');
    good = good && lw_asm_emit(as, lw_bytes_text(&bytes), bytes.size + (size_t)zero);
    lw_bytes_free(&bytes);
    return good;
}

static bool strings(lw_assembler *as, lw_span *text, int zero) {
    return each_item(as, text, string, zero);
}

static bool take_guess(lw_assembler *as, lw_span *text, int64_t *out) {
    lw_span before = lw_span_trim(*text);
    lw_term term;
    return lw_asm_term(as, text, &term) &&
           lw_asm_guess(as, term, (lw_span){before.start, text->start}, out);
}

static bool leb128(lw_assembler *as, lw_span *text, int is_signed) {
    int64_t value = 0;
    if (!take_guess(as, text, &value))
        return false;
    uint8_t bytes[10];
    size_t size = 0;
    for (bool more = true; more; size++) {
        uint8_t low = (uint64_t)value & 0x7f;
        value = is_signed ? value >> 7 : (int64_t)((uint64_t)value >> 7);
        more = value != (is_signed && (low & 0x40) ? -1 : 0);
        bytes[size] = (uint8_t)(low | (more ? 0x80 : 0));
    }
    return lw_asm_emit(as, bytes, size);
}

static bool leb128s(lw_assembler *as, lw_span *text, int is_signed) {
    return each_item(as, text, leb128, is_signed);
}

bool lw_asm_fill(lw_assembler *as, uint64_t count, unsigned size, uint64_t value) {
    uint64_t total = 0;
    uint8_t *bytes = NULL;
    if (__builtin_mul_overflow(count, size, &total))
        total = UINT64_MAX;
    if (!lw_asm_grow(as, total, &bytes))
        return false;
    if (!bytes)
        return !value || !total || lw_asm_only_zeros(as);
    for (uint64_t at = 0; value && at < total; at += size)
        memcpy(bytes + at, &value, size);
    return true;
}

/* As in every GNU assembler, the value gives at most the low four bytes of each copy. */
static bool fill(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    int64_t count = 0;
    int64_t size = 1;
    int64_t value = 0;
    if (!take_guess(as, text, &count) ||
        (lw_scan_char(text, ',') && !lw_asm_constant_in(as, text, 0, 8, "a size", &size)) ||
        (lw_scan_char(text, ',') && !lw_asm_constant(as, text, &value)))
        return false;
    if (count < 0 || (size > 4 && (uint64_t)value > UINT32_MAX))
        lw_asm_report(as, LW_WARNING, lw_asm_origin(as, (lw_span){0}),
                      count < 0 ? "a negative count fills nothing"
                                : "`.fill` keeps only the low 32 bits of its value");
    return lw_asm_fill(as, (uint64_t)LW_MAX(count, 0), (unsigned)size, (uint32_t)value);
}

static bool fill_gap(lw_assembler *as, lw_span *text, int64_t size, const char *if_negative) {
    int64_t value = 0;
    if (lw_scan_char(text, ',') && !lw_asm_constant(as, text, &value))
        return false;
    return size >= 0 ? lw_asm_fill(as, (uint64_t)size, 1, (uint8_t)value)
                     : lw_asm_error(as, (lw_span){0}, "%s", if_negative);
}

static bool space(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    int64_t size = 0;
    return take_guess(as, text, &size) && fill_gap(as, text, size, "a size cannot be negative");
}

bool lw_asm_advance_to(lw_assembler *as, lw_span *text) {
    lw_span before = lw_span_trim(*text);
    lw_term target;
    if (!lw_asm_term(as, text, &target))
        return false;
    lw_span at = {before.start, text->start};
    lw_term here = {.number = (int64_t)lw_section_size(lw_asm_section(as))};
    if (lw_asm_evaluate(as, target).plus)
        here = lw_asm_symbol_term(as, lw_asm_label_here(as), at);
    int64_t size = 0;
    return lw_asm_guess(as, lw_asm_combine(as, LW_OP_SUBTRACT, target, here), at, &size) &&
           fill_gap(as, text, size, "the section is past this offset already");
}

static bool org(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    return lw_asm_advance_to(as, text);
}

static bool include_bytes(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    uint32_t file = 0;
    if (!lw_asm_load_file(as, text, &file))
        return false;
    lw_span bytes = as->files.items[file].bytes;
    int64_t size = (int64_t)lw_span_length(bytes);
    int64_t skipped = 0;
    int64_t count = size;
    if (lw_scan_char(text, ',') && lw_scan_peek(text) != ',' &&
        !lw_asm_constant_in(as, text, 0, size, "the offset in this file", &skipped))
        return false;
    if (lw_scan_char(text, ',') && !lw_asm_constant_in(as, text, 0, INT64_MAX, "a count", &count))
        return false;
    return lw_asm_emit(as, bytes.start + skipped, (size_t)LW_MIN(count, size - skipped));
}

static bool ident(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    uint32_t current = as->section.current;
    as->section.current = lw_asm_section_named(as, lw_span_of(".comment"));
    bool good =
        lw_asm_fill(as, !lw_section_size(lw_asm_section(as)), 1, 0) && string(as, text, true);
    as->section.current = current;
    return good;
}

const lw_asm_directive lw_data_directives[] = {
    {".byte", integers, .variant = 1},
    {".short", integers, .variant = 2},
    {".value", integers, .variant = 2},
    {".2byte", integers, .variant = 2},
    {".long", integers, .variant = 4},
    {".int", integers, .variant = 4},
    {".4byte", integers, .variant = 4},
    {".quad", integers, .variant = 8},
    {".8byte", integers, .variant = 8},
    {.name = ".octa"},
    {".float", reals, .variant = 4},
    {".single", reals, .variant = 4},
    {".double", reals, .variant = 8},
    {".ascii", strings, .variant = false},
    {".asciz", strings, .variant = true},
    {".string", strings, .variant = true},
    {".uleb128", leb128s, .variant = false},
    {".sleb128", leb128s, .variant = true},
    {".fill", .run = fill},
    {".zero", .run = space},
    {".space", .run = space},
    {".skip", .run = space},
    {".org", .run = org},
    {".incbin", .run = include_bytes},
    {".ident", .run = ident},
    {0},
};
