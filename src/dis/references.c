/* Turning addresses back into symbols: from relocations where there are some, and from the code's
 * own arithmetic where an assembler or a linker has already put in the numbers. */
#include "dis/listing.h"

#include <inttypes.h>

#include "base/bits.h"
#include "isa/addresses.h"
#include "object/hsa_descriptor.h"
#include "object/link.h"

/* A place in a section; the offset may lie a little outside it. */
typedef struct place {
    uint32_t section;
    uint64_t offset;
} place;

static const lw_section *section_at(const lw_listing *listing, uint32_t index) {
    return &listing->program->sections.items[index];
}

static bool is_any(const lw_listing *listing, uint32_t symbol) {
    (void)listing, (void)symbol;
    return true;
}

/* A linker refuses a distance to a symbol that a loader might take from elsewhere. */
static bool is_fixed(const lw_listing *listing, uint32_t index) {
    const lw_symbol *symbol = &listing->program->symbols.items[index];
    return symbol->binding == LW_BIND_LOCAL || symbol->visibility != LW_VISIBLE;
}

static void add(lw_reference *reference, uint64_t more) {
    reference->addend = (int64_t)((uint64_t)reference->addend + more);
}

static void point_at_label(lw_listing *listing, lw_reference *reference, place to) {
    uint64_t size = lw_section_size(section_at(listing, to.section));
    reference->symbol = LW_UNDEFINED;
    reference->section = to.section;
    reference->target = (int64_t)to.offset < 0 ? 0 : LW_MIN(to.offset, size);
    add(reference, to.offset - reference->target);
    lw_listing_add_label(listing, to.section, reference->target);
}

/* An offset from a symbol survives an edit only within data. */
static void point_at(lw_listing *listing, lw_reference *reference, place to) {
    if (!listing->sections[to.section].listed) {
        *reference = (lw_reference){reference->offset, reference->kind, .symbol = LW_UNDEFINED,
                                    .section = LW_ABSOLUTE, .addend = (int64_t)to.offset};
        return;
    }
    bool any = lw_relocation_uses_got(reference->kind) || reference->kind == LW_REL64;
    const lw_mark *mark =
        lw_listing_mark_before(listing, to.section, to.offset, any ? is_any : is_fixed);
    const lw_symbol *symbol = mark ? &listing->program->symbols.items[mark->symbol] : NULL;
    if (!symbol || (to.offset != symbol->offset && (symbol->kind != LW_SYMBOL_OBJECT ||
                                                    to.offset - symbol->offset >= symbol->size ||
                                                    lw_relocation_uses_got(reference->kind)))) {
        point_at_label(listing, reference, to);
        return;
    }
    reference->symbol = mark->symbol;
    add(reference, to.offset - symbol->offset);
}

/* `bias` is the part of the addend that does not move the place that is meant. */
static void point_as(lw_listing *listing, lw_reference *reference, uint32_t index, uint64_t addend,
                     uint64_t bias) {
    const lw_symbol *symbol = &listing->program->symbols.items[index];
    bool placed = symbol->section < listing->program->sections.count;
    reference->addend = (int64_t)bias;
    if (listing->symbols[index].name && (listing->symbols[index].is_operand || !placed)) {
        reference->symbol = index;
        add(reference, addend - bias);
    } else if (placed) {
        point_at(listing, reference, (place){symbol->section, symbol->offset + addend - bias});
    } else {
        reference->symbol = LW_UNDEFINED;
        reference->section = LW_ABSOLUTE;
        add(reference, symbol->offset + addend - bias);
    }
}

static const lw_relocation *got_entry(const lw_listing *listing, place slot) {
    const lw_section *section = section_at(listing, slot.section);
    if (listing->sections[slot.section].listed || !(section->flags & LW_SECTION_LOADED))
        return NULL;
    for (size_t i = 0; i < section->relocations.count; i++)
        if (section->relocations.items[i].offset == slot.offset)
            return &section->relocations.items[i];
    return NULL;
}

