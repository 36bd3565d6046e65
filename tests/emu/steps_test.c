/* Every fast step must give what the lane-by-lane one gives, bit for bit, on every vector path. */
#include "emu/rig.h"

#include "base/bits.h"

typedef struct trial {
    rig *fast, *plain;
    lw_builder *builder;
    lw_arena arena;
    uint64_t seed;
    unsigned lanes;
} trial;

static lw_value random_register(trial *test, lw_value_kind kind, unsigned words) {
    unsigned slot = random_below(&test->seed, RIG_REGISTERS + 1 - words);
    return kind == LW_VECTOR ? lw_vector(slot, words) : lw_scalar(slot & ~(words - 1), words);
}

static lw_value random_source(trial *test, unsigned words, bool uniform) {
    unsigned choice = random_below(&test->seed, uniform ? 3 : 8);
    if (choice)
        return random_register(test, choice < 3 ? LW_SCALAR : LW_VECTOR, words);
    uint64_t high = words == 2 ? awkward_word(&test->seed) : 0;
    return lw_words(lw_constant64(high << 32 | awkward_word(&test->seed)), 0, words);
}

static unsigned source_count(lw_opcode opcode) {
    switch (opcode) {
    case LW_MAD:
    case LW_MAD_WIDE:
    case LW_FUNNEL:
    case LW_EXTRACT:
    case LW_BLEND:
    case LW_CHOOSE: return 3;
    case LW_SCALE:
    case LW_TEST:
    case LW_DIV:
    case LW_BALLOT:
    case LW_SHUFFLE: return 2;
    default: return opcode >= LW_SELECT ? 3 : opcode != LW_MOVE && opcode <= LW_SHR ? 2 : 1;
    }
}

static bool makes_sense(lw_opcode opcode, lw_ir_type type) {
    bool floats_only = opcode >= LW_DIV && opcode <= LW_COS_TURNS;
    bool either = (opcode >= LW_ADD && opcode <= LW_MAX) || opcode == LW_TEST ||
                  opcode == LW_BALLOT || opcode == LW_CONVERT;
    bool one_word = opcode == LW_MUL_HIGH || opcode == LW_MAD_WIDE || opcode == LW_FUNNEL ||
                    opcode == LW_EXTRACT || opcode >= LW_ADD_CARRY;
    if (opcode == LW_CALL || opcode == LW_LANE_TABLE || (one_word && lw_type_words(type) == 2))
        return false;
    return either || floats_only == lw_is_float(type);
}

static lw_value source_for(trial *test, const lw_op *op, unsigned index, bool uniform) {
    lw_opcode opcode = op->opcode;
    if ((opcode == LW_SELECT && index == 0) || (opcode >= LW_ADD_CARRY && index == 2))
        return random_source(test, test->lanes / 32, true);
    bool count = index == 1 && (opcode == LW_SHL || opcode == LW_SHR || opcode == LW_SCALE);
    unsigned words = count || (opcode == LW_CHOOSE && index == 0) ? 1
                     : opcode == LW_MAD_WIDE && index == 2
                         ? 2
                         : lw_type_words(opcode == LW_CONVERT ? op->source_type : op->type);
    return random_source(test, words, uniform);
}

static void compare(trial *test, const lw_instruction *instruction,
                    void (*adjust)(rig *, uint64_t)) {
    uint64_t state = random_next(&test->seed);
    for (size_t i = 0; lw_vector_path(i); i++) {
        lw_exit exits[2];
        for (unsigned fast = 0; fast < 2; fast++) {
            rig *one = fast ? test->fast : test->plain;
            rig_scramble(one, state);
            if (adjust)
                adjust(one, state);
            exits[fast] = rig_run(one, fast ? lw_find_path(lw_vector_path(i)) : NULL, instruction);
        }
        const lw_op *op = &instruction->ops[0];
        assert_int_equal(exits[0], exits[1]);
        assert_int_equal(test->fast->worker->fault.lanes, test->plain->worker->fault.lanes);
        if (exits[0] != LW_EXIT_FAULT && !rigs_agree(test->fast, test->plain))
            fail_msg("%s, %u lanes: opcode %u, type %u from %u, mode %u, condition %u, space %u",
                     lw_vector_path(i), test->lanes, op->opcode, op->type, op->source_type,
                     op->mode, op->condition, op->access.space);
    }
}

