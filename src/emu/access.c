#include "emu/access.h"

#include "base/bits.h"

/* Where one lane's access goes. */
typedef struct target {
    lw_space space;
    uint64_t address;
    const lw_region *region;
    uint8_t *memory;
    uint64_t offset;
} target;

static lw_fault_kind find_global(const lw_step *step, lw_wave *wave, target *to) {
    const lw_op *op = step->origin->op;
    const lw_region **window = &wave->worker->windows[step->window];
    to->region = lw_region_holds(*window, to->address, op->access.bytes)
                     ? *window
                     : lw_memory_find(wave->worker->machine->memory, to->address, op->access.bytes);
    if (!to->region)
        return LW_FAULT_BOUNDS;
    *window = to->region;
    if (op->opcode != LW_LOAD && !to->region->writable)
        return LW_FAULT_READ_ONLY;
    to->memory = to->region->host;
    to->offset = to->address - to->region->address;
    return LW_FAULT_NONE;
}

uint64_t lw_access_address(const lw_op *op, const lw_wave *wave, unsigned lane, lw_space *space) {
    uint64_t base = lw_wave_read(wave, op->sources[LW_BASE], lane);
    uint64_t address = base + lw_wave_word(wave, op->sources[LW_OFFSET], 0, lane) +
                       (uint64_t)(int64_t)op->access.displacement;
    *space = op->access.space != LW_GENERIC      ? op->access.space
             : base >> 32 == LW_SHARED_APERTURE  ? LW_SHARED
             : base >> 32 == LW_PRIVATE_APERTURE ? LW_PRIVATE
                                                 : LW_GLOBAL;
    return *space == LW_GLOBAL ? address : (uint32_t)address;
}

static lw_fault_kind find_target(const lw_step *step, lw_wave *wave, unsigned lane, target *to) {
    const lw_op *op = step->origin->op;
    *to = (target){0};
    to->address = lw_access_address(op, wave, lane, &to->space);
    lw_fault_kind fault = LW_FAULT_NONE;
    if (to->space == LW_GLOBAL) {
        fault = find_global(step, wave, to);
    } else {
        bool shared = to->space == LW_SHARED;
        to->memory = shared ? wave->group->shared : wave->private_memory;
        to->offset = to->address + (shared ? 0 : (uint64_t)lane * wave->private_size);
        if (to->address + op->access.bytes >
            (shared ? wave->group->shared_size : wave->private_size))
            fault = LW_FAULT_BOUNDS;
    }
    if (!fault && op->opcode == LW_ATOMIC && (to->address & (op->access.bytes - 1U)))
        fault = LW_FAULT_MISALIGNED;
    return fault;
}

uint64_t lw_atomic_update(const lw_op *op, uint64_t old, uint64_t data, uint64_t more) {
    if (op->access.update == LW_MOVE)
        return data;
    if (op->access.update == LW_ADD && !lw_is_float(op->type))
        return (old + data) & lw_low_bits(8U * op->access.bytes);
    lw_op update = *op;
    update.opcode = op->access.update;
    return lw_evaluate(&update, old, data, more);
}