/* For half of a distance to `to`, or to the address that the GOT holds there. */
static void point_relative(lw_listing *listing, lw_reference *reference, place to, uint64_t bias) {
    const lw_relocation *entry = got_entry(listing, to);
    reference->addend = (int64_t)bias;
    if (!entry) {
        point_at(listing, reference, to);
        return;
    }
    reference->kind = reference->kind == LW_REL32_LO   ? LW_GOT_REL32_LO
                      : reference->kind == LW_REL32_HI ? LW_GOT_REL32_HI
                                                       : LW_GOT_REL32;
    point_as(listing, reference, entry->symbol, (uint64_t)entry->addend + bias, bias);
}

static int compare_references(const void *left, const void *right) {
    const lw_reference *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void sort_references(lw_listed_section *plan) {
    if (plan->references.count)
        qsort(plan->references.items, plan->references.count, sizeof(lw_reference),
              compare_references);
}

/* Among the first `count`, which are sorted. */
static lw_reference *reference_at(const lw_listed_section *plan, size_t count, uint64_t offset) {
    return count ? bsearch(&(lw_reference){.offset = offset}, plan->references.items, count,
                           sizeof(lw_reference), compare_references)
                 : NULL;
}

/* Returns false if the address lies nowhere that the listing has. */
static bool locate(const lw_listing *listing, place *to) {
    const lw_section *from = section_at(listing, to->section);
    if (to->offset <= from->bytes.size)
        return true;
    if (!listing->program->linked_file.size)
        return false;
    uint64_t address = from->address + to->offset;
    if (address > listing->program->image_size)
        return false;
    to->section = lw_program_section_near(listing->program, address);
    if (to->section == LW_UNDEFINED)
        return false;
    to->offset = address - section_at(listing, to->section)->address;
    return listing->sections[to->section].listed || got_entry(listing, *to);
}

static bool is_function(const lw_listing *listing, uint32_t symbol) {
    return listing->program->symbols.items[symbol].kind == LW_SYMBOL_FUNCTION &&
           is_fixed(listing, symbol);
}

/* A call in a linked program is written as a compiler writes it. Any other distance within a
 * section is written as a difference, which leaves no relocation where there was none. */
static void add_half(lw_listing *listing, uint32_t index, const lw_relative_address *address,
                     place to, bool high) {
    lw_reference reference = {.offset = high ? address->high : address->low,
                              .kind = high ? LW_REL32_HI : LW_REL32_LO};
    const lw_mark *mark = lw_listing_mark_before(listing, index, to.offset, is_function);
    if (to.section != index ||
        (listing->program->linked_file.size && mark && mark->offset == to.offset)) {
        point_relative(listing, &reference, to,
                       reference.offset - address->origin - (uint64_t)address->excess);
    } else {
        reference.form = high ? LW_BY_HIGH_DISTANCE : LW_BY_LOW_DISTANCE;
        reference.symbol = lw_listing_local_at(listing, index, to.offset);
        reference.section = index;
        reference.origin = address->origin;
        reference.addend = -(int64_t)address->excess;
        lw_listing_add_label(listing, index, address->origin);
        if (reference.symbol == LW_UNDEFINED)
            point_at_label(listing, &reference, to);
    }
    LW_PUSH(listing->sections[index].references, reference);
}

/* Where a literal has a relocation, this only notes the origin that its addend allows for. */
static void find_in_code(lw_listing *listing, uint32_t index, size_t relocated) {
    const lw_section *section = section_at(listing, index);
    const lw_listed_section *plan = &listing->sections[index];
    lw_relative_address address;
    for (size_t from = 0;
         listing->isa->addresses->find_relative(listing->program->target, section->bytes.data,
                                                section->bytes.size, &from, &address);) {
        lw_reference *low = reference_at(plan, relocated, address.low);
        lw_reference *high = address.high ? reference_at(plan, relocated, address.high) : NULL;
        if (low)
            low->origin = address.origin + (uint64_t)address.excess;
        if (high)
            high->origin = address.origin;
        place to = {index, address.origin + (uint64_t)address.distance};
        if (low || high || !locate(listing, &to))
            continue;
        add_half(listing, index, &address, to, false);
        if (address.high)
            add_half(listing, index, &address, to, true);
    }
}

static void resolve(lw_listing *listing, lw_reference *reference) {
    const lw_symbol *symbol = &listing->program->symbols.items[reference->symbol];
    uint64_t addend = (uint64_t)reference->addend;
    uint64_t bias = lw_relocation_uses_got(reference->kind) ? addend
                    : lw_relocation_is_absolute(reference->kind)
                        ? 0
                        : reference->offset - reference->origin;
    place to = {symbol->section, symbol->offset + addend - bias};
    if (to.section < listing->program->sections.count && got_entry(listing, to))
        point_relative(listing, reference, to, bias);
    else
        point_as(listing, reference, reference->symbol, addend, bias);
}

/* The distance from each descriptor in the section to its code. */
static void find_in_descriptors(lw_listing *listing, uint32_t index, size_t relocated) {
    const uint64_t field = offsetof(lw_hsa_descriptor, entry_offset);
    lw_listed_section *plan = &listing->sections[index];
    for (size_t i = 0; i < listing->program->kernels.count; i++) {
        const lw_kernel *kernel = &listing->program->kernels.items[i];
        if (kernel->descriptor == LW_UNDEFINED)
            continue;
        const lw_symbol *symbol = &listing->program->symbols.items[kernel->descriptor];
        if (symbol->section != index)
            continue;
        lw_reference *known = reference_at(plan, relocated, symbol->offset + field);
        if (known) {
            known->origin = symbol->offset;
            continue;
        }
        lw_reference reference = {symbol->offset + field, LW_REL64, .addend = (int64_t)field};
        point_at(listing, &reference, (place){kernel->section, kernel->offset});
        LW_PUSH(plan->references, reference);
    }
}

void lw_listing_find_references(lw_listing *listing) {
    for (uint32_t index = 0; index < listing->program->sections.count; index++) {
        const lw_section *section = section_at(listing, index);
        lw_listed_section *plan = &listing->sections[index];
        if (!plan->listed)
            continue;
        size_t relocated = section->relocations.count;
        for (size_t i = 0; i < relocated; i++) {
            const lw_relocation *from = &section->relocations.items[i];
            LW_PUSH(plan->references,
                    (lw_reference){from->offset, from->kind, .symbol = from->symbol,
                                   .addend = from->addend, .origin = from->offset});
        }
        sort_references(plan);
        if (section->flags & LW_SECTION_CODE)
            find_in_code(listing, index, relocated);
        find_in_descriptors(listing, index, relocated);
        for (size_t i = 0; i < relocated; i++)
            resolve(listing, &plan->references.items[i]);
        sort_references(plan);
    }
}

void lw_listing_put_reference(const lw_listing *listing, const lw_reference *reference,
                              lw_bytes *out) {
    if (reference->symbol == LW_UNDEFINED && reference->section == LW_ABSOLUTE) {
        uint64_t value = (uint64_t)reference->addend >> (reference->kind == LW_ABS32_HI ? 32 : 0);
        lw_bytes_printf(out, "%#" PRIx64,
                        value & lw_low_bits(8 * lw_relocation_size(reference->kind)));
        return;
    }
    if (reference->form != LW_BY_RELOCATION)
        lw_bytes_putc(out, '(');
    if (reference->symbol != LW_UNDEFINED)
        lw_bytes_puts(out, listing->symbols[reference->symbol].name);
    else
        lw_listing_put_label(listing, reference->section, reference->target, out);
    if (reference->form != LW_BY_RELOCATION) {
        lw_bytes_putc(out, '-');
        lw_listing_put_label(listing, reference->section, reference->origin, out);
    } else if (reference->kind == LW_REL64) {
        lw_bytes_puts(out, "-.");
    } else {
        lw_bytes_puts(out, listing->isa->addresses->specifiers[reference->kind]);
    }
    if (reference->addend)
        lw_bytes_printf(out, "%+" PRId64, reference->addend);
    if (reference->form != LW_BY_RELOCATION)
        lw_bytes_puts(out, reference->form == LW_BY_LOW_DISTANCE ? ")&0xffffffff" : ")>>32");
}
