/* Lays each row out in each format that holds it. */
#include "isa/amd/generator/generator.h"

static bool has(uint64_t modifiers, unsigned modifier) {
    return modifiers & LW_AMD_BIT(modifier);
}

/* The last that fits, so that a special case can follow the general one. */
static const format *choose_format(const tables *all, const row *from, unsigned generation,
                                   unsigned variant) {
    const format *chosen = NULL;
    uint32_t flags = from->entry.flags;
    for (size_t i = 0; i < all->formats.count; i++) {
        const format *next = &all->formats.items[i];
        if (next->generations >> generation & 1 && next->layout.variant == variant &&
            next->holds[from->entry.opcode.family] && (flags & next->only) == next->only &&
            !(flags & next->unless))
            chosen = next;
    }
    return chosen;
}

static _Noreturn void refuse_operand(const row *from, const format *in, unsigned index) {
    fail(from->source, "format `%s` cannot hold operand %u", in->source->words[1], index + 1);
}

static uint64_t modifiers_of(const row *from, const format *in) {
    uint64_t all = 0;
    for (unsigned i = 0; i < in->layout.field_count; i++)
        all |= LW_AMD_BIT(in->layout.fields[i].modifier);
    uint64_t unwritten = LW_AMD_BIT(LW_AMD_IMMEDIATE) | LW_AMD_BIT(LW_AMD_ATTRIBUTE);
    for (unsigned i = 0; i < from->slot_count; i++) {
        const lw_amd_slot *slot = &from->slots[i];
        if (slot->notation == LW_AMD_AS_VALUE)
            continue;
        if (!has(all, slot->role))
            refuse_operand(from, in, i);
        unwritten &= ~LW_AMD_BIT(slot->role);
    }
    if (from->entry.flags & LW_AMD_BARE)
        return 0;
    return all & ~unwritten & ~from->removed & ~(in->optional & ~from->added);
}

static void place_marks(lw_amd_slot *slot, const row *from, const format *in, uint64_t modifiers) {
    uint32_t flags = from->entry.flags;
    bool selects = flags & LW_AMD_PERMUTES ? slot->role == LW_AMD_SRC0 || slot->role == LW_AMD_SRC1
                                           : slot->type != LW_AMD_MASK;
    /* With no bits for signs, only an encoding that has a long twin takes them on constants. */
    bool has_signs = in->mark_bits[slot->role][LW_AMD_MARK_NEG] != LW_AMD_NO_BIT ||
                     !(flags & LW_AMD_SHORT_ONLY || from->entry.opcode.family == LW_AMD_VOPD);
    bool listed_signs = has(modifiers, LW_AMD_NEG_LO);
    if (slot->role < LW_AMD_SRC0 || slot->fixed || listed_signs || !has_signs)
        slot->takes_signs = false;
    const bool allowed[LW_AMD_MARKS] = {
        [LW_AMD_MARK_NEG] = slot->takes_signs || listed_signs,
        [LW_AMD_MARK_ABS] = slot->takes_signs,
        [LW_AMD_MARK_HIGH] = (has(modifiers, LW_AMD_OP_SEL) || slot->halved) && selects,
        [LW_AMD_MARK_NEG_HI] = has(modifiers, LW_AMD_NEG_HI),
        [LW_AMD_MARK_OP_SEL_HI] = has(modifiers, LW_AMD_OP_SEL_HI)};
    for (unsigned mark = 0; mark < LW_AMD_MARKS; mark++) {
        slot->mark_bits[mark] = in->mark_bits[slot->role][mark];
        if (slot->mark_bits[mark] == LW_AMD_NO_BIT)
            continue;
        slot->marked = true;
        slot->marks |= (uint8_t)(allowed[mark] << mark);
    }
    slot->half_in_index = slot->halved && slot->mark_bits[LW_AMD_MARK_HIGH] == LW_AMD_NO_BIT;
}

