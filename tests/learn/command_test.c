/* `lanewise learn`, as a learner types it. Each test has a folder of its own. */
#include <jansson.h>

#include "support/support.h"

static command_result in(const char *folder, const char *commands) {
    return run_command("mkdir -p %s && cd %s && { %s\n}", folder, folder, commands);
}

static const char *says(const char *folder, const char *commands, int status) {
    command_result result = in(folder, commands);
    const char *text = format_text("%s%s", result.err, result.out);
    if (result.status != status)
        fail_msg("`%s` ended with %d:\n%s", commands, result.status, text);
    return text;
}

static void the_first_puzzle_from_start_to_finish(void **state) {
    (void)state;
    assert_contains(says("first", "lanewise learn", 0), "Next: `lanewise learn start map`");
    assert_contains(says("first", "lanewise learn start map", 0), "out[i] = a[i] + 10");
    assert_contains(says("first", "lanewise learn check map.s", 1), "wanted");
    says("first", "sed -i 's/; Your code.*/v_add_f32 v2, 10.0, v2\\ns_nop 0/' map.s", 0);
    assert_contains(says("first", "lanewise learn check map", 0), "54 instructions; par is 48");
    assert_contains(says("first", "lanewise learn list", 0), "solved in 54, par 48");
    assert_contains(says("first", "lanewise learn solution map | lanewise learn check -", 0),
                    "start zip");
    assert_contains(
        says("first", "mv map.s mine.s; lanewise learn check mine.s; lanewise learn list", 0),
        "solved in 48, par 48");
}

static void a_learners_file_is_never_replaced(void **state) {
    (void)state;
    assert_contains(says("keep", "echo mine > map.s; lanewise learn start map", 2), "already here");
    assert_string_equal(says("keep", "cat map.s", 0), "mine\n");
    says("keep", "ln -s elsewhere zip.s; lanewise learn start zip", 2);
    says("keep", "test -e elsewhere", 1);
}

static void every_listed_solution_runs_as_it_is(void **state) {
    (void)state;
    json_t *list = json_loads(says("all", "lanewise learn list --json", 0), 0, NULL);
    assert_true(json_array_size(list) >= 24);
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *puzzle = json_array_get(list, i);
        const char *target = json_string_value(json_object_get(puzzle, "target"));
        const char *name = json_string_value(json_object_get(puzzle, "name"));
        command_result result = run_ok("lanewise learn solution %s --target %s > s.s && lanewise "
                                       "run s.s && lanewise check s.s",
                                       name, target);
        assert_string_equal(result.err, "");
    }
    json_decref(list);
}

static void a_file_is_graded_for_its_own_target(void **state) {
    (void)state;
    assert_contains(
        says("g13", "lanewise learn solution map --target g13 | lanewise learn check -", 0),
        "`lanewise learn start zip --target g13`");
}

static void hints_come_one_at_a_time(void **state) {
    (void)state;
    assert_null(strstr(says("hints", "lanewise learn hint gcd", 0), "Hint 2"));
    const char *second = says("hints", "lanewise learn hint gcd.s", 0);
    assert_contains(second, "Hint 2 of 3");
    assert_null(strstr(second, "Hint 3"));
    assert_contains(says("hints", "lanewise learn hint gcd; lanewise learn hint gcd", 0),
                    "learn solution gcd");
    assert_contains(says("hints", "lanewise learn hint zip --all", 0), "Hint 3 of 3");
}

static void progress_that_cannot_be_read_is_left_alone(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"{\"format\": 2}", "newer"}, {"{\"form", "damaged"}};
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        says("old",
             format_text("mkdir -p .lanewise; printf '%s' > .lanewise/progress.json", cases[i][0]),
             0);
        assert_contains(says("old", "lanewise learn solution map | lanewise learn check -", 0),
                        cases[i][1]);
        assert_string_equal(says("old", "cat .lanewise/progress.json", 0), cases[i][0]);
    }
    assert_contains(
        says("blocked", "touch .lanewise; lanewise learn solution map | lanewise learn check -", 0),
        "solved");
}

