/* Turns a draft, whose writes all happen at once, into operations that run in order. */
#include "lane/draft.h"

#include "base/bits.h"

static bool has_effect(const lw_op *op) {
    return lw_is_memory(op->opcode) || op->opcode == LW_WRITE_INDEXED;
}

static void mark_live(lw_builder *builder, lw_value value) {
    for (unsigned i = 0; lw_is_draft(value) && i < value.words; i++)
        lw_draft_word_of(builder, value, i)->live = true;
}

static void mark_sources_live(lw_builder *builder, const lw_op *op) {
    for (unsigned i = 0; i < LW_MAX_SOURCES; i++)
        mark_live(builder, op->sources[i]);
}

static bool is_live(lw_builder *builder, lw_value value) {
    for (unsigned i = 0; i < value.words; i++)
        if (lw_draft_word_of(builder, value, i)->live)
            return true;
    return false;
}

/* Drops writes that a later one replaces, such as the first of two halves. */
static void drop_replaced_writes(lw_builder *builder) {
    lw_draft_write *writes = builder->pending.items;
    size_t kept = 0;
    for (size_t i = 0; i < builder->pending.count; i++) {
        bool replaced = false;
        for (size_t later = i + 1; later < builder->pending.count; later++)
            replaced |= lw_same_slots(writes[i].reg, writes[later].reg) &&
                        (writes[i].masked || !writes[later].masked);
        if (!replaced)
            writes[kept++] = writes[i];
    }
    builder->pending.count = kept;
}

static void drop_unused_ops(lw_builder *builder) {
    for (size_t i = 0; i < builder->pending.count; i++)
        mark_live(builder, builder->pending.items[i].value);
    if (builder->has_control)
        mark_sources_live(builder, &builder->control);

    lw_op *ops = builder->ops.items;
    size_t count = builder->ops.count;
    size_t first_kept = count;
    for (size_t i = count; i-- > 0;) {
        bool used = is_live(builder, ops[i].result);
        if (!used && !has_effect(&ops[i]))
            continue;
        if (!used && ops[i].opcode == LW_ATOMIC)
            ops[i].result = LW_NO_VALUE;
        mark_sources_live(builder, &ops[i]);
        ops[--first_kept] = ops[i];
    }
    builder->ops.count = count - first_kept;
    if (first_kept)
        memmove(ops, ops + first_kept, builder->ops.count * sizeof *ops);
}

static bool reads(const lw_op *op, lw_value value) {
    for (unsigned i = 0; i < LW_MAX_SOURCES; i++)
        if (lw_overlap(op->sources[i], value))
            return true;
    /* Only a lanewise operation with no mask is sure to ignore which lanes are active. */
    return lw_overlap(value, lw_scalar(LW_SLOT_EXEC, 2)) &&
           (op->masked || !lw_is_lanewise(op->opcode) || op->result.kind == LW_VECTOR);
}

static bool sees_other_lanes(const lw_op *op) {
    return op->opcode >= LW_SHUFFLE && op->opcode <= LW_WAVE_CALL;
}

/* Whether the operation at `maker` may put its result in the write's register at once. */
static bool can_deliver(const lw_builder *builder, const lw_draft_write *write, size_t maker) {
    const lw_op *ops = builder->ops.items;
    if (ops[maker].opcode == LW_WAVE_CALL || write->reg.kind != write->value.kind)
        return false;
    bool writes_exec = lw_overlap(write->reg, lw_scalar(LW_SLOT_EXEC, 2));
    for (size_t i = maker + 1; i < builder->ops.count; i++) {
        const lw_op *op = &ops[i];
        bool indexed = op->opcode == LW_READ_INDEXED || op->opcode == LW_WRITE_INDEXED;
        bool keeps_all_lanes =
            op->result.kind == LW_VECTOR && !lw_is_draft(op->result) && !op->masked;
        if (indexed || reads(op, write->reg) ||
            (write->masked && (sees_other_lanes(op) || keeps_all_lanes)))
            return false;
    }
    for (size_t i = 0; i < builder->pending.count; i++) {
        const lw_draft_write *other = &builder->pending.items[i];
        if (other == write)
            continue;
        bool needs_all_lanes = other->reg.kind == LW_VECTOR && !other->masked;
        if (lw_overlap(other->reg, write->reg) || lw_overlap(other->value, write->reg) ||
            (write->masked && needs_all_lanes) || (writes_exec && other->masked))
            return false;
    }
    return !builder->has_control || !reads(&builder->control, write->reg);
}

static void rename_value(lw_value *value, lw_value from, lw_value to) {
    if (lw_overlap(*value, from))
        *value = lw_words(to, (unsigned)(value->slot - from.slot), value->words);
}

static void rename_sources(lw_op *op, lw_value from, lw_value to) {
    for (unsigned i = 0; i < LW_MAX_SOURCES; i++)
        rename_value(&op->sources[i], from, to);
}

static bool deliver(lw_builder *builder, const lw_draft_write *write) {
    lw_op *ops = builder->ops.items;
    lw_value from = write->value;
    size_t maker = 0;
    while (maker < builder->ops.count && !lw_same_slots(ops[maker].result, from))
        maker++;
    if (!lw_is_draft(from) || maker == builder->ops.count || !can_deliver(builder, write, maker))
        return false;
    ops[maker].result = write->reg;
    ops[maker].masked = write->masked;
    for (size_t i = maker + 1; i < builder->ops.count; i++)
        rename_sources(&ops[i], from, write->reg);
    for (size_t i = 0; i < builder->pending.count; i++)
        rename_value(&builder->pending.items[i].value, from, write->reg);
    rename_sources(&builder->control, from, write->reg);
    return true;
}

