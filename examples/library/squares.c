/* Assembles a kernel, steps through it, runs it and reads its results, through liblanewise.
 *
 *     cc squares.c $(pkg-config --cflags --libs lanewise) -o squares */
#include <lanewise.h>
#include <lanewise/symbols.h>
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

/* Prints a register of the last thread after three steps forwards, and then after one back. */
static lw_status step(lw_device *device, const lw_launch *launch, lw_report *report) {
    lw_symbols *symbols = NULL;
    lw_debugger *debugger = NULL;
    lw_status status = lw_symbols_create(launch->program, report, &symbols);
    if (status == LW_OK)
        status = lw_debug_start(device, launch, NULL, report, &debugger);
    for (int i = 0; status == LW_OK && i < 4; i++) {
        lw_wave_id first = {{0, 0, 0}, 0};
        status = (i < 3 ? lw_debug_step : lw_debug_step_back)(debugger, first, report).status;

        lw_wave_info wave;
        lw_location v2;
        const char *name = "v2";
        uint32_t value = 0;
        if (i < 2 || !lw_debug_find_wave(debugger, first, &wave) ||
            !lw_symbols_parse_register(symbols, wave.pc, &name, &v2))
            continue;
        v2.wave = first;
        v2.lane = COUNT - 1;
        if (lw_debug_read(debugger, &v2, &value))
            printf("line %u: v2 = %u\n", lw_symbols_place(symbols, wave.pc).line, value);
    }
    lw_debug_end(debugger);
    lw_symbols_destroy(symbols);
    return status;
}

static lw_status run(lw_program *program, lw_device *device, lw_report *report) {
    lw_argument out = {.kind = LW_ARGUMENT_BUFFER};
    lw_launch launch = {
        .program = program, .threads = {COUNT}, .arguments = &out, .argument_count = 1};
    lw_status status = lw_program_find_kernel(program, "squares", report, &launch.kernel);
    if (status == LW_OK)
        status = lw_buffer_create(device, "out", COUNT * sizeof(uint32_t), report, &out.buffer);
    if (status == LW_OK)
        status = step(device, &launch, report);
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
