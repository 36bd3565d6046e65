#include "check/junk.h"

#include "base/bits.h"

void lw_junk_reset(lw_junk_registers *registers, const lw_slot_set *unwritten, unsigned lanes) {
    registers->dirty = *unwritten;
    registers->touched = registers->assigned = registers->varied = (lw_slot_set){0};
    registers->all_lanes = lw_low_bits(lanes);
}

void lw_junk_free(lw_junk_registers *registers) {
    for (unsigned slot = 0; slot < LW_JUNK_SLOTS; slot++)
        free(registers->by_lane[slot]);
}

bool lw_junk_is_even(const lw_junk_registers *registers, lw_value value, uint64_t lanes) {
    for (unsigned word = 0; value.kind == LW_VECTOR && word < value.words; word++) {
        unsigned slot = lw_junk_slot(value, word);
        uint64_t dirty = lw_junk_slot_lanes(registers, slot) & lanes;
        if (dirty && (dirty != lanes || lw_slot_set_has(&registers->varied, slot)))
            return false;
    }
    return true;
}

/* For a lane that has junk. */
static lw_junk slot_junk(const lw_junk_registers *registers, unsigned slot, unsigned lane) {
    if (lw_slot_set_has(&registers->varied, slot))
        return registers->by_lane[slot][lane];
    if (lw_slot_set_has(&registers->assigned, slot))
        return registers->common[slot];
    bool scalar = slot < LW_SCALAR_SLOTS;
    return (lw_junk){UINT32_MAX,
                     {.slot = (uint16_t)(scalar ? slot : slot - LW_SCALAR_SLOTS),
                      .source = scalar ? LW_JUNK_SCALAR : LW_JUNK_VECTOR}};
}

lw_junk lw_junk_get(const lw_junk_registers *registers, lw_value value, unsigned lane) {
    lw_junk junk = {0};
    for (unsigned word = value.kind >= LW_SCALAR ? LW_MIN(value.words, 2U) : 0; word-- > 0;) {
        unsigned slot = lw_junk_slot(value, word);
        if (lw_junk_slot_lanes(registers, slot) >> lane & 1) {
            lw_junk own = slot_junk(registers, slot, lane);
            junk = (lw_junk){junk.bits | own.bits << (32 * word), own.origin};
        }
    }
    return junk;
}

static bool same_junk(lw_junk a, lw_junk b) {
    return a.bits == b.bits && memcmp(&a.origin, &b.origin, sizeof a.origin) == 0;
}

static void set_by_lane(lw_junk_registers *registers, unsigned slot, uint64_t lanes, lw_junk junk) {
    if (!registers->by_lane[slot])
        registers->by_lane[slot] = lw_allocate(LW_MAX_LANES, sizeof(lw_junk));
    for (; lanes; lanes &= lanes - 1)
        registers->by_lane[slot][lw_first_bit(lanes)] = junk;
    lw_slot_set_put(&registers->varied, slot, true);
}

static void set_slot(lw_junk_registers *registers, unsigned slot, uint64_t lanes, lw_junk junk) {
    uint64_t others = lw_junk_slot_lanes(registers, slot) & ~lanes;
    if (!others) {
        registers->common[slot] = junk;
        lw_slot_set_put(&registers->assigned, slot, true);
        lw_slot_set_put(&registers->varied, slot, false);
    } else if (lw_slot_set_has(&registers->varied, slot)) {
        set_by_lane(registers, slot, lanes, junk);
    } else if (!same_junk(slot_junk(registers, slot, 0), junk)) {
        set_by_lane(registers, slot, others, slot_junk(registers, slot, 0));
        set_by_lane(registers, slot, lanes, junk);
    }
    registers->lanes[slot] = others | lanes;
    lw_slot_set_put(&registers->touched, slot, true);
    lw_slot_set_put(&registers->dirty, slot, true);
}

void lw_junk_set(lw_junk_registers *registers, lw_value value, uint64_t lanes, lw_junk junk) {
    if (value.kind == LW_SCALAR)
        lanes = registers->all_lanes;
    for (unsigned word = 0; lanes && word < value.words; word++, junk.bits >>= 32) {
        unsigned slot = lw_junk_slot(value, word);
        if ((uint32_t)junk.bits)
            set_slot(registers, slot, lanes, (lw_junk){(uint32_t)junk.bits, junk.origin});
        else if (lw_slot_set_has(&registers->dirty, slot))
            lw_junk_clear_slot(registers, slot, lanes);
    }
}
