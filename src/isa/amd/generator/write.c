/* Writes the tables as C, with the indexes that find a row by its bits or by its name. */
#include <ctype.h>
#include <inttypes.h>

#include "isa/amd/generator/generator.h"

static const char notice[] = "/* Made by the build from src/isa/amd/tables. */\n";

void write_ids(const tables *all, lw_bytes *out) {
    lw_bytes_printf(out, "%s#ifndef LW_ISA_AMD_OPCODE_IDS_H\n#define LW_ISA_AMD_OPCODE_IDS_H\n",
                    notice);
    lw_bytes_puts(out, "typedef enum lw_amd_id {\n");
    for (size_t id = 0; id < all->names.count; id++) {
        lw_bytes_puts(out, "    LW_AMD_");
        for (const char *c = all->names.items[id]; *c; c++)
            lw_bytes_putc(out, (char)toupper(*c));
        lw_bytes_puts(out, ",\n");
    }
    lw_bytes_puts(out, "    LW_AMD_OPCODE_IDS\n} lw_amd_id;\n#endif\n");
}

static void write_bytes(const uint8_t *values, size_t count, lw_bytes *out) {
    lw_bytes_putc(out, '{');
    for (size_t i = 0; i < count; i++)
        lw_bytes_printf(out, "%u,", values[i]);
    lw_bytes_puts(out, "},");
}

static void write_indexes(const uint16_t *values, size_t count, lw_bytes *out) {
    lw_bytes_putc(out, '{');
    for (size_t i = 0; i < count; i++)
        lw_bytes_printf(out, "%u,%s", values[i], i % 32 == 31 ? "\n" : "");
    lw_bytes_putc(out, '}');
}

static void write_rows(const tables *all, lw_bytes *out) {
    lw_bytes_printf(out, "const size_t lw_amd_row_count = %zu;\n", all->rows.count);
    lw_bytes_puts(out, "const lw_amd_row lw_amd_rows[] = {\n");
    for (size_t i = 0; i < all->rows.count; i++) {
        const lw_amd_row *entry = &all->rows.items[i].entry;
        const lw_amd_opcode *opcode = &entry->opcode;
        lw_bytes_printf(out, "{{\"%s\",\"%s\",%u,%u,%u,", opcode->name, opcode->mnemonic,
                        opcode->id, opcode->family, opcode->generations);
        write_bytes(opcode->types, LW_AMD_ROLES, out);
        lw_bytes_printf(out, "},%#x,{", entry->flags);
        for (unsigned generation = 0; generation < LW_AMD_GENERATIONS; generation++) {
            write_indexes(entry->forms[generation], LW_AMD_VARIANTS, out);
            lw_bytes_putc(out, ',');
        }
        lw_bytes_puts(out, "}},\n");
    }
    lw_bytes_puts(out, "};\n");
}

static void write_formats(const tables *all, lw_bytes *out) {
    lw_bytes_puts(out, "const lw_amd_format lw_amd_formats[] = {\n");
    for (size_t i = 0; i < all->formats.count; i++) {
        const lw_amd_format *layout = &all->formats.items[i].layout;
        lw_bytes_printf(out, "{%u,%u,{%u,%u},{%u,%u},%u,{", layout->size, layout->variant,
                        layout->opcode.first, layout->opcode.width, layout->more_addresses.first,
                        layout->more_addresses.width, layout->field_count);
        for (unsigned j = 0; j < LW_AMD_MOST_FIELDS; j++) {
            const lw_amd_field *field = &layout->fields[j];
            lw_bytes_printf(out, "{%u,{%u,%u},%u,%d},", field->modifier, field->bits.first,
                            field->bits.width, field->bias, field->is_signed);
        }
        lw_bytes_puts(out, "}},\n");
    }
    lw_bytes_puts(out, "};\n");
}

