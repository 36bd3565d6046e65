/* The tables of rules, and the IR that they make. */
#include "isa/amd/lift/queues.h"
#include "isa/amd/lift/rules.h"
#include "support/support.h"

static lw_target gfx1100(unsigned wave_size) {
    const lw_chip *chip;
    lw_bytes why = {0};
    assert_int_equal(lw_find_chip(lw_span_of("gfx1100"), &chip, &why), LW_OK);
    return (lw_target){chip, wave_size};
}

static size_t rules_naming(const char *name) {
    size_t count = 0;
    const lw_amd_rule *rule;
    for (size_t i = 0; (rule = lw_amd_rule_table(i)); i++)
        for (; rule->names; rule++)
            count += lw_amd_names_include(rule->names, name);
    return count;
}

static bool is_compute(const lw_amd_opcode *opcode) {
    static const char *const others[] = {"_gws_",         "_gs_reg_",     "_ordered_count", "_bvh_",
                                         "s_sendmsghalt", "s_wait_event", "s_subvector_"};
    for (size_t i = 0; i < LW_COUNT(others); i++)
        if (strstr(opcode->name, others[i]))
            return false;
    return opcode->family != LW_AMD_MIMG && opcode->family != LW_AMD_EXP &&
           opcode->family != LW_AMD_VINTERP && opcode->family != LW_AMD_LDSDIR;
}

static void every_compute_instruction_has_one_meaning(void **state) {
    (void)state;
    const lw_amd_opcode *opcode;
    size_t count = 0;
    for (; (opcode = lw_amd_opcode_at(count)); count++)
        if (rules_naming(opcode->name) != is_compute(opcode))
            fail_msg("%s has %zu meanings", opcode->name, rules_naming(opcode->name));
    assert_true(count > 1100);
}

static void every_rule_names_an_instruction(void **state) {
    (void)state;
    const lw_amd_rule *rule;
    for (size_t table = 0; (rule = lw_amd_rule_table(table)); table++) {
        for (; rule->names; rule++) {
            size_t i = 0;
            while (lw_amd_opcode_at(i) &&
                   !lw_amd_names_include(rule->names, lw_amd_opcode_at(i)->name))
                i++;
            if (!lw_amd_opcode_at(i))
                fail_msg("%s names nothing", rule->names);
        }
    }
}

static void coverage_lists_what_does_not_run(void **state) {
    (void)state;
    const char *text = run_ok("lanewise explain --coverage").out;
    assert_contains(text, "images and samplers are not emulated:\n  image_load ");
    assert_contains(text, "\n  ds_* with gds\n");
    assert_null(strstr(text, "no meaning"));
    assert_null(strstr(text, "v_add_f32"));
    assert_int_equal(run_command("lanewise explain").status, LW_USAGE_ERROR);
    assert_int_equal(run_command("lanewise explain --coverage --target z80").status,
                     LW_USAGE_ERROR);
}

static lw_instruction lift(lw_arena *arena, lw_target target, uint32_t mode, const void *code,
                           size_t size) {
    lw_builder *builder = lw_builder_create(arena, target.wave_size);
    lw_ir_begin(builder, 0x1000, mode);
    target.chip->isa->meaning->lift(builder, target, code, size);
    lw_instruction instruction = lw_ir_finish(builder);
    lw_builder_destroy(builder);
    return instruction;
}

static bool fits(lw_value value) {
    unsigned slots = value.kind == LW_VECTOR ? LW_VECTOR_SLOTS : LW_SCALAR_SLOTS;
    return value.kind < LW_SCALAR ||
           (value.words && value.words <= 16 && value.slot + value.words <= slots);
}

static bool is_well_formed(const lw_op *op) {
    for (unsigned i = 0; i < LW_MAX_SOURCES; i++)
        if (!fits(op->sources[i]) || (lw_is_lanewise(op->opcode) && op->sources[i].words > 2))
            return false;
    if (op->opcode == LW_STORE && 4 * op->sources[LW_DATA].words < op->access.bytes)
        return false;
    if (op->opcode == LW_STOP)
        return !strstr(op->message, "temporaries");
    return fits(op->result);
}

static void random_words_lift(void **state) {
    (void)state;
    uint64_t seed = 3;
    size_t running = 0;
    for (unsigned i = 0; i < 200000; i++) {
        /* Most encodings start with two ones, and most of their opcodes are small. */
        uint32_t words[4];
        for (unsigned word = 0; word < 4; word++)
            words[word] =
                (uint32_t)(random_next(&seed) & (i % 3 ? UINT32_MAX : random_next(&seed)));
        words[0] |= (i % 4) << 30;
        lw_arena arena = {0};
        lw_instruction lifted =
            lift(&arena, gfx1100(random_below(&seed, 2) ? 32 : 64), (uint32_t)random_next(&seed),
                 words, i % 50 ? 16 : random_below(&seed, 16));
        assert_in_range(lifted.size, 4, 16);
        for (unsigned op = 0; op < lifted.op_count; op++)
            if (!is_well_formed(&lifted.ops[op]))
                fail_msg("%08x %08x %08x lifts badly", words[0], words[1], words[2]);
        running += !lifted.op_count || lifted.ops[0].opcode != LW_STOP;
        lw_arena_free(&arena);
    }
    assert_true(running > 50000);
}

