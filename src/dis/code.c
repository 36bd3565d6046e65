/* Instructions, with labels and symbols in place of numbers. */
#include "dis/listing.h"

#include <inttypes.h>

#include "base/bits.h"
#include "isa/addresses.h"
#include "isa/syntax.h"

enum { WORD = 4, SHORTEST_RUN = 8, LONGEST_RUN = 256 };

static uint32_t disassemble(const lw_walk *walk, uint64_t end, lw_printing *printing,
                            lw_bytes *out) {
    return walk->listing->isa->syntax->disassemble(
        walk->target, walk->section->bytes.data + walk->at, end - walk->at, printing, out);
}

/* The instruction that holds the reference in its literal or its branch offset, if it does. */
static uint32_t disassemble_with(lw_walk *walk, uint64_t end, const lw_reference *reference,
                                 lw_bytes *out) {
    lw_bytes *operand = &walk->listing->operand;
    lw_bytes_truncate(operand, 0);
    lw_listing_put_reference(walk->listing, reference, operand);
    uint64_t within = reference->offset - walk->at;
    bool is_branch = reference->kind == LW_REL16;
    lw_printing printing = {0};
    *(is_branch ? &printing.branch_text : &printing.literal_text) = lw_bytes_text(operand);
    if (reference->kind == LW_ABS64 || reference->kind == LW_REL64 ||
        !disassemble(walk, end, &printing, NULL) ||
        !(is_branch ? printing.branches && !within : within && printing.literal_offset == within))
        return 0;
    return disassemble(walk, end, &printing, out);
}

/* Returns the size of the instruction at the walk's place, or 0. */
static inline uint32_t step(lw_walk *walk, uint64_t end, lw_printing *printing, lw_bytes *out) {
    const lw_reference *reference = lw_walk_reference(walk);
    if (reference && reference->offset < LW_MIN(end, walk->at + LW_LONGEST_INSTRUCTION)) {
        uint32_t size = disassemble_with(walk, end, reference, out);
        if (size)
            return size;
        end = reference->offset;
    }
    return disassemble(walk, end, printing, out);
}

static bool branch_target(const lw_walk *walk, const lw_printing *printing, uint64_t *target) {
    *target = walk->at + (uint64_t)printing->branch_distance;
    return printing->branches && *target <= walk->size;
}

void lw_walk_find_branches(lw_walk *walk, uint64_t end) {
    const lw_isa_addresses *addresses = walk->listing->isa->addresses;
    uint64_t unit = lw_listing_unit(walk->listing);
    while (walk->at < end) {
        if (walk->at % unit == 0)
            walk->at += addresses->skip_straight(walk->target, walk->section->bytes.data + walk->at,
                                                 end - walk->at);
        lw_printing printing = {0};
        uint32_t size = walk->at % unit ? 0 : step(walk, end, &printing, NULL);
        uint64_t target;
        if (size && branch_target(walk, &printing, &target) &&
            lw_listing_local_at(walk->listing, walk->index, target) == LW_UNDEFINED)
            lw_listing_add_label(walk->listing, walk->index, target);
        walk->at += size ? size : LW_MIN(unit - walk->at % unit, end - walk->at);
    }
}

static bool name_target(const lw_walk *walk, uint64_t target, lw_bytes *name) {
    const uint64_t *labels = walk->plan->labels;
    uint32_t symbol = lw_listing_local_at(walk->listing, walk->index, target);
    lw_bytes_truncate(name, 0);
    if (symbol != LW_UNDEFINED)
        lw_bytes_puts(name, walk->listing->symbols[symbol].name);
    else if (labels && (labels[target / 64] >> target % 64 & 1))
        lw_listing_put_label(walk->listing, walk->index, target, name);
    return name->size;
}

/* How often the word here is repeated, if it is all that is left before `end`, as padding is. */
static uint64_t padding_run(lw_walk *walk, uint64_t end) {
    const uint8_t *bytes = walk->section->bytes.data + walk->at;
    uint64_t size = end - walk->at;
    if (size < SHORTEST_RUN * WORD || lw_load32(bytes) != lw_load32(bytes + WORD) || size % WORD ||
        size > LONGEST_RUN * WORD || memcmp(bytes, bytes + WORD, size - WORD) != 0)
        return 0;
    const lw_reference *reference = lw_walk_reference(walk);
    return reference && reference->offset < end ? 0 : size / WORD;
}

bool lw_walk_print_instruction(lw_walk *walk, uint64_t end) {
    lw_listing *listing = walk->listing;
    lw_bytes *out = listing->out;
    if (walk->at % lw_listing_unit(listing))
        return false;
    lw_printing printing = {0};
    uint64_t run = padding_run(walk, LW_MIN(end, walk->label)), target;
    if (run && (walk->label < end || step(walk, end, &printing, NULL) != WORD || printing.branches))
        run = 0;
    size_t line = out->size;
    if (run)
        lw_bytes_printf(out, LW_INDENT ".rept %" PRIu64 "\n", run);
    lw_bytes_puts(out, LW_INDENT);
    uint32_t size = step(walk, end, &printing, out);
    if (!size) {
        lw_bytes_truncate(out, line);
        return false;
    }
    if (branch_target(walk, &printing, &target) && name_target(walk, target, &listing->operand)) {
        lw_bytes_truncate(out, line + strlen(LW_INDENT));
        printing.branch_text = lw_bytes_text(&listing->operand);
        disassemble(walk, end, &printing, out);
    }
    lw_bytes_putc(out, '\n');
    if (run)
        lw_bytes_puts(out, LW_INDENT ".endr\n");
    walk->at += run ? run * WORD : size;
    return true;
}
