/* Every puzzle, graded through the library: its own files, and answers that are made wrong. */
#include <stdio.h>

#include "lanewise/learn.h"
#include "support/support.h"

static lw_course *course;
static lw_report *report;

static const lw_puzzle *puzzle_named(const char *name) {
    const lw_puzzle *puzzle = NULL;
    assert_int_equal(lw_course_find(course, name, NULL, report, &puzzle), LW_OK);
    return puzzle;
}

static lw_grade *grade_of(const lw_puzzle *puzzle, const char *source, uint64_t seed) {
    lw_grade *grade = NULL;
    lw_report_clear(report);
    lw_status status =
        lw_puzzle_grade(puzzle, "answer.s", source, strlen(source), seed, report, &grade);
    assert_int_equal(status == LW_OK, grade->verdict == LW_VERDICT_SOLVED);
    return grade;
}

/* The findings and the verdict, as the learner sees them. */
static const char *outcome(const lw_puzzle *puzzle, const char *source) {
    lw_grade *grade = grade_of(puzzle, source, 12345);
    lw_bytes text = {0};
    for (size_t i = 0; i < lw_report_count(report); i++)
        lw_finding_format(lw_report_finding(report, i), false, &text);
    lw_grade_format(puzzle, grade, &text);
    const char *kept = format_text("%s", lw_bytes_text(&text));
    lw_bytes_free(&text);
    lw_grade_destroy(grade);
    return kept;
}

static void assert_runs_and_fails(const lw_puzzle *puzzle, const char *source) {
    const char *text = outcome(puzzle, source);
    if (strstr(text, ": solved") || strstr(text, ": not run"))
        fail_msg("%s\n%s", source, text);
}

