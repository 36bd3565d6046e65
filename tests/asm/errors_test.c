/* Messages, line rows, and sources that must be refused rather than run for ever. */
#include "asm/judge.h"
#include "base/bits.h"

static const char *errors_for(const char *source) {
    return findings_for(source, NULL, LW_KERNEL_ERROR);
}

static size_t occurrences(const char *text, const char *wanted) {
    size_t count = 0;
    for (; (text = strstr(text, wanted)); text++)
        count++;
    return count;
}

static void an_unknown_name_is_no_relocation(void **state) {
    (void)state;
    assert_string_equal(errors_for("s_nop 0\n\tv_mov_b32 v2, vv0 ; slip\r\n"),
                        "test.s:2:16: error: unknown name `vv0` [syntax]\n"
                        "\tv_mov_b32 v2, vv0 ; slip\n"
                        "\t              ^~~\n"
                        "  fix: did you mean `v0`?\n");
    assert_contains(errors_for("again: s_branch agian"), "did you mean `again`?");
    assert_contains(errors_for(".quad 4 + elsewhere"), "1:11: error: unknown name `elsewhere`");
    assert_contains(errors_for(".quad elsewhere"), "`.globl elsewhere`");
    assert_contains(errors_for("a = b + 1\n.long a"), "2:7: note: this line needs its value");
    assert_contains(errors_for("size = 4\n.rept sise\n.endr"), "did you mean `size`?");
    assert_null(strstr(errors_for("v_mov_b32 v256, 0"), "did you mean"));
    assert_contains(errors_for("s_waitcnt vscnt(0)"), "`s_waitcnt_vscnt null, N`");
    assert_contains(errors_for("s_nop 0 # why"), "start a comment with `;`");
    assert_contains(errors_for(".p2algin 4"), "did you mean `.p2align`?");
    assert_contains(errors_for(".macro fetch_tile\n.endm\nfetch_tlie"),
                    "did you mean `fetch_tile`?");
    assert_contains(errors_for("a: .long a@rel23@lo"), "did you mean `rel32@lo`?");
}

static void a_macro_shows_its_chain(void **state) {
    (void)state;
    assert_string_equal(errors_for(".macro inner value\n"
                                   "    .byte 1, \\value, 3\n"
                                   ".endm\n"
                                   ".macro outer\n"
                                   "    inner later\n"
                                   ".endm\n"
                                   "here: outer\n"
                                   "later = 300\n"),
                        "test.s:2:14: error: 300 does not fit in 8 bits [syntax]\n"
                        "    .byte 1, \\value, 3\n"
                        "             ^~~~~~\n"
                        "  the line expands to `.byte 1, later, 3`\n"
                        "test.s:5:5: note: in the expansion of `inner`\n"
                        "    inner later\n"
                        "    ^~~~~\n"
                        "test.s:7:7: note: in the expansion of `outer`\n"
                        "here: outer\n"
                        "      ^~~~~\n");
    const char *path = write_text("bad.inc", "\n.error \"no\"\n");
    const char *text = errors_for(format_text(".include \"%s\"", path));
    assert_contains(text, "bad.inc:2:1: error: no");
    assert_contains(text, "test.s:1:1: note: in the file included here");
    assert_contains(errors_for(".byte /* a\nb */ 256\n.byte 257"), "test.s:2:6: error: 256");
    assert_contains(errors_for(".byte /* a\nb */ 256\n.byte 257"), "test.s:3:7: error: 257");
}

static void every_bad_line_is_reported_up_to_the_limit(void **state) {
    (void)state;
    const char *source = "v_nope v0\ns_nop 0\n.byte 256\ns_branch nowhere\n.what\n.long nowhere\n";
    assert_int_equal(occurrences(errors_for(source), "error:"), 5);
    const char *text = findings_for(
        source, &(lw_assemble_options){.target = "gfx1100", .max_errors = 2}, LW_KERNEL_ERROR);
    assert_int_equal(occurrences(text, "error:"), 2);
    assert_contains(text, "there are more errors");
    assert_int_equal(occurrences(errors_for(".rept 100000\nv_nope\n.endr"), "error:"), 1);
}

static void runaway_sources_are_refused(void **state) {
    static const char *const cases[][2] = {
        {".macro m\nm\n.endm\nm", "nested 256 deep"},
        {".macro m\nm\nm\n.endm\nm", "... and 246 more expansions"},
        {".macro m a\nm \\a\\a\\a\\a\n.endm\nm x", "the arguments add more than"},
        {".rept 1 << 62\ns_nop 0\n.endr", "expand to more than 16777216 lines"},
        {".rept 100000\n.rept 100000\ns_nop 0\n.endr\n.endr", "expand to more than"},
        {".fill 1 << 62, 8, 1", "larger than 256 MiB"},
        {".zero 1 << 40", "larger than 256 MiB"},
        {".bss\n.zero 1 << 40", "would reach 4 GiB"},
        {".p2align 40", "at most 21"},
        {"a: .zero b - a + 1\nb:", "never settles"},
        {"a = b\nb = a", "defined in terms of itself"},
        {".include \"/dev/zero\"", "not a regular file"},
        {".include \"missing.inc\"", "-I DIR"},
        {".amdhsa_kernel k", "has no `.end_amdhsa_kernel`"},
    };
    (void)state;
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_contains(errors_for(cases[i][0]), cases[i][1]);
    const char *self = format_text(".include \"%s\"\n", scratch_path("self.s"));
    write_text("self.s", self);
    assert_contains(errors_for(self), "nested 256 deep");
    lw_program_destroy(assemble_cleanly(".rept 1 << 62\n.endr"));
}

