#include "cli/launch/progress.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define FIRST_DRAW_SECONDS 0.5
#define REDRAW_SECONDS 0.1
#define CLEAR_LINE "\r\033[K"

typedef struct progress_line {
    const char *kernel;
    bool wanted, drawn;
    double start, next_draw;
} progress_line;

static volatile sig_atomic_t interrupted;

static void on_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = 1;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* A line that wrapped could not be redrawn in place. */
static int usable_columns(void) {
    struct winsize size = {0};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col - 1 : 79;
}

static void draw(const progress_line *line, const lw_progress *progress, double elapsed) {
    double done = (double)progress->groups_done / (double)progress->group_count;
    lw_bytes text = {0};
    lw_bytes_printf(&text, "%.24s: %" PRIu64 "/%" PRIu64 " groups, %.0f M instructions, %.0f s",
                    line->kernel, progress->groups_done, progress->group_count,
                    (double)progress->steps * 1e-6, elapsed);
    if (done > 0)
        lw_bytes_printf(&text, ", %.0f s left", elapsed / done - elapsed);
    fprintf(stderr, CLEAR_LINE "%.*s", usable_columns(), lw_bytes_text(&text));
    lw_bytes_free(&text);
}

static bool on_progress(void *context, const lw_progress *progress) {
    progress_line *line = context;
    double elapsed = line->wanted ? now() - line->start : 0;
    if (elapsed >= line->next_draw) {
        draw(line, progress, elapsed);
        line->drawn = true;
        line->next_draw = elapsed + REDRAW_SECONDS;
    }
    return !interrupted;
}

lw_status cli_launch_with_progress(lw_device *device, cli_launch *launch, lw_report *report) {
    progress_line line = {.kernel = launch->kernel.name,
                          .wanted = cli_is_terminal(stderr),
                          .start = now(),
                          .next_draw = FIRST_DRAW_SECONDS};
    lw_launch run = launch->launch;
    run.progress = on_progress;
    run.context = &line;

    struct sigaction stop = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, before;
    launch->started = true;
    interrupted = 0;
    sigaction(SIGINT, &stop, &before);
    lw_status status = lw_device_launch(device, &run, report, &launch->totals);
    sigaction(SIGINT, &before, NULL);

    if (line.drawn)
        fputs(CLEAR_LINE, stderr);
    if (status == LW_OK && interrupted)
        return lw_report_fail(report, LW_INTERRUPTED, NULL, "interrupted as `%s` ended",
                              line.kernel);
    return status;
}
