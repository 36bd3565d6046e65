/* Collects one instruction's operations, folding as they come. finish.c puts them in order. */
#include "lane/draft.h"

#include "base/bits.h"

lw_builder *lw_builder_create(lw_arena *arena, unsigned lanes) {
    lw_builder *builder = lw_allocate(1, sizeof *builder);
    builder->arena = arena;
    builder->lanes = lanes;
    return builder;
}

void lw_builder_destroy(lw_builder *builder) {
    if (!builder)
        return;
    LW_LIST_FREE(builder->ops);
    LW_LIST_FREE(builder->indexed_writes);
    LW_LIST_FREE(builder->pending);
    LW_LIST_FREE(builder->words);
    LW_LIST_FREE(builder->reads);
    LW_LIST_FREE(builder->writes);
    free(builder);
}

void lw_ir_begin(lw_builder *builder, uint64_t address, uint32_t mode) {
    builder->mode = mode;
    builder->instruction = (lw_instruction){.address = address};
    memset(builder->instruction.waits, LW_NO_WAIT, sizeof builder->instruction.waits);
    builder->ops.count = builder->indexed_writes.count = builder->pending.count = 0;
    builder->words.count = builder->reads.count = builder->writes.count = 0;
    builder->has_control = builder->stopped = false;
}

lw_instruction *lw_ir_instruction(lw_builder *builder) {
    return &builder->instruction;
}

unsigned lw_ir_lanes(const lw_builder *builder) {
    return builder->lanes;
}

uint32_t lw_ir_mode(const lw_builder *builder) {
    return builder->mode;
}

lw_ir_type lw_ir_mask_type(const lw_builder *builder) {
    return builder->lanes == 64 ? LW_U64 : LW_U32;
}

static lw_ir_type type_of_width(lw_value value) {
    return value.words == 2 ? LW_U64 : LW_U32;
}

static lw_value sized_constant(uint64_t value, unsigned words) {
    return words == 2 ? lw_constant64(value) : lw_constant((uint32_t)value);
}

lw_value lw_words(lw_value value, unsigned first, unsigned count) {
    if (value.kind == LW_CONSTANT)
        return sized_constant(first < 2 ? value.constant >> (32 * first) : 0, count);
    if (value.kind != LW_NOTHING) {
        value.slot = (uint16_t)(value.slot + first);
        value.words = (uint8_t)count;
    }
    return value;
}

lw_value lw_draft_temporary(lw_builder *builder, lw_value_kind kind, unsigned words) {
    lw_value whole = {.kind = (uint8_t)kind,
                      .words = (uint8_t)words,
                      .slot = (uint16_t)(LW_FIRST_DRAFT_SLOT + builder->words.count)};
    for (unsigned i = 0; i < words; i++)
        LW_PUSH(builder->words, (lw_draft_word){.whole = whole});
    return whole;
}

void lw_draft_move(lw_builder *builder, lw_value to, lw_value from, bool masked) {
    LW_PUSH(builder->ops, (lw_op){.opcode = LW_MOVE,
                                  .type = (uint8_t)type_of_width(to),
                                  .masked = masked,
                                  .result = to,
                                  .sources = {from}});
}

static bool is_joined(lw_builder *builder, lw_value value) {
    return lw_is_draft(value) && lw_draft_word_of(builder, value, 0)->copy_of.kind != LW_NOTHING;
}

/* Looks through a join, when the words wanted lie together in what was joined. */
static lw_value original(lw_builder *builder, lw_value value) {
    if (!is_joined(builder, value))
        return value;
    lw_value first = lw_draft_word_of(builder, value, 0)->copy_of;
    if (first.kind == LW_CONSTANT && value.words == 2) {
        lw_value second = lw_draft_word_of(builder, value, 1)->copy_of;
        return second.kind == LW_CONSTANT ? lw_constant64(first.constant | second.constant << 32)
                                          : value;
    }
    for (unsigned i = 1; i < value.words; i++) {
        lw_value next = lw_draft_word_of(builder, value, i)->copy_of;
        if (!lw_same_slots(next, lw_word(first, i)) ||
            (lw_is_draft(first) && lw_draft_word_of(builder, next, 0)->whole.slot > first.slot))
            return value;
    }
    return lw_words(first, 0, value.words);
}