static void long_expressions_are_refused_or_quick(void **state) {
    (void)state;
    lw_bytes source = {0};
    lw_bytes_puts(&source, ".long ");
    lw_bytes_fill(&source, '(', 100000);
    assert_contains(errors_for(lw_bytes_text(&source)), "nested too deeply");
    lw_bytes_free(&source);
    assert_contains(errors_for("a = b\n.rept 5000\na = a + 1\n.endr\n.long a\nb = 1"),
                    "too long a chain");
    lw_program *program = assemble_cleanly("a = b\n.rept 60\na = a + a\n.endr\n.quad a\nb = 1");
    assert_memory_equal(program->sections.items[0].bytes.data, &(uint64_t){UINT64_C(1) << 60}, 8);
    lw_program_destroy(program);
}

static void targets_have_their_statuses(void **state) {
    (void)state;
    const lw_assemble_options none = {0};
    assert_contains(findings_for("s_nop 0", &none, LW_KERNEL_ERROR), "`.target gfx1100`");
    assert_contains(findings_for("", &none, LW_KERNEL_ERROR), "which GPU");
    assert_contains(findings_for(".target gfx9", &none, LW_KERNEL_ERROR), "1:9: error: unknown");
    assert_contains(findings_for(".target gfx906", &none, LW_UNSUPPORTED), "not supported");
    assert_contains(findings_for(".target gfx1100\n.target gfx1101", &none, LW_KERNEL_ERROR),
                    "gfx1100 already");
    assert_contains(findings_for("", &(lw_assemble_options){.target = "z80"}, LW_USAGE_ERROR),
                    "z80");
    assert_contains(findings_for(".amdgpu_lds x, 4", NULL, LW_UNSUPPORTED), "`.amdgpu_lds`");
    assert_string_equal(findings_for(".target gfx906\ns_nop 0", NULL, LW_OK), "");
}

static void each_instruction_has_its_line(void **state) {
    (void)state;
    const char *library = write_text("library.inc", ".macro far\ns_nop 1\ns_nop 2\n.endm\n");
    lw_program *program = assemble_cleanly(format_text(".include \"%s\"\n"
                                                       ".macro near\n"
                                                       "  s_nop 3\n"
                                                       "  far\n"
                                                       ".endm\n"
                                                       "a:  s_nop 0\n"
                                                       "    near\n"
                                                       ".rept 2\n"
                                                       " s_nop 4\n"
                                                       " s_nop 5\n"
                                                       ".endr\n",
                                                       library));
    const lw_line rows[] = {{0, 0, 6, 5},  {4, 0, 7, 5},   {4, 0, 3, 3},  {8, 0, 4, 3},
                            {16, 0, 9, 2}, {20, 0, 10, 2}, {24, 0, 9, 2}, {28, 0, 10, 2}};
    assert_int_equal(program->sections.items[0].lines.count, LW_COUNT(rows));
    assert_memory_equal(program->sections.items[0].lines.items, rows, sizeof rows);
    lw_program_destroy(program);
}

static void damage(uint64_t *seed, const lw_bytes *source, lw_bytes *out) {
    static const char marks[] = "\n\n \"'\\,():=@-*/.09<>%#&";
    lw_bytes_append(out, source->data, source->size);
    for (uint32_t count = 1 + random_below(seed, 6); count--;) {
        size_t at = random_below(seed, (uint32_t)out->size);
        size_t length = 1 + random_below(seed, (uint32_t)LW_MIN(24, out->size - at));
        if (random_below(seed, 2))
            out->data[at] = (uint8_t)marks[random_below(seed, sizeof marks - 1)];
        else
            memcpy(out->data + at,
                   source->data + random_below(seed, (uint32_t)(source->size - length + 1)),
                   length);
    }
    if (random_below(seed, 4) == 0)
        lw_bytes_truncate(out, random_below(seed, (uint32_t)out->size));
}

static void a_damaged_file_gets_a_message_or_a_program(void **path) {
    uint64_t seed = 4;
    lw_bytes source = read_bytes(*path);
    for (int i = 0; i < 200; i++) {
        lw_bytes damaged = {0};
        lw_bytes text = {0};
        damage(&seed, &source, &damaged);
        lw_assemble_options options = {.target = "gfx1100", .max_errors = 20, .vendor_text = &text};
        lw_report *report = lw_report_create();
        lw_program *program = NULL;
        lw_status status = lw_assemble("damaged.s", lw_bytes_text(&damaged), damaged.size, &options,
                                       report, &program);
        assert_true(status == LW_OK ? program != NULL : !program && lw_report_count(report));
        lw_program_destroy(program);
        lw_report_destroy(report);
        lw_bytes_free(&damaged);
        lw_bytes_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_name_is_no_relocation),
        cmocka_unit_test(a_macro_shows_its_chain),
        cmocka_unit_test(every_bad_line_is_reported_up_to_the_limit),
        cmocka_unit_test(runaway_sources_are_refused),
        cmocka_unit_test(long_expressions_are_refused_or_quick),
        cmocka_unit_test(targets_have_their_statuses),
        cmocka_unit_test(each_instruction_has_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           test_each_file("{tests/asm/language,examples}/*.s",
                          a_damaged_file_gets_a_message_or_a_program);
}
