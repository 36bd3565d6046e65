/* A short-form kernel with one buffer, under the debugger. */
#ifndef LW_TESTS_DEBUG_ENGINE_H
#define LW_TESTS_DEBUG_ENGINE_H

#include "support/support.h"

#include "lanewise/debug.h"

enum { ENGINE_WORDS = 4096 };

typedef struct engine {
    lw_report *report;
    lw_program *program;
    lw_device *device;
    lw_buffer *out;
    lw_debugger *debugger;
} engine;

/* `shape` gives the groups, the threads and `fast`. */
engine engine_start(const char *source, lw_launch shape, size_t recording_bytes);
void engine_end(engine *test);

uint64_t engine_label(const engine *test, const char *name);
lw_location engine_word(const engine *test, size_t index);
uint32_t engine_read(const engine *test, lw_location location);
uint64_t engine_pc(const engine *test, lw_wave_id wave);

#endif