lw_value lw_ir_join(lw_builder *builder, const lw_value *parts, unsigned count) {
    lw_value_kind kind = LW_SCALAR;
    unsigned words = 0;
    for (unsigned i = 0; i < count; i++) {
        words += parts[i].words;
        if (parts[i].kind == LW_VECTOR)
            kind = LW_VECTOR;
    }
    lw_value whole = lw_draft_temporary(builder, kind, words);
    unsigned at = 0;
    for (unsigned i = 0; i < count; i++) {
        for (unsigned word = 0; word < parts[i].words; word++, at++) {
            lw_value from = original(builder, lw_word(parts[i], word));
            lw_draft_word_of(builder, whole, at)->copy_of = from;
            lw_draft_move(builder, lw_word(whole, at), from, false);
        }
    }
    return original(builder, whole);
}

lw_value lw_ir_pair(lw_builder *builder, lw_value low, lw_value high) {
    return lw_ir_join(builder, (lw_value[]){low, high}, 2);
}

static void note_use(lw_use_list *uses, lw_value reg, unsigned halves) {
    for (size_t i = 0; i < uses->count; i++) {
        lw_register_use *use = &uses->items[i];
        if (use->kind == reg.kind && use->slot == reg.slot && use->words == reg.words) {
            use->halves |= (uint8_t)halves;
            return;
        }
    }
    LW_PUSH(*uses, (lw_register_use){reg.kind, reg.words, reg.slot, (uint8_t)halves});
}

/* Raw bytes can name a range that runs past the last register. */
static bool exists(lw_builder *builder, lw_value reg, bool writing) {
    unsigned end = reg.slot + reg.words;
    bool vector = reg.kind == LW_VECTOR;
    unsigned registers = vector ? LW_VECTOR_REGISTERS : LW_SCALAR_REGISTERS;
    unsigned writable = vector ? LW_VECTOR_REGISTERS : LW_SLOT_GROUP;
    unsigned readable = vector ? LW_VECTOR_TEMPORARIES : LW_SCALAR_TEMPORARIES;
    if (end <= (reg.slot < registers ? registers : writing ? writable : readable))
        return true;
    lw_ir_stop(builder, LW_STOP_INVALID, "an operand runs past the last register");
    return false;
}

lw_value lw_ir_read(lw_builder *builder, lw_value reg) {
    if (reg.kind >= LW_SCALAR && exists(builder, reg, false))
        note_use(&builder->reads, reg, LW_BOTH_HALVES);
    return reg;
}

lw_value lw_ir_read_half(lw_builder *builder, lw_value reg, bool high) {
    if (reg.kind >= LW_SCALAR && exists(builder, reg, false))
        note_use(&builder->reads, reg, high ? LW_HIGH_HALF : LW_LOW_HALF);
    return high ? lw_ir_op2(builder, LW_SHR, LW_U32, reg, lw_constant(16))
                : lw_ir_op2(builder, LW_AND, LW_U32, reg, lw_constant(0xffff));
}

lw_value lw_ir_exec(lw_builder *builder) {
    return lw_ir_read(builder, lw_scalar(LW_SLOT_EXEC, builder->lanes / 32));
}

static void queue_write(lw_builder *builder, lw_value reg, lw_value value, bool masked,
                        unsigned halves) {
    if (!exists(builder, reg, true))
        return;
    if (value.kind == LW_NOTHING || (reg.kind == LW_SCALAR && value.kind == LW_VECTOR)) {
        lw_ir_stop(builder, LW_STOP_INVALID, "an operand is of the wrong kind");
        return;
    }
    note_use(&builder->writes, reg, halves);
    masked = masked && reg.kind == LW_VECTOR;
    value = original(builder, value.words > reg.words ? lw_words(value, 0, reg.words) : value);
    if (value.words == reg.words && !is_joined(builder, value)) {
        LW_PUSH(builder->pending, (lw_draft_write){reg, value, masked});
        return;
    }
    /* Written piece by piece, each piece's operation can deliver straight to the register. */
    for (unsigned at = 0; at < reg.words;) {
        lw_value piece = at < value.words ? original(builder, lw_word(value, at)) : lw_constant(0);
        if (lw_is_draft(piece)) {
            lw_value whole = lw_draft_word_of(builder, piece, 0)->whole;
            if (at + whole.words <= value.words &&
                lw_same_slots(original(builder, lw_words(value, at, whole.words)), whole))
                piece = whole;
        }
        LW_PUSH(builder->pending, (lw_draft_write){lw_words(reg, at, piece.words), piece, masked});
        at += piece.words;
    }
}