static void try_operation(trial *test, lw_opcode opcode, lw_ir_type type) {
    lw_op op = {.opcode = (uint8_t)opcode,
                .type = (uint8_t)type,
                .source_type = (uint8_t)random_below(&test->seed, LW_IR_TYPE_COUNT),
                .condition = (uint8_t)random_below(&test->seed, 16)};
    if (random_below(&test->seed, 2))
        op.mode = (uint8_t)random_below(&test->seed, 16);
    else if (opcode == LW_CONVERT && !lw_is_float(type))
        op.mode = LW_ROUND_ZERO;
    bool narrow = op.type == LW_F16 || op.type == LW_F32;
    if (narrow && op.opcode != LW_CONVERT && !random_below(&test->seed, 3))
        op.mode = LW_FLUSH_INPUTS | LW_FLUSH_RESULT | LW_PLAIN_NAN;
    bool uniform = random_below(&test->seed, 6) == 0;
    for (unsigned i = 0; i < source_count(opcode); i++)
        op.sources[i] = source_for(test, &op, i, uniform);
    lw_ir_begin(test->builder, 0, 0);
    lw_value value = lw_ir_emit(test->builder, &op);
    bool scalar = value.kind != LW_VECTOR && random_below(&test->seed, 2);
    lw_ir_write(test->builder, random_register(test, scalar ? LW_SCALAR : LW_VECTOR, value.words),
                value);
    lw_instruction instruction = lw_ir_finish(test->builder);
    compare(test, &instruction, NULL);
}

static void try_operations(trial *test) {
    for (lw_opcode opcode = LW_MOVE; opcode <= LW_SHUFFLE; opcode++)
        for (lw_ir_type type = LW_U32; type < LW_IR_TYPE_COUNT; type++)
            for (unsigned i = 0; makes_sense(opcode, type) && i < (opcode == LW_CONVERT ? 160 : 40);
                 i++)
                try_operation(test, opcode, type);
}

/* v0 gets offsets, mostly in range, in the patterns that have ways of their own. v[2:3] gets them
 * as pointers of some space, and s[0:1] the buffer's address. */
static void aim(rig *test, uint64_t seed) {
    static const uint32_t strides[] = {0, 1, 2, 4, 4, 4, 8, 12, 16};
    static const uint64_t bases[] = {RIG_ADDRESS, RIG_ADDRESS, (uint64_t)LW_SHARED_APERTURE << 32,
                                     (uint64_t)LW_PRIVATE_APERTURE << 32};
    uint32_t stride = strides[random_below(&seed, LW_COUNT(strides))];
    uint32_t range = 16U << 2 * random_below(&seed, 4);
    uint32_t period = 1U << random_below(&seed, 8);
    uint32_t first = random_below(&seed, range);
    bool scattered = random_below(&seed, 4) == 0;
    uint64_t base = bases[random_below(&seed, LW_COUNT(bases))];
    lw_wave_write(test->wave, lw_scalar(0, 2), 0, RIG_ADDRESS);
    for (unsigned lane = 0; lane < test->wave->lanes; lane++) {
        uint32_t offset = scattered ? random_below(&seed, range) : first + lane % period * stride;
        if (!(lw_wave_exec(test->wave) >> lane & 1) && random_below(&seed, 2))
            offset = awkward_word(&seed);
        lw_wave_write(test->wave, lw_vector(0, 1), lane, offset);
        lw_wave_write(test->wave, lw_vector(2, 2), lane, base + offset);
    }
}

static void try_accesses(trial *test) {
    static const uint8_t sizes[] = {1, 2, 4, 4, 4, 8, 12, 16};
    for (unsigned i = 0; i < 6000; i++) {
        lw_address address = {
            .access = {.space = (uint8_t)random_below(&test->seed, 4),
                       .bytes = sizes[random_below(&test->seed, LW_COUNT(sizes))],
                       .displacement = (int32_t)random_below(&test->seed, 5) * 4 - 4},
            .offset = lw_vector(0, 1)};
        if (address.access.space == LW_GLOBAL || address.access.space == LW_GENERIC) {
            bool pointers = random_below(&test->seed, 2);
            address.base = pointers ? lw_vector(2, 2) : lw_scalar(0, 2);
            address.offset = pointers ? LW_NO_VALUE : address.offset;
        }
        if (random_below(&test->seed, 4) == 0)
            address.only = lw_scalar(4, test->lanes / 32);
        lw_value data = random_register(test, LW_VECTOR, (address.access.bytes + 3U) / 4);
        lw_ir_begin(test->builder, 0, 0);
        if (random_below(&test->seed, 2))
            lw_ir_store(test->builder, &address, data);
        else
            lw_ir_write(test->builder, data, lw_ir_load(test->builder, &address));
        lw_instruction instruction = lw_ir_finish(test->builder);
        compare(test, &instruction, aim);
    }
}

static void in_both_wave_sizes(void (*attempt)(trial *)) {
    for (unsigned lanes = 32; lanes <= 64; lanes += 32) {
        trial test = {rig_create(lanes), rig_create(lanes), .seed = lanes, .lanes = lanes};
        test.builder = lw_builder_create(&test.arena, lanes);
        attempt(&test);
        lw_builder_destroy(test.builder);
        lw_arena_free(&test.arena);
        rig_destroy(test.fast);
        rig_destroy(test.plain);
    }
}

static void operations_agree(void **state) {
    (void)state;
    in_both_wave_sizes(try_operations);
}

static void accesses_and_their_faults_agree(void **state) {
    (void)state;
    in_both_wave_sizes(try_accesses);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_agree),
        cmocka_unit_test(accesses_and_their_faults_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
