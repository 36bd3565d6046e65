/* usage: lanewise_bench [PART...] */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "bench.h"
#include "support/opencl.h"

static void run_checked_kernels(void);

static const struct part {
    const char *name;
    void (*run)(void); /* NULL for a file in kernels/ */
} parts[] = {
    {"matmul", NULL},
    {"escape", NULL},
    {"hash", NULL},
    {"stencil", NULL},
    {"sort", NULL},
    {"chase", NULL},
    {"checks", run_checked_kernels},
    {"debugger", bench_debugger},
    {"apple", bench_apple},
    {"tiny", bench_tiny},
    {"as", bench_as},
    {"dis", bench_dis},
};

static bool chosen[LW_COUNT(parts)];

static bool choose(const char *name) {
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        if (strcmp(name, parts[i].name) == 0)
            return chosen[i] = true;
    fprintf(stderr, "There is no part named %s. The parts are:", name);
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        fprintf(stderr, " %s", parts[i].name);
    fputc('\n', stderr);
    return false;
}

static void run_kernels(void) {
    double log_sum = 0;
    int count = 0;
    for (size_t i = 0; i < LW_COUNT(parts); i++) {
        if (!chosen[i] || parts[i].run)
            continue;
        if (!count++)
            printf("Our whole process with --fast, over the kernel alone on\n%.60s\n",
                   pocl_version());
        log_sum += log(bench_kernel(parts[i].name));
    }
    if (count > 1)
        printf("Geometric mean of %d ratios: %.2f\n", count, exp(log_sum / count));
}

static void run_checked_kernels(void) {
    printf("Our whole process with every check, over that with --fast\n");
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        if (!parts[i].run)
            bench_checks(parts[i].name);
}

int main(int count, char **words) {
    for (int i = 1; i < count; i++)
        if (!choose(words[i]))
            return 2;
    if (count == 1)
        memset(chosen, true, sizeof chosen);
    setvbuf(stdout, NULL, _IOLBF, 0);
    start_measurer();
    printf("%ld processors, %s\n", sysconf(_SC_NPROCESSORS_ONLN), lw_vector_path(0));
    run_kernels();
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        if (chosen[i] && parts[i].run)
            parts[i].run();
    return 0;
}
