/* What time travel costs, beside the same run on one thread. */
#include <stdio.h>
#include <time.h>

#include "base/bits.h"
#include "bench.h"
#include "cli/debug/commands.h"

#define KERNEL (SOURCE_DIR "/bench/kernels/rounds.s")

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double time_command(cli_debug *debug, const char *line, lw_report *report) {
    lw_bytes out = {0};
    double start = now();
    assert_int_equal(cli_debug_command(debug, line, report, &out).status, LW_OK);
    double seconds = now() - start;
    lw_bytes_free(&out);
    return seconds;
}

static void time_questions(const char *mode, double run_seconds) {
    cli_debug debug = {0};
    lw_report *report = lw_report_create();
    assert_int_equal(cli_debug_parse(&debug, (char *[]){KERNEL, (char *)mode, NULL}, report),
                     LW_OK);
    assert_int_equal(cli_debug_open(&debug, report), LW_OK);
    time_command(&debug, "run", report);
    assert_int_equal(debug.halt.reason, LW_HALT_END);
    uint64_t length = debug.furthest, seed = 1;

    /* The first element is the worst: all the rest of the run comes after its first write. */
    double history = time_command(&debug, "history out[0]", report);
    double again = time_command(&debug, "history out[0]", report);
    history = LW_MIN(history, again);
    double why = time_command(&debug, "why out[0]", report);
    double step = 0;
    for (int i = 0; i < 20; i++) {
        unsigned long long moment = 1 + random_next(&seed) % (length - 1);
        double least = run_seconds;
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            time_command(&debug, format_text("goto moment %llu", moment), report);
            double seconds = time_command(&debug, "reverse-stepi", report);
            least = LW_MIN(least, seconds);
        }
        step = LW_MAX(step, least);
    }
    printf(
        "         over %.0f million wave instructions: slowest of 20 steps back %.1f ms (%.2f%% of "
        "the run),\n         history %.3f s (%.2f of the run), why %.3f s\n",
        (double)length * 1e-6, step * 1e3, step / run_seconds * 100, history, history / run_seconds,
        why);
    cli_debug_close(&debug, report);
    lw_report_destroy(report);
}

/* `mode` is an option, or NULL. The three take turns, so that they meet the same noise. */
static void bench_mode(const char *mode) {
    const char *const commands[][10] = {{LANEWISE, "run", KERNEL, "--jobs", "1", mode},
                                        {LANEWISE, "debug", KERNEL, "--batch", "-ex", "run", mode},
                                        {LANEWISE, "debug", KERNEL, "--batch", "-ex",
                                         "break done if group == 1023", "-ex", "run", mode}};
    process_cost least[LW_COUNT(commands)];
    for (int repeat = 0; repeat <= REPEATS; repeat++) {
        for (size_t i = 0; i < LW_COUNT(commands); i++) {
            process_cost cost = measure_process(commands[i], "printed", 1);
            if (!repeat || cost.seconds < least[i].seconds)
                least[i] = cost;
        }
    }
    double plain = least[0].seconds;
    printf("%-8s run %.3f s; recorded %.2f of that, in %.0f MB; to a breakpoint at the end %.2f\n",
           mode ? mode : "checked", plain, least[1].seconds / plain, least[1].megabytes,
           least[2].seconds / plain);
    time_questions(mode, plain);
}

void bench_debugger(void) {
    printf("The debugger's whole process, over that of `run --jobs 1`\n");
    bench_mode("--fast");
    bench_mode(NULL);
}
