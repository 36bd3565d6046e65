#include "lift/snippet.h"

enum { UNTOUCHED = 0x5a5aa5a5 };

static lw_status launch_program(lw_launch launch, void *const memories[], const size_t sizes[],
                                size_t count, lw_report *report) {
    lw_device *device;
    lw_argument arguments[2] = {0};
    assert_int_equal(lw_program_find_kernel(launch.program, NULL, report, &launch.kernel), LW_OK);
    assert_int_equal(lw_device_open("emu", report, &device), LW_OK);
    for (size_t i = 0; i < count; i++) {
        arguments[i].kind = LW_ARGUMENT_BUFFER;
        if (sizes[i])
            assert_int_equal(lw_buffer_import(device, "memory", memories[i], sizes[i], report,
                                              &arguments[i].buffer),
                             LW_OK);
    }
    launch.arguments = arguments;
    launch.argument_count = count;
    launch.fast = true; /* these are tests of meanings, which leave out the waits */
    launch.max_steps = 100000;
    lw_status status = lw_device_launch(device, &launch, report, NULL);
    lw_device_close(device);
    return status;
}

static lw_status run_text(const char *source, lw_launch launch, void *const memories[],
                          const size_t sizes[], size_t count, const char **message) {
    lw_report *report = lw_report_create();
    if (lw_assemble("snippet.s", source, strlen(source), NULL, report, &launch.program) != LW_OK) {
        lw_bytes text = {0};
        lw_finding_format(lw_report_finding(report, 0), false, &text);
        fail_msg("%s", lw_bytes_text(&text));
    }
    lw_report_clear(report);
    lw_status status = launch_program(launch, memories, sizes, count, report);
    *message =
        format_text("%s", lw_report_count(report) ? lw_report_finding(report, 0)->message : "");
    lw_program_destroy(launch.program);
    lw_report_destroy(report);
    return status;
}

lw_status run_source(const char *source, lw_launch launch, void *memory, size_t size,
                     const char **message) {
    return run_text(source, launch, &memory, &size, 1, message);
}

snippet_run try_snippet(unsigned wave_size, const char *code, void *memory, size_t size) {
    lw_bytes source = {0};
    lw_bytes_printf(&source,
                    ".target gfx1100%s; .kernel snippet, memory: u32*, results: u32*;"
                    ".shared lds, 1024;"
                    "s_load_b64 s[20:21], args, memory; s_load_b64 s[100:101], args, results;"
                    "v_lshlrev_b32 v100, 4, v0;"
                    ".irp r, v8, v9, v10, v11; v_mov_b32 \\r, %d; .endr;"
                    "%s;"
                    "s_mov_b%u exec%s, -1; global_store_b128 v100, v[8:11], s[100:101]; s_endpgm;",
                    wave_size == 64 ? ", wave64" : "", UNTOUCHED, code, wave_size,
                    wave_size == 64 ? "" : "_lo");
    for (size_t i = 0; i < source.size; i++)
        if (source.data[i] == ';')
            source.data[i] = '\n';
    snippet_run run = {0};
    run.status = run_text(lw_bytes_text(&source), (lw_launch){.threads = {wave_size}},
                          (void *[]){memory, run.results}, (size_t[]){size, sizeof run.results}, 2,
                          &run.message);
    lw_bytes_free(&source);
    return run;
}

snippet_run run_snippet(unsigned wave_size, const char *code, void *memory, size_t size) {
    snippet_run run = try_snippet(wave_size, code, memory, size);
    if (run.status != LW_OK)
        fail_msg("%s: %s", code, run.message);
    return run;
}

void assert_words(const char *code, const uint32_t *words, size_t stride, const char *expected) {
    const char *found = "";
    size_t count = 1;
    for (const char *at = expected; *at; at++)
        count += *at == ' ';
    for (; count--; words += stride)
        found =
            *words == UNTOUCHED ? format_text("%s -", found) : format_text("%s %x", found, *words);
    if (strcmp(found + 1, expected) != 0)
        fail_msg("%s\n  gives   %s\n  and not %s", code, found + 1, expected);
}
