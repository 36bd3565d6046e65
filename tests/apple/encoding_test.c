#include "support/support.h"

#include "isa/apple/instruction.h"
#include "isa/manual.h"

static lw_bytes from_hex(const char *hex) {
    lw_bytes bytes = {0};
    for (; hex[0] && hex[1]; hex += 2)
        lw_bytes_putc(&bytes, (char)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16));
    return bytes;
}

static const char *text_of(const uint8_t *code, size_t size) {
    lw_bytes text = {0};
    uint32_t used =
        lw_apple_disassemble((lw_target){0}, code, size, &(lw_printing){.as_vendor = true}, &text);
    const char *kept = format_text("%s%s", lw_bytes_text(&text), used == size ? "" : "<size>");
    lw_bytes_free(&text);
    return kept;
}

static lw_bytes assemble(const char *line) {
    lw_report *report = lw_report_create();
    lw_program *program = NULL;
    lw_bytes code = {0};
    if (lw_assemble("line", line, strlen(line), &(lw_assemble_options){.target = "g13"}, report,
                    &program) != LW_OK)
        fail_msg("%s: %s", line, lw_report_finding(report, 0)->message);
    assert_int_equal(lw_program_write(program, LW_FORMAT_RAW, report, &code), LW_OK);
    lw_program_destroy(program);
    lw_report_destroy(report);
    return code;
}

/* Returns whether the text gives the very same bytes. */
static bool check_row(const char *text, const char *hex) {
    lw_bytes code = from_hex(hex), again = assemble(text);
    assert_string_equal(text_of(code.data, code.size), text);
    assert_string_equal(text_of(again.data, again.size), text);
    bool same = again.size == code.size &&
                memcmp(lw_bytes_text(&again), lw_bytes_text(&code), code.size) == 0;
    lw_bytes_free(&code);
    lw_bytes_free(&again);
    return same;
}

static double check_corpus(const char *name) {
    const char *rest = run_ok("gzip -dc '%s'", shared_path(name)).out;
    unsigned rows = 0, same = 0;
    for (const char *tab; (tab = strchr(rest, '\t')); rest = strchr(tab, '\n') + 1, rows++)
        same += check_row(format_text("%.*s", (int)(tab - rest), rest),
                          format_text("%.*s", (int)strcspn(tab + 1, "\n"), tab + 1));
    print_message("%s: %u rows, %u with the same bytes\n", name, rows, same);
    assert_true(rows > 0);
    return (double)same / rows;
}

static void corpus_goes_both_ways(void **state) {
    (void)state;
    assert_true(check_corpus("corpus/apple/encodings.tsv.gz") >= 0.99);
    check_corpus("corpus/apple/decode-only.tsv.gz");
}

static void short_forms_are_chosen_where_they_fit(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t size;
    } cases[] = {{"fadd32 r1, r2, r3", 6},
                 {"fadd32 r1, r2, 0.0", 4},
                 {"fadd32.long r1, r2, 0", 6},
                 {"mov_imm r31h, -1", 4},
                 {"mov_imm r32l, 1", 6},
                 {"mov_imm r1, 1.5", 6},
                 {"icmpsel ueq, r1, 0, 0, 1, 2", 8},
                 {"icmpsel ueq, r1, 0, 0, u200, 2", 10}};
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        lw_bytes code = assemble(cases[i].text);
        assert_int_equal(code.size, cases[i].size);
        lw_bytes_free(&code);
    }
}

static void any_bytes_survive_a_listing(void **state) {
    (void)state;
    uint64_t seed = 13;
    lw_bytes code = {0};
    for (int round = 0; round < 12; round++) {
        for (const lw_apple_form *form = lw_apple_forms; form->name; form++) {
            uint64_t words[2] = {random_next(&seed), random_next(&seed)};
            for (int i = 0; i < round % 4; i++)
                words[0] &= random_next(&seed);
            words[0] = (words[0] & ~UINT64_C(0xff)) | form->bits;
            lw_bytes_append(&code, words, round % 2 ? form->size : 12);
        }
    }
    lw_bytes_putc(&code, 7);
    write_bytes("any.bin", code.data, code.size);
    run_ok("lanewise dis --raw --target g13 any.bin > any.s && lanewise as --raw any.s -o again.bin"
           " && cmp any.bin again.bin");
    lw_bytes_free(&code);
}

