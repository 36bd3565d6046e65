/* Commands, options and outputs. */
#include "cli/commands.h"

#define SAVE "run idle.s --arg a=u8x3:65 --save a="

static void help_and_version(void **state) {
    (void)state;
    assert_prints("--version", format_text("lanewise %s\n", lw_version()));
    assert_contains(run_ok("lanewise --help").out, "\n  run ");
    assert_contains(run_ok("lanewise run --help").out, "--groups X[,Y,Z]");
    assert_string_equal(run_ok("lanewise help run").out, run_ok("lanewise run -h").out);
    assert_refused("", 2, "usage: lanewise COMMAND");
    assert_contains(run_ok("lanewise devices").out, lw_vector_path(0));
}

static void mistakes_in_usage_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"rnu add.s", "did you mean `run`?"},
        {"add.s", "type `lanewise run add.s`"},
        {"run", "`run` needs a FILE"},
        {"run add.s idle.s", "unexpected `idle.s`"},
        {"run absent.s", "cannot read `absent.s`: No such file"},
        {"run .", "Is a directory"},
        {"run add.s --gruops=2", "did you mean `--groups`?"},
        {"run add.s --groups", "`--groups` needs a value"},
        {"run add.s --groups 0", "`--groups` needs one to three numbers"},
        {"run add.s --threads 1,2,3,4", "not `1,2,3,4`"},
        {"run add.s --groups 4294967296", "from 1 to 4294967295"},
        {"run add.s --jobs -1", "needs a whole number above 0"},
        {"run add.s --fast=1", "takes no value"},
        {"run add.s --rtol nan", "not negative"},
        {"run add.s --defsym N", "such as TILE=16"},
        {"run add.s --save out", "a buffer's name and a path"},
        {"run add.s -DN=1", "--defsym NAME=VALUE"},
        {"run idle.s --vector-path abacus", "abacus"},
        {"run idle.s --device abacus", "abacus"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_refused(cases[i][0], 2, cases[i][1]);
}

static void what_is_not_supported_ends_with_3(void **state) {
    (void)state;
    assert_refused("run idle.s --device cuda:0", 3, "cuda");
    assert_refused(format_text("run %s", write_text("k.ptx", ".version 7.0\n")), 3, "PTX");
}

static void file_may_be_standard_input_or_follow_two_dashes(void **state) {
    (void)state;
    assert_prints("run - --device emu:0 -j2 <idle.s", "no buffer changed\n");
    run_ok("cp idle.s ./-odd.s");
    assert_prints("run -- -odd.s", "no buffer changed\n");
}

static void streams_are_written_directly(void **state) {
    (void)state;
    assert_prints(SAVE "-", "AAA");
    assert_string_equal(run_ok("printf B; lanewise " SAVE "/dev/stdout").out, "BAAA");
    run_ok("lanewise " SAVE "/dev/null && test -c /dev/null");
    assert_string_equal(
        run_ok("mkfifo pipe; cat pipe & lanewise " SAVE "pipe >/dev/null; wait; test -p pipe").out,
        "AAA");
}

static void replacing_a_file_keeps_its_links_and_mode(void **state) {
    (void)state;
    run_ok("echo old >real && chmod 640 real && ln -s real link && lanewise " SAVE "link");
    assert_string_equal(run_ok("cat real; stat -c %%a real; readlink link").out, "AAA640\nreal\n");
}

static void failed_writes_are_reported_and_lose_nothing(void **state) {
    (void)state;
    assert_refused(SAVE "/dev/full", 2, "No space left");
    assert_refused("run idle.s >/dev/full", 2, "standard output: No space left");
    assert_refused(SAVE "absent/a.bin", 2, "cannot write `absent/a.bin`");
    assert_contains(run_ok("lanewise run idle.s --arg a=u8x1000000 --save a=- | true").err,
                    "Broken pipe");
    command_result result = run_command("mkdir small && echo old >small/a && ulimit -f 8 && "
                                        "lanewise run idle.s --arg a=u8x100000 --save a=small/a");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "File too large");
    assert_string_equal(run_ok("ls -A small; cat small/a").out, "a\nold\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version),
        cmocka_unit_test(mistakes_in_usage_are_named),
        cmocka_unit_test(what_is_not_supported_ends_with_3),
        cmocka_unit_test(file_may_be_standard_input_or_follow_two_dashes),
        cmocka_unit_test(streams_are_written_directly),
        cmocka_unit_test(replacing_a_file_keeps_its_links_and_mode),
        cmocka_unit_test(failed_writes_are_reported_and_lose_nothing),
    };
    return cmocka_run_group_tests(tests, write_kernels, NULL);
}
