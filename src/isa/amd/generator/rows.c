/* Reads a table of instructions. */
#include "isa/amd/generator/generator.h"

static const struct type_name {
    const char *name;
    uint8_t type, count;
    bool takes_signs;
} type_names[] = {
    {"b16", LW_AMD_B16, 1, false},        {"f16", LW_AMD_F16, 1, true},
    {"bf16", LW_AMD_BF16, 1, true},       {"b32", LW_AMD_B32, 1, false},
    {"f32", LW_AMD_F32, 1, true},         {"b64", LW_AMD_B64, 2, false},
    {"i64", LW_AMD_I64, 2, false},        {"f64", LW_AMD_F64, 2, true},
    {"b96", LW_AMD_B32, 3, false},        {"b128", LW_AMD_B32, 4, false},
    {"b256", LW_AMD_B32, 8, false},       {"b512", LW_AMD_B32, 16, false},
    {"pk_b16", LW_AMD_PK_B16, 1, false},  {"pk_f16", LW_AMD_PK_F16, 1, true},
    {"pk_bf16", LW_AMD_PK_BF16, 1, true}, {"mask", LW_AMD_MASK, 1, false},
    {"any16", LW_AMD_B16, 1, true},       {"any32", LW_AMD_B32, 1, true},
    {"exponent16", LW_AMD_F16, 1, false},
};

static bool is_memory(lw_amd_family family) {
    return family == LW_AMD_SMEM || family >= LW_AMD_DS;
}

static const struct type_name *find_type(const char *text) {
    size_t length = strcspn(text, "*@");
    for (size_t i = 0; i < LW_COUNT(type_names); i++)
        if (lw_span_is((lw_span){text, text + length}, type_names[i].name))
            return &type_names[i];
    return NULL;
}

/* TYPE[*COUNT[/COUNT]][@CLASS] */
static lw_amd_slot read_value(const tables *all, const row *into, char *text) {
    const line *at = into->source;
    const struct type_name *type = find_type(text);
    if (!type)
        fail(at, "unknown type `%s`", text);
    lw_amd_slot slot = {.type = type->type,
                        .counts = {type->count, type->count},
                        .takes_signs = type->takes_signs,
                        .kinds = UINT16_MAX};
    if (slot.type == LW_AMD_MASK) {
        slot.counts[1] = 2;
        slot.kinds = LW_AMD_IS_SCALAR_REGISTER;
    } else if (is_memory(into->entry.opcode.family)) {
        slot.type = LW_AMD_B32;
    }
    const char *class_name = split(text, '@');
    if (class_name)
        slot.kinds = (uint16_t)read_class(all, at, class_name);
    if (slot.kinds == LW_AMD_IS_LITERAL)
        slot.fixed = LW_AMD_LITERAL;
    char *count = split(text, '*');
    if (count) {
        const char *in_wave64 = split(count, '/');
        slot.counts[0] = (uint8_t)read_number(at, count, 32);
        slot.counts[1] = (uint8_t)read_number(at, in_wave64 ? in_wave64 : count, 32);
    }
    return slot;
}

static lw_amd_slot hidden_mask(uint8_t code, uint16_t kind) {
    return (lw_amd_slot){
        .kinds = kind, .fixed = code, .type = LW_AMD_MASK, .counts = {1, 2}, .hidden = true};
}

static uint8_t modifier_of(lw_amd_notation notation) {
    return notation == LW_AMD_AS_TARGET      ? LW_AMD_TARGET
           : notation == LW_AMD_AS_ATTRIBUTE ? LW_AMD_ATTRIBUTE
                                             : LW_AMD_IMMEDIATE;
}

/* False if the word is no operand. One that names no role takes `next_role`. */
static bool read_operand(const tables *all, row *into, char *text, unsigned *next_role) {
    lw_amd_slot slot;
    int notation = find_notation(text);
    if (notation > LW_AMD_AS_VALUE) {
        slot = (lw_amd_slot){.notation = (uint8_t)notation, .role = modifier_of(notation)};
    } else if (same(text, "[vcc]") || same(text, "[exec]") || find_type(text)) {
        slot = same(text, "[vcc]")    ? hidden_mask(LW_AMD_VCC_LO, LW_AMD_IS_VCC)
               : same(text, "[exec]") ? hidden_mask(LW_AMD_EXEC_LO, LW_AMD_IS_EXEC_LO)
                                      : read_value(all, into, text);
        slot.role = (uint8_t)(*next_role)++;
    } else {
        char key[16] = {0};
        strncpy(key, text, sizeof key - 1);
        if (!split(key, ':') || find_role(key) == NOT_FOUND)
            return false;
        slot = read_value(all, into, split(text, ':'));
        slot.role = (uint8_t)find_role(key);
    }
    if (into->slot_count == LW_AMD_MOST_SLOTS)
        fail(into->source, "too many operands");
    if (slot.notation == LW_AMD_AS_VALUE) {
        if (into->entry.opcode.types[slot.role])
            fail(into->source, "two operands have the same role");
        into->entry.opcode.types[slot.role] = slot.type;
    }
    into->slots[into->slot_count++] = slot;
    return true;
}

