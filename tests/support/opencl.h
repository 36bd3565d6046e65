/* One OpenCL C file, run two ways: compiled by clang for the emulator, and natively on PoCL. */
#ifndef LW_TESTS_OPENCL_H
#define LW_TESTS_OPENCL_H

#include "support/support.h"

/* Compiles for gfx1100 at -O2, unless `options` (clang's, or "") say otherwise, and returns the
 * code object's path. It is cached by the options and the file's text, but not by its includes. */
const char *compile_opencl(const char *path, const char *options, unsigned wave_size);

typedef struct opencl_argument {
    lw_argument_kind kind;
    void *data; /* the value, or the buffer, which a run changes in place; NULL for shared memory */
    size_t size;
} opencl_argument;

typedef struct opencl_launch {
    const char *kernel;
    uint32_t groups[3], threads[3]; /* 0 counts as 1 */
    const opencl_argument *arguments;
    size_t argument_count;
} opencl_launch;

/* `options` are clBuildProgram's, or "". Returns the kernel's own time, in seconds. A program is
 * built once in a process, however many of its kernels are run. */
double run_on_pocl(const char *path, const char *options, const opencl_launch *launch);
const char *pocl_version(void);

/* `settings` gives `fast`, `jobs` and the like, and may be NULL. Any finding fails the test. */
void run_on_emulator(const char *object_path, const opencl_launch *launch,
                     const lw_launch *settings);

/* Where compiled kernels are kept: $LW_TEST_CACHE, or else a folder in the build. */
const char *cache_path(const char *name);

#endif
