/* Reads the description of the formats' bit fields. */
#include "isa/amd/generator/generator.h"

typedef struct reader {
    tables *all;
    const line *lines;
    format *format;
} reader;

static bool starts_block(const line *at) {
    return same(at->words[0], "format") || same(at->words[0], "fields");
}

static bool inside_block(const line *at) {
    return at->count && !starts_block(at) && !same(at->words[0], "class") &&
           !same(at->words[0], "generations");
}

static lw_amd_bits read_bits(const line *at, unsigned index, unsigned offset) {
    char text[16] = {0};
    strncpy(text, word(at, index), sizeof text - 1);
    const char *rest = split(text, ':');
    unsigned first = offset + read_number(at, text, LW_AMD_NO_BIT - 1 - offset);
    unsigned last = rest ? offset + read_number(at, rest, LW_AMD_NO_BIT - 1 - offset) : first;
    if (last < first || first / 32 != last / 32)
        fail(at, "bits `%s` must rise, within one word", at->words[index]);
    return (lw_amd_bits){(uint8_t)first, (uint8_t)(last - first + 1)};
}

/* The value of word `index`, in the bits that word 1 names. */
static uint64_t read_placed(const line *at, unsigned index, lw_amd_bits bits) {
    if (bits.first >= 64)
        fail(at, "fixed bits must be among the first 64");
    return (uint64_t)read_number(at, word(at, index), lw_low_bits(bits.width)) << bits.first;
}

static void read_match(format *into, const line *at, unsigned offset) {
    lw_amd_bits bits = read_bits(at, 1, offset);
    into->values[0] |= read_placed(at, 2, bits);
    into->values[1] |= read_placed(at, at->count > 3 ? 3 : 2, bits);
    into->mask |= lw_low_bits(bits.width) << bits.first;
}

static void read_holds(format *into, const line *at) {
    for (unsigned i = 1; i < at->count; i++) {
        char name[32] = {0};
        strncpy(name, at->words[i], sizeof name - 1);
        const char *base = split(name, '+');
        int family = known(at, find_family(name), "family", name);
        into->holds[family] = true;
        into->opcode_base[family] = base ? read_number(at, base, UINT16_MAX) : 0;
    }
}

static void read_operand(const reader *from, const line *at, int role, unsigned offset) {
    lw_amd_slot slot = {.present_bit = LW_AMD_NO_BIT};
    if (same(word(at, 1), "vcc")) {
        slot.fixed = LW_AMD_VCC_LO;
        slot.kinds = LW_AMD_IS_VCC;
    } else {
        slot.bits = read_bits(at, 1, offset);
        slot.kinds = (uint16_t)read_class(from->all, at, word(at, 2));
    }
    for (unsigned i = 3; i < at->count; i += 2) {
        if (same(at->words[i], "shift"))
            slot.shift = (uint8_t)read_number(at, word(at, i + 1), 2);
        else if (same(at->words[i], "present"))
            slot.present_bit = read_bits(at, i + 1, offset).first;
        else
            fail(at, "unexpected `%s`", at->words[i]);
    }
    from->format->operands[role] = (operand_field){true, slot};
}

static lw_amd_field *add_field(format *into, const line *at, int modifier) {
    if (into->layout.field_count == LW_AMD_MOST_FIELDS)
        fail(at, "too many modifiers in one format");
    if (same(at->words[at->count - 1], "optional"))
        into->optional |= LW_AMD_BIT(modifier);
    lw_amd_field *field = &into->layout.fields[into->layout.field_count++];
    field->modifier = (uint8_t)modifier;
    return field;
}

static void read_modifier(format *into, const line *at, int modifier, unsigned offset) {
    lw_amd_field *field = add_field(into, at, modifier);
    field->bits = read_bits(at, 1, offset);
    if (at->count == 2 || same(at->words[2], "optional"))
        return;
    if (same(at->words[2], "signed"))
        field->is_signed = true;
    else if (same(at->words[2], "from"))
        field->bias = (uint8_t)read_number(at, word(at, 3), UINT8_MAX);
    else
        fail(at, "unexpected `%s`", at->words[2]);
}

