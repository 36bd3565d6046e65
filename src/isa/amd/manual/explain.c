/* Puts an instruction's entry, its operands and its bits together. */
#include <strings.h>

#include "isa/amd/lift/names.h"
#include "isa/amd/manual/manual.h"
#include "isa/amd/text.h"

const lw_amd_entry *lw_amd_find_entry(const lw_amd_opcode *opcode) {
    static const lw_amd_entry *const tables[] = {lw_amd_scalar_entries, lw_amd_vector_entries,
                                                 lw_amd_memory_entries};
    for (size_t i = 0; i < LW_COUNT(tables); i++)
        for (const lw_amd_entry *entry = tables[i]; entry->names; entry++)
            if (lw_amd_names_include(entry->names, opcode->name))
                return entry;
    return NULL;
}

static const char *family_note(const lw_amd_opcode *opcode) {
    switch (opcode->family) {
    case LW_AMD_VOPD:
        return "Two of these, joined by `::`, issue as one in wave32. Both read before either "
               "writes.";
    case LW_AMD_DS:
        return "LDS is the group's shared memory, at 32-bit addresses. An `rtn` form returns the "
               "old value. Wait with s_waitcnt lgkmcnt.";
    case LW_AMD_GLOBAL:
        return "The address is the scalar base plus an unsigned 32-bit offset for each lane, or "
               "with `off` a 64-bit pointer for each lane. An atomic returns the old value with "
               "`glc`. Wait for results with s_waitcnt vmcnt.";
    case LW_AMD_FLAT:
        return "Each lane's 64-bit pointer may lead to global, shared or scratch memory, so wait "
               "for both vmcnt and lgkmcnt.";
    case LW_AMD_SCRATCH:
        return "Scratch is each thread's own memory, for its stack. Wait for results with "
               "s_waitcnt vmcnt.";
    case LW_AMD_MUBUF:
    case LW_AMD_MTBUF:
        return "Four scalar registers describe the buffer. Past its end, loads give zero and "
               "stores are dropped. Wait for results with s_waitcnt vmcnt.";
    default: return NULL;
    }
}

static void put_meaning(const lw_amd_opcode *opcode, lw_bytes *out) {
    const lw_amd_entry *entry = lw_amd_find_entry(opcode);
    if (entry)
        lw_put_paragraph(out, "Does", entry->does);
    if (family_note(opcode))
        lw_put_paragraph(out, "", family_note(opcode));
    if (entry && entry->relative)
        lw_put_paragraph(out, "Like", entry->relative);
    if (!lw_amd_runs(opcode))
        lw_put_paragraph(out, "Not run", lw_amd_refusal(opcode));
}

static void put_kinds(const lw_amd_slot *slot, unsigned count, lw_bytes *out) {
    static const char *const types[] = {[LW_AMD_B16] = "16 bits",
                                        [LW_AMD_F16] = "f16",
                                        [LW_AMD_BF16] = "bf16",
                                        [LW_AMD_B32] = "32 bits",
                                        [LW_AMD_F32] = "f32",
                                        [LW_AMD_B64] = "64 bits",
                                        [LW_AMD_I64] = "64 bits",
                                        [LW_AMD_F64] = "f64",
                                        [LW_AMD_PK_B16] = "two 16-bit halves",
                                        [LW_AMD_PK_F16] = "two f16",
                                        [LW_AMD_PK_BF16] = "two bf16",
                                        [LW_AMD_MASK] = "a bit for each lane"};
    static const struct {
        unsigned kind;
        const char *name;
    } kinds[] = {{LW_AMD_IS_VGPR, "a vector register"},
                 {LW_AMD_IS_SGPR, "a scalar register"},
                 {LW_AMD_IS_INLINE, "an inline constant"},
                 {LW_AMD_IS_LITERAL, "a literal"}};
    lw_bytes_puts(out, types[slot->type]);
    if (count > 1 && (slot->type == LW_AMD_B32 || count > 2))
        lw_bytes_printf(out, " in each of %u registers", count);
    if (slot->fixed) {
        lw_bytes_printf(out, ", always %s",
                        slot->fixed == LW_AMD_LITERAL   ? "a literal"
                        : slot->fixed == LW_AMD_EXEC_LO ? "exec"
                                                        : "vcc");
        return;
    }
    const char *separator = ": ";
    for (size_t i = 0; i < LW_COUNT(kinds); i++) {
        if (slot->kinds & kinds[i].kind) {
            lw_bytes_printf(out, "%s%s", separator, kinds[i].name);
            separator = ", or ";
        }
    }
}