void lw_ir_write(lw_builder *builder, lw_value reg, lw_value value) {
    queue_write(builder, reg, value, true, LW_BOTH_HALVES);
}

void lw_ir_write_all_lanes(lw_builder *builder, lw_value reg, lw_value value) {
    queue_write(builder, reg, value, false, LW_BOTH_HALVES);
}

/* What a one-word register would hold after the writes so far, for a partial write to build on. */
static lw_value latest(const lw_builder *builder, lw_value reg) {
    for (size_t i = builder->pending.count; i-- > 0;) {
        const lw_draft_write *write = &builder->pending.items[i];
        if (lw_overlap(write->reg, reg))
            return lw_word(write->value, (unsigned)(reg.slot - write->reg.slot));
    }
    return reg;
}

void lw_ir_write_lane(lw_builder *builder, lw_value reg, lw_value lane, lw_value value) {
    lw_ir_type type = lw_ir_mask_type(builder);
    lw_value mask = lw_ir_op2(builder, LW_SHL, type, sized_constant(1, builder->lanes / 32), lane);
    lw_ir_write_all_lanes(builder, reg, lw_ir_select(builder, mask, value, latest(builder, reg)));
}

static void write_half(lw_builder *builder, lw_value reg, bool high, lw_value value, bool masked) {
    if (high)
        value = lw_ir_op2(builder, LW_SHL, LW_U32, value, lw_constant(16));
    value = lw_ir_op3(builder, LW_BLEND, LW_U32, lw_constant(high ? 0xffff0000 : 0xffff), value,
                      latest(builder, reg));
    queue_write(builder, reg, value, masked, high ? LW_HIGH_HALF : LW_LOW_HALF);
}

void lw_ir_write_half(lw_builder *builder, lw_value reg, bool high, lw_value value) {
    write_half(builder, reg, high, value, true);
}

void lw_ir_write_half_of_all_lanes(lw_builder *builder, lw_value reg, bool high, lw_value value) {
    write_half(builder, reg, high, value, false);
}

lw_value lw_ir_read_indexed(lw_builder *builder, lw_value first_reg, lw_value index) {
    return lw_ir_op2(builder, LW_READ_INDEXED, type_of_width(first_reg), first_reg, index);
}

void lw_ir_write_indexed(lw_builder *builder, lw_value first_reg, lw_value index, lw_value value) {
    LW_PUSH(builder->indexed_writes,
            (lw_op){.opcode = LW_WRITE_INDEXED,
                    .type = (uint8_t)type_of_width(first_reg),
                    .masked = first_reg.kind == LW_VECTOR,
                    .sources = {first_reg, original(builder, index), original(builder, value)}});
}

static bool gives_mask(lw_opcode opcode) {
    return opcode == LW_BALLOT || opcode == LW_CARRY_OUT || opcode == LW_BORROW_OUT;
}

static unsigned result_words(const lw_builder *builder, const lw_op *op) {
    switch (op->opcode) {
    case LW_TEST:
    case LW_COUNT_ONES:
    case LW_LEADING_ZEROS:
    case LW_TRAILING_ZEROS: return 1;
    case LW_MAD_WIDE:
    case LW_CLOCK: return 2;
    case LW_WAVE_CALL: return op->result.words;
    default: return gives_mask(op->opcode) ? builder->lanes / 32 : lw_type_words(op->type);
    }
}

static lw_value_kind result_kind(const lw_op *op) {
    const lw_value *sources = op->sources;
    if (lw_is_lanewise(op->opcode))
        return LW_MAX(LW_MAX(sources[0].kind, sources[1].kind), LW_MAX(sources[2].kind, 1));
    if (op->opcode == LW_READ_INDEXED)
        return sources[0].kind;
    bool one_lane = op->opcode == LW_SHUFFLE && sources[1].kind != LW_VECTOR;
    return one_lane || gives_mask(op->opcode) || op->opcode == LW_CLOCK ? LW_SCALAR : LW_VECTOR;
}

static bool is_constant(lw_value value, uint64_t wanted) {
    return value.kind == LW_CONSTANT && value.constant == wanted;
}