static void container_keeps_names_parameters_and_lines(void **state) {
    (void)state;
    write_text("k.s", ".target g13\n.kernel first, small: u8, out: u32*\n.shared a, 6\n"
                      ".shared b, 64\n.private p, 8\n.reg value, r5\nagain: get_sr r1, sr80\n"
                      "device_load 0, i32, x, value, out, r1, signed\niadd r1, value, small\n"
                      "jmp_exec_none again\nstop\n.kernel second\nstop\n");
    run_ok("lanewise as k.s && rm k.s");
    command_result result = run_command("lanewise check k.lwo");
    assert_contains(result.err, "k.s:9:");
    assert_contains(result.err, "value");
    const char *listing = run_ok("lanewise dis k.lwo | tee again.s").out;
    assert_contains(listing, ".kernel first, small: u8, out: u32*\n");
    assert_contains(listing, "jmp_exec_none ");
    assert_string_equal(run_ok("lanewise as again.s && lanewise dis again.lwo").out, listing);
}

static void damaged_containers_are_refused_or_harmless(void **state) {
    (void)state;
    run_ok("lanewise as '%s/examples/apple/saxpy.s' -o whole.lwo", SOURCE_DIR);
    lw_bytes whole = read_bytes("whole.lwo");
    for (size_t at = 0; at < whole.size; at++) {
        lw_report *report = lw_report_create();
        lw_program *program = NULL;
        assert_int_equal(lw_program_load("cut", whole.data, at, NULL, report, &program),
                         LW_USAGE_ERROR);
        whole.data[at] ^= 0x55;
        if (lw_program_load("bent", whole.data, whole.size, NULL, report, &program) == LW_OK) {
            lw_bytes text = {0};
            assert_int_equal(lw_disassemble(program, NULL, report, &text), LW_OK);
            lw_program_check(program, &(lw_check_options){0}, report);
            lw_bytes_free(&text);
            lw_program_destroy(program);
        }
        whole.data[at] ^= 0x55;
        lw_report_destroy(report);
    }
}

static void errors_name_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"iad r1, r2, r3", "did you mean `iadd`?"},
        {"iadd r1, r2, 256", "a number from 0 to 255"},
        {"iadd r1, r2", "an operand is missing"},
        {"iadd r1, r2, n + 1", "a parameter is a uniform register"},
        {"fadd32 r1, r2, 0.1", "mov_imm"},
        {"stop r1", "no place for this operand"},
        {"if_icmp r0l, less, r1, r2, 1", "one of ueq, ult"},
        {"device_load 0, i32, xy, r1, u0_u1, 0, signed", "a register for each component"},
        {"jmp_exec_any nowhere", "nowhere"},
        {"jmp_incomplete far; \n.zero 200\nfar:", "too far"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        write_text("bad.s", format_text(".target g13\n.kernel k, n: u32\n%s\n", cases[i][0]));
        command_result result = run_command("lanewise as bad.s");
        assert_int_equal(result.status, 1);
        assert_contains(result.err, cases[i][1]);
    }
    assert_contains(run_command("echo stop | lanewise as --target g13 --wave64 -").err, "32 lanes");
}

static void a_name_means_what_its_position_allows(void **state) {
    (void)state;
    assert_contains(run_ok("lanewise as -S '%s/examples/apple/saxpy.s'", SOURCE_DIR).out,
                    "device_load 0, i32, x, r2, u2_u3, r1, unsigned");
}

static void every_instruction_is_explained(void **state) {
    (void)state;
    for (const lw_apple_form *form = lw_apple_forms; form->name; form++) {
        lw_bytes text = {0};
        assert_true(lw_apple_manual.explain_name((lw_target){0}, lw_span_of(form->name), &text));
        assert_contains(lw_bytes_text(&text), "Known");
        assert_null(strstr(lw_bytes_text(&text), "(null)"));
        lw_bytes_free(&text);
    }
    assert_contains(run_ok("lanewise explain --target g13 'wait 1'").out, "From Mesa");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corpus_goes_both_ways),
        cmocka_unit_test(short_forms_are_chosen_where_they_fit),
        cmocka_unit_test(any_bytes_survive_a_listing),
        cmocka_unit_test(container_keeps_names_parameters_and_lines),
        cmocka_unit_test(damaged_containers_are_refused_or_harmless),
        cmocka_unit_test(errors_name_the_cause),
        cmocka_unit_test(a_name_means_what_its_position_allows),
        cmocka_unit_test(every_instruction_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
