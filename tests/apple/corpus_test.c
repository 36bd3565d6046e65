/* Values from applegpu's emulator, and kernels from Mesa's compiler. */
#include "support/support.h"

#include <jansson.h>

#include "base/bits.h"

enum { LANES = 32, REGISTERS = 8, UNIFORMS = 128, DIGITS = 8 };

static json_t *read_rows(const char *name) {
    json_t *rows = json_array();
    const char *rest = run_ok("gzip -dc '%s'", shared_path(name)).out;
    for (const char *end; (end = strchr(rest, '\n')); rest = end + 1)
        assert_int_equal(
            json_array_append_new(rows, json_loadb(rest, (size_t)(end - rest), 0, NULL)), 0);
    assert_true(json_array_size(rows) > 0);
    return rows;
}

static const char *text_at(const json_t *row, const char *key) {
    return json_string_value(json_object_get(row, key));
}

static void append_hex(lw_bytes *out, const char *hex) {
    for (; *hex; hex += 2)
        lw_bytes_putc(out, (char)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16));
}

static uint32_t lane_of(const json_t *lanes, unsigned lane) {
    char digits[DIGITS + 1] = {0};
    memcpy(digits, json_string_value(lanes) + lane * DIGITS, DIGITS);
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* Moves r0 to r7 from or to the buffer that follows the uniforms in use. */
static lw_bytes transfer(const char *verb, const char *then) {
    const char *source =
        format_text("get_sr r10, sr52\niadd r10, 0, r10, lsl 3\n"
                    "device_%s 0, i32, xyzw, r0_r1_r2_r3, u126_u127, r10, signed\n"
                    "iadd r10, r10, 4\n"
                    "device_%s 0, i32, xyzw, r4_r5_r6_r7, u126_u127, r10, signed\n%s",
                    verb, verb, then);
    run_ok("lanewise as --raw --target g13 '%s' -o %s", write_text("t.s", source), verb);
    return read_bytes(verb);
}

static bool run_row(lw_device *device, const json_t *row, const json_t *start, lw_bytes code) {
    lw_report *report = lw_report_create();
    lw_buffer *buffer = NULL;
    lw_launch launch = {.threads = {LANES}, .fast = true, .jobs = 1, .argument_count = 2};
    assert_int_equal(lw_buffer_create(device, "state", 4 * LANES * REGISTERS, report, &buffer),
                     LW_OK);
    uint32_t *words = lw_buffer_data(buffer), uniforms[UNIFORMS - 2] = {0};
    for (unsigned i = 0; i < LANES * REGISTERS; i++)
        words[i] =
            lane_of(json_array_get(json_object_get(start, "r"), i % REGISTERS), i / REGISTERS);
    const char *number;
    json_t *value;
    json_object_foreach(json_object_get(start, "u"), number, value)
        uniforms[strtoul(number, NULL, 10)] = lane_of(value, 0);
    const lw_argument arguments[] = {{LW_ARGUMENT_VALUE, uniforms, sizeof uniforms, NULL},
                                     {LW_ARGUMENT_BUFFER, .buffer = buffer}};
    launch.arguments = arguments;
    assert_int_equal(lw_program_load("row", code.data, code.size,
                                     &(lw_load_options){.target = "g13", .raw = true}, report,
                                     &launch.program),
                     LW_OK);
    launch.kernel = lw_program_kernel(launch.program, 0);
    if (lw_device_launch(device, &launch, report, NULL) != LW_OK)
        fail_msg("%s: %s", text_at(row, "asm"), lw_report_finding(report, 0)->message);
    bool right = true;
    for (unsigned i = 0; right && i < LANES * REGISTERS; i++) {
        const json_t *lanes =
            json_object_get(json_object_get(row, "out"), (char[]){(char)('0' + i % REGISTERS), 0});
        lanes = lanes ? lanes : json_array_get(json_object_get(start, "r"), i % REGISTERS);
        right = words[i] == lane_of(lanes, i / REGISTERS);
        if (!right)
            print_message("%s: r%u[%u] is %08x, not %08x\n", text_at(row, "asm"), i % REGISTERS,
                          i / REGISTERS, words[i], lane_of(lanes, i / REGISTERS));
    }
    lw_program_destroy(launch.program);
    lw_buffer_destroy(buffer);
    lw_report_destroy(report);
    return right;
}

static void instructions_give_their_values(void **state) {
    (void)state;
    json_t *rows = read_rows("corpus/apple/semantics.jsonl.gz"), *starts = json_array(), *row;
    lw_bytes before = transfer("load", "wait 0"), after = transfer("store", "stop"), code = {0};
    lw_report *report = lw_report_create();
    lw_device *device = NULL;
    assert_int_equal(lw_device_open("emu", report, &device), LW_OK);
    size_t index, wrong = 0;
    json_array_foreach(rows, index, row) {
        if (json_object_get(row, "def")) {
            json_array_append(starts, row);
            continue;
        }
        lw_bytes_truncate(&code, 0);
        lw_bytes_append(&code, before.data, before.size);
        append_hex(&code, text_at(row, "code"));
        lw_bytes_append(&code, after.data, after.size);
        size_t start = (size_t)json_integer_value(json_object_get(row, "init"));
        wrong += !run_row(device, row, json_array_get(starts, start), code);
    }
    lw_bytes_free(&code);
    lw_device_close(device);
    lw_report_destroy(report);
    json_decref(starts);
    json_decref(rows);
    assert_int_equal(wrong, 0);
}

/* The numbers with commas between them; an empty list counts as one zero. */
static const char *list_at(const json_t *row, const char *key) {
    char *dump = json_dumps(json_object_get(row, key), JSON_COMPACT);
    const char *list = dump[1] == ']' ? "0" : format_text("%.*s", (int)strlen(dump) - 2, dump + 1);
    free(dump);
    return list;
}

static const char *buffer_at(const json_t *row, const char *key, bool filled) {
    return format_text("%sx%zu:%s", strcmp(text_at(row, "type"), "float") == 0 ? "f32" : "u32",
                       LW_MAX(json_array_size(json_object_get(row, key)), 1),
                       filled ? list_at(row, key) : "0");
}

static void compiled_kernels_run_with_no_finding(void **state) {
    (void)state;
    json_t *rows = read_rows("corpus/apple/kernels.jsonl.gz"), *row;
    size_t index;
    json_array_foreach(rows, index, row) {
        lw_bytes code = {0};
        append_hex(&code, text_at(row, "code"));
        write_bytes("k.bin", code.data, code.size);
        lw_bytes_free(&code);
        command_result result = run_ok(
            "lanewise run --raw --target g13 k.bin --groups %s --threads %s --shared %lld --arg "
            "out=%s --arg a=%s --arg b=%s --arg n=u32:%lld --expect out=%s && lanewise check --raw "
            "--target g13 k.bin && lanewise dis --raw --target g13 k.bin > k.s && ! grep .byte k.s "
            "&& lanewise as --raw k.s -o again.bin && cmp k.bin again.bin",
            list_at(row, "groups"), list_at(row, "local"),
            json_integer_value(json_object_get(row, "shared_bytes")),
            buffer_at(row, "expect", false), buffer_at(row, "a", true), buffer_at(row, "b", true),
            json_integer_value(json_object_get(row, "n")), buffer_at(row, "expect", true));
        assert_string_equal(result.err, "");
    }
    json_decref(rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(instructions_give_their_values),
                                       cmocka_unit_test(compiled_kernels_run_with_no_finding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
