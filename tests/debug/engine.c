#include "debug/engine.h"

#include "emu/memory.h"
#include "object/program.h"

engine engine_start(const char *source, lw_launch shape, size_t recording_bytes) {
    engine test = {.report = lw_report_create()};
    if (lw_assemble("k.s", source, strlen(source), NULL, test.report, &test.program) != LW_OK)
        fail_msg("%s", lw_report_finding(test.report, 0)->message);
    assert_int_equal(lw_device_open(NULL, test.report, &test.device), LW_OK);
    assert_int_equal(lw_buffer_create(test.device, "out", 4 * ENGINE_WORDS, test.report, &test.out),
                     LW_OK);
    shape.program = test.program;
    shape.arguments = &(lw_argument){.kind = LW_ARGUMENT_BUFFER, .buffer = test.out};
    shape.argument_count = 1;
    assert_int_equal(lw_debug_start(test.device, &shape, &(lw_debug_options){recording_bytes},
                                    test.report, &test.debugger),
                     LW_OK);
    return test;
}

void engine_end(engine *test) {
    lw_debug_end(test->debugger);
    lw_device_close(test->device);
    lw_program_destroy(test->program);
    lw_report_destroy(test->report);
}

uint64_t engine_label(const engine *test, const char *name) {
    const lw_program *program = test->program;
    for (size_t i = 0; i < program->symbols.count; i++) {
        const lw_symbol *symbol = &program->symbols.items[i];
        if (strcmp(symbol->name, name) == 0)
            return LW_IMAGE_ADDRESS + program->sections.items[symbol->section].address +
                   symbol->offset;
    }
    fail_msg("there is no label %s", name);
    return 0;
}

lw_location engine_word(const engine *test, size_t index) {
    return (lw_location){
        .storage = LW_IN_GLOBAL, .address = lw_buffer_address(test->out) + 4 * index, .size = 4};
}

uint32_t engine_read(const engine *test, lw_location location) {
    uint32_t value = 0;
    assert_true(lw_debug_read(test->debugger, &location, &value));
    return value;
}

uint64_t engine_pc(const engine *test, lw_wave_id wave) {
    lw_wave_info info = {0};
    assert_true(lw_debug_find_wave(test->debugger, wave, &info));
    return info.pc;
}