static void deliver_results(lw_builder *builder) {
    for (size_t i = builder->pending.count; i-- > 0;) {
        lw_draft_write *write = &builder->pending.items[i];
        if (deliver(builder, write))
            memmove(write, write + 1, (--builder->pending.count - i) * sizeof *write);
    }
}

static void move_words(lw_builder *builder, lw_value to, lw_value from, bool masked) {
    if (to.kind == LW_SCALAR && to.words == 2) {
        lw_draft_move(builder, to, from, masked);
        return;
    }
    for (unsigned i = 0; i < to.words; i++)
        lw_draft_move(builder, lw_word(to, i), lw_word(from, i), masked);
}

/* Copies a register aside if a pending write, apart from `own`, would change it too soon. */
static void save_if_overwritten(lw_builder *builder, lw_value *value, const lw_draft_write *own) {
    for (size_t i = 0; i < builder->pending.count; i++) {
        const lw_draft_write *write = &builder->pending.items[i];
        if (!lw_overlap(write->reg, *value) || (write == own && lw_same_slots(write->reg, *value)))
            continue;
        lw_value copy = lw_draft_temporary(builder, value->kind, value->words);
        move_words(builder, copy, *value, false);
        *value = copy;
        return;
    }
}

static void emit_writes(lw_builder *builder) {
    for (size_t i = 0; i < builder->pending.count; i++)
        save_if_overwritten(builder, &builder->pending.items[i].value, &builder->pending.items[i]);
    for (unsigned i = 0; builder->has_control && i < 3; i++)
        save_if_overwritten(builder, &builder->control.sources[i], NULL);

    /* Vector registers go first, under the mask that the instruction started with. */
    for (unsigned kind = LW_VECTOR; kind >= LW_SCALAR; kind--) {
        for (size_t i = 0; i < builder->pending.count; i++) {
            lw_draft_write write = builder->pending.items[i];
            if (write.reg.kind == kind)
                move_words(builder, write.reg, write.value, write.masked);
        }
    }
}

static lw_draft_word *first_word(lw_builder *builder, lw_value value) {
    return lw_draft_word_of(builder, lw_draft_word_of(builder, value, 0)->whole, 0);
}

/* For each real temporary slot, the first operation that may use it again. */
typedef struct slot_pool {
    size_t free_from[LW_SCALAR_SLOTS];
    unsigned first, end;
} slot_pool;

static bool take_slots(slot_pool *pool, lw_draft_word *word, size_t now) {
    unsigned run = 0;
    for (unsigned slot = pool->first; slot < pool->end; slot++) {
        run = pool->free_from[slot] <= now ? run + 1 : 0;
        if (run < word->whole.words)
            continue;
        word->slot = (uint16_t)(slot + 1 - run);
        for (unsigned i = 0; i < run; i++)
            pool->free_from[word->slot + i] = word->last_use + 1;
        return true;
    }
    return false;
}

static bool assign_temporaries(lw_builder *builder) {
    lw_op *ops = builder->ops.items;
    for (size_t i = 0; i < builder->ops.count; i++) {
        for (unsigned k = 0; k <= LW_MAX_SOURCES; k++) {
            lw_value value = k < LW_MAX_SOURCES ? ops[i].sources[k] : ops[i].result;
            if (lw_is_draft(value))
                first_word(builder, value)->last_use = i;
        }
    }
    slot_pool scalars = {.first = LW_SCALAR_TEMPORARIES, .end = LW_SCALAR_SLOTS};
    slot_pool vectors = {.first = LW_VECTOR_TEMPORARIES, .end = LW_VECTOR_SLOTS};
    for (size_t i = 0; i < builder->ops.count; i++) {
        for (unsigned k = 0; k <= LW_MAX_SOURCES; k++) {
            lw_value *value = k < LW_MAX_SOURCES ? &ops[i].sources[k] : &ops[i].result;
            if (!lw_is_draft(*value))
                continue;
            lw_draft_word *word = first_word(builder, *value);
            if (!word->slot && !take_slots(value->kind == LW_VECTOR ? &vectors : &scalars, word, i))
                return false;
            value->slot = (uint16_t)(word->slot + value->slot - word->whole.slot);
        }
    }
    return true;
}

static void put_in_order(lw_builder *builder) {
    for (size_t i = 0; i < builder->indexed_writes.count; i++)
        LW_PUSH(builder->ops, builder->indexed_writes.items[i]);
    drop_replaced_writes(builder);
    drop_unused_ops(builder);
    deliver_results(builder);
    emit_writes(builder);
    if (builder->has_control)
        LW_PUSH(builder->ops, builder->control);
    if (builder->words.count && !assign_temporaries(builder))
        lw_ir_stop(builder, LW_STOP_UNSUPPORTED, "the instruction needs too many temporaries");
}

lw_instruction lw_ir_finish(lw_builder *builder) {
    if (!builder->stopped)
        put_in_order(builder);
    if (builder->stopped) {
        lw_op stop = builder->control;
        uint8_t size = builder->instruction.size;
        lw_ir_begin(builder, builder->instruction.address, builder->mode);
        builder->instruction.size = size;
        LW_PUSH(builder->ops, stop);
    }
    lw_arena *arena = builder->arena;
    lw_instruction done = builder->instruction;
    done.op_count = (uint16_t)builder->ops.count;
    done.read_count = (uint16_t)builder->reads.count;
    done.write_count = (uint16_t)builder->writes.count;
    done.ops = lw_arena_copy(arena, builder->ops.items, done.op_count * sizeof *done.ops);
    done.reads = lw_arena_copy(arena, builder->reads.items, done.read_count * sizeof *done.reads);
    done.writes =
        lw_arena_copy(arena, builder->writes.items, done.write_count * sizeof *done.writes);
    return done;
}