static void write_forms(const tables *all, lw_bytes *out) {
    lw_bytes_puts(out, "const lw_amd_form lw_amd_forms[] = {\n");
    for (size_t i = 0; i < all->forms.count; i++) {
        const lw_amd_form *form = &all->forms.items[i];
        lw_bytes_printf(out, "{%#" PRIx64 ",%#" PRIx64 ",%u,%u,%u,%u},\n", form->bits,
                        form->modifiers, form->row, form->first_slot, form->slot_count,
                        form->format);
    }
    lw_bytes_puts(out, "};\nconst lw_amd_slot lw_amd_slots[] = {\n");
    for (size_t i = 0; i < all->slots.count; i++) {
        const lw_amd_slot *slot = &all->slots.items[i];
        lw_bytes_printf(out, "{%#x,%u,%u,%u,%u,{%u,%u},{%u,%u},%u,%u,", slot->kinds, slot->fixed,
                        slot->notation, slot->role, slot->type, slot->counts[0], slot->counts[1],
                        slot->bits.first, slot->bits.width, slot->shift, slot->present_bit);
        write_bytes(slot->mark_bits, LW_AMD_MARKS, out);
        lw_bytes_printf(out, "%u,%d,%d,%d,%d,%d,%d},\n", slot->marks, slot->marked,
                        slot->takes_signs, slot->halved, slot->half_in_index, slot->splats,
                        slot->hidden);
    }
    lw_bytes_puts(out, "};\n");
}

typedef struct decoder {
    LW_LIST(uint16_t) forms;
    LW_LIST(lw_amd_pattern) patterns; /* of the generation at hand */
    LW_LIST(lw_amd_pattern) lists;
    uint16_t starts[LW_AMD_GENERATIONS][1 << LW_AMD_PREFIX_BITS];
} decoder;

/* Formats that differ only in their operands share a pattern. */
static const lw_amd_pattern *pattern_for(decoder *index, const format *in, uint64_t value) {
    lw_amd_bits opcode = in->layout.opcode;
    for (size_t i = 0; i < index->patterns.count; i++) {
        const lw_amd_pattern *old = &index->patterns.items[i];
        if (old->mask == in->mask && old->value == value && old->opcode.first == opcode.first)
            return old;
    }
    LW_PUSH(index->patterns,
            (lw_amd_pattern){in->mask, value, opcode, (uint16_t)index->forms.count});
    for (size_t i = 0; i < (size_t)1 << opcode.width; i++)
        LW_PUSH(index->forms, 0);
    return &LW_LAST(index->patterns);
}

static void index_form(decoder *index, const tables *all, uint16_t number) {
    const lw_amd_form *form = &all->forms.items[number];
    const format *in = &all->formats.items[form->format];
    for (size_t i = 0; i < LW_COUNT(in->values); i++) {
        const lw_amd_pattern *pattern = pattern_for(index, in, in->values[i]);
        uint32_t opcode = lw_bit_field(form->bits, pattern->opcode.first, pattern->opcode.width);
        uint16_t *entry = &index->forms.items[pattern->first + opcode];
        if (*entry && *entry != number)
            fail(all->rows.items[form->row].source, "`%s` has this opcode already",
                 all->rows.items[all->forms.items[*entry].row].entry.opcode.mnemonic);
        *entry = number;
    }
}

static uint16_t list_patterns(decoder *index, uint64_t prefix) {
    const unsigned shift = 32 - LW_AMD_PREFIX_BITS;
    const uint64_t prefix_mask = lw_low_bits(LW_AMD_PREFIX_BITS) << shift;
    size_t start = index->lists.count;
    for (int fixed = 64; fixed > 0; fixed--) {
        for (size_t i = 0; i < index->patterns.count; i++) {
            lw_amd_pattern pattern = index->patterns.items[i];
            if (__builtin_popcountll(pattern.mask) == fixed &&
                !((prefix << shift ^ pattern.value) & pattern.mask & prefix_mask))
                LW_PUSH(index->lists, pattern);
        }
    }
    LW_PUSH(index->lists, (lw_amd_pattern){0});

    size_t count = index->lists.count - start;
    for (size_t old = 0; old + count <= start; old++) {
        size_t alike = 0;
        for (const lw_amd_pattern *a = &index->lists.items[old], *b = &index->lists.items[start];
             alike < count && a->mask == b->mask && a->first == b->first; a++, b++)
            alike++;
        if (alike == count) {
            index->lists.count = start;
            return (uint16_t)old;
        }
    }
    return (uint16_t)start;
}

