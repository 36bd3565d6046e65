/* `check`, the warnings of `as`, --allow and `explain`. */
#include <glob.h>

#include "check/marks.h"

static const char early[] = KERNEL32 "global_load_b32 v2, v1, s[6:7]\n"
                                     "global_store_b32 v1, v2, s[4:5]\n"
                                     "s_endpgm\n";

static void unset_registers_reach_an_address_a_branch_or_a_store(void **state) {
    (void)state;
    const char *said =
        expect_mistake("check", KERNEL64 "+v_mov_b32 v5, 0\n"
                                         "+v_mov_b32 v6, 0\n"
                                         "+s_mov_b32 s8, 0\n"
                                         "v_lshlrev_b32 v2, 2, v5\n"
                                         "ds_store_b32 v2, v0 ; <- uninitialized\n"
                                         "again:\n"
                                         "v_fmac_f32 v6, v0, v0\n"
                                         "s_sub_u32 s8, s8, 1\n"
                                         "s_cmp_gt_i32 s8, 0\n"
                                         "s_cbranch_scc1 again ; <- uninitialized\n"
                                         "global_store_b32 v1, v6, s[4:5] ; <- uninitialized\n"
                                         "s_endpgm\n");
    assert_contains(said, "address depends on v5");
}

static void check_is_silent_where_it_cannot_know(void **state) {
    (void)state;
    expect_marks("check", KERNEL32 "s_cmp_eq_u32 group_x, 0\n"
                                   "s_cbranch_scc1 join\n"
                                   "v_mov_b32 v2, 1\n"
                                   "join:\n"
                                   "global_store_b32 v1, v2, s[4:5]\n"
                                   "v_xor_b32 v3, v3, v3\n"
                                   "global_store_b32 v1, v3, s[4:5]\n"
                                   "v_and_b32 v4, 0xff00, v4\n"
                                   "global_store_b8 v1, v4, s[4:5]\n"
                                   "ds_store_b32 v1, v5\n"
                                   "global_load_b32 v7, v1, s[6:7]\n"
                                   "s_swappc_b64 s[30:31], s[6:7]\n"
                                   "global_store_b64 v1, v[7:8], s[4:5]\n"
                                   "s_endpgm\n");
}

static void as_warns_and_still_writes(void **state) {
    (void)state;
    write_text("k.s", early);
    assert_true(has_finding(run_ok("lanewise as k.s").err, 9, "warning", "missing-wait"));
    command_result object = run_command("lanewise check k.hsaco");
    assert_int_equal(object.status, 1);
    assert_contains(object.err, "[missing-wait]");
}

static void as_bounds_its_work(void **state) {
    (void)state;
    write_text("k.s", KERNEL32 ".rept 12000\n"
                               "v_mov_b32 v2, 0\n"
                               ".endr\n"
                               "global_store_b32 v1, v3, s[4:5]\n"
                               "s_endpgm\n");
    assert_contains(run_ok("lanewise as k.s").err, "stopped early, in `k`");
    assert_true(has_finding(run_command("lanewise check k.s").err, 11, "error", "uninitialized"));
}

static void a_kind_or_a_line_can_be_allowed(void **state) {
    (void)state;
    static const char *const commands[] = {"run", "check", "as"};
    for (size_t i = 0; i < LW_COUNT(commands); i++) {
        expect_marks(format_text("%s --allow race --allow missing-wait", commands[i]), early);
        expect_marks(commands[i], KERNEL32 "v_rcp_f32 v2, v0\n"
                                           "v_mov_b32 v3, v2 ; allow: race, hazard\n"
                                           "s_endpgm\n");
        command_result unknown = run_command("lanewise %s marked.s --allow waits", commands[i]);
        assert_int_equal(unknown.status, 2);
        assert_contains(unknown.err, "a finding's id");
    }
}

static void json_holds_the_findings(void **state) {
    (void)state;
    write_text("k.s", early);
    command_result result = run_command("lanewise check --json k.s");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "\"id\": \"missing-wait\"");
    assert_contains(result.out, "\"line\": 9");
}

static void every_lesson_is_true(void **state) {
    (void)state;
    for (size_t i = 0; lw_finding_id(i); i++) {
        const char *id = lw_finding_id(i);
        const char *lesson = run_ok("lanewise explain %s", id).out;
        write_text("lesson", lesson);
        command_result result =
            run_command("sed '1,/^Wrong:/d; /^Right:/,$d' lesson > k.s && lanewise run k.s");
        assert_int_equal(result.status, 1);
        assert_contains(result.err, format_text("[%s]", id));
        expect_marks("run", run_ok("sed '1,/^Right:/d' lesson").out);
    }
}

static void every_shared_mistake_is_found(void **state) {
    (void)state;
    glob_t files;
    assert_int_equal(glob(format_text("%s/*.s", shared_path("mistakes")), 0, NULL, &files), 0);
    unsigned failures = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *path = files.gl_pathv[i];
        command_result result = run_command("lanewise run '%s'", path);
        bool right = strstr(path, "/fine-")
                         ? result.status == 0 && !*result.err
                         : result.status == 1 &&
                               has_marked_error(result.err, (const char *)read_bytes(path).data);
        if (!right)
            print_message("%s gave status %d, and\n%s", path, result.status, result.err);
        failures += !right;
    }
    globfree(&files);
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unset_registers_reach_an_address_a_branch_or_a_store),
        cmocka_unit_test(check_is_silent_where_it_cannot_know),
        cmocka_unit_test(as_warns_and_still_writes),
        cmocka_unit_test(as_bounds_its_work),
        cmocka_unit_test(a_kind_or_a_line_can_be_allowed),
        cmocka_unit_test(json_holds_the_findings),
        cmocka_unit_test(every_lesson_is_true),
        cmocka_unit_test(every_shared_mistake_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
