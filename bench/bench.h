#ifndef LW_BENCH_H
#define LW_BENCH_H

#include "support/opencl_file.h"

#define LANEWISE (BUILD_DIR "/lanewise")

/* Every time is the least of this many runs, since noise only adds. */
enum { REPEATS = 3 };

typedef struct process_cost {
    double seconds, megabytes; /* from start to exit, and at the peak */
} process_cost;

/* Runs a program, whose words end with NULL, `repeats` times. Its output goes to a scratch file. */
process_cost measure_process(const char *const *words, const char *output, int repeats);
/* Must come before this process grows: a child's peak memory starts from its parent's. */
void start_measurer(void);

typedef LW_LIST(const char *) word_list;

/* For a file in kernels/. Its command starts `lanewise run --fast`, and ends with NULL. */
void open_bench_kernel(opencl_file *file, const char *name);
word_list command_for(const opencl_file *file);
double buffer_megabytes(const opencl_file *file);

/* Each prints one line. */
void bench_checks(const char *name);
double bench_kernel(const char *name); /* returns our time over PoCL's */
void bench_tiny(void);
void bench_debugger(void);
void bench_apple(void);
void bench_as(void);
void bench_dis(void);

#endif
