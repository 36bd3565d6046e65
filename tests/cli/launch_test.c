/* Binding, several launches, `run:` lines, expectations and JSON. */
#include <jansson.h>

#include "cli/commands.h"

#define ADD "run add.s --threads 4 "
#define ADD_TEN ADD "--arg out=u32x4 --arg in=u32x4:iota --arg n=u32:10 "
#define SUMS "out = u32[4]\n[10 11 12 13]\n"

static void arguments_bind_by_name_position_or_number(void **state) {
    (void)state;
    assert_prints(ADD_TEN, SUMS);
    assert_prints(ADD "--arg n=10 --arg 'in=u32[4]:0,1,2,3' --arg 'out=u32[4]'", SUMS);
    assert_prints(ADD "--arg u32x4 --arg u32x4:iota --arg i32:0xa", SUMS);
    assert_prints(ADD "--arg u32x4:iota --arg bytes:0a000000 --arg out=u32x4", SUMS);
    assert_prints(ADD "--arg arg2=u32:10 --arg arg0=u32x4 --arg arg1=u32x4:iota", SUMS);
    assert_prints(ADD "--arg out=u32x4:iota --arg in=%out --arg n=10", SUMS);
    assert_prints("run idle.s --arg u32:1 --arg label=u8x1:65 --arg null --save label=-", "A");
    assert_prints("run idle.s --arg u32:1 --arg label=u8x1:66 --save arg1=-", "B");
}

static void mistakes_in_arguments_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--arg out=u32x4 --arg n=1", "add `--arg in=u32[LENGTH]`"},
        {"--arg ot=u32x4", "did you mean `out`?"},
        {"--arg zzz=u32x4", "the kernel is add(out: u32*, in: u32*, n: u32)"},
        {"--arg null --arg null --arg 1 --arg 2", "takes 3 arguments"},
        {"--arg arg3=1", "takes 3 arguments"},
        {"--arg n=1 --arg arg2=2", "give the same argument"},
        {"--arg out=u32:1", "`out` takes u32*"},
        {"--arg out=shared:16", "is shared memory"},
        {"--arg null --arg null --arg n=u32x1", "is a buffer"},
        {"--arg null --arg null --arg n=u64:1", "8-byte value"},
        {"--arg null --arg null --arg n=f32:1", "write `--arg n=u32:VALUE`"},
        {"--arg null --arg %gone --arg 1", "no buffer named `gone`"},
        {"--arg u32x4 --arg u32x4 --arg 1 --save n=x", "the buffers so far are `out`, `in`"},
        {"--arg u32x4 --arg u32x4 --arg 1 --expect out=null", "no values to expect"},
        {"--kernel ad", "add"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_refused(format_text(ADD "%s", cases[i][0]), 2, cases[i][1]);
    assert_refused(ADD "--arg f32x4 --arg u32x4 --arg 1", 0, "warning: `out` points to u32");
    assert_refused("run " SOURCE_DIR "/examples/saxpy.s --arg x=f64x256", 2,
                   "its buffer holds f64");
}

static void buffers_live_on_through_then(void **state) {
    (void)state;
    assert_prints(ADD_TEN "--then --threads 2 --arg in=%out --arg out=u32x2 --arg n=5",
                  SUMS "out = u32[2]\n[15 16]\n");
    assert_prints(ADD_TEN "--then --threads 1 --arg n=7", "out = u32[4]\n[ 7 11 12 13]\n");
    assert_prints(ADD_TEN "--save out=first.bin --then --threads 4 --arg in=@first.bin --arg n=1 "
                          "--expect out=11,12,13,14",
                  "saved out to first.bin\n");
}

static void a_mistake_in_a_later_launch_costs_no_run(void **state) {
    (void)state;
    assert_refused(ADD_TEN "--save out=never.bin --then --arg nn=1", 2, "no parameter named `nn`");
    assert_refused(ADD_TEN "--groups 2 --save out=never.bin", 1, "[out-of-bounds]");
    run_ok("test ! -e never.bin");
}

static void comments_hold_launches(void **state) {
    (void)state;
    write_add_kernel("lines.s", "\xef\xbb\xbf;; run: --threads 4 --arg 'out=u32[4]' "
                                "--arg in=u32[4]:0, 1, 2, 3 --arg n=10 ; ten\r\n"
                                "; expect: out=10,11,12,13 in=u32[4]:iota\r\n"
                                "  //run: --threads 1 --arg out=u32[1] --arg in=%out --arg n=1\n"
                                "// expect: out=12 --atol 1\n");
    assert_prints("run lines.s", SUMS "out = u32[1]\n[11]\n");
    assert_prints("run lines.s --fast --arg n=10 --save out=/dev/null", "saved out to /dev/null\n");
    assert_refused("run lines.s --atol 0", 1, "lines.s:4:12: error: `out` differs");

    command_result changed = run_ok("lanewise run lines.s --arg n=20");
    assert_string_equal(changed.out, "out = u32[4]\n[20 21 22 23]\nout = u32[1]\n[21]\n");
    assert_contains(changed.err, "`expect:` lines are not checked");
    run_ok("lanewise run lines.s --then --arg n=3 --expect out=13");
    run_ok("lanewise run lines.s --then --then --arg n=4 --expect out=14");
}

