/* Runs the instruction's operations on a copy of the wave, keeping the state before each, and then
 * follows the result back through them. */
#include "debug/slice.h"

#include "base/bits.h"
#include "emu/access.h"
#include "lane/builder.h"

typedef struct slicer {
    const lw_instruction *instruction;
    lw_wave **before; /* for each operation */
    lw_wave_id wave;
    lw_operand_uses *uses;
    unsigned budget;
} slicer;

static void add_use(slicer *slice, lw_location location, bool is_address) {
    location.wave = slice->wave;
    for (size_t i = 0; i < slice->uses->count; i++) {
        lw_operand_use *use = &slice->uses->items[i];
        if (use->location.storage == location.storage && use->location.lane == location.lane &&
            use->location.address == location.address) {
            use->is_address &= is_address;
            return;
        }
    }
    LW_PUSH(*slice->uses, (lw_operand_use){location, is_address});
}

/* A half that an instruction merely keeps, or that it does not read, is no operand of it. */
static void add_register(slicer *slice, lw_value word, unsigned lane, bool indexed,
                         bool is_address) {
    unsigned halves = indexed ? LW_BOTH_HALVES : 0;
    for (unsigned i = 0; i < slice->instruction->read_count; i++) {
        const lw_register_use *use = &slice->instruction->reads[i];
        if (lw_overlap(word, (lw_value){.kind = use->kind, .words = use->words, .slot = use->slot}))
            halves |= use->halves;
    }
    bool vector = word.kind == LW_VECTOR;
    if (halves)
        add_use(slice,
                (lw_location){.storage = vector ? LW_IN_VECTOR : LW_IN_SCALAR,
                              .lane = vector ? lane : 0,
                              .address = 4U * word.slot + (halves == LW_HIGH_HALF ? 2 : 0),
                              .size = halves == LW_BOTH_HALVES ? 4 : 2},
                is_address);
}

static void follow_op(slicer *slice, unsigned index, unsigned word, unsigned lane, bool is_address);

/* The value as it is before operation `end`. */
static void follow(slicer *slice, unsigned end, lw_value value, unsigned lane, bool is_address) {
    const lw_op *ops = slice->instruction->ops;
    for (unsigned word = 0; value.kind >= LW_SCALAR && word < value.words && slice->budget;
         word++) {
        lw_value one = lw_word(value, word);
        unsigned index = end;
        while (index && !lw_overlap(ops[index - 1].result, one))
            index--;
        slice->budget--;
        if (index)
            follow_op(slice, index - 1, (unsigned)(one.slot - ops[index - 1].result.slot), lane,
                      is_address);
        else
            add_register(slice, one, lane, false, is_address);
    }
}

static lw_location place_accessed(const lw_op *op, const lw_wave *wave, unsigned lane) {
    lw_space space = LW_GLOBAL;
    uint64_t address = lw_access_address(op, wave, lane, &space);
    return (lw_location){.storage = space == LW_GLOBAL   ? LW_IN_GLOBAL
                                    : space == LW_SHARED ? LW_IN_SHARED
                                                         : LW_IN_PRIVATE,
                         .lane = space == LW_PRIVATE ? lane : 0,
                         .address = address,
                         .size = op->access.bytes};
}

static bool takes_part(const lw_op *op, const lw_wave *wave, unsigned lane) {
    lw_value only = op->sources[LW_ONLY];
    uint64_t allowed = only.kind == LW_NOTHING ? UINT64_MAX : lw_wave_read(wave, only, 0);
    return (op->result.kind == LW_SCALAR ? allowed : allowed & lw_wave_exec(wave)) >> lane & 1;
}

static void follow_data(slicer *slice, unsigned index, unsigned word, unsigned lane,
                        bool is_address) {
    const lw_op *op = &slice->instruction->ops[index];
    for (unsigned source = LW_DATA; source <= LW_DATA_MORE; source++)
        if (word < op->sources[source].words)
            follow(slice, index, lw_word(op->sources[source], word), lane, is_address);
}

/* An atomic finds what the lanes below it have left. Returns whether any of the old value is in
 * that. */
static bool follow_lanes_below(slicer *slice, unsigned index, unsigned word, unsigned lane,
                               bool is_address) {
    const lw_op *op = &slice->instruction->ops[index];
    const lw_wave *wave = slice->before[index];
    lw_location own = place_accessed(op, wave, lane);
    while (lane-- > 0) {
        lw_location other = place_accessed(op, wave, lane);
        if (!takes_part(op, wave, lane) || other.storage != own.storage ||
            other.address != own.address || other.lane != own.lane)
            continue;
        follow_data(slice, index, word, lane, is_address);
        if (op->access.update == LW_MOVE)
            return false;
    }
    return true;
}

