/* How many registers the operands of flat, buffer and image instructions take. */
#include "isa/amd/codec.h"

static bool has(const lw_amd_instruction *instruction, uint32_t flag) {
    return lw_amd_flags_of(instruction->x.form) & flag;
}

static unsigned in_pairs(unsigned halves) {
    return (halves + 1) / 2;
}

static unsigned image_data(const lw_amd_instruction *instruction) {
    const int32_t *modifiers = instruction->modifiers;
    unsigned channels = (unsigned)__builtin_popcount((unsigned)modifiers[LW_AMD_DMASK]);
    channels = has(instruction, LW_AMD_GATHERS) ? 4 : LW_MAX(channels, 1);
    return (modifiers[LW_AMD_D16] ? in_pairs(channels) : channels) +
           (unsigned)modifiers[LW_AMD_TFE];
}

static unsigned image_address(const lw_amd_instruction *instruction) {
    static const struct {
        uint8_t coordinates, axes;
    } dimensions[8] = {{1, 1}, {2, 2}, {3, 3}, {3, 2}, {2, 1}, {3, 2}, {3, 2}, {4, 2}};
    unsigned dim = (unsigned)instruction->modifiers[LW_AMD_DIM] % LW_COUNT(dimensions);
    unsigned count = has(instruction, LW_AMD_LEVEL);
    if (!has(instruction, LW_AMD_NO_COORDINATES))
        count += dimensions[dim].coordinates;
    if (instruction->modifiers[LW_AMD_A16])
        count = in_pairs(count);
    unsigned axes = dimensions[dim].axes;
    if (has(instruction, LW_AMD_GRADIENTS))
        count += 2 * (has(instruction, LW_AMD_G16) ? in_pairs(axes) : axes);
    /* An atomic's comparand is part of its data. */
    count += has(instruction, LW_AMD_COMPARES) && !has(instruction, LW_AMD_ATOMIC);
    return count + has(instruction, LW_AMD_DISPLACED) + has(instruction, LW_AMD_BIASED);
}

unsigned lw_amd_address_parts(const lw_amd_instruction *instruction,
                              uint8_t counts[LW_AMD_ADDRESS_PARTS]) {
    if (has(instruction, LW_AMD_RAY)) {
        /* The node, the extent, the origin, then the direction and its inverse. */
        const uint8_t node = lw_amd_slots_of(instruction->x.form)[1].counts[0];
        memcpy(counts, (uint8_t[]){node, 1, 3, 3, 3}, LW_AMD_ADDRESS_PARTS);
        return instruction->modifiers[LW_AMD_A16] ? 4 : 5;
    }
    unsigned total = image_address(instruction);
    unsigned parts = LW_MIN(total, LW_AMD_ADDRESS_PARTS);
    memset(counts, 1, LW_AMD_ADDRESS_PARTS);
    counts[LW_AMD_ADDRESS_PARTS - 1] = (uint8_t)(1 + total - parts);
    return parts;
}

static unsigned image_count(const lw_amd_instruction *instruction, const lw_amd_slot *slot) {
    if (slot->role != LW_AMD_ADDRESS)
        return slot->role < LW_AMD_ADDRESS ? image_data(instruction) : slot->counts[0];
    uint8_t counts[LW_AMD_ADDRESS_PARTS];
    unsigned parts = lw_amd_address_parts(instruction, counts);
    if (lw_amd_format_of(instruction->x.form)->variant == LW_AMD_SCATTERED)
        return counts[0];
    unsigned total = 0;
    for (unsigned i = 0; i < parts; i++)
        total += counts[i];
    return total;
}

unsigned lw_amd_memory_count(const lw_amd_instruction *instruction, const lw_amd_slot *slot) {
    const int32_t *modifiers = instruction->modifiers;
    lw_amd_family family = instruction->x.opcode->family;
    if (family == LW_AMD_MIMG)
        return image_count(instruction, slot);
    if (slot->role == LW_AMD_DST && has(instruction, LW_AMD_ATOMIC))
        return modifiers[LW_AMD_GLC] ? slot->counts[0] : 0;
    if (slot->role == LW_AMD_DST)
        return slot->counts[0] + (unsigned)modifiers[LW_AMD_TFE];
    if (slot->role == LW_AMD_ADDRESS && family == LW_AMD_GLOBAL)
        return instruction->x.operands[LW_AMD_BASE].count ? 1 : 2;
    if (slot->role == LW_AMD_ADDRESS && family >= LW_AMD_MUBUF)
        return (unsigned)(modifiers[LW_AMD_IDXEN] + modifiers[LW_AMD_OFFEN]);
    return slot->counts[0];
}