/* A line that gives one bit for each source, then one for the destination. */
static bool read_marks(format *into, const line *at, unsigned offset) {
    static const struct {
        const char *name;
        lw_amd_mark mark;
    } lists[] = {{"neg", LW_AMD_MARK_NEG},       {"neg_lo", LW_AMD_MARK_NEG},
                 {"abs", LW_AMD_MARK_ABS},       {"op_sel", LW_AMD_MARK_HIGH},
                 {"neg_hi", LW_AMD_MARK_NEG_HI}, {"op_sel_hi", LW_AMD_MARK_OP_SEL_HI}};
    static const lw_amd_role roles[] = {LW_AMD_SRC0, LW_AMD_SRC1, LW_AMD_SRC2, LW_AMD_DST};
    for (size_t list = 0; list < LW_COUNT(lists); list++) {
        if (!same(at->words[0], lists[list].name))
            continue;
        for (unsigned i = 1; i < at->count && !same(at->words[i], "optional"); i++) {
            if (i > LW_COUNT(roles))
                fail(at, "more bits than operands");
            into->mark_bits[roles[i - 1]][lists[list].mark] = read_bits(at, i, offset).first;
        }
        if (find_modifier(at->words[0]) != NOT_FOUND)
            add_field(into, at, find_modifier(at->words[0]));
        return true;
    }
    return false;
}

static void read_block(const reader *from, const line *head, unsigned offset);

/* Only an earlier block can be named, so this ends. */
static void read_like(const reader *from, const line *at, const char *name, unsigned offset) {
    const line *own = at;
    while (!starts_block(own))
        own--;
    for (const line *head = from->lines; head < own; head++) {
        if (starts_block(head) && same(word(head, 1), name)) {
            read_block(from, head, offset);
            return;
        }
    }
    fail(at, "no earlier block is named `%s`", name);
}

static uint32_t read_flag(const line *at) {
    return 1U << known(at, find_flag(word(at, 1)), "flag", word(at, 1));
}

static void read_line(const reader *from, const line *at, unsigned offset) {
    format *into = from->format;
    const char *key = at->words[0];
    if (same(key, "like"))
        read_like(from, at, word(at, 1),
                  offset + (at->count > 2 ? read_number(at, word(at, 3), 64) : 0));
    else if (same(key, "holds"))
        read_holds(into, at);
    else if (same(key, "only"))
        into->only |= read_flag(at);
    else if (same(key, "unless"))
        into->unless |= read_flag(at);
    else if (same(key, "variant"))
        into->layout.variant = (uint8_t)known(at, find_variant(word(at, 1)), key, word(at, 1));
    else if (same(key, "size"))
        into->layout.size = (uint8_t)read_number(at, word(at, 1), 12);
    else if (same(key, "match"))
        read_match(into, at, offset);
    else if (same(key, "default"))
        into->defaults |= read_placed(at, 2, read_bits(at, 1, offset));
    else if (same(key, "opcode"))
        into->layout.opcode = read_bits(at, 1, offset);
    else if (same(key, "more_addresses"))
        into->layout.more_addresses = read_bits(at, 1, offset);
    else if (find_role(key) != NOT_FOUND)
        read_operand(from, at, find_role(key), offset);
    else if (!read_marks(into, at, offset))
        read_modifier(into, at, known(at, find_modifier(key), "field", key), offset);
}

static void read_block(const reader *from, const line *head, unsigned offset) {
    for (unsigned i = 2; i < head->count; i++)
        read_like(from, head, head->words[i], offset);
    for (const line *at = head + 1; inside_block(at); at++)
        read_line(from, at, offset);
}

static void read_format(tables *all, const line *lines, const line *head, unsigned generations) {
    format next = {.source = head, .generations = generations, .layout.size = 4};
    memset(next.mark_bits, LW_AMD_NO_BIT, sizeof next.mark_bits);
    read_block(&(reader){all, lines, &next}, head, 0);
    if (!next.mask)
        fail(head, "`%s` needs a `match` line", word(head, 1));
    LW_PUSH(all->formats, next);
}

void read_formats(tables *all, const char *path) {
    const line *lines = read_lines(all, path);
    unsigned generations = 0;
    bool in_block = false;
    for (const line *at = lines; at->count; at++) {
        if (inside_block(at)) {
            if (!in_block)
                fail(at, "`%s` is outside any format", at->words[0]);
            continue;
        }
        in_block = starts_block(at);
        if (same(at->words[0], "generations")) {
            generations = read_generations(at, word(at, 1));
        } else if (same(at->words[0], "class")) {
            size_t kinds = read_class(all, at, word(at, 2));
            for (unsigned i = 3; i < at->count; i++)
                kinds |= read_class(all, at, at->words[i]);
            lw_map_put(&all->classes, lw_span_of(at->words[1]), kinds);
        } else if (same(at->words[0], "format")) {
            read_format(all, lines, at, generations);
        }
    }
}