static void follow_access(slicer *slice, unsigned index, unsigned word, unsigned lane, bool loads,
                          bool is_address) {
    const lw_op *op = &slice->instruction->ops[index];
    const lw_wave *wave = slice->before[index];
    lw_location from = place_accessed(op, wave, lane);
    from.address += 4 * word;
    from.size = LW_MIN(from.size, 4);
    if (loads && takes_part(op, wave, lane) &&
        (op->opcode != LW_ATOMIC || follow_lanes_below(slice, index, word, lane, is_address)))
        add_use(slice, from, is_address);
    /* A pointer's upper word is seldom of interest. */
    follow(slice, index, lw_word(op->sources[LW_BASE], 0), lane, true);
    follow(slice, index, op->sources[LW_OFFSET], lane, true);
}

static lw_value mask_word(lw_value mask, unsigned lane) {
    return lw_word(mask, lane / 32);
}

static void follow_op(slicer *slice, unsigned index, unsigned word, unsigned lane,
                      bool is_address) {
    const lw_op *op = &slice->instruction->ops[index];
    const lw_value *sources = op->sources;
    const lw_wave *wave = slice->before[index];
    switch (op->opcode) {
    case LW_LOAD:
    case LW_ATOMIC: follow_access(slice, index, word, lane, true, is_address); return;
    case LW_MOVE: follow(slice, index, lw_word(sources[0], word), lane, is_address); return;
    case LW_SELECT:
        follow(slice, index,
               lw_word(sources[lw_wave_read(wave, sources[0], 0) >> lane & 1 ? 1 : 2], word), lane,
               is_address);
        follow(slice, index, mask_word(sources[0], lane), lane, is_address);
        return;
    case LW_CHOOSE:
        follow(slice, index,
               lw_word(sources[lw_wave_word(wave, sources[0], 0, lane) ? 1 : 2], word), lane,
               is_address);
        follow(slice, index, sources[0], lane, is_address);
        return;
    case LW_SHUFFLE:
        follow(slice, index, lw_word(sources[0], word),
               lw_wave_word(wave, sources[1], 0, lane) & (wave->lanes - 1), is_address);
        follow(slice, index, sources[1], lane, true);
        return;
    case LW_SCATTER:
        for (unsigned sender = wave->lanes; sender-- > 0;) {
            if ((lw_wave_exec(wave) >> sender & 1) &&
                (lw_wave_word(wave, sources[1], 0, sender) & (wave->lanes - 1)) == lane) {
                follow(slice, index, sources[0], sender, is_address);
                break;
            }
        }
        return;
    case LW_READ_INDEXED: {
        lw_value reg = lw_word(sources[0], word + lw_wave_word(wave, sources[1], 0, 0));
        add_register(slice, reg, lane, true, is_address);
        follow(slice, index, sources[1], lane, true);
        return;
    }
    default:
        for (unsigned i = 0; i < 3; i++)
            follow(slice, index, sources[i], lane, is_address);
    }
}

/* A bit for each byte of `whole` that lies from `start` up to `end`. */
static unsigned bytes_within(const lw_location *whole, uint64_t start, uint64_t end) {
    unsigned bytes = 0;
    for (unsigned i = 0; i < whole->size; i++)
        bytes |= (unsigned)(whole->address + i >= start && whole->address + i < end) << i;
    return bytes;
}

/* Follows one lane's store to those of the `wanted` bytes that it reaches, and returns them. */
static unsigned follow_store(slicer *slice, unsigned index, const lw_location *written,
                             unsigned lane, unsigned wanted) {
    const lw_op *op = &slice->instruction->ops[index];
    lw_location to = place_accessed(op, slice->before[index], lane);
    if (to.storage != written->storage || (to.storage == LW_IN_PRIVATE && lane != written->lane))
        return 0;
    unsigned reached = 0;
    for (unsigned word = 0; word * 4 < to.size; word++) {
        uint64_t start = to.address + 4 * word;
        unsigned bytes = wanted & bytes_within(written, start, start + LW_MIN(to.size, 4));
        if (!bytes)
            continue;
        reached |= bytes;
        follow_data(slice, index, word, lane, false);
        bool builds_on_old = op->opcode == LW_ATOMIC && op->access.update != LW_MOVE;
        follow_access(slice, index, word, lane, builds_on_old, false);
    }
    return reached;
}

