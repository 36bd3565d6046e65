#ifndef LW_BENCH_H
#define LW_BENCH_H

#include "support/support.h"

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

/* Each prints one line. */
double bench_kernel(const char *name); /* returns our time over PoCL's */
void bench_tiny(void);
void bench_as(void);
void bench_dis(void);

#endif