static int read_modifier(const line *at, const char *name) {
    return known(at, find_modifier(name), "modifier", name);
}

static void read_property(tables *all, row *into, char *text) {
    const line *at = into->source;
    char *value;
    if (*text == '+') {
        into->added |= LW_AMD_BIT(read_modifier(at, text + 1));
    } else if (*text == '-') {
        into->removed |= LW_AMD_BIT(read_modifier(at, text + 1));
    } else if (strchr(text, '=')) {
        value = split(text, '=');
        into->removed |= LW_AMD_BIT(read_modifier(at, text));
        into->fixed_values[read_modifier(at, text)] = read_number(at, value, UINT16_MAX);
    } else if (strchr(text, ':')) {
        value = split(text, ':');
        if (same(text, "alias"))
            LW_PUSH(all->spellings, (spelling){value, all->rows.count});
        else if (same(text, "is"))
            into->entry.opcode.name = value;
        else if (same(text, "in"))
            into->entry.opcode.generations = (uint8_t)read_generations(at, value);
        else
            fail(at, "unknown role or property `%s`", text);
    } else {
        into->entry.flags |= 1U << known(at, find_flag(text), "type or flag", text);
    }
}

static uint16_t id_of(tables *all, const char *name) {
    const size_t *id = lw_map_find(&all->ids, lw_span_of(name));
    if (id)
        return (uint16_t)*id;
    lw_map_put(&all->ids, lw_span_of(name), all->names.count);
    LW_PUSH(all->names, name);
    return (uint16_t)(all->names.count - 1);
}

/* The operands that the decoder copies from others. */
static void add_implied(lw_amd_row *entry) {
    uint8_t *types = entry->opcode.types;
    if (types[LW_AMD_CARRY])
        entry->flags |= LW_AMD_CARRIES;
    if (entry->flags & LW_AMD_ACCUMULATES)
        types[LW_AMD_SRC2] = types[LW_AMD_DST];
    if (entry->flags & LW_AMD_UPDATES)
        types[LW_AMD_SRC0] = types[LW_AMD_DST];
    if (entry->flags & LW_AMD_ATOMIC)
        types[LW_AMD_DST] = types[LW_AMD_SRC0];
}

static void read_row(tables *all, const line *at, int family, unsigned generations) {
    const char *mnemonic = at->words[0];
    if (family == NOT_FOUND || !generations)
        fail(at, "`family` and `generations` must come before the first row");
    row next = {.source = at,
                .number = read_number(at, word(at, 1), UINT16_MAX),
                .entry = {.opcode = {.name = mnemonic,
                                     .mnemonic = mnemonic,
                                     .family = (uint8_t)family,
                                     .generations = (uint8_t)generations}}};
    LW_PUSH(all->spellings, (spelling){mnemonic, all->rows.count});

    unsigned role = LW_AMD_SRC0;
    for (unsigned i = 2; i < at->count; i++)
        if (same(at->words[i], "="))
            role = LW_AMD_DST;
    for (unsigned i = 2; i < at->count; i++) {
        if (same(at->words[i], "="))
            role = LW_AMD_SRC0;
        else if (!read_operand(all, &next, at->words[i], &role))
            read_property(all, &next, at->words[i]);
    }
    add_implied(&next.entry);
    next.entry.opcode.id = id_of(all, next.entry.opcode.name);
    LW_PUSH(all->rows, next);
}

void read_rows(tables *all, const char *path) {
    int family = NOT_FOUND;
    unsigned generations = 0;
    for (const line *at = read_lines(all, path); at->count; at++) {
        if (same(at->words[0], "family"))
            family = known(at, find_family(word(at, 1)), "family", word(at, 1));
        else if (same(at->words[0], "generations"))
            generations = read_generations(at, word(at, 1));
        else
            read_row(all, at, family, generations);
    }
}