static void put_operands(const lw_amd_operation *operation, lw_target target, lw_bytes *out) {
    static const char *const letters[LW_AMD_ROLES] = {[LW_AMD_DST] = " (d)",
                                                      [LW_AMD_SRC0] = " (a)",
                                                      [LW_AMD_SRC1] = " (b)",
                                                      [LW_AMD_SRC2] = " (c)"};
    const lw_amd_form *form = operation->form;
    lw_bytes line = {0};
    for (unsigned i = 0; i < form->slot_count; i++) {
        const lw_amd_slot *slot = &lw_amd_slots_of(form)[i];
        bool value = slot->notation == LW_AMD_AS_VALUE;
        lw_bytes_truncate(&line, 0);
        lw_bytes_printf(&line, "%s%s, ", lw_amd_slot_name(slot),
                        value && letters[slot->role] ? letters[slot->role] : "");
        unsigned count = value ? operation->operands[slot->role].count : 0;
        if (value)
            put_kinds(slot, count ? count : slot->counts[target.wave_size == 64], &line);
        else
            lw_bytes_puts(&line, slot->notation == LW_AMD_AS_BRANCH
                                     ? "a label, held as words from the next instruction"
                                     : "a number in the instruction");
        lw_put_paragraph(out, i ? "" : "Operands", lw_bytes_text(&line));
    }
    lw_bytes_truncate(&line, 0);
    const lw_amd_format *format = lw_amd_format_of(form);
    for (unsigned i = 0; i < format->field_count; i++) {
        unsigned modifier = format->fields[i].modifier;
        if (modifier != LW_AMD_IMMEDIATE && lw_amd_takes(form, modifier))
            lw_bytes_printf(&line, "%s%s", line.size ? ", " : "", lw_amd_field_name(modifier));
    }
    if (line.size)
        lw_put_paragraph(out, "Modifiers", lw_bytes_text(&line));
    lw_bytes_free(&line);
}

static uint32_t explain_code(lw_target target, const uint8_t *code, size_t available,
                             lw_bytes *out) {
    lw_amd_instruction instruction;
    if (!lw_amd_decode(target, code, available, &instruction))
        return 0;
    if (!lw_amd_disassemble(target, code, available, &(lw_printing){0}, out))
        lw_bytes_printf(out, "%s, with bits that no assembly text gives",
                        instruction.x.opcode->mnemonic);
    lw_bytes_putc(out, '\n');
    put_meaning(instruction.x.opcode, out);
    put_operands(&instruction.x, target, out);
    if (instruction.y.opcode) {
        lw_put_paragraph(out, "And", lw_amd_find_entry(instruction.y.opcode)->does);
        put_operands(&instruction.y, target, out);
    }
    if (instruction.dpp)
        lw_put_paragraph(
            out, "DPP", "Each lane takes its first source from another lane, as the control says.");
    lw_bytes_puts(out, "  Bytes    ");
    for (unsigned i = 0; i < instruction.size; i++)
        lw_bytes_printf(out, " %02x", code[i]);
    lw_bytes_puts(out, "\n\n");
    lw_amd_draw(target, &instruction, code, out);
    return instruction.size;
}

static const lw_amd_row *find_row(lw_target target, lw_span name) {
    for (size_t i = 0; i < LW_AMD_SPELLINGS; i++) {
        const lw_amd_spelling *spelling = &lw_amd_spellings[i];
        const lw_amd_row *row = &lw_amd_rows[spelling->row];
        if (spelling->length && spelling->length == lw_span_length(name) &&
            strncasecmp(lw_amd_spelling_text + spelling->text, name.start, spelling->length) == 0 &&
            (row->opcode.generations >> target.chip->generation & 1))
            return row;
    }
    return NULL;
}

static void put_encodings(const uint16_t *forms, lw_bytes *out) {
    static const char *const notes[LW_AMD_VARIANTS] = {
        [LW_AMD_SHORT_DPP16] = " with DPP",      [LW_AMD_LONG_DPP16] = " with DPP",
        [LW_AMD_SHORT_DPP8] = " with DPP8",      [LW_AMD_LONG_DPP8] = " with DPP8",
        [LW_AMD_SECOND] = " as the second half", [LW_AMD_SCATTERED] = " with a list of addresses"};
    lw_bytes line = {0};
    for (unsigned variant = 0; variant < LW_AMD_VARIANTS; variant++) {
        const lw_amd_form *form = &lw_amd_forms[forms[variant]];
        if (forms[variant])
            lw_bytes_printf(&line, "%s%s%s (%u bytes)", line.size ? ", " : "",
                            lw_amd_encoding_name(form), notes[variant] ? notes[variant] : "",
                            lw_amd_format_of(form)->size);
    }
    lw_put_paragraph(out, "Encodings", lw_bytes_text(&line));
    lw_bytes_free(&line);
}