/* Returns the old value. Only global memory is shared between threads. */
static uint64_t update_atomically(const lw_op *op, void *host, bool shared_by_threads,
                                  uint64_t data, uint64_t more) {
    if (!shared_by_threads) {
        uint64_t old = op->access.bytes == 8 ? lw_load64(host) : lw_load32(host);
        uint64_t next = lw_atomic_update(op, old, data, more);
        if (op->access.bytes == 8)
            lw_store64(host, next);
        else
            lw_store32(host, (uint32_t)next);
        return old;
    }
    if (op->access.bytes == 8) {
        uint64_t old = __atomic_load_n((uint64_t *)host, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n((uint64_t *)host, &old,
                                            lw_atomic_update(op, old, data, more), true,
                                            __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
        }
        return old;
    }
    uint32_t old = __atomic_load_n((uint32_t *)host, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n((uint32_t *)host, &old,
                                        (uint32_t)lw_atomic_update(op, old, data, more), true,
                                        __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
    }
    return old;
}

static void access_lane(const lw_op *op, lw_wave *wave, unsigned lane, const target *to) {
    uint8_t *host = to->memory + to->offset;
    uint32_t words[16] = {0};
    if (op->opcode == LW_ATOMIC) {
        uint64_t old = update_atomically(op, host, to->space == LW_GLOBAL,
                                         lw_wave_read(wave, op->sources[LW_DATA], lane),
                                         lw_wave_read(wave, op->sources[LW_DATA_MORE], lane));
        lw_store64(words, old);
    } else if (op->opcode == LW_STORE) {
        for (unsigned word = 0; word * 4 < op->access.bytes; word++)
            words[word] = lw_wave_word(wave, op->sources[LW_DATA], word, lane);
        memcpy(host, words, op->access.bytes);
    } else {
        memcpy(words, host, op->access.bytes);
    }
    for (unsigned word = 0; word < op->result.words; word++)
        lw_wave_set_word(wave, op->result, word, lane, words[word]);
    if (to->space == LW_PRIVATE && op->opcode != LW_LOAD)
        wave->private_used = LW_MAX(wave->private_used, (uint32_t)to->address + op->access.bytes);
}

__attribute__((noinline)) static void announce_lane(const lw_step *step, lw_wave *wave,
                                                    unsigned lane, target to) {
    static const uint32_t no_offsets[LW_PASS_LANES];
    lw_announce_touch(wave, &(lw_touch){.op = step->origin->op,
                                        .instruction = step->origin->instruction,
                                        .instructions_after = step->origin->instructions_after,
                                        .space = to.space,
                                        .region = to.region,
                                        .start = (int64_t)to.offset,
                                        .memory = to.memory,
                                        .offsets = no_offsets,
                                        .lanes = 1U << lane % LW_PASS_LANES,
                                        .first_lane = lane - lane % LW_PASS_LANES});
}

/* Looks at all of `lanes` before any is accessed, so that a fault leaves nothing half done. */
static bool find_targets(const lw_step *step, lw_wave *wave, uint64_t lanes, target *targets) {
    lw_fault fault = {0};
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = lw_first_bit(lanes);
        lw_fault_kind kind = find_target(step, wave, lane, &targets[lane]);
        if (kind && !fault.kind)
            fault = (lw_fault){
                .kind = kind, .space = targets[lane].space, .address = targets[lane].address};
        if (kind && !step->origin->op->access.scalar)
            fault.lanes |= UINT64_C(1) << lane;
    }
    if (fault.kind)
        lw_fault_at(wave, step->origin, fault);
    return !fault.kind;
}

/* Not inlined, so that its large frame is gone before the next step starts. */
__attribute__((noinline)) bool lw_access_lanes(const lw_step *step, lw_wave *wave, uint64_t lanes) {
    const lw_op *op = step->origin->op;
    uint64_t exec = op->access.scalar ? 1 : lw_wave_exec(wave);
    uint64_t active = exec;
    if (op->sources[LW_ONLY].kind != LW_NOTHING)
        active &= lw_wave_read(wave, op->sources[LW_ONLY], 0);

    /* A fault names the lanes of a later pass as well. */
    target targets[LW_MAX_LANES];
    if (!find_targets(step, wave, active & ~lw_low_bits(lw_first_bit(lanes)), targets))
        return false;
    for (uint64_t rest = active & lanes; rest; rest &= rest - 1) {
        unsigned lane = lw_first_bit(rest);
        if (wave->worker->touch_observers)
            announce_lane(step, wave, lane, targets[lane]);
        access_lane(op, wave, lane, &targets[lane]);
    }
    uint64_t written = op->masked || op->access.scalar ? exec : lw_low_bits(wave->lanes);
    for (uint64_t rest = written & lanes & ~active; rest; rest &= rest - 1)
        for (unsigned word = 0; word < op->result.words; word++)
            lw_wave_set_word(wave, op->result, word, lw_first_bit(rest), 0);
    return true;
}

LW_STEP(lw_step_access_pass) {
    if (!lw_access_lanes(step, wave, (uint64_t)UINT32_MAX << step->first_lane))
        return LW_EXIT_FAULT;
    LW_NEXT_STEP;
}

LW_STEP(lw_step_scalar_load) {
    const lw_op *op = step->origin->op;
    const uint16_t *base = step->sources[LW_BASE];
    uint64_t address = (wave->file[base[0]] | (uint64_t)wave->file[base[1]] << 32) +
                       wave->file[step->sources[LW_OFFSET][0]] +
                       (uint64_t)(int64_t)op->access.displacement;
    const lw_region *region = wave->worker->windows[step->window];
    if (!lw_region_holds(region, address, op->access.bytes))
        return lw_step_access_pass(step, wave);
    uint64_t offset = address - region->address;
    if (wave->worker->announces_loads)
        announce_lane(step, wave, 0, (target){LW_GLOBAL, address, region, region->host, offset});
    for (unsigned word = 0; word < op->result.words; word++)
        wave->file[step->result[0] + word] = lw_load32(region->host + offset + 4 * word);
    LW_NEXT_STEP;
}