static void write_decoder(const tables *all, lw_bytes *out) {
    decoder index = {0};
    for (unsigned generation = 0; generation < LW_AMD_GENERATIONS; generation++) {
        index.patterns.count = 0;
        for (unsigned variant = 0; variant < LW_AMD_VARIANTS; variant++)
            for (size_t i = 0; i < all->rows.count; i++)
                if (all->rows.items[i].entry.forms[generation][variant])
                    index_form(&index, all, all->rows.items[i].entry.forms[generation][variant]);
        for (unsigned prefix = 0; prefix < 1 << LW_AMD_PREFIX_BITS; prefix++)
            index.starts[generation][prefix] = list_patterns(&index, prefix);
    }
    lw_bytes_puts(out, "const uint16_t lw_amd_forms_by_opcode[] = ");
    write_indexes(index.forms.items, index.forms.count, out);
    lw_bytes_puts(out, ";\nconst lw_amd_pattern lw_amd_patterns[] = {\n");
    for (size_t i = 0; i < index.lists.count; i++) {
        const lw_amd_pattern *pattern = &index.lists.items[i];
        lw_bytes_printf(out, "{%#" PRIx64 ",%#" PRIx64 ",{%u,%u},%u},\n", pattern->mask,
                        pattern->value, pattern->opcode.first, pattern->opcode.width,
                        pattern->first);
    }
    lw_bytes_puts(out,
                  "};\nconst uint16_t lw_amd_patterns_by_prefix[][1 << LW_AMD_PREFIX_BITS] = {");
    for (unsigned generation = 0; generation < LW_AMD_GENERATIONS; generation++) {
        write_indexes(index.starts[generation], 1 << LW_AMD_PREFIX_BITS, out);
        lw_bytes_putc(out, ',');
    }
    lw_bytes_puts(out, "};\n");
    LW_LIST_FREE(index.forms);
    LW_LIST_FREE(index.patterns);
    LW_LIST_FREE(index.lists);
}

static void write_spellings(const tables *all, lw_bytes *out) {
    const spelling *taken[LW_AMD_SPELLINGS] = {0};
    lw_bytes text = {0};
    size_t offset = 0;
    lw_bytes_puts(out, "const lw_amd_spelling lw_amd_spellings[LW_AMD_SPELLINGS] = {\n");
    for (size_t i = 0; i < all->spellings.count; i++) {
        const spelling *next = &all->spellings.items[i];
        const row *owner = &all->rows.items[next->row];
        size_t length = strlen(next->text);
        if (i >= LW_AMD_SPELLINGS / 2 || offset > UINT16_MAX)
            fail(owner->source, "too many names for the hash table");
        uint32_t at = lw_amd_spelling_hash(next->text, length);
        for (; taken[at]; at = (at + 1) % LW_AMD_SPELLINGS)
            if (same(taken[at]->text, next->text) &&
                all->rows.items[taken[at]->row].entry.opcode.generations &
                    owner->entry.opcode.generations)
                fail(owner->source, "`%s` is defined twice", next->text);
        taken[at] = next;
        lw_bytes_printf(out, "[%u] = {%zu,%zu,%zu},\n", at, offset, next->row, length);
        lw_bytes_printf(&text, "\"%s\\0\"\n", next->text);
        offset += length + 1;
    }
    lw_bytes_printf(out, "};\nconst char lw_amd_spelling_text[] =\n%s;\n", lw_bytes_text(&text));
    free(text.data);
}

void write_tables(const tables *all, lw_bytes *out) {
    lw_bytes_printf(out, "%s#include \"isa/amd/tables.h\"\n", notice);
    write_rows(all, out);
    write_formats(all, out);
    write_forms(all, out);
    write_decoder(all, out);
    write_spellings(all, out);
}