/* The source that an operation merely passes on, if there is one. */
static lw_value identity(const lw_builder *builder, const lw_op *op) {
    lw_value a = op->sources[0];
    lw_value b = op->sources[1];
    lw_value c = op->sources[2];
    uint64_t ones = lw_low_bits(32 * lw_type_words(op->type));
    if (op->opcode == LW_CHOOSE && a.kind == LW_CONSTANT)
        return a.constant ? b : c;
    if (lw_is_float(op->type))
        return LW_NO_VALUE;
    switch (op->opcode) {
    case LW_MOVE: return a;
    case LW_ADD:
    case LW_OR:
    case LW_XOR: return is_constant(b, 0) ? a : is_constant(a, 0) ? b : LW_NO_VALUE;
    case LW_SUB:
    case LW_AND_NOT:
    case LW_SHL:
    case LW_SHR: return is_constant(b, 0) ? a : LW_NO_VALUE;
    case LW_AND:
        if (is_constant(b, ones) || is_constant(a, 0))
            return a;
        return is_constant(a, ones) || is_constant(b, 0) ? b : LW_NO_VALUE;
    case LW_SELECT:
        return is_constant(a, lw_low_bits(builder->lanes)) ? b
               : is_constant(a, 0)                         ? c
                                                           : LW_NO_VALUE;
    case LW_SHUFFLE: return a.kind == LW_VECTOR ? LW_NO_VALUE : a;
    default: return LW_NO_VALUE;
    }
}

lw_value lw_ir_emit(lw_builder *builder, const lw_op *operation) {
    lw_op op = *operation;
    for (unsigned i = 0; i < 3; i++)
        op.sources[i] = original(builder, op.sources[i]);
    if ((op.opcode == LW_ADD_CARRY || op.opcode == LW_SUB_BORROW) &&
        is_constant(op.sources[2], 0)) {
        op.opcode = op.opcode == LW_ADD_CARRY ? LW_ADD : LW_SUB;
        op.sources[2] = LW_NO_VALUE;
    }
    unsigned words = result_words(builder, &op);
    lw_value_kind kind = result_kind(&op);
    if (kind == LW_CONSTANT)
        return sized_constant(lw_evaluate(&op, op.sources[0].constant, op.sources[1].constant,
                                          op.sources[2].constant),
                              words);
    lw_value same = identity(builder, &op);
    if (same.words == words)
        return same;
    op.result = lw_draft_temporary(builder, kind, words);
    op.masked = false;
    LW_PUSH(builder->ops, op);
    return op.result;
}

lw_value lw_ir_float(lw_builder *builder, lw_opcode opcode, lw_ir_type type, unsigned mode,
                     lw_value a, lw_value b, lw_value c) {
    return lw_ir_emit(builder, &(lw_op){.opcode = (uint8_t)opcode,
                                        .type = (uint8_t)type,
                                        .mode = (uint8_t)mode,
                                        .sources = {a, b, c}});
}

lw_value lw_ir_op3(lw_builder *builder, lw_opcode opcode, lw_ir_type type, lw_value a, lw_value b,
                   lw_value c) {
    return lw_ir_float(builder, opcode, type, 0, a, b, c);
}

lw_value lw_ir_op2(lw_builder *builder, lw_opcode opcode, lw_ir_type type, lw_value a, lw_value b) {
    return lw_ir_op3(builder, opcode, type, a, b, LW_NO_VALUE);
}

lw_value lw_ir_op1(lw_builder *builder, lw_opcode opcode, lw_ir_type type, lw_value a) {
    return lw_ir_op2(builder, opcode, type, a, LW_NO_VALUE);
}

lw_value lw_ir_convert(lw_builder *builder, lw_ir_type to, lw_ir_type from, unsigned mode,
                       lw_value a) {
    return lw_ir_emit(builder, &(lw_op){.opcode = LW_CONVERT,
                                        .type = (uint8_t)to,
                                        .source_type = (uint8_t)from,
                                        .mode = (uint8_t)mode,
                                        .sources = {a}});
}

static lw_op comparison(lw_opcode opcode, lw_condition condition, lw_ir_type type, lw_value a,
                        lw_value b) {
    return (lw_op){.opcode = (uint8_t)opcode,
                   .type = (uint8_t)type,
                   .condition = (uint8_t)condition,
                   .sources = {a, b}};
}

lw_value lw_ir_test(lw_builder *builder, lw_condition condition, lw_ir_type type, lw_value a,
                    lw_value b) {
    lw_op op = comparison(LW_TEST, condition, type, a, b);
    return lw_ir_emit(builder, &op);
}

