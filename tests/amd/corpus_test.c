#include "amd/lines.h"

static void check_corpus(uint32_t wave_size) {
    const char *path = shared_path(format_text("corpus/amd/gfx1100-w%u.tsv.gz", wave_size));
    size_t rows = 0;
    for (const char *at = run_ok("gzip -dc '%s'", path).out; *at;
         at = strchr(at, '\n') + 1, rows++) {
        const char *tab = strchr(at, '\t');
        const char *text = format_text("%.*s", LW_SPAN_ARGS(((lw_span){at, tab})));
        const char *hex =
            format_text("%.*s", LW_SPAN_ARGS(((lw_span){tab + 1, strchr(tab, '\n')})));
        assembled result = assemble_line(wave_size, text);
        if (!result.hex || strcmp(result.hex, hex) != 0)
            fail_msg("`%s` is %s, not: %s", text, hex, result.hex ? result.hex : result.message);
        uint32_t size;
        const char *printed = disassemble_hex(wave_size, hex, &size);
        assert_string_equal(printed ? printed : hex, text);
        assert_int_equal(2 * size, strlen(hex));
    }
    assert_true(rows > 10000);
}

static void every_row_in_wave32(void **state) {
    (void)state;
    check_corpus(32);
}

static void every_row_in_wave64(void **state) {
    (void)state;
    check_corpus(64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_in_wave32),
        cmocka_unit_test(every_row_in_wave64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
