/* Seeing each write to a location, with the old and the new value. */
#include "debug/replay.h"

#include "base/bits.h"
#include "emu/access.h"

static bool in_registers(const lw_location *location) {
    return location->storage <= LW_IN_VECTOR;
}

static bool is_among(const lw_location *location, unsigned kind, uint64_t first, uint64_t end) {
    return kind == (location->storage == LW_IN_VECTOR ? LW_VECTOR : LW_SCALAR) &&
           first < location->address + location->size && location->address < end;
}

static bool names_it(const lw_location *location, const lw_instruction *instruction) {
    for (unsigned i = 0; i < instruction->write_count; i++) {
        const lw_register_use *use = &instruction->writes[i];
        if (is_among(location, use->kind, lw_use_start(use), lw_use_end(use)))
            return true;
    }
    return false;
}

bool lw_watch_wants(const lw_write_watch *watch, const lw_instruction *instruction) {
    bool indexed = false;
    for (unsigned i = 0; i < instruction->op_count; i++)
        indexed |= instruction->ops[i].opcode == LW_WRITE_INDEXED;
    return in_registers(&watch->location) && (indexed || names_it(&watch->location, instruction));
}

static uint64_t watched_lanes(const lw_location *location, const lw_wave *wave) {
    if (!in_registers(location) || !lw_same_wave(location->wave, lw_wave_identify(wave)))
        return 0;
    if (location->storage == LW_IN_SCALAR)
        return 1;
    return location->lane == LW_ANY_LANE ? lw_low_bits(wave->lanes)
                                         : UINT64_C(1) << (location->lane & (wave->lanes - 1));
}

static uint64_t lane_value(const lw_write_watch *watch, const lw_wave *wave, unsigned lane) {
    lw_location one = watch->location;
    one.lane = lane;
    return lw_location_value(wave->worker, &one);
}

void lw_watch_before(lw_write_watch *watch, lw_wave *wave) {
    watch->exec = lw_wave_exec(wave);
    for (uint64_t rest = watched_lanes(&watch->location, wave); rest; rest &= rest - 1)
        watch->before[lw_first_bit(rest)] = lane_value(watch, wave, lw_first_bit(rest));
}

/* The lanes that count as written even if their value stays the same. */
static uint64_t lanes_written(const lw_write_watch *watch, const lw_wave *wave,
                              const lw_instruction *instruction) {
    if (!names_it(&watch->location, instruction))
        return 0;
    for (unsigned i = 0; i < instruction->op_count; i++) {
        const lw_op *op = &instruction->ops[i];
        lw_value to = op->result;
        if (!is_among(&watch->location, to.kind, 4U * to.slot, 4U * (to.slot + to.words)))
            continue;
        if (op->masked)
            return watch->exec;
        bool keeps_others = op->opcode == LW_SELECT && lw_overlap(op->sources[2], to);
        return keeps_others ? lw_wave_read(wave, op->sources[0], 0) : UINT64_MAX;
    }
    return 0;
}

void lw_watch_after(lw_write_watch *watch, lw_wave *wave, const lw_instruction *instruction,
                    uint64_t moment) {
    uint64_t lanes = watched_lanes(&watch->location, wave);
    uint64_t written = lanes ? lanes_written(watch, wave, instruction) : 0;
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = lw_first_bit(lanes);
        lw_write write = {moment, instruction->address, lw_wave_identify(wave),
                          lane,   watch->before[lane],  lane_value(watch, wave, lane)};
        if ((written >> lane & 1) || write.old_value != write.new_value)
            watch->seen(watch, &write, instruction);
    }
}

/* Where the location lies in the memory that a touch's offsets count from; -1 if it is elsewhere.
 */
