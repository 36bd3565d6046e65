/* SPECs, elements as text, and .npy and raw files. */
#include <math.h>

#include "cli/commands.h"
#include "cli/data/array.h"

static void numpy_agrees(void **check) {
    run_ok("/usr/bin/python3 '%s/tests/cli/numpy_judge.py' %s", SOURCE_DIR, (const char *)*check);
}

static void elements_read_back_as_printed(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (lw_type type = LW_TYPE_U8; type <= LW_TYPE_F64; type++) {
        for (int i = 0; i < 5000; i++) {
            uint64_t bits = random_next(&seed), again = 0;
            uint64_t element = cli_element(type, &bits, 0);
            if (isnan(cli_element_value(type, element)))
                continue;
            cli_short_text text = cli_element_text(type, element);
            assert_null(cli_parse_element(type, lw_span_of(text.text), &again));
            assert_int_equal(again, element);
        }
    }
    assert_string_equal(cli_element_text(LW_TYPE_F32, 0x3dcccccd).text, "0.1");
    assert_string_equal(cli_element_text(LW_TYPE_F32, 0x4b189680).text, "10000000");
    assert_string_equal(cli_element_text(LW_TYPE_F16, 0x4248).text, "3.14");
    assert_string_equal(cli_element_text(LW_TYPE_BF16, 0xff80).text, "-inf");
}

static void bad_specs_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"float[4]", "did you mean `f32`?"},
        {"f32", "a value or a shape must follow"},
        {"f32[4", "does not end with `]`"},
        {"f32[4,]", "is not a length"},
        {"f32[-1]", "`-1` is not a length"},
        {"f32[0]", "a length is 0"},
        {"f32[4294967296,4294967296]", "too large"},
        {"u8[0x100000000000000]", "`a`"},
        {"f32[4]:itoa", "did you mean `iota`?"},
        {"f32[4]:", "a value is missing"},
        {"f32[4]:1,2,3", "3 values do not fill 4 elements"},
        {"f32[4]:random:x", "the seed"},
        {"f32:iota", "fills a buffer"},
        {"u8:256", "out of range"},
        {"i8:128", "out of range"},
        {"i8:-129", "out of range"},
        {"u32:-1", "out of range"},
        {"u64:18446744073709551616", "out of range"},
        {"f16:70000", "out of range"},
        {"u32:1.5", "not a whole number"},
        {"bytes:abc", "two hexadecimal digits"},
        {"shared", "the size is missing"},
        {"shared:0x100000000", "no GPU has"},
        {"5", "the type is missing"},
        {"data.npy", "write `@data.npy`"},
        {"@", "the name is missing"},
        {"", "nothing follows"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_refused(format_text("run idle.s --arg 'a=%s'", cases[i][0]), 2, cases[i][1]);
}

static void write_npy(const char *dictionary, const char *data) {
    lw_bytes file = {0};
    lw_bytes_append(&file, "\x93NUMPY\1\0", 8);
    lw_bytes_append(&file, (uint8_t[]){(uint8_t)strlen(dictionary), 0}, 2);
    lw_bytes_printf(&file, "%s%s", dictionary, data);
    write_bytes("a.npy", file.data, file.size);
    lw_bytes_free(&file);
}

static void odd_npy_files_are_read_or_explained(void **state) {
    (void)state;
    static const struct {
        const char *dictionary, *message;
        int status;
    } cases[] = {
        {"{\"shape\":(2L,1L),\"fortran_order\":False,\"descr\":\"u2\"}", "", 0},
        {"{'descr': '<V2', 'fortran_order': False, 'shape': (2,)}", "", 0},
        {"{'descr': '<u2', 'fortran_order': False, 'shape': (1,)}", "2 bytes after its array", 0},
        {"{'descr': '<u2', 'fortran_order': False, 'shape': (99999999999,)}", "cut short", 2},
        {"{'descr': '<u2', 'fortran_order': False, 'shape': (-2,)}", "damaged header", 2},
        {"{'descr': '<u2', 'shape': (2,)}", "damaged header", 2},
        {"{'descr': '<u2', 'fortran_order': False, 'shape': (2,", "damaged header", 2},
        {"{'descr': '<c8', 'fortran_order': False, 'shape': ()}", "holds `<c8`", 3},
        {"{'descr': [('x', '<u4')], 'fortran_order': False, 'shape': ()}", "records", 3},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        write_npy(cases[i].dictionary, "ABCD");
        assert_refused("run idle.s --arg @a.npy", cases[i].status, cases[i].message);
    }
    run_ok("head -c 20 a.npy >short.npy; echo 1,2 >text.npy");
    assert_refused("run idle.s --arg @short.npy", 2, "ends inside its header");
    assert_refused("run idle.s --arg @text.npy", 2, "is not a .npy file");
}

static void raw_bytes_take_their_parameters_type(void **state) {
    (void)state;
    assert_string_equal(run_ok("printf '\\1\\0\\0\\0\\2\\0\\0\\0' | lanewise run add.s "
                               "--arg out=@/dev/stdin --arg in=%%out --arg n=5")
                            .out,
                        "out = u32[2]\n[6 2]\n");
    write_text("a.csv", "1,2\n");
    assert_refused("run idle.s --arg @a.csv", 0, "is taken as raw bytes");
    assert_refused("run idle.s --arg @.", 2, "Is a directory");
}

#define NUMPY_CHECK(name) {"numpy_agrees_on_" name, numpy_agrees, .initial_state = name}

int main(void) {
    const struct CMUnitTest tests[] = {
        NUMPY_CHECK("contents"),
        NUMPY_CHECK("files"),
        NUMPY_CHECK("printing"),
        cmocka_unit_test(elements_read_back_as_printed),
        cmocka_unit_test(bad_specs_are_explained),
        cmocka_unit_test(odd_npy_files_are_read_or_explained),
        cmocka_unit_test(raw_bytes_take_their_parameters_type),
    };
    return cmocka_run_group_tests(tests, write_kernels, NULL);
}