/* Runs the command that a failed check suggests, with more options after it. */
static const char *follow_advice(const char *folder, const char *file, const char *more) {
    const char *advice =
        strstr(says(folder, format_text("lanewise learn check %s", file), 1), "\n  lanewise ");
    assert_non_null(advice);
    command_result result =
        in(folder, format_text("%.*s %s", (int)strcspn(advice + 1, "\n"), advice + 1, more));
    return format_text("%s%s", result.err, result.out);
}

static void the_suggested_commands_repeat_the_failure(void **state) {
    (void)state;
    says("advice", "lanewise learn start transpose; mv transpose.s \"it's mine.s\"", 0);
    assert_contains(follow_advice("advice", "it*.s", ""), "992  ds_load_b32");
    says("advice", "for p in map bug_flip bug_bits bug_ring; do lanewise learn start $p; done", 0);
    assert_contains(follow_advice("advice", "map.s", "--batch -ex 'print out[0]'"),
                    "out[0] = -65\n");
    assert_contains(follow_advice("advice", "bug_flip.s", "--batch"), "Written at bug_flip.s:");
    assert_contains(follow_advice("advice", "bug_bits.s", "--batch"),
                    "No instruction has written out[0]");
    assert_contains(follow_advice("advice", "bug_ring.s", "--batch"), "[race]");
}

static void watch_checks_each_save(void **state) {
    (void)state;
    assert_contains(
        says("watch",
             "await() { for i in $(seq 400); do grep -q \"$1\" log && return; sleep 0.05; done; }\n"
             "lanewise learn watch > log 2>&1 & watcher=$!\n"
             "await Watching; lanewise learn start zip; await 'zip: wrong'\n"
             "lanewise learn solution zip > new; mv new zip.s; await 'zip: solved'\n"
             "kill $watcher; grep -o '^zip: [a-z]*' log",
             0),
        "zip: wrong\nzip: solved\n");
}

static void mistakes_are_explained(void **state) {
    (void)state;
    static const struct {
        const char *command, *says;
        int status;
    } cases[] = {
        {"lanewise learn strat map", "did you mean `start`", 2},
        {"lanewise learn start matmull", "did you mean `matmul`", 2},
        {"lanewise learn start", "NAME", 2},
        {"lanewise learn check absent.s", "absent.s", 2},
        {"echo s_endpgm > other.s; lanewise learn check other.s", "no puzzle called `other`", 2},
        {": > map.s; lanewise learn check map.s", ".kernel map, out: f32*, a: f32*", 1},
        {"lanewise learn check map.s --json", "does not take `--json`", 2},
        {"lanewise learn list --target sm_99", "no puzzles for `sm_99`", 3},
        {"lanewise learn read 99", "no page `99`", 2},
        {"lanewise learn watch absent.s", "no file `absent.s`", 2},
        {"lanewise learn read 3", "# 3. Lanes and exec", 0},
        {"lanewise learn read card", "# Reference card", 0},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_contains(says("usage", cases[i].command, cases[i].status), cases[i].says);
}

static void chapters_are_embedded_whole(void **path) {
    const char *printed = run_ok("lanewise learn read %s", strrchr(*path, '/') + 1).out;
    assert_string_equal(printed, (const char *)read_bytes(*path).data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_puzzle_from_start_to_finish),
        cmocka_unit_test(a_learners_file_is_never_replaced),
        cmocka_unit_test(every_listed_solution_runs_as_it_is),
        cmocka_unit_test(a_file_is_graded_for_its_own_target),
        cmocka_unit_test(hints_come_one_at_a_time),
        cmocka_unit_test(progress_that_cannot_be_read_is_left_alone),
        cmocka_unit_test(the_suggested_commands_repeat_the_failure),
        cmocka_unit_test(watch_checks_each_save),
        cmocka_unit_test(mistakes_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           test_each_file("course/*.md", chapters_are_embedded_whole);
}