static const char *uses_text(const lw_register_use *uses, size_t count) {
    lw_target target = gfx1100(32);
    lw_bytes text = {0};
    for (const lw_register_use *use = uses; use < uses + count; use++) {
        lw_bytes_putc(&text, ' ');
        target.chip->isa->meaning->name_slots(
            target, (lw_value){use->kind, use->words, use->slot, 0}, &text);
        lw_bytes_puts(&text, use->halves == LW_LOW_HALF    ? ".l"
                             : use->halves == LW_HIGH_HALF ? ".h"
                                                           : "");
    }
    const char *copy = format_text("%s", lw_bytes_text(&text));
    lw_bytes_free(&text);
    return copy;
}

/* "operations: reads -> writes, queue, waits" */
static const char *summary(const char *line) {
    lw_report *report = lw_report_create();
    lw_program *program;
    lw_bytes code = {0};
    assert_int_equal(lw_assemble("line.s", line, strlen(line),
                                 &(lw_assemble_options){.target = "gfx1100"}, report, &program),
                     LW_OK);
    assert_int_equal(lw_program_write(program, LW_FORMAT_RAW, report, &code), LW_OK);
    lw_arena arena = {0};
    lw_instruction lifted = lift(&arena, gfx1100(32), 0x3f0, code.data, code.size);
    const char *text =
        format_text("%u:%s ->%s", lifted.op_count, uses_text(lifted.reads, lifted.read_count),
                    uses_text(lifted.writes, lifted.write_count));
    if (lifted.queue)
        text = format_text("%s, %s", text, lw_amd_queues[lifted.queue].name);
    for (unsigned counter = 0; counter < LW_AMD_COUNTERS; counter++)
        if (lifted.waits[counter] != LW_NO_WAIT)
            text = format_text("%s, %s %u", text, lw_amd_counters[counter].name,
                               lifted.waits[counter]);
    lw_arena_free(&arena);
    lw_bytes_free(&code);
    lw_program_destroy(program);
    lw_report_destroy(report);
    return text;
}

static void instructions_are_short_and_say_what_they_touch(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"v_add_nc_u32 v1, v1, v2", "1: v1 v2 -> v1"},
        {"v_lshl_add_u32 v1, v2, 2, s3", "1: v2 s3 -> v1"},
        {"v_cndmask_b32 v1, v2, v3, vcc_lo", "1: v2 v3 vcc_lo -> v1"},
        {"v_cmpx_lt_i32 v1, v2", "1: v1 v2 -> exec_lo"},
        {"v_mad_u64_u32 v[0:1], null, v2, v3, v[0:1]", "1: v2 v3 v[0:1] -> v[0:1]"},
        {"v_add_co_u32 v1, vcc_lo, v1, v2", "2: v1 v2 -> vcc_lo v1"},
        {"v_dual_mov_b32 v0, v2 :: v_dual_and_b32 v1, 7, v3", "2: v2 v3 -> v0 v1"},
        {"v_mov_b16 v1.l, v2.h", "2: v2.h -> v1.l"},
        {"v_mov_b32 v1, v2 row_xmask:1 bound_ctrl:1 fi:1", "2: v2 -> v1"},
        {"s_add_i32 s1, s1, 1", "2: s1 -> scc s1"},
        {"s_cmp_lt_u32 s1, s2", "1: s1 s2 -> scc"},
        {"s_cbranch_vccz 4", "1: vcc_lo ->"},
        {"s_delay_alu instid0(VALU_DEP_1)", "0: ->"},
        {"global_load_b64 v[2:3], v1, s[4:5] offset:8", "1: v1 s[4:5] -> v[2:3], vector load"},
        {"global_store_b32 v[2:3], v1, off", "1: v[2:3] v1 ->, vector store"},
        {"global_atomic_add_u32 v1, v2, s[4:5]", "1: v1 s[4:5] v2 ->, vector store"},
        {"flat_atomic_add_u32 v0, v[2:3], v1 glc", "1: v[2:3] v1 -> v0, flat load"},
        {"ds_load_2addr_b32 v[2:3], v1 offset1:4", "2: v1 -> v[2:3], LDS access"},
        {"ds_store_b16_d16_hi v1, v2", "2: v1 v2.h ->, LDS access"},
        {"s_load_b128 s[4:7], s[0:1], 16", "2: s[0:1] -> s[4:7], scalar load"},
        {"s_waitcnt vmcnt(3) lgkmcnt(0)", "0: ->, vmcnt 3, lgkmcnt 0"},
        {"s_waitcnt_vscnt null, 1", "0: ->, vscnt 1"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_string_equal(summary(cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_compute_instruction_has_one_meaning),
        cmocka_unit_test(every_rule_names_an_instruction),
        cmocka_unit_test(coverage_lists_what_does_not_run),
        cmocka_unit_test(random_words_lift),
        cmocka_unit_test(instructions_are_short_and_say_what_they_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