/* Gives each operand a register of its own, and the usual values to whatever must have one. */
static void fill_example(const lw_amd_form *form, lw_target target, unsigned first,
                         lw_amd_operation *operation) {
    operation->form = form;
    operation->opcode = &lw_amd_rows[form->row].opcode;
    unsigned next[2] = {4, first};
    for (unsigned i = 0; i < form->slot_count; i++) {
        const lw_amd_slot *slot = &lw_amd_slots_of(form)[i];
        if (slot->notation != LW_AMD_AS_VALUE)
            continue;
        bool vector = slot->kinds & LW_AMD_IS_VGPR;
        unsigned count = LW_MAX(slot->counts[target.wave_size == 64], 1U);
        unsigned number = vector ? next[1] : (unsigned)lw_align_up(next[0], LW_MIN(count, 4U));
        next[vector] = number + count;
        operation->operands[slot->role] = (lw_amd_operand){
            .code = (uint16_t)(slot->fixed ? slot->fixed : number + (vector ? LW_AMD_VGPR0 : 0)),
            .type = slot->type,
            .count = (uint8_t)count,
            .op_sel_hi =
                operation->opcode->family == LW_AMD_VOP3P && !(lw_amd_flags_of(form) & LW_AMD_MIX)};
    }
}

static uint32_t encode_example(lw_target target, const lw_amd_form *form, uint8_t *code) {
    lw_amd_instruction example = {.literal = 0x3e80};
    fill_example(form, target, 1, &example.x);
    if (example.x.opcode->family == LW_AMD_VOPD) {
        const uint16_t *move =
            find_row(target, lw_span_of("v_dual_mov_b32"))->forms[target.chip->generation];
        bool second = lw_amd_format_of(form)->variant == LW_AMD_SECOND;
        fill_example(second ? &lw_amd_forms[move[LW_AMD_SHORT]] : form, target, 1, &example.x);
        fill_example(second ? form : &lw_amd_forms[move[LW_AMD_SECOND]], target, 6, &example.y);
    }
    example.modifiers[LW_AMD_OFFEN] = example.modifiers[LW_AMD_DMASK] = 1;
    example.modifiers[LW_AMD_GLC] = (lw_amd_flags_of(form) & LW_AMD_ATOMIC) != 0;
    example.modifiers[LW_AMD_FORMAT] = LW_AMD_USUAL_FORMAT;
    example.modifiers[LW_AMD_GDS] = (lw_amd_flags_of(form) & LW_AMD_GDS_ONLY) != 0;
    return lw_amd_encode(&example, code);
}

static bool explain_name(lw_target target, lw_span name, lw_bytes *out) {
    static const char *const suffixes[] = {"_dpp", "_e64", "_e32"};
    for (size_t i = 0; i < LW_COUNT(suffixes); i++)
        if (lw_span_length(name) > 4 && strncasecmp(name.end - 4, suffixes[i], 4) == 0)
            name.end -= 4;
    const lw_amd_row *row = find_row(target, name);
    if (!row)
        return false;
    const uint16_t *forms = row->forms[target.chip->generation];
    unsigned variant = 0;
    while (!forms[variant])
        variant++;
    uint8_t code[LW_AMD_LONGEST] = {0};
    lw_amd_instruction example;
    lw_amd_decode(target, code, encode_example(target, &lw_amd_forms[forms[variant]], code),
                  &example);

    lw_bytes_printf(out, "%s\n", row->opcode.mnemonic);
    put_meaning(&row->opcode, out);
    put_operands(variant == LW_AMD_SECOND ? &example.y : &example.x, target, out);
    put_encodings(forms, out);
    lw_bytes text = {0};
    if (lw_amd_disassemble(target, code, example.size, &(lw_printing){0}, &text))
        lw_bytes_printf(out, "  Example   %s\n", lw_bytes_text(&text));
    lw_bytes_free(&text);
    lw_bytes_putc(out, '\n');
    lw_amd_draw(target, &example, code, out);
    return true;
}

const lw_isa_manual lw_amd_manual = {explain_name, explain_code};