lw_value lw_ir_ballot(lw_builder *builder, lw_condition condition, lw_ir_type type, lw_value a,
                      lw_value b) {
    lw_op op = comparison(LW_BALLOT, condition, type, a, b);
    return lw_ir_emit(builder, &op);
}

lw_value lw_ir_choose(lw_builder *builder, lw_value word, lw_value yes, lw_value no) {
    return lw_ir_op3(builder, LW_CHOOSE, type_of_width(yes), word, yes, no);
}

lw_value lw_ir_select(lw_builder *builder, lw_value mask, lw_value yes, lw_value no) {
    return lw_ir_op3(builder, LW_SELECT, type_of_width(yes), mask, yes, no);
}

lw_value lw_ir_call(lw_builder *builder, lw_ir_type type, lw_lane_function *function,
                    uint32_t parameter, lw_value a, lw_value b, lw_value c) {
    return lw_ir_emit(builder, &(lw_op){.opcode = LW_CALL,
                                        .type = (uint8_t)type,
                                        .parameter = parameter,
                                        .sources = {a, b, c},
                                        .function = function});
}

lw_value lw_ir_wave_call(lw_builder *builder, unsigned result_words, lw_wave_function *function,
                         uint32_t parameter, lw_value a, lw_value b, lw_value c) {
    return lw_ir_emit(builder, &(lw_op){.opcode = LW_WAVE_CALL,
                                        .parameter = parameter,
                                        .result = {.words = (uint8_t)result_words},
                                        .sources = {a, b, c},
                                        .wave_function = function});
}

lw_value lw_ir_lane_table(lw_builder *builder, const uint32_t *table) {
    const uint32_t *copy = lw_arena_copy(builder->arena, table, builder->lanes * sizeof *table);
    return lw_ir_emit(builder, &(lw_op){.opcode = LW_LANE_TABLE, .table = copy});
}

static lw_value access_memory(lw_builder *builder, lw_op op, const lw_address *address) {
    op.access = address->access;
    op.sources[LW_BASE] = address->base;
    op.sources[LW_OFFSET] = address->offset;
    op.sources[LW_ONLY] = address->only;
    for (unsigned i = 0; i < LW_MAX_SOURCES; i++)
        op.sources[i] = original(builder, op.sources[i]);
    if (op.opcode != LW_STORE)
        op.result = lw_draft_temporary(builder, op.access.scalar ? LW_SCALAR : LW_VECTOR,
                                       (op.access.bytes + 3U) / 4);
    LW_PUSH(builder->ops, op);
    return op.result;
}

lw_value lw_ir_load(lw_builder *builder, const lw_address *address) {
    return access_memory(builder, (lw_op){.opcode = LW_LOAD}, address);
}

void lw_ir_store(lw_builder *builder, const lw_address *address, lw_value data) {
    access_memory(builder, (lw_op){.opcode = LW_STORE, .sources[LW_DATA] = data}, address);
}

lw_value lw_ir_atomic(lw_builder *builder, const lw_address *address, const lw_op *update) {
    lw_op op = *update;
    op.opcode = LW_ATOMIC;
    op.sources[LW_DATA] = update->sources[0];
    op.sources[LW_DATA_MORE] = update->sources[1];
    lw_value old = access_memory(builder, op, address);
    LW_LAST(builder->ops).access.update = update->opcode;
    return old;
}

static void set_control(lw_builder *builder, const lw_op *op) {
    if (builder->stopped)
        return;
    builder->control = *op;
    builder->has_control = true;
}

void lw_ir_jump(lw_builder *builder, lw_value address) {
    set_control(builder, &(lw_op){.opcode = LW_JUMP, .sources = {original(builder, address)}});
}

void lw_ir_branch(lw_builder *builder, uint64_t address, lw_condition condition, lw_value a,
                  lw_value b) {
    set_control(builder, &(lw_op){.opcode = LW_BRANCH,
                                  .type = (uint8_t)type_of_width(a),
                                  .condition = (uint8_t)condition,
                                  .sources = {lw_constant64(address), original(builder, a),
                                              original(builder, b)}});
}

void lw_ir_control(lw_builder *builder, lw_opcode opcode) {
    set_control(builder, &(lw_op){.opcode = (uint8_t)opcode});
}

void lw_ir_stop(lw_builder *builder, lw_stop reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_arena_vprintf(builder->arena, format, arguments);
    va_end(arguments);
    set_control(builder, &(lw_op){.opcode = LW_STOP, .parameter = reason, .message = message});
    builder->stopped = true;
}
