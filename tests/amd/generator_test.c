#include "support/support.h"

static const char formats[] = "generations rdna3,rdna4\n"
                              "class scalar sgpr inline\n"
                              "format sop1\n"
                              "    holds sop1\n"
                              "    match 23:31 0x17d\n"
                              "    opcode 8:15\n"
                              "    dst 16:22 sgpr\n"
                              "    src0 0:7 scalar\n";

static const char rows[] = "family sop1\n"
                           "generations rdna3\n"
                           "s_mov_b32 0 b32 = b32 # a comment\n";

static command_result generate(const char *more_formats, const char *more_rows) {
    write_text("formats.txt", format_text("%s%s\n", formats, more_formats));
    write_text("rows.txt", format_text("%s%s\n", rows, more_rows));
    return run_command("rm -f out.c && %s out.c out.h formats.txt rows.txt", TABLE_GENERATOR);
}

static void generations_share_an_identity(void **state) {
    (void)state;
    assert_int_equal(generate("", "s_move_b32 0 b32 = b32 in:rdna4 is:s_mov_b32").status, 0);
    assert_contains((const char *)read_bytes("out.h").data,
                    "{\n    LW_AMD_S_MOV_B32,\n    LW_AMD_OPCODE_IDS");
    assert_contains((const char *)read_bytes("out.c").data, "{\"s_mov_b32\",\"s_move_b32\",0,");
}

static void check_fault(command_result result, const char *place, const char *said) {
    assert_int_equal(result.status, 1);
    assert_contains(result.err, format_text("%s: error: %s", place, said));
    run_ok("test ! -e out.c");
}

static void faults_in_rows_are_named(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"s_new", "expected more after `s_new`"},
        {"s_new x", "expected a number"},
        {"s_new 256", "opcode 256 does not fit format `sop1`"},
        {"s_new 0", "`s_mov_b32` has this opcode already"},
        {"s_mov_b32 1", "`s_mov_b32` is defined twice"},
        {"s_new 1 alias:s_mov_b32", "`s_mov_b32` is defined twice"},
        {"s_new 1 b33", "unknown type or flag `b33`"},
        {"s_new 1 b32@lanes", "unknown class `lanes`"},
        {"s_new 1 +clap", "unknown modifier `clap`"},
        {"s_new 1 +clamp", "no format of `s_new` has `clamp`"},
        {"s_new 1 source:b32", "unknown role or property `source`"},
        {"s_new 1 b32 src0:b32", "two operands have the same role"},
        {"s_new 1 b32 b32", "format `sop1` cannot hold operand 2"},
        {"s_new 1 b32@vgpr", "format `sop1` cannot hold operand 1"},
        {"s_new 1 branch", "format `sop1` cannot hold operand 1"},
        {"s_new 1 in:rdna2", "no format holds `s_new`"},
        {"s_new 1 in:rdna9", "unknown generation `rdna9`"},
        {"family sop9", "unknown family `sop9`"},
    };
    for (size_t i = 0; i < LW_COUNT(faults); i++)
        check_fault(generate("", faults[i][0]), "rows.txt:4", faults[i][1]);
}

static void faults_in_formats_are_named(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"src1 15:8 scalar", "bits `15:8` must rise"},
        {"src1 30:37 scalar", "bits `30:37` must rise, within one word"},
        {"src1 8:15 scalar twice", "unexpected `twice`"},
        {"colour 3", "unknown field `colour`"},
        {"match 0:1 4", "expected a number up to 3"},
        {"like sop1", "no earlier block is named `sop1`"},
        {"format other", "`other` needs a `match` line"},
    };
    for (size_t i = 0; i < LW_COUNT(faults); i++)
        check_fault(generate(faults[i][0], ""), "formats.txt:9", faults[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generations_share_an_identity),
        cmocka_unit_test(faults_in_rows_are_named),
        cmocka_unit_test(faults_in_formats_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
