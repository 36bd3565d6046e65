/* The builder promises that all reads come before all writes, however the operands overlap. */
#include "emu/rig.h"

#include "base/bits.h"

enum { LANES = 32, FEW = 3, MOST_VALUES = 32 };

/* A value, beside what the promise says that it holds. */
typedef struct known {
    lw_value value;
    uint32_t lanes[LANES];
} known;

typedef struct draft {
    lw_builder *builder;
    rig *before, *expected;
    known values[MOST_VALUES];
    unsigned count;
    uint64_t seed;
} draft;

static lw_value any_register(draft *test, bool scalar) {
    unsigned slot = random_below(&test->seed, FEW);
    if (scalar)
        return lw_scalar(random_below(&test->seed, 4) ? slot : LW_SLOT_EXEC, 1);
    return lw_vector(slot, 1);
}

static const known *any_value(draft *test) {
    return &test->values[random_below(&test->seed, test->count)];
}

static void add_read(draft *test) {
    known *made = &test->values[test->count++];
    made->value = lw_ir_read(test->builder, any_register(test, random_below(&test->seed, 3) == 0));
    for (unsigned lane = 0; lane < LANES; lane++)
        made->lanes[lane] = lw_wave_word(test->before->wave, made->value, 0, lane);
}

static void add_operation(draft *test) {
    static const lw_opcode opcodes[] = {LW_ADD, LW_XOR, LW_SHUFFLE, LW_BALLOT};
    const known *a = any_value(test);
    const known *b = any_value(test);
    lw_opcode opcode = opcodes[random_below(&test->seed, LW_COUNT(opcodes))];
    known *made = &test->values[test->count++];
    made->value = lw_ir_emit(
        test->builder,
        &(lw_op){.opcode = (uint8_t)opcode, .condition = LW_LT, .sources = {a->value, b->value}});
    uint32_t less = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        less |= (uint32_t)(a->lanes[lane] < b->lanes[lane]) << lane;
    for (unsigned lane = 0; lane < LANES; lane++)
        made->lanes[lane] = opcode == LW_ADD   ? a->lanes[lane] + b->lanes[lane]
                            : opcode == LW_XOR ? a->lanes[lane] ^ b->lanes[lane]
                            : opcode == LW_SHUFFLE
                                ? a->lanes[b->lanes[lane] % LANES]
                                : less & (uint32_t)lw_wave_exec(test->before->wave);
}

static void expect(draft *test, lw_value reg, const known *from, uint64_t lanes) {
    for (unsigned lane = 0; lane < LANES; lane++)
        if (reg.kind == LW_SCALAR || (lanes >> lane & 1))
            lw_wave_write(test->expected->wave, reg, lane, from->lanes[lane]);
}

static void add_write(draft *test) {
    const known *from = any_value(test);
    uint64_t exec = lw_wave_exec(test->before->wave);
    lw_value reg =
        any_register(test, from->value.kind != LW_VECTOR && random_below(&test->seed, 2));
    unsigned way = reg.kind == LW_VECTOR ? random_below(&test->seed, 5) : 2;
    if (way == 0) {
        lw_ir_write_all_lanes(test->builder, reg, from->value);
    } else if (way == 1) {
        const known *high = any_value(test);
        lw_ir_write(test->builder, lw_vector(reg.slot, 2),
                    lw_ir_pair(test->builder, from->value, high->value));
        expect(test, lw_vector(reg.slot + 1U, 1), high, exec);
    } else {
        lw_ir_write(test->builder, reg, from->value);
    }
    expect(test, reg, from, way == 0 ? UINT64_MAX : exec);
}

static void reads_come_before_writes(void **state) {
    (void)state;
    lw_arena arena = {0};
    draft test = {.builder = lw_builder_create(&arena, LANES),
                  .before = rig_create(LANES),
                  .expected = rig_create(LANES)};
    for (uint64_t round = 0; round < 20000; round++) {
        rig_scramble(test.before, round);
        rig_scramble(test.expected, round);
        lw_ir_begin(test.builder, 0, 0);
        test.count = 0;
        for (unsigned i = 1 + random_below(&test.seed, 3); i > 0; i--)
            add_read(&test);
        for (unsigned i = random_below(&test.seed, 5); i > 0; i--)
            add_operation(&test);
        for (unsigned i = 1 + random_below(&test.seed, 3); i > 0; i--)
            add_write(&test);
        lw_instruction instruction = lw_ir_finish(test.builder);
        rig_run(test.before, lw_find_path(NULL), &instruction);
        if (!rigs_agree(test.before, test.expected))
            fail_msg("round %u differs", (unsigned)round);
        lw_arena_free(&arena);
    }
    lw_builder_destroy(test.builder);
    rig_destroy(test.before);
    rig_destroy(test.expected);
}

static void plain_instruction_is_one_operation(void **state) {
    (void)state;
    lw_arena arena = {0};
    lw_builder *builder = lw_builder_create(&arena, LANES);
    lw_ir_begin(builder, 0, 0);
    lw_value v1 = lw_ir_read(builder, lw_vector(1, 1));
    lw_value four = lw_ir_op2(builder, LW_SHL, LW_U32, lw_constant(1), lw_constant(2));
    lw_ir_op2(builder, LW_MUL, LW_U32, v1, v1);
    lw_ir_write(builder, v1, lw_ir_op2(builder, LW_ADD, LW_U32, v1, four));
    lw_instruction instruction = lw_ir_finish(builder);
    assert_int_equal(instruction.op_count, 1);
    assert_int_equal(instruction.ops[0].result.slot, 1);
    assert_int_equal(instruction.ops[0].sources[1].constant, 4);
    assert_true(instruction.ops[0].masked);
    lw_builder_destroy(builder);
    lw_arena_free(&arena);
}

static void range_past_the_last_register_stops(void **state) {
    (void)state;
    lw_arena arena = {0};
    lw_builder *builder = lw_builder_create(&arena, LANES);
    lw_ir_begin(builder, 0, 0);
    lw_ir_write(builder, lw_vector(LW_VECTOR_REGISTERS - 1, 2), lw_constant64(0));
    lw_instruction instruction = lw_ir_finish(builder);
    assert_int_equal(instruction.op_count, 1);
    assert_int_equal(instruction.ops[0].opcode, LW_STOP);
    lw_builder_destroy(builder);
    lw_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_come_before_writes),
        cmocka_unit_test(plain_instruction_is_one_operation),
        cmocka_unit_test(range_past_the_last_register_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