static void comments_find_files_beside_their_source(void **state) {
    (void)state;
    run_ok("mkdir near && lanewise run idle.s --arg a=u32x4:iota --save a=near/in.npy");
    write_add_kernel("near/k.s",
                     "; run: --threads 4 --arg u32x4 --arg @in.npy --arg 10 --defsym N=1\n"
                     ".if N != 1\n.error \"overridden\"\n.endif\n");
    assert_prints("run near/k.s", SUMS);
    assert_refused("run near/k.s --defsym N=2", 1, "overridden");
}

static void mistakes_in_comments_have_a_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"\n; run: --thread 4\n", "bad.s:2:3: error: unknown option `--thread`"},
        {"; run: --arg out=u33[4]\n", "bad.s:1:14: error: in `u33[4]`"},
        {"; run: --arg 'out\n", "a quote is not closed"},
        {"; run: --clang -O0\n", "unknown option `--clang`"},
        {"; run: --help\n", "unknown option `--help`"},
        {"; expect: out=1\n; run: --threads 1\n", "bad.s:1:3: error: an `expect:` line belongs"},
        {"; run:\n; expect:\n", "needs NAME=SPEC"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        write_add_kernel("bad.s", cases[i][0]);
        assert_refused("run bad.s", 2, cases[i][1]);
    }
}

static void expectations_say_where_and_how(void **state) {
    (void)state;
    assert_refused(ADD_TEN "--expect out=10,11,0,13", 1, "out[2] is 12, expected 0");
    assert_refused(ADD_TEN "--expect out=u32x5", 1, "`out` is u32[4], but u32[5] was expected");
    assert_refused(ADD_TEN "--expect out=%in", 1, "in 4 of 4 elements");
    assert_refused("run idle.s --arg a=i8x2x4:0,0,0,0,0,0,-9,0 --expect a=1", 1,
                   "furthest apart: a[1,2] is -9, expected 1");
    static const struct {
        const char *actual, *expected;
        int status;
    } cases[] = {
        {"f32x2:nan,-0", "nan,0", 0},
        {"f32x1:nan", "1 --atol 1e30", 1},
        {"f32x1:1", "inf --rtol 1", 1},
        {"f32x1:1.0000001", "1", 1},
        {"f32x1:101", "100 --rtol 0.01", 0},
        {"f32x1:101.1", "100 --rtol 0.01", 1},
        {"f32x1:101.1", "100 --rtol 0.01 --atol 0.2", 0},
        {"f32x3:iota", "f64x3:iota", 0},
        {"u32x1:0x3f800000", "f32x1:1", 0},
        {"u16x2:1,2", "bytes:01000200", 0},
        {"u64x1:0xffffffffffffffff", "0xfffffffffffffffe", 1},
        {"f32x9000:random", "f32x9000:random", 0},
        {"f32x9:random", "f32x9:random:5", 1},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_refused(
            format_text("run idle.s --arg a=%s --expect a=%s", cases[i].actual, cases[i].expected),
            cases[i].status, cases[i].status ? "[expect]" : "");
}

static json_t *run_json(const char *arguments, int status) {
    command_result result = run_command("lanewise %s --json", arguments);
    json_t *document = json_loads(result.out, 0, NULL);
    assert_non_null(document);
    assert_int_equal(result.status, status);
    assert_int_equal(json_integer_value(json_object_get(document, "status")), status);
    return document;
}

static void json_holds_results(void **state) {
    (void)state;
    json_t *document = run_json(ADD_TEN, 0);
    json_t *expected = json_loads(
        "{\"format\": 1, \"status\": 0, \"findings\": [], \"launches\": [{\"kernel\": \"add\","
        "\"groups\": [1,1,1], \"threads\": [4,1,1], \"steps\": 10, \"saved\": []}], \"buffers\": ["
        "{\"name\": \"out\", \"type\": \"u32\", \"shape\": [4], \"values\": [10,11,12,13]},"
        "{\"name\": \"in\", \"type\": \"u32\", \"shape\": [4]}]}",
        0, NULL);
    assert_true(json_equal(document, expected));
    json_decref(expected);
    json_decref(document);
    json_decref(run_json("run " SOURCE_DIR "/examples/saxpy.s --arg x=f32x256:nan,inf,1e30,.1", 0));
}

static void json_holds_findings(void **state) {
    (void)state;
    json_t *document = run_json(ADD "--arg u32x3 --arg u32x4 --arg 1", 1);
    const char *id = NULL;
    int line = 0, lane = 0;
    assert_int_equal(json_unpack(document, "{s[{ss si s[i!]}]}", "findings", "id", &id, "line",
                                 &line, "lanes", &lane),
                     0);
    assert_string_equal(id, "out-of-bounds");
    assert_int_equal(line, 11);
    assert_int_equal(lane, 3);
    json_decref(document);
    json_decref(run_json("run 'not\xff.s'", 2));
    json_decref(run_json("run idle.s --misspelt", 2));
    json_decref(run_json(ADD_TEN "--save out=-", 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_bind_by_name_position_or_number),
        cmocka_unit_test(mistakes_in_arguments_are_named),
        cmocka_unit_test(buffers_live_on_through_then),
        cmocka_unit_test(a_mistake_in_a_later_launch_costs_no_run),
        cmocka_unit_test(comments_hold_launches),
        cmocka_unit_test(comments_find_files_beside_their_source),
        cmocka_unit_test(mistakes_in_comments_have_a_place),
        cmocka_unit_test(expectations_say_where_and_how),
        cmocka_unit_test(json_holds_results),
        cmocka_unit_test(json_holds_findings),
    };
    return cmocka_run_group_tests(tests, write_kernels, NULL);
}