static const char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    assert_non_null(at);
    return format_text("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

static void solutions_pass_with_no_finding(void **state) {
    (void)state;
    const lw_puzzle *puzzle;
    size_t count = 0;
    for (; (puzzle = lw_course_puzzle(course, count)); count++) {
        lw_grade *grade = grade_of(puzzle, puzzle->solution, 1000 + count);
        if (grade->verdict != LW_VERDICT_SOLVED || lw_report_count(report))
            fail_msg("%s", outcome(puzzle, puzzle->solution));
        assert_true(grade->par > 0 && grade->budget_count > 0 && puzzle->hint_count >= 2);
        assert_int_equal(grade->instructions, grade->par);
        assert_true(grade->threads[0] * grade->threads[1] > 32);
        lw_grade_destroy(grade);
    }
    assert_true(count >= 24);
}

static void starters_fail(void **state) {
    (void)state;
    const lw_puzzle *puzzle;
    for (size_t i = 0; (puzzle = lw_course_puzzle(course, i)); i++)
        assert_runs_and_fails(puzzle, puzzle->starter);
}

static void each_wait_barrier_and_guard_is_needed(void **state) {
    (void)state;
    static const char *const safeguards[] = {"  s_waitcnt ", "  s_barrier",
                                             "  v_cmpx_",    "  s_and_saveexec",
                                             "  wait ",      "  threadgroup_barrier"};
    const lw_puzzle *puzzle;
    for (size_t i = 0; (puzzle = lw_course_puzzle(course, i)); i++) {
        const char *source = puzzle->solution;
        for (size_t kind = 0; kind < LW_COUNT(safeguards); kind++)
            for (const char *at = source; (at = strstr(at, safeguards[kind])); at++)
                assert_runs_and_fails(puzzle,
                                      format_text("%.*s;%s", (int)(at - source), source, at));
    }
}

/* Thread i stores the i-th word of a table in the code, which holds the first launch's answers. */
static void remembered_answers_fail(void **state) {
    (void)state;
    const lw_puzzle *puzzle = puzzle_named("map");
    lw_grade *grade = grade_of(puzzle, puzzle->starter, 1);
    const char *table = "";
    for (size_t i = 0; i < grade->wrong->count; i++)
        table = format_text("%s\nv_writelane_b32 v2, %#x, %zu", table,
                            ((const uint32_t *)grade->wrong->wanted)[i], i);
    lw_grade_destroy(grade);
    grade = grade_of(puzzle, replaced(puzzle->solution, "v_add_f32 v2, 10.0, v2", table), 1);
    assert_int_equal(grade->verdict, LW_VERDICT_WRONG);
    assert_int_equal(grade->launches_passed, 1);
    lw_grade_destroy(grade);
}

/* The picture has one size, so only the second round's inputs can expose constants. */
static void remembered_arguments_fail(void **state) {
    (void)state;
    const lw_puzzle *puzzle = puzzle_named("picture");
    lw_grade *grade = grade_of(puzzle, puzzle->starter, 1);
    const char *constants = "s_waitcnt lgkmcnt(0)";
    for (size_t i = 1; i < 4; i++)
        constants = format_text("%s\ns_mov_b32 s%zu, %u", constants, 5 + i,
                                *(const uint32_t *)grade->arguments[i].given);
    lw_grade_destroy(grade);
    assert_contains(outcome(puzzle, replaced(puzzle->solution, "s_waitcnt lgkmcnt(0)", constants)),
                    "wrong answer in launch 2 of 2");
}

static void planted_mistakes_are_named(void **state) {
    (void)state;
    static const struct {
        const char *puzzle, *old, *new, *says;
    } mistakes[] = {
        {"map", "10.0", "10", "wrong answer"},
        {"map", "    global_store", ";", "unwritten"},
        {"map", "s_endpgm", "global_store_b32 v1, v2, s[6:7]\ns_endpgm", "`a` is an input"},
        {"map", "s_endpgm", "spin: s_branch spin", "[step-limit]"},
        {"map", "a: f32*", "a: f32*, n: u32", "`.kernel map, out: f32*, a: f32*`"},
        {"map", "v_add_f32", "v_ad_f32", "[syntax]"},
        {"zip", "v2, v2, v3", "v2, v2, v2", "wrong answer"},
        {"guard", "v_cmpx_gt", "v_cmpx_ge", "[out-of-bounds]"},
        {"guard", "v_cmpx_gt_u32 s8", "v_cmpx_gt_u32 5", "launch 2 of 8"},
        {"map2d", "v3, v2, s9", "v3, v2, s8", "wrong answer"},
        {"masks", "v_cmp_gt_i32", "v_cmp_ge_i32", "wrong answer"},
        {"masks", "s_mov_b32 exec_lo, s2", "s_mov_b32 exec_lo, -1", "checker found an error"},
        {"blocks", "v_cmpx_gt_u32 s8, v1", "v_cmpx_gt_u32 s8, v0", "[out-of-bounds]"},
        {"picture", "v_cmp_le_u32", "v_cmp_lt_u32", "wrong answer"},
        {"compact", "v_cmpx_lt_i32", "v_cmpx_le_i32", "wrong answer"},
        {"total", "global_atomic_add_u32", "global_store_b32", "launch 1 of 6"},
        {"shared", "ds_load_b32 v3, v4 offset:tile",
         "v_lshl_add_u32 v4, group_x, 9, v4\nglobal_load_b32 v3, v4, s[6:7]\ns_waitcnt vmcnt(0)",
         "over budget"},
        /* Ways round the checker and the budgets. */
        {"shared", "s_barrier\n    ds_load_b32 v3, v4 offset:tile",
         "ds_load_b32 v3, v4 offset:tile ; allow: race", "[race]"},
        {"map", "s_waitcnt vmcnt(0)\n    v_add_f32 v2, 10.0, v2",
         "v_add_f32 v2, 10.0, v2 // allow: missing-wait\ns_waitcnt vmcnt(0)", "[missing-wait]"},
        {"map", "s_endpgm", ".rept 3\ns_load_b32 s8, s[6:7], 0\ns_waitcnt 0\n.endr\ns_endpgm",
         "transactions: 4, with a budget of 2"},
        {"overlap", "s_waitcnt vmcnt(2)", ".long 0xbf890000", "waits for vmcnt(0): 2"},
        {"wave_sum", "v_permlanex16_b32 v3, v2, 0, 0",
         ".macro m\nds_swizzle_b32 v3, v2 offset:swizzle(SWAP,16)\n.endm\nm\ns_waitcnt 0",
         "LDS and atomic instructions: 1"},
    };
    for (size_t i = 0; i < LW_COUNT(mistakes); i++) {
        const lw_puzzle *puzzle = puzzle_named(mistakes[i].puzzle);
        const char *source = replaced(puzzle->solution, mistakes[i].old, mistakes[i].new);
        assert_contains(outcome(puzzle, source), mistakes[i].says);
    }
}

/* Each is right, and goes straight to global memory where the puzzle is about avoiding that. */
static void plain_answers_are_over_budget(void **state) {
    (void)state;
    static const char *const answers[][2] = {
        {"quads",
         "s_load_b128 s[4:7], args, out\n v_lshlrev_b32 v1, 4, v0\n v_mov_b32 v2, 0\n"
         ".irp at, 0, 4, 8, 12\n s_waitcnt 0\n global_load_b32 v3, v1, s[6:7] offset:\\at\n"
         "s_waitcnt 0\n v_add_f32 v2, v2, v3\n.endr\n"
         "v_lshlrev_b32 v1, 2, v0\n global_store_b32 v1, v2, s[4:5]"},
        {"pool", "s_load_b128 s[4:7], args, out\n v_lshlrev_b32 v1, 2, v0\n v_mov_b32 v2, 0\n"
                 "s_mov_b32 s2, exec_lo\n.irp back, 0, 4, 8\n v_cmpx_le_u32 \\back, v1\n"
                 "s_waitcnt 0\n global_load_b32 v3, v1, s[6:7] offset:-\\back\n"
                 "s_waitcnt 0\n v_add_f32 v2, v2, v3\n.endr\n"
                 "s_mov_b32 exec_lo, s2\n global_store_b32 v1, v2, s[4:5]"},
        {"histogram", "s_load_b128 s[4:7], args, bins\n s_load_b32 s8, args, n\n s_waitcnt 0\n"
                      "v_lshl_add_u32 v1, group_x, 8, v0\n v_cmpx_gt_u32 s8, v1\n"
                      "v_lshlrev_b32 v1, 2, v1\n global_load_b32 v1, v1, s[6:7]\n s_waitcnt 0\n"
                      "v_lshlrev_b32 v1, 2, v1\n v_mov_b32 v2, 1\n"
                      "global_atomic_add_u32 v1, v2, s[4:5]"},
        {"matmul", "s_load_b128 s[4:7], args, c\n s_load_b128 s[8:11], args, b\n s_waitcnt 0\n"
                   "v_and_b32 v1, 0x3ff, v0\n v_lshl_add_u32 v1, group_x, 4, v1\n"
                   "v_bfe_u32 v2, v0, 10, 10\n v_lshl_add_u32 v2, group_y, 4, v2\n"
                   "v_cmpx_gt_u32 s10, v1\n v_cmpx_gt_u32 s10, v2\n s_lshl_b32 s2, s10, 2\n"
                   "v_lshlrev_b32 v1, 2, v1\n v_mul_lo_u32 v2, s2, v2\n v_add_nc_u32 v3, v1, v2\n"
                   "v_mov_b32 v4, 0\n again: global_load_b32 v5, v2, s[6:7]\n"
                   "global_load_b32 v6, v1, s[8:9]\n s_waitcnt 0\n v_fmac_f32 v4, v5, v6\n"
                   "v_add_nc_u32 v2, 4, v2\n v_add_nc_u32 v1, s2, v1\n s_sub_u32 s10, s10, 1\n"
                   "s_cmp_lg_u32 s10, 0\n s_cbranch_scc1 again\n global_store_b32 v3, v4, s[4:5]"},
    };
    for (size_t i = 0; i < LW_COUNT(answers); i++) {
        const lw_puzzle *puzzle = puzzle_named(answers[i][0]);
        const char *body = format_text("%s\ns_endpgm\n.end\n s_load", answers[i][1]);
        assert_contains(outcome(puzzle, replaced(puzzle->starter, " s_load", body)),
                        "right answer, but over budget");
    }
}

static void a_longer_answer_passes_above_par(void **state) {
    (void)state;
    const lw_puzzle *puzzle = puzzle_named("map");
    assert_string_equal(
        outcome(puzzle, replaced(puzzle->solution, "s_endpgm", "s_nop 0\ns_endpgm")),
        "map: solved in 54 instructions; par is 48\n");
}

static bool is_taught(const lw_puzzle *puzzle, const char *word) {
    for (const lw_course_file *file = lw_course_files(); file->path; file++)
        if (strcmp(file->path, puzzle->chapter) <= 0 && strstr(file->text, word))
            return true;
    return false;
}

/* A comparison counts as taught once its family is: the book gives the conditions as a list. */
static void solutions_use_only_what_has_been_taught(void **state) {
    (void)state;
    const lw_puzzle *puzzle;
    for (size_t i = 0; (puzzle = lw_course_puzzle(course, i)); i++) {
        assert_true(is_taught(puzzle, format_text("`%s`", puzzle->name)));
        for (const char *line = puzzle->solution; *line; line = strchr(line, '\n') + 1) {
            char word[64] = "";
            sscanf(line, " %63[.a-z0-9_]", word);
            char *comparison = strstr(word, "_cmp");
            if (comparison)
                *strchr(comparison + 1, '_') = 0;
            bool is_code = word[0] == '.' || (*line == ' ' && strchr(word, '_'));
            if (is_code && !is_taught(puzzle, word))
                fail_msg("`%s` needs `%s` before the book has it", puzzle->name, word);
        }
    }
}

static const char *opening(const char *common) {
    const lw_course_file files[] = {{"puzzles/1-p/gfx1100/solution.s", ""},
                                    {"puzzles/1-p/gfx1100/starter.s", ""},
                                    {"puzzles/1-p/gfx1100/target.txt", "format: 1\n"},
                                    {"puzzles/1-p/puzzle.txt", common},
                                    {0}};
    lw_course *other = NULL;
    lw_report_clear(report);
    lw_status status = lw_course_open(files, report, &other);
    const char *text = format_text("%s", status == LW_OK ? lw_course_puzzle(other, 0)->starter
                                                         : lw_report_finding(report, 0)->message);
    lw_course_close(other);
    return text;
}

static void puzzle_files_are_read_strictly(void **state) {
    (void)state;
    const char *head = "format: 1\ntitle: T\nchapter: c\ntask: x\nlaunch: n = 3\n";
    assert_contains(
        opening(format_text("%sparameter: i32 a[n] = 10 - 2 - i * -3 + sum(k, 0, i, k + 1)", head)),
        "--arg a=i32[3]:8,12,17\n");
    assert_contains(opening("format: 2\n"), "format: 1");
    assert_contains(opening("format: 1\ntitle: T\n"), "needs a title, a chapter");
    static const char *const bad[] = {
        "colour: red",    "parameter: f32 a[m]", "parameter: f32 a[n", "parameter: f64 a",
        "want: b[i] = 1", "launch: n = (1",      "launch: n = 1 2",    "budget: cycles = 1"};
    for (size_t i = 0; i < LW_COUNT(bad); i++)
        assert_contains(opening(format_text("%s%s\n", head, bad[i])),
                        format_text("cannot read `%s`", bad[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solutions_pass_with_no_finding),
        cmocka_unit_test(starters_fail),
        cmocka_unit_test(each_wait_barrier_and_guard_is_needed),
        cmocka_unit_test(remembered_answers_fail),
        cmocka_unit_test(remembered_arguments_fail),
        cmocka_unit_test(planted_mistakes_are_named),
        cmocka_unit_test(plain_answers_are_over_budget),
        cmocka_unit_test(a_longer_answer_passes_above_par),
        cmocka_unit_test(solutions_use_only_what_has_been_taught),
        cmocka_unit_test(puzzle_files_are_read_strictly),
    };
    report = lw_report_create();
    if (lw_course_open(lw_course_files(), report, &course) != LW_OK)
        return 1;
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    lw_course_close(course);
    lw_report_destroy(report);
    return failed;
}
