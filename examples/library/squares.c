/* Assembles a kernel, runs it and reads its results, through liblanewise.
 *
 *     cc squares.c $(pkg-config --cflags --libs lanewise) -o squares */
#include <lanewise.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 8 };

static const char source[] = ".target gfx1100\n"
                             ".kernel squares, out: u32*\n"
                             "    s_load_b64 s[4:5], args, out\n"
                             "    v_lshlrev_b32 v1, 2, v0\n"
                             "    v_mul_lo_u32 v2, v0, v0\n"
                             "    s_waitcnt lgkmcnt(0)\n"
                             "    global_store_b32 v1, v2, s[4:5]\n"
                             "    s_endpgm\n";

static lw_status run(lw_program *program, lw_device *device, lw_report *report) {
    lw_argument out = {.kind = LW_ARGUMENT_BUFFER};
    lw_launch launch = {
        .program = program, .threads = {COUNT}, .arguments = &out, .argument_count = 1};
    lw_status status = lw_program_find_kernel(program, "squares", report, &launch.kernel);
    if (status == LW_OK)
        status = lw_buffer_create(device, "out", COUNT * sizeof(uint32_t), report, &out.buffer);
    if (status == LW_OK)
        status = lw_device_launch(device, &launch, report, NULL);
    if (status != LW_OK)
        return status;

    const uint32_t *squares = lw_buffer_data(out.buffer);
    for (int i = 0; i < COUNT; i++)
        printf("%u%c", squares[i], i + 1 < COUNT ? ' ' : '\n');
    return LW_OK;
}

static void print_findings(const lw_report *report) {
    for (size_t i = 0; i < lw_report_count(report); i++) {
        lw_bytes text = {0};
        lw_finding_format(lw_report_finding(report, i), false, &text);
        fputs((const char *)text.data, stderr);
        lw_bytes_free(&text);
    }
}

int main(void) {
    lw_report *report = lw_report_create();
    lw_program *program = NULL;
    lw_device *device = NULL;
    lw_status status = lw_assemble("squares.s", source, strlen(source), NULL, report, &program);
    if (status == LW_OK)
        status = lw_device_open("emu", report, &device);
    if (status == LW_OK)
        status = run(program, device, report);
    print_findings(report);
    lw_device_close(device);
    lw_program_destroy(program);
    lw_report_destroy(report);
    return (int)status;
}