/* `shift` is 1 after v_fmamk's constant, which is a source that takes up no field. */
static bool place_operand(lw_amd_slot *slot, const row *from, const format *in, unsigned shift) {
    const operand_field *field = &in->operands[slot->role - shift];
    if (slot->fixed == LW_AMD_LITERAL || (slot->hidden && !field->slot.bits.width))
        return true;
    slot->kinds &= field->slot.kinds;
    if (!field->exists || !slot->kinds)
        return false;
    if (field->slot.bits.width < 9 && slot->kinds & LW_AMD_IS_VGPR)
        slot->kinds = LW_AMD_IS_VGPR;
    slot->splats = from->entry.flags & LW_AMD_SPLATS;
    slot->bits = field->slot.bits;
    slot->shift = field->slot.shift;
    slot->present_bit = field->slot.present_bit;
    slot->fixed |= field->slot.fixed;
    slot->halved =
        (slot->type == LW_AMD_B16 || slot->type == LW_AMD_F16 || slot->type == LW_AMD_BF16) &&
        from->entry.opcode.family != LW_AMD_VOP3P;
    return true;
}

/* Most rows share their operands with others. */
static uint16_t share_slots(tables *all, const lw_amd_slot *slots, size_t count) {
    for (size_t first = 0; count && first + count <= all->slots.count; first++)
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): padding only costs a duplicate
        if (memcmp(&all->slots.items[first], slots, count * sizeof *slots) == 0)
            return (uint16_t)first;
    for (size_t i = 0; i < count; i++)
        LW_PUSH(all->slots, slots[i]);
    return (uint16_t)(all->slots.count - count);
}

static uint64_t fixed_bits(const row *from, const format *in) {
    uint64_t opcode = from->number + in->opcode_base[from->entry.opcode.family];
    if (opcode >> in->layout.opcode.width)
        fail(from->source, "opcode %u does not fit format `%s`", from->number,
             in->source->words[1]);
    uint64_t bits = in->values[0] | in->defaults | opcode << in->layout.opcode.first;
    for (unsigned i = 0; i < in->layout.field_count; i++) {
        const lw_amd_field *field = &in->layout.fields[i];
        if (field->bits.first < 64)
            bits |= (uint64_t)from->fixed_values[field->modifier] << field->bits.first;
    }
    return bits;
}

static lw_amd_form make_form(tables *all, const row *from, const format *in) {
    lw_amd_form form = {.bits = fixed_bits(from, in),
                        .modifiers = modifiers_of(from, in),
                        .row = (uint16_t)(from - all->rows.items),
                        .slot_count = (uint8_t)from->slot_count,
                        .format = (uint8_t)(in - all->formats.items)};
    lw_amd_slot slots[LW_AMD_MOST_SLOTS];
    unsigned shift = 0;
    for (unsigned i = 0; i < from->slot_count; i++) {
        slots[i] = from->slots[i];
        slots[i].present_bit = LW_AMD_NO_BIT;
        if (slots[i].notation != LW_AMD_AS_VALUE)
            continue;
        if (!place_operand(&slots[i], from, in, shift))
            refuse_operand(from, in, i);
        place_marks(&slots[i], from, in, form.modifiers);
        shift += slots[i].fixed == LW_AMD_LITERAL;
    }
    form.first_slot = share_slots(all, slots, from->slot_count);
    return form;
}

static void make_forms_in(tables *all, row *from, unsigned generation) {
    const char *mnemonic = from->entry.opcode.mnemonic;
    size_t before = all->forms.count;
    uint64_t missing = from->added;
    for (unsigned variant = 0; variant < LW_AMD_VARIANTS; variant++) {
        const format *in = choose_format(all, from, generation, variant);
        if (!in)
            continue;
        from->entry.forms[generation][variant] = (uint16_t)all->forms.count;
        lw_amd_form form = make_form(all, from, in);
        missing &= ~form.modifiers;
        LW_PUSH(all->forms, form);
    }
    if (all->forms.count == before)
        fail(from->source, "no format holds `%s`", mnemonic);
    for (unsigned i = 2; missing && i < from->source->count; i++) {
        const char *text = from->source->words[i];
        if (*text == '+' && has(missing, (unsigned)find_modifier(text + 1)))
            fail(from->source, "no format of `%s` has `%s`", mnemonic, text + 1);
    }
}

void make_forms(tables *all) {
    LW_PUSH(all->forms, (lw_amd_form){0});
    for (size_t i = 0; i < all->rows.count; i++)
        for (unsigned generation = 0; generation < LW_AMD_GENERATIONS; generation++)
            if (all->rows.items[i].entry.opcode.generations >> generation & 1)
                make_forms_in(all, &all->rows.items[i], generation);
}