static int64_t offset_in(const lw_location *location, const lw_wave *wave, const lw_touch *touch) {
    switch (touch->space) {
    case LW_GLOBAL:
        return location->storage == LW_IN_GLOBAL &&
                       lw_region_holds(touch->region, location->address, location->size)
                   ? (int64_t)(location->address - touch->region->address)
                   : -1;
    case LW_SHARED:
        return location->storage == LW_IN_SHARED &&
                       lw_same_group(location->wave, lw_wave_identify(wave))
                   ? (int64_t)location->address
                   : -1;
    default:
        return location->storage == LW_IN_PRIVATE &&
                       lw_same_wave(location->wave, lw_wave_identify(wave))
                   ? (int64_t)(location->address + (uint64_t)location->lane * wave->private_size)
                   : -1;
    }
}

static void bytes_stored(const lw_wave *wave, const lw_touch *touch, unsigned lane, int64_t at,
                         uint32_t words[16]) {
    const lw_op *op = touch->op;
    if (op->opcode == LW_STORE) {
        for (unsigned word = 0; word * 4 < op->access.bytes; word++)
            words[word] = lw_wave_word(wave, op->sources[LW_DATA], word, lane);
        return;
    }
    uint64_t old = 0;
    memcpy(&old, touch->memory + at, op->access.bytes);
    lw_store64(words, lw_atomic_update(op, old, lw_wave_read(wave, op->sources[LW_DATA], lane),
                                       lw_wave_read(wave, op->sources[LW_DATA_MORE], lane)));
}

void lw_watch_touch(lw_write_watch *watch, lw_wave *wave, const lw_touch *touch, uint64_t moment) {
    int64_t wanted = offset_in(&watch->location, wave, touch);
    if (wanted < 0)
        return;
    int64_t size = watch->location.size;
    int64_t bytes = touch->op->access.bytes;
    int64_t first = touch->start + touch->offsets[0];
    if (touch->shape != LW_SCATTERED &&
        (first >= wanted + size || first + LW_PASS_LANES * bytes <= wanted))
        return;
    lw_write write = {.moment = moment, .pc = touch->instruction->address};
    bool started = false;
    for (uint32_t rest = touch->lanes; rest; rest &= rest - 1) {
        int64_t at = touch->start + touch->offsets[lw_first_bit(rest)];
        if (at >= wanted + size || at + bytes <= wanted)
            continue;
        if (!started)
            write.new_value = lw_location_value(wave->worker, &watch->location);
        started = true;
        write.wave = lw_wave_identify(wave);
        write.lane = touch->first_lane + lw_first_bit(rest);
        write.old_value = write.new_value;
        uint32_t words[16] = {0};
        bytes_stored(wave, touch, write.lane, at, words);
        int64_t from = LW_MAX(at, wanted);
        memcpy((uint8_t *)&write.new_value + (from - wanted), (uint8_t *)words + (from - at),
               (size_t)(LW_MIN(at + bytes, wanted + size) - from));
        watch->seen(watch, &write, touch->instruction);
    }
}

static lw_write_watch *watch_of(lw_probe *probe) {
    return &LW_OWNER(probe, lw_write_probe, probe)->watch;
}

static bool wants(lw_probe *probe, const lw_instruction *instruction) {
    return lw_watch_wants(watch_of(probe), instruction);
}

static void before(lw_probe *probe, lw_wave *wave, const lw_instruction *instruction,
                   uint64_t moment) {
    (void)instruction, (void)moment;
    lw_watch_before(watch_of(probe), wave);
}

static void after(lw_probe *probe, lw_wave *wave, const lw_instruction *instruction,
                  uint64_t moment) {
    lw_watch_after(watch_of(probe), wave, instruction, moment);
}

static void touch(lw_probe *probe, lw_wave *wave, const lw_touch *touched, uint64_t moment) {
    lw_watch_touch(watch_of(probe), wave, touched, moment);
}

void lw_write_probe_init(lw_write_probe *probe, const lw_location *location,
                         void (*seen)(lw_write_watch *, const lw_write *, const lw_instruction *)) {
    probe->watch = (lw_write_watch){.location = *location, .seen = seen};
    probe->probe = in_registers(location) ? (lw_probe){wants, before, after, NULL}
                                          : (lw_probe){.touch = touch};
}