/* The last store to a byte counts. Returns the bytes that none reaches. */
static unsigned follow_stores(slicer *slice, const lw_location *written) {
    unsigned left = (1U << written->size) - 1;
    for (unsigned i = slice->instruction->op_count; i-- > 0;) {
        const lw_op *op = &slice->instruction->ops[i];
        if (op->opcode != LW_STORE && op->opcode != LW_ATOMIC)
            continue;
        for (unsigned lane = slice->before[i]->lanes; left && lane-- > 0;)
            if (takes_part(op, slice->before[i], lane))
                left &= ~follow_store(slice, i, written, lane, left);
    }
    return left;
}

/* Returns the bytes that the instruction leaves alone. */
static unsigned follow_registers(slicer *slice, const lw_location *written, unsigned lane) {
    const lw_instruction *instruction = slice->instruction;
    unsigned kind = written->storage == LW_IN_VECTOR ? LW_VECTOR : LW_SCALAR;
    unsigned left = (1U << written->size) - 1;
    for (unsigned i = 0; i < instruction->op_count; i++) {
        if (instruction->ops[i].opcode == LW_WRITE_INDEXED) {
            follow(slice, i, instruction->ops[i].sources[2], lane, false);
            left = 0;
        }
    }
    for (uint64_t slot = written->address / 4; slot * 4 < written->address + written->size;
         slot++) {
        lw_value word =
            kind == LW_VECTOR ? lw_vector((unsigned)slot, 1) : lw_scalar((unsigned)slot, 1);
        for (unsigned i = instruction->op_count; i-- > 0;) {
            if (lw_overlap(instruction->ops[i].result, word)) {
                follow(slice, i + 1, word, lane, false);
                break;
            }
        }
    }
    for (unsigned i = 0; i < instruction->write_count; i++) {
        const lw_register_use *use = &instruction->writes[i];
        if (use->kind == kind)
            left &= ~bytes_within(written, lw_use_start(use), lw_use_end(use));
    }
    return left;
}

/* A value may be put together by several instructions, as a pixel is from its channels. What this
 * one left of it is listed in aligned pieces no larger than the part that it wrote. */
static void add_kept(slicer *slice, const lw_location *written, unsigned kept) {
    unsigned own = written->size - (unsigned)__builtin_popcount(kept);
    for (unsigned at = 0, size = 1; at < written->size; at += size) {
        size = 4;
        while (size > 1 && (size > own || at % size || (~kept >> at & ((1U << size) - 1))))
            size /= 2;
        lw_location piece = *written;
        piece.address += at;
        piece.size = size;
        if (kept >> at & 1)
            add_use(slice, piece, false);
    }
}

void lw_slice_instruction(lw_wave *wave, const lw_location *written, unsigned lane,
                          lw_operand_uses *uses) {
    const lw_block *block =
        lw_code_find(wave->worker->machine->code, wave->pc, wave->file[LW_SLOT_MODE], true);
    const lw_instruction *instruction = block->instructions;
    size_t size = sizeof *wave + lw_file_words(wave->lanes) * sizeof(uint32_t);
    slicer slice = {.instruction = instruction,
                    .before = (lw_wave **)lw_allocate(instruction->op_count, sizeof(lw_wave *)),
                    .wave = lw_wave_identify(wave),
                    .uses = uses,
                    .budget = 4096};
    for (unsigned i = 0; i < instruction->op_count; i++) {
        slice.before[i] =
            memcpy(lw_allocate_aligned(64, size), i ? slice.before[i - 1] : wave, size);
        const lw_op *previous = &instruction->ops[i ? i - 1 : 0];
        if (!i || previous->opcode == LW_STORE || previous->opcode == LW_ATOMIC)
            continue;
        lw_origin origin = {previous, instruction, 0};
        lw_step steps[] = {{.origin = &origin}, {.run = lw_find_exit_step(NULL)}};
        lw_step_any(steps, slice.before[i]);
    }
    add_kept(&slice, written,
             written->storage > LW_IN_VECTOR ? follow_stores(&slice, written)
                                             : follow_registers(&slice, written, lane));
    for (unsigned i = 0; i < instruction->op_count; i++)
        free(slice.before[i]);
    free((void *)slice.before);
}
